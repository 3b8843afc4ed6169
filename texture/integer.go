package texture

import (
	"fmt"
	"math"

	"github.com/regress/regress/vec"
)

// An integerLayout is a texel of whole numbers, which are read as they are and never filtered.
type integerLayout struct {
	fields []bitField // by channel
	signed bool
}

var integerLayouts = func() map[Layout]integerLayout {
	all := map[Layout]integerLayout{stencilAlone: {fields: stencilAlone.fields()}}
	add := func(name Layout, fields []bitField) {
		all[name+"ui"] = integerLayout{inChannelOrder(fields), false}
		all[name+"i"] = integerLayout{inChannelOrder(fields), true}
	}
	addPlain := func(order string, bits int) {
		var fields []bitField
		for i := range order {
			fields = append(fields, bitField{order[i], i * bits, bits})
		}
		add(Layout(fmt.Sprint(order, bits)), fields)
	}
	for _, order := range []string{"r", "rg", "rgb", "rgba"} {
		for _, bits := range []int{8, 16, 32} {
			addPlain(order, bits)
		}
	}
	addPlain("bgr", 8)
	addPlain("bgra", 8)
	for _, name := range tenBitLayouts {
		add(name, name.fields())
	}
	return all
}()

// Integer reports whether texels are whole numbers. Decoding rounds those past 2^24: see Surface.Integers.
func (f Format) Integer() bool { return f.Precision() == Uint || f.Precision() == Sint }

// Integers returns texel (x, y) of an integer format exactly. Missing colours are 0 and missing alpha is 1.
func (s Surface) Integers(x, y int) [4]int64 {
	return integerLayouts[s.Format.Layout].read(s.Data[s.Format.Bytes(y*s.Width+x, 1):])
}

func (n integerLayout) bytes() int {
	bits := 0
	for _, f := range n.fields {
		bits += f.bits
	}
	return bits / 8
}

func (n integerLayout) bounds(f bitField) (least, greatest int64) {
	if n.signed {
		return -1 << (f.bits - 1), 1<<(f.bits-1) - 1
	}
	return 0, 1<<f.bits - 1
}

func (n integerLayout) read(src []byte) [4]int64 {
	texel := [4]int64{3: 1}
	for c, f := range n.fields {
		texel[c] = int64(f.read(src))
		if _, greatest := n.bounds(f); texel[c] > greatest {
			texel[c] -= 1 << f.bits
		}
	}
	return texel
}

// write clamps each channel to its range. dst must be zeros.
func (n integerLayout) write(dst []byte, texel [4]int64) {
	for c, f := range n.fields {
		least, greatest := n.bounds(f)
		f.write(dst, uint32(min(max(texel[c], least), greatest)))
	}
}

func (n integerLayout) layout() layout {
	size, precision := n.bytes(), Uint
	if n.signed {
		precision = Sint
	}
	decode := func(dst *Image, src []byte) {
		for i := range dst.Pix {
			texel := n.read(src[i*size:])
			dst.Pix[i] = vec.V4(float32(texel[0]), float32(texel[1]), float32(texel[2]), float32(texel[3]))
		}
	}
	encode := func(dst []byte, src *Image) {
		for i, texel := range src.Pix {
			var whole [4]int64
			for c, x := range texel.Array() {
				if !math.IsNaN(float64(x)) {
					whole[c] = int64(math.Round(vec.Clamp(float64(x), -0x1p32, 0x1p32)))
				}
			}
			n.write(dst[i*size:], whole)
		}
	}
	return layout{1, 1, size, len(n.fields), precision, byTexel(decode), encode}
}

// convertIntegers converts between integer formats without going through floats.
func (s Surface) convertIntegers(format Format) Surface {
	from, to := integerLayouts[s.Format.Layout], integerLayouts[format.Layout]
	out := Surface{format, s.Width, s.Height, make([]byte, format.Bytes(s.Width, s.Height))}
	for i := range s.Width * s.Height {
		to.write(out.Data[i*to.bytes():], from.read(s.Data[i*from.bytes():]))
	}
	return out
}
