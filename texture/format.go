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

// letters returns the name up to its first digit, which for a plain layout is the order of its channels.
func (l Layout) letters() string {
	return string(l[:max(0, strings.IndexAny(string(l), "0123456789"))])
}

// A Format is a layout, and how its colour channels stand for light. Alpha is never converted.
type Format struct {
	Layout  Layout
	SRGB    bool
	Packing Packing // of high dynamic range into 8-bit RGBA; it overrides SRGB
}

// A Precision is the kind of number that a layout decodes to.
type Precision uint8

const (
	Unorm8 Precision = iota // at most 8 bits, from 0 to 1
	Unorm16
	Snorm // from -1 to 1
	Half  // exact in float16
	Float
	Unorm24 // a depth from 0 to 1
	Uint    // whole numbers of up to 32 bits
	Sint
)

// Unorm reports whether the numbers are fixed-point, from 0 to 1.
func (p Precision) Unorm() bool { return p == Unorm8 || p == Unorm16 || p == Unorm24 }

// A layout is the definition of a Layout.
type layout struct {
	blockWidth, blockHeight, blockBytes int
	channels                            int // up to the last that it can vary: 3 for luminance, 4 with alpha
	precision                           Precision
	decode                              decoder
	encode                              func(dst []byte, src *Image) // nil if there is no encoder
}

// A colourLayout is a layout whose texels are floats, each in its own bytes.
type colourLayout struct {
	bytes, channels int
	precision       Precision
	read            func(src []byte) vec.Vec4
	write           func(dst []byte, texel vec.Vec4)
}

var colourLayouts = map[Layout]colourLayout{}

func (c colourLayout) layout() layout {
	decode := func(dst *Image, src []byte) {
		for i := range dst.Pix {
			dst.Pix[i] = c.read(src[i*c.bytes:])
		}
	}
	encode := func(dst []byte, src *Image) {
		for i, texel := range src.Pix {
			c.write(dst[i*c.bytes:], texel)
		}
	}
	return layout{1, 1, c.bytes, c.channels, c.precision, byTexel(decode), encode}
}

// A decoder fills dst with the rows of s from top on, as stored. top starts a row of blocks.
type decoder func(dst *Image, s Surface, top int, rules Rules)

// byTexel makes a decoder of a function that is given the bytes from the first texel on.
func byTexel(decode func(dst *Image, src []byte)) decoder {
	return func(dst *Image, s Surface, top int, _ Rules) { decode(dst, s.Data[s.Format.Bytes(s.Width, top):]) }
}

var layouts = map[Layout]layout{}

func init() {
	maps.Copy(layouts, blockLayouts())
	maps.Copy(colourLayouts, plainLayouts())
	maps.Copy(colourLayouts, packedLayouts())
	for name, colours := range colourLayouts {
		l := colours.layout()
		if loops, ok := commonLayouts[name]; ok {
			l.decode, l.encode = byTexel(loops.decode), loops.encode
		}
		layouts[name] = l
	}
	for name, integers := range integerLayouts {
		layouts[name] = integers.layout()
	}
	for name, depths := range depthLayouts {
		layouts[name] = depths.layout()
	}
}

// Layouts returns every layout, in order of name.
func Layouts() []Layout { return slices.Sorted(maps.Keys(layouts)) }

func (f Format) String() string {
	if f.Packing != Unpacked {
		return fmt.Sprintf("%s as %v", f.Layout, f.Packing)
	}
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
	*f = Format{SRGB: srgb}
	f.Layout, err = enum.Pick(Layouts(), func(l Layout) string { return string(l) }, name)
	if err == nil && srgb && !f.CanBeSRGB() {
		return fmt.Errorf("%s has no sRGB twin", f.Layout)
	}
	return err
}

// Channels returns how many of red, green, blue and alpha, in that order, can vary.
func (f Format) Channels() int { return layouts[f.Layout].channels }

// Compressed reports whether texels are stored in blocks.
func (f Format) Compressed() bool { return layouts[f.Layout].blockWidth > 1 }

// CanEncode reports whether textures can be converted to the format.
func (f Format) CanEncode() bool { return layouts[f.Layout].encode != nil }

// CanBeSRGB reports whether the layout can hold sRGB codes. Floats, signed
// values, integers, depths and the block formats of one or two channels cannot.
func (f Format) CanBeSRGB() bool {
	return f.Precision() == Unorm8 || f.Precision() == Unorm16 && !f.Compressed() && !f.HasDepth()
}

// Encoded reports whether stored values must be decoded to give light.
func (f Format) Encoded() bool { return f.SRGB || f.Packing != Unpacked }

// Light returns the linear value of a stored texel, undoing sRGB by that curve.
func (f Format) Light(stored vec.Vec4, curve Curve) vec.Vec4 {
	if f.Packing != Unpacked {
		return f.Packing.unpack(stored)
	}
	if f.SRGB {
		return curve.DecodeColor(stored)
	}
	return stored
}

// Precision returns the kind of number that the format decodes to.
func (f Format) Precision() Precision { return layouts[f.Layout].precision }

// exceedsCodes reports whether the numbers are more than codes of 8 or 16 bits, and so are shown as light.
func (p Precision) exceedsCodes() bool { return p != Unorm8 && p != Unorm16 && p != Snorm }

// Limit gives a colour the format's channels and range, as a sampler does to its border (OpenGL 4.6 §8.14.2).
// Luminance is taken from red, and integers are cut towards zero.
func (f Format) Limit(colour vec.Vec4) vec.Vec4 {
	values := colour.Array()
	switch order := f.Layout.letters(); {
	case order == "l" || order == "la":
		values[1], values[2] = values[0], values[0]
	case order == "a" && len(f.Layout.fields()) == 1:
		values[0], values[1], values[2] = 0, 0, 0
	}
	for c, missing := range [...]float32{0, 0, 0, 1} {
		switch precision := f.Precision(); {
		case c >= f.Channels():
			values[c] = missing
		case precision.Unorm():
			values[c] = vec.Clamp(values[c], 0, 1)
		case precision == Snorm:
			values[c] = vec.Clamp(values[c], -1, 1)
		case f.Integer():
			n := integerLayouts[f.Layout]
			least, greatest := n.bounds(n.fields[c])
			values[c] = float32(int64(vec.Clamp(float64(values[c]), float64(least), float64(greatest))))
		}
	}
	return vec.V4(values[0], values[1], values[2], values[3])
}

// Bytes returns the size of a surface.
func (f Format) Bytes(width, height int) int {
	l := layouts[f.Layout]
	if f.isPVRTC() {
		width, height = max(width, 2*l.blockWidth), max(height, 2*l.blockHeight)
	}
	return ceilDiv(width, l.blockWidth) * ceilDiv(height, l.blockHeight) * l.blockBytes
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// Rules are how a device decodes texels. The zero value follows the specifications.
type Rules struct {
	Curve      Curve // undoes the encoding of an sRGB format
	Stored     bool  // leave sRGB and packed values as they are
	NVIDIAS3TC bool  // interpolate BC1 to BC3 in 8 bits, as NVIDIA does
}

// AsStored are the rules that undo nothing but compression.
var AsStored = Rules{Stored: true}

// Decode returns the surface's texels. Missing colours are 0 and missing alpha is 1.
func (s Surface) Decode(rules Rules) *Image {
	img := NewImage(s.Width, s.Height)
	s.decodeInto(img, 0, rules)
	return img
}

// Rows decodes the surface from the top, holding only a few rows at a time.
func (s Surface) Rows(rules Rules) iter.Seq2[int, []vec.Vec4] {
	return func(yield func(int, []vec.Vec4) bool) {
		strip := NewImage(s.Width, layouts[s.Format.Layout].blockHeight)
		for top := 0; top < s.Height; top += strip.Height {
			s.decodeInto(strip, top, rules)
			for y := range min(strip.Height, s.Height-top) {
				if !yield(top+y, strip.Row(y)) {
					return
				}
			}
		}
	}
}

func (s Surface) decodeInto(dst *Image, top int, rules Rules) {
	if s.Format == (Format{Layout: RGBA8, SRGB: true}) && !rules.Stored { // the commonest case takes one table
		decodeRGBA8(dst, s.Data[4*s.Width*top:], &decodedCodes()[rules.Curve])
		return
	}
	layouts[s.Format.Layout].decode(dst, s, top, rules)
	if s.Format.Encoded() && !rules.Stored {
		for i, texel := range dst.Pix {
			dst.Pix[i] = s.Format.Light(texel, rules.Curve)
		}
	}
}

// storing returns what turns light into the values that are stored, or nil if they are the same.
func (f Format) storing() func(vec.Vec4) vec.Vec4 {
	switch {
	case f.Packing != Unpacked:
		return f.Packing.pack
	case f.SRGB:
		return SRGB.EncodeColor
	}
	return nil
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
		if store := f.storing(); store != nil {
			img = img.Map(store)
		}
		encode(data[i*size:][:size], img)
	})
	return data, nil
}
