package etc

import "github.com/regress/regress/vec"

// DecodeRGBA decodes an EAC block of alphas and an ETC2 block of colours.
func DecodeRGBA(dst []vec.Vec4, block []byte) {
	DecodeRGB(dst, block[8:])
	w := load(block)
	base, multiplier := w.bits(63, 56), w.bits(55, 52)
	for i, modifier := range modifiers(w) {
		dst[i].W = unorm8(base + modifier*multiplier)
	}
}

// DecodeR11 decodes red, as an 11-bit code over 2047, or over 1023 if it is signed.
func DecodeR11(dst []vec.Vec4, block []byte, signed bool) {
	for i, red := range decodeChannel11(load(block), signed) {
		dst[i] = vec.Vec4{X: red, W: 1}
	}
}

// DecodeRG11 decodes red and green, each an R11 block.
func DecodeRG11(dst []vec.Vec4, block []byte, signed bool) {
	DecodeR11(dst, block, signed)
	for i, green := range decodeChannel11(load(block[8:]), signed) {
		dst[i].Y = green
	}
}

func decodeChannel11(w word, signed bool) (values [texels]float32) {
	base, lowest, one := 8*w.bits(63, 56)+4, 0, 2047
	if signed {
		base, lowest, one = 8*max(int(int8(w.bits(63, 56))), -127), -1023, 1023
	}
	multiplier := max(8*w.bits(55, 52), 1) // 0 stands for 1/8
	for i, modifier := range modifiers(w) {
		values[i] = float32(min(max(base+modifier*multiplier, lowest), one)) / float32(one)
	}
	return values
}

// modifiers returns what each texel's 3-bit index selects, in reading order.
func modifiers(w word) (selected [texels]int) {
	table := &modifierTables[w.bits(51, 48)]
	for i := range selected {
		selected[i] = table[w>>(45-3*transpose(i))&7]
	}
	return selected
}

var modifierTables = [16][8]int{
	{-3, -6, -9, -15, 2, 5, 8, 14},
	{-3, -7, -10, -13, 2, 6, 9, 12},
	{-2, -5, -8, -13, 1, 4, 7, 12},
	{-2, -4, -6, -13, 1, 3, 5, 12},
	{-3, -6, -8, -12, 2, 5, 7, 11},
	{-3, -7, -9, -11, 2, 6, 8, 10},
	{-4, -7, -8, -11, 3, 6, 7, 10},
	{-3, -5, -8, -11, 2, 4, 7, 10},
	{-2, -6, -8, -10, 1, 5, 7, 9},
	{-2, -5, -8, -10, 1, 4, 7, 9},
	{-2, -4, -8, -10, 1, 3, 7, 9},
	{-2, -5, -7, -10, 1, 4, 6, 9},
	{-3, -4, -7, -10, 2, 3, 6, 9},
	{-1, -2, -3, -10, 0, 1, 2, 9},
	{-4, -6, -8, -9, 3, 5, 7, 8},
	{-3, -5, -7, -9, 2, 4, 6, 8},
}
