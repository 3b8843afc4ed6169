package texture

import (
	"errors"

	"github.com/regress/regress/internal/enum"
	"github.com/regress/regress/vec"
)

// A Downsampler makes a mip level from the one before. They differ only on odd sizes.
type Downsampler uint8

const (
	AreaBox     Downsampler = iota // the mean of the area that a texel covers, as NVIDIA's driver has it
	BilinearTap                    // one tap at the texel's centre, as Mesa has it
)

var downsamplerNames = enum.Names[Downsampler]{"box", "tap"}

func (d Downsampler) String() string { return downsamplerNames.Name(d) }

// UnmarshalText reads "box" or "tap".
func (d *Downsampler) UnmarshalText(text []byte) error { return downsamplerNames.Parse(d, text) }

// MipOptions say how a chain is generated. The zero value is the right way.
type MipOptions struct {
	Downsampler Downsampler
	Encoded     bool // average stored values rather than light, which darkens sRGB
	// Decode, if not nil, is how a device turns a stored texel into light.
	Decode func(vec.Vec4) vec.Vec4
}

// WithMips returns t with a full chain. Levels that it has are kept; each new
// one is made from the one before, as stored.
func (t *Texture) WithMips(options MipOptions) (*Texture, error) {
	if t.Depth != 1 {
		return nil, errors.New("mips cannot be generated for a 3D texture")
	}
	if t.Format.Integer() {
		return nil, errors.New("mips cannot be generated for an integer format")
	}
	out := *t
	out.Levels = t.Levels[:len(t.Levels):len(t.Levels)]
	if options.Encoded {
		out.Format = Format{Layout: t.Format.Layout}
	}
	for level := len(t.Levels); level < t.FullChain(); level++ {
		images := make([]*Image, t.Surfaces(level))
		for i := range images {
			images[i] = options.halve(out.Surface(level-1, i))
		}
		data, err := out.Format.encode(images)
		if err != nil {
			return nil, err
		}
		out.Levels = append(out.Levels, data)
	}
	out.Format = t.Format
	return &out, nil
}

// weights returns the shares of texels 2i, 2i+1 and 2i+2, of that many, in texel i of the next level.
func (d Downsampler) weights(i, length int) [3]float32 {
	half := float32(length / 2)
	switch x := float32(i); {
	case length == 1:
		return [3]float32{1}
	case length%2 == 0:
		return [3]float32{0.5, 0.5}
	case d == AreaBox:
		return [3]float32{(half - x) / float32(length), half / float32(length), (x + 1) / float32(length)}
	default:
		offset := (x+0.5)/half - 0.5 // from the centre of texel 2i+1
		return [3]float32{max(-offset, 0), 1 - vec.Abs(offset), max(offset, 0)}
	}
}

func (o MipOptions) halve(s Surface) *Image {
	d, decode := o.Downsampler, o.Decode
	if decode == nil {
		decode = func(stored vec.Vec4) vec.Vec4 { return s.Format.Light(stored, SRGB) }
	}
	out := NewImage(max(1, s.Width/2), max(1, s.Height/2))
	narrow := make([]vec.Vec4, out.Width)
	for y, row := range s.Rows(AsStored) {
		for x := 0; x < len(row) && s.Format.Encoded(); x++ {
			row[x] = decode(row[x])
		}
		clear(narrow)
		for x := range narrow {
			for k, weight := range d.weights(x, s.Width) {
				if weight != 0 {
					narrow[x] = narrow[x].Add(row[2*x+k].Scale(weight))
				}
			}
		}
		for j := max(0, (y-1)/2); j <= min(y/2, out.Height-1); j++ {
			if weight, sums := d.weights(j, s.Height)[y-2*j], out.Row(j); weight != 0 {
				for x := range sums {
					sums[x] = sums[x].Add(narrow[x].Scale(weight))
				}
			}
		}
	}
	return out
}
