package bc

import (
	"math/bits"

	"github.com/x448/float16"

	"github.com/regress/regress/vec"
)

// DecodeBC6H decodes a block of float16 colours. The reserved modes are opaque black.
func DecodeBC6H(dst []vec.Vec4, block []byte, signed bool) {
	s := loadBits(block)
	number := s.read(2)
	if number >= 2 {
		number |= s.read(3) << 2
	}
	mode := &bc6hModes[number]
	if mode.layout == nil {
		for i := range dst[:texels] {
			dst[i] = vec.Vec4{W: 1}
		}
		return
	}
	ends := mode.readEndpoints(&s, signed)
	shape, indexWidth := &partitions[1][0], 4
	if mode.subsets == 2 {
		shape, indexWidth = &partitions[2][s.read(5)], 3
	}
	for i, weight := range shape.readWeights(&s, indexWidth) {
		p, q := &ends[2*shape.subset(i)], &ends[2*shape.subset(i)+1]
		channel := func(c int) float32 { return toHalf(interpolate(p[c], q[c], weight), signed).Float32() }
		dst[i] = vec.V4(channel(0), channel(1), channel(2), 1)
	}
}

// readEndpoints returns two endpoints for each subset, on a scale of 16 bits.
func (m *bc6hMode) readEndpoints(s *bitstream, signed bool) (ends [4][3]int) {
	var stored [4 * 3]int
	for _, f := range m.layout {
		if f.last >= f.first {
			stored[f.target] |= s.read(f.last-f.first+1) << f.first
		} else {
			stored[f.target] |= int(bits.Reverse16(uint16(s.read(f.first-f.last+1)))) >> (15 - f.first)
		}
	}
	for e := range 2 * m.subsets {
		for c, deltaWidth := range m.delta {
			code := stored[3*e+c]
			if e > 0 && deltaWidth > 0 {
				code = (stored[c] + signExtend(code, deltaWidth)) & (1<<m.precision - 1)
			}
			if signed {
				ends[e][c] = unquantizeSigned(signExtend(code, m.precision), m.precision)
			} else {
				ends[e][c] = unquantize(code, m.precision, 16)
			}
		}
	}
	return ends
}

func signExtend(code, width int) int { return code - code>>(width-1)<<width }

// unquantize moves a code to the middle of its interval on a wider scale, but
// keeps the extremes extreme.
func unquantize(code, from, to int) int {
	switch {
	case code == 0 || from == to:
		return code
	case code >= 1<<from-1:
		return 1<<to - 1
	}
	return (2*code + 1) << (to - from - 1)
}

func unquantizeSigned(code, width int) int {
	if code < 0 {
		return -unquantize(-code, width-1, 15)
	}
	return unquantize(code, width-1, 15)
}

// toHalf scales an interpolated value so that the greatest is the greatest finite float16.
func toHalf(value int, signed bool) float16.Float16 {
	switch {
	case !signed:
		return float16.Frombits(uint16(value * 31 >> 6))
	case value < 0:
		return float16.Frombits(0x8000 | uint16(-value*31>>5))
	}
	return float16.Frombits(uint16(value * 31 >> 5))
}
