package texture

import (
	"math"

	"github.com/regress/regress/vec"
)

// A depthLayout is a depth, which decodes as red, and perhaps a stencil value, which is only carried along.
type depthLayout struct {
	bytes          int
	precision      Precision
	depth, stencil bitField // the stencil has no bits if there is none
}

// depthLayouts are named from the lowest bit up. KTX2 has s8d24 where DDS has d24s8.
var depthLayouts = map[Layout]depthLayout{
	"d16":    {2, Unorm16, bitField{'d', 0, 16}, bitField{}},
	"d16s8":  {4, Unorm16, bitField{'d', 0, 16}, bitField{'s', 16, 8}},
	"d24x8":  {4, Unorm24, bitField{'d', 0, 24}, bitField{}},
	"d24s8":  {4, Unorm24, bitField{'d', 0, 24}, bitField{'s', 24, 8}},
	"s8d24":  {4, Unorm24, bitField{'d', 8, 24}, bitField{'s', 0, 8}},
	"d32f":   {4, Float, bitField{'d', 0, 32}, bitField{}},
	"d32fs8": {8, Float, bitField{'d', 0, 32}, bitField{'s', 32, 8}},
}

// HasDepth reports whether texels are depths, which decode as red.
func (f Format) HasDepth() bool { return depthLayouts[f.Layout].bytes > 0 }

// stencilAlone is an integer layout, so it decodes as red.
const stencilAlone Layout = "s8"

// HasStencil reports whether texels hold a stencil value.
func (f Format) HasStencil() bool {
	return f.Layout == stencilAlone || depthLayouts[f.Layout].stencil.bits > 0
}

func (d depthLayout) layout() layout {
	top := uint32(1<<d.depth.bits - 1)
	decode := func(dst *Image, src []byte) {
		for i := range dst.Pix {
			word := d.depth.read(src[i*d.bytes:])
			dst.Pix[i] = vec.V4(float32(word)/float32(top), 0, 0, 1)
			if d.precision == Float {
				dst.Pix[i].X = math.Float32frombits(word)
			}
		}
	}
	encode := func(dst []byte, src *Image) {
		for i, texel := range src.Pix {
			word := math.Float32bits(texel.X)
			if d.precision != Float {
				word = toUnorm(texel.X, top)
			}
			d.depth.write(dst[i*d.bytes:], word)
		}
	}
	return layout{1, 1, d.bytes, 1, d.precision, byTexel(decode), encode}
}

// standIn is the layout that takes d's place in a container that lacks it.
func (d depthLayout) standIn(a api) Layout {
	switch {
	case d.precision != Unorm24:
		return "d32fs8"
	case a == dxgi:
		return "d24s8"
	}
	return "s8d24"
}

// copyStencil fills in the stencil values of a surface that was converted from another, if both have them.
func (s Surface) copyStencil(other Surface) {
	from, to := depthLayouts[other.Format.Layout], depthLayouts[s.Format.Layout]
	if from.stencil.bits == 0 || to.stencil.bits == 0 {
		return
	}
	for i := range s.Width * s.Height {
		to.stencil.write(s.Data[i*to.bytes:], from.stencil.read(other.Data[i*from.bytes:]))
	}
}
