package etc

import (
	"github.com/regress/regress/texture/internal/unorm"
	"github.com/regress/regress/vec"
)

// DecodeRGB decodes an opaque ETC2 block, or an ETC1 block.
func DecodeRGB(dst []vec.Vec4, block []byte) {
	w := load(block)
	if w.bit(33) == 1 {
		decodeDifferential(dst, w, true)
		return
	}
	first := rgb{w.bits(63, 60), w.bits(55, 52), w.bits(47, 44)}
	second := rgb{w.bits(59, 56), w.bits(51, 48), w.bits(43, 40)}
	decodeSubblocks(dst, w, first.widen(4), second.widen(4), true)
}

// DecodeRGBA1 decodes a block with punch-through alpha. Transparent texels are black.
func DecodeRGBA1(dst []vec.Vec4, block []byte) {
	w := load(block)
	decodeDifferential(dst, w, w.bit(33) == 1)
}

// decodeDifferential decodes the differential mode, or the mode that ETC2 hides
// in the overflow of one of its channels.
func decodeDifferential(dst []vec.Vec4, w word, opaque bool) {
	delta := func(low int) int { return w.bits(low+1, low) - 4*w.bit(low+2) }
	overflows := func(code int) bool { return code < 0 || code > 31 }
	first := rgb{w.bits(63, 59), w.bits(55, 51), w.bits(47, 43)}
	second := rgb{first.r + delta(56), first.g + delta(48), first.b + delta(40)}
	switch {
	case overflows(second.r):
		paint(dst, w, tPalette(w), wholeBlock, opaque)
	case overflows(second.g):
		paint(dst, w, hPalette(w), wholeBlock, opaque)
	case overflows(second.b):
		decodePlanar(dst, w)
	default:
		decodeSubblocks(dst, w, first.widen(5), second.widen(5), opaque)
	}
}

// intensities has the small and the large modifier of each table codeword.
var intensities = [8][2]int{{2, 8}, {5, 17}, {9, 29}, {13, 42}, {18, 60}, {24, 80}, {33, 106}, {47, 183}}

// decodeSubblocks decodes ETC1's modes: two halves, each in four shades of a colour.
func decodeSubblocks(dst []vec.Vec4, w word, first, second rgb, opaque bool) {
	shades := func(base rgb, codeword int) palette {
		small, large := intensities[codeword][0], intensities[codeword][1]
		if !opaque {
			small = 0
		}
		return palette{base.shade(small), base.shade(large), base.shade(-small), base.shade(-large)}
	}
	half := leftHalf
	if w.bit(32) == 1 {
		half = topHalf
	}
	paint(dst, w, shades(first, w.bits(39, 37)), half, opaque)
	paint(dst, w, shades(second, w.bits(36, 34)), ^half, opaque)
}

// distances are the modifiers of the T and H modes.
var distances = [8]int{3, 6, 11, 16, 23, 32, 41, 64}

func tPalette(w word) palette {
	first := rgb{w.bits(60, 59)<<2 | w.bits(57, 56), w.bits(55, 52), w.bits(51, 48)}.widen(4)
	second := rgb{w.bits(47, 44), w.bits(43, 40), w.bits(39, 36)}.widen(4)
	d := distances[w.bits(35, 34)<<1|w.bit(32)]
	return palette{first.shade(0), second.shade(d), second.shade(0), second.shade(-d)}
}

func hPalette(w word) palette {
	first := rgb{w.bits(62, 59), w.bits(58, 56)<<1 | w.bit(52), w.bit(51)<<3 | w.bits(49, 47)}.widen(4)
	second := rgb{w.bits(46, 43), w.bits(42, 39), w.bits(38, 35)}.widen(4)
	index := w.bit(34)<<2 | w.bit(32)<<1
	if first.packed() >= second.packed() { // the colours' order stores one more bit
		index++
	}
	d := distances[index]
	return palette{first.shade(d), first.shade(-d), second.shade(d), second.shade(-d)}
}

// decodePlanar decodes a gradient from its colours at (0, 0), (4, 0) and (0, 4).
// It is always opaque.
func decodePlanar(dst []vec.Vec4, w word) {
	corner := func(r, g, b int) rgb { return rgb{unorm.Widen(r, 6), unorm.Widen(g, 7), unorm.Widen(b, 6)} }
	o := corner(w.bits(62, 57), w.bit(56)<<6|w.bits(54, 49), w.bit(48)<<5|w.bits(44, 43)<<3|w.bits(41, 39))
	h := corner(w.bits(38, 34)<<1|w.bit(32), w.bits(31, 25), w.bits(24, 19))
	v := corner(w.bits(18, 13), w.bits(12, 6), w.bits(5, 0))
	for i := range dst[:texels] {
		x, y := i%4, i/4
		channel := func(o, h, v int) float32 { return unorm8((x*(h-o) + y*(v-o) + 4*o + 2) >> 2) }
		dst[i] = vec.V4(channel(o.r, h.r, v.r), channel(o.g, h.g, v.g), channel(o.b, h.b, v.b), 1)
	}
}

// A palette is the colour of each 2-bit index.
type palette [4]vec.Vec4

// A region has a bit for each texel, in reading order.
type region uint16

const (
	wholeBlock region = 0xffff
	leftHalf   region = 0x3333
	topHalf    region = 0x00ff
)

func paint(dst []vec.Vec4, w word, colours palette, where region, opaque bool) {
	if !opaque {
		colours[2] = vec.Vec4{}
	}
	for i := range dst[:texels] {
		if where>>i&1 == 1 {
			dst[i] = colours[w.bit(16+transpose(i))<<1|w.bit(transpose(i))]
		}
	}
}

// rgb is a colour as integer codes.
type rgb struct{ r, g, b int }

func (c rgb) widen(width int) rgb {
	return rgb{unorm.Widen(c.r, width), unorm.Widen(c.g, width), unorm.Widen(c.b, width)}
}

func (c rgb) packed() int { return c.r<<16 | c.g<<8 | c.b }

// shade returns the texel that is brighter by d codes.
func (c rgb) shade(d int) vec.Vec4 { return vec.V4(unorm8(c.r+d), unorm8(c.g+d), unorm8(c.b+d), 1) }
