package texture

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/regress/regress/internal/enum"
	"github.com/regress/regress/internal/parallel"
	"github.com/regress/regress/vec"
)

// A Layout says how bytes make texels. A plain one is named for its channels in
// memory order and its component type, such as "rg16f" or "bgra8".
type Layout string

// The layouts that programs most often name. Layouts lists them all.
const (
	RGBA8   Layout = "rgba8"
	RGBA16  Layout = "rgba16"
	RGBA16F Layout = "rgba16f"
	RGBA32F Layout = "rgba32f"
	RGB32F  Layout = "rgb32f"
	RGBE    Layout = "rgbe" // Radiance: three mantissas and a shared exponent
)

// A Format is a layout, and whether its colour channels are sRGB-encoded. Alpha never is.
type Format struct {
	Layout Layout
	SRGB   bool
}

// A Precision is the kind of number that a layout decodes to.
type Precision uint8

const (
	Unorm8 Precision = iota // at most 8 bits, from 0 to 1
	Unorm16
	Snorm // from -1 to 1
	Half  // exact in float16
	Float
)

// A layout is the definition of a Layout.
type layout struct {
	blockWidth, blockHeight, blockBytes int
	channels                            int // up to the last that it can vary: 3 for luminance, 4 with alpha
	precision                           Precision
	// decode gives values as stored, with no transfer curve undone.
	decode func(dst *Image, src []byte, rules Rules)
	encode func(dst []byte, src *Image) // nil if there is no encoder
}

var layouts = func() map[Layout]layout {
	all := plainLayouts()
	maps.Copy(all, packedLayouts())
	return all
}()

// Layouts returns every layout, in order of name.
func Layouts() []Layout { return slices.Sorted(maps.Keys(layouts)) }

func (f Format) String() string {
	if f.SRGB {
		return string(f.Layout) + "_srgb"
	}
	return string(f.Layout)
}

// MarshalText returns the format's name.
func (f Format) MarshalText() ([]byte, error) { return []byte(f.String()), nil }

// UnmarshalText reads a layout's name, with "_srgb" after it for the sRGB twin.
func (f *Format) UnmarshalText(text []byte) (err error) {
	name, srgb := strings.CutSuffix(enum.Fold(string(text)), "srgb")
	f.SRGB = srgb
	f.Layout, err = enum.Pick(Layouts(), func(l Layout) string { return string(l) }, name)
	return err
}

// Channels returns how many of red, green, blue and alpha, in that order, can vary.
func (f Format) Channels() int { return layouts[f.Layout].channels }

// Precision returns the kind of number that the format decodes to.
func (f Format) Precision() Precision { return layouts[f.Layout].precision }

// Bytes returns the size of a surface.
func (f Format) Bytes(width, height int) int {
	l := layouts[f.Layout]
	return ceilDiv(width, l.blockWidth) * ceilDiv(height, l.blockHeight) * l.blockBytes
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// Rules are how a device decodes texels. The zero value follows the specifications.
type Rules struct {
	Curve Curve // undoes the encoding of an sRGB format
}

// AsStored are the rules that leave sRGB values encoded.
var AsStored = Rules{Curve: NoCurve}

// Decode returns the surface's texels. Missing colours are 0 and missing alpha is 1.
func (s Surface) Decode(rules Rules) *Image {
	img := NewImage(s.Width, s.Height)
	s.decodeInto(img, rules)
	return img
}

// Rows decodes the surface from the top, holding only a few rows at a time.
func (s Surface) Rows(rules Rules) iter.Seq2[int, []vec.Vec4] {
	return func(yield func(int, []vec.Vec4) bool) {
		strip := NewImage(s.Width, layouts[s.Format.Layout].blockHeight)
		for top := 0; top < s.Height; top += strip.Height {
			Surface{s.Format, s.Width, strip.Height, s.Data[s.Format.Bytes(s.Width, top):]}.decodeInto(strip, rules)
			for y := range min(strip.Height, s.Height-top) {
				if !yield(top+y, strip.Row(y)) {
					return
				}
			}
		}
	}
}

func (s Surface) decodeInto(dst *Image, rules Rules) {
	layouts[s.Format.Layout].decode(dst, s.Data, rules)
	if s.Format.SRGB && rules.Curve != NoCurve {
		for i, texel := range dst.Pix {
			dst.Pix[i] = rules.Curve.DecodeColor(texel)
		}
	}
}

// encode stores linear images of one size, one after another.
func (f Format) encode(images []*Image) ([]byte, error) {
	encode := layouts[f.Layout].encode
	if encode == nil {
		return nil, fmt.Errorf("there is no encoder for %s", f.Layout)
	}
	if len(images) == 0 {
		return nil, nil
	}
	size := f.Bytes(images[0].Width, images[0].Height)
	data := make([]byte, size*len(images))
	parallel.For(len(images), func(i int) {
		img := images[i]
		if f.SRGB {
			img = img.Map(SRGB.EncodeColor)
		}
		encode(data[i*size:][:size], img)
	})
	return data, nil
}
