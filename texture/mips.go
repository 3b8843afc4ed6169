package texture

import (
	"errors"
	"iter"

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
	if t == nil {
		return nil, errNil
	}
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
	for len(out.Levels) < t.FullChain() {
		data, err := options.nextLevel(&out)
		if err != nil {
			return nil, err
		}
		out.Levels = append(out.Levels, data)
	}
	out.Format = t.Format
	return &out, nil
}

// nextLevel returns the level after a texture's last. Only for a block format does it hold a whole level as floats.
func (o MipOptions) nextLevel(t *Texture) ([]byte, error) {
	level := len(t.Levels)
	width, height, _ := t.Size(level)
	if t.Format.Compressed() || !t.Format.CanEncode() {
		images := make([]*Image, t.Surfaces(level))
		for i := range images {
			images[i] = NewImage(width, height)
			for y, row := range o.halve(t.Surface(level-1, i)) {
				copy(images[i].Row(y), row)
			}
		}
		return t.Format.encode(images)
	}
	data, stride := make([]byte, t.levelBytes(level)), t.Format.Bytes(width, 1)
	encode, store := layouts[t.Format.Layout].encode, t.Format.storing()
	strip := NewImage(width, 1)
	for i := range t.Surfaces(level) {
		for y, row := range o.halve(t.Surface(level-1, i)) {
			strip.Pix = row
			if store != nil {
				for x, light := range row {
					row[x] = store(light)
				}
			}
			encode(data[(i*height+y)*stride:][:stride], strip)
		}
	}
	return data, nil
}

// weights returns the shares of texels 2i, 2i+1 and 2i+2, of that many, in texel i of the next level.
func (d Downsampler) weights(i, length int) [3]float32 {
	half := float32(length / 2)
	x := float32(i)
	switch {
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

// halve yields the rows of the next level, as light. The caller may overwrite each, and must not keep it.
func (o MipOptions) halve(s Surface) iter.Seq2[int, []vec.Vec4] {
	return func(yield func(int, []vec.Vec4) bool) {
		width, height := max(1, s.Width/2), max(1, s.Height/2)
		narrow, sums := make([]vec.Vec4, width), make([]vec.Vec4, width)
		// Row j of the result sums rows 2j and 2j+1, and also 2j+2 if the height is odd.
		lastTap := min(s.Height-1, 1+s.Height%2)
		for y, row := range s.Rows(AsStored) {
			o.halveRow(narrow, row, s.Format)
			for j := max(0, (y-1)/2); j <= min(y/2, height-1); j++ {
				tap := y - 2*j
				if weight := o.Downsampler.weights(j, s.Height)[tap]; weight != 0 {
					for x := range sums {
						sums[x] = sums[x].Add(narrow[x].Scale(weight))
					}
				}
				if tap == lastTap {
					if !yield(j, sums) {
						return
					}
					clear(sums)
				}
			}
		}
	}
}

// halveRow decodes a row of stored texels in place, and sets dst to its light at half the width.
func (o MipOptions) halveRow(dst, row []vec.Vec4, format Format) {
	decode := o.Decode
	if decode == nil {
		decode = func(stored vec.Vec4) vec.Vec4 { return format.Light(stored, SRGB) }
	}
	if format.Encoded() {
		for x, stored := range row {
			row[x] = decode(stored)
		}
	}
	for x := range dst {
		var sum vec.Vec4
		for k, weight := range o.Downsampler.weights(x, len(row)) {
			if weight != 0 {
				sum = sum.Add(row[2*x+k].Scale(weight))
			}
		}
		dst[x] = sum
	}
}
