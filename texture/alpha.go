package texture

import (
	"github.com/regress/regress/internal/parallel"
	"github.com/regress/regress/vec"
)

// WithAlpha returns t with its colour premultiplied, or else straight. A block format becomes a plain one.
//
// Under a GPU's sRGB format it is light that is multiplied, and otherwise the stored values are.
// Colour under an alpha of 0 cannot be divided, and stays as it is.
func (t *Texture) WithAlpha(premultiplied bool) *Texture {
	if t == nil || t.Premultiplied == premultiplied || !t.Format.hasAlpha() {
		return t
	}
	out := *t
	out.Premultiplied = premultiplied
	if t.isOpaque() {
		return &out
	}
	change := divideByAlpha
	if premultiplied {
		change = multiplyByAlpha
	}
	out.Format, out.Levels = t.Format.Editable(), make([][]byte, len(t.Levels))
	for level := range t.Levels {
		out.Levels[level] = make([]byte, out.levelBytes(level))
		parallel.For(t.Surfaces(level), func(i int) {
			t.Surface(level, i).mapInto(out.Surface(level, i), t.Format.SRGB && t.Label == Binding, change)
		})
	}
	return &out
}

// mapInto fills a plain surface of the same size with f of each texel, which is given either light or stored values.
func (s Surface) mapInto(dst Surface, inLight bool, f func(vec.Vec4) vec.Vec4) {
	stride := dst.Format.Bytes(s.Width, 1)
	for y, row := range s.Rows(Rules{Stored: !inLight}) {
		for x, texel := range row {
			row[x] = f(texel)
			if inLight {
				row[x] = SRGB.EncodeColor(row[x])
			}
		}
		layouts[dst.Format.Layout].encode(dst.Data[y*stride:][:stride], &Image{s.Width, 1, row})
	}
}

func multiplyByAlpha(texel vec.Vec4) vec.Vec4 { return texel.XYZ().Scale(texel.W).Vec4(texel.W) }

func divideByAlpha(texel vec.Vec4) vec.Vec4 {
	if texel.W > 0 {
		return vec.V4(texel.X/texel.W, texel.Y/texel.W, texel.Z/texel.W, texel.W)
	}
	return texel
}

// hasAlpha reports whether the format has a fourth channel that stands for coverage.
func (f Format) hasAlpha() bool { return f.Channels() == 4 && f.Packing == Unpacked && !f.Integer() }

// isOpaque reports whether every alpha of level 0 is 1.
func (t *Texture) isOpaque() bool {
	const halfOne, floatOne = 0x3c00, 0x3f800000
	if !t.Format.hasAlpha() {
		return true
	}
	data := t.Levels[0]
	// Large OpenEXR files have these layouts. Comparing their alphas' bits is much faster than decoding them.
	switch t.Format.Layout {
	case RGBA16F:
		for len(data) >= 8 && le.Uint16(data[6:]) == halfOne {
			data = data[8:]
		}
		return len(data) == 0
	case RGBA32F:
		for len(data) >= 16 && le.Uint32(data[12:]) == floatOne {
			data = data[16:]
		}
		return len(data) == 0
	}
	for i := range t.Surfaces(0) {
		for _, row := range t.Surface(0, i).Rows(AsStored) {
			for _, texel := range row {
				if texel.W != 1 {
					return false
				}
			}
		}
	}
	return true
}
