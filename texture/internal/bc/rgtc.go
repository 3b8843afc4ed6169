package bc

import (
	"encoding/binary"

	"github.com/regress/regress/vec"
)

// DecodeBC4 decodes red, with the specification's real-valued interpolation.
func DecodeBC4(dst []vec.Vec4, block []byte, signed bool) {
	for i, red := range exactRamp(block, signed).lookUp(block) {
		dst[i] = vec.Vec4{X: red, W: 1}
	}
}

// DecodeBC5 decodes red and green, each a BC4 block.
func DecodeBC5(dst []vec.Vec4, block []byte, signed bool) {
	DecodeBC4(dst, block, signed)
	for i, green := range exactRamp(block[8:], signed).lookUp(block[8:]) {
		dst[i].Y = green
	}
}

// A ramp is the value of each index of a one-channel block: two ends, then six
// values between them, or four and the limits of the range.
type ramp [8]float32

func exactRamp(block []byte, signed bool) ramp {
	p, q := int(block[0]), int(block[1])
	one := 255
	values := ramp{7: 1}
	if signed {
		p, q = int(int8(p)), int(int8(q))
		one = 127
		values[6] = -1
	}
	steps := 5
	if p > q {
		steps = 7
	}
	p, q = max(p, -127), max(q, -127) // -128 is -1 too
	values[0], values[1] = mix(p, q, 0, 1, one), mix(p, q, 1, 1, one)
	for step := 1; step < steps; step++ {
		values[1+step] = mix(p, q, step, steps, one)
	}
	return values
}

func (r ramp) lookUp(block []byte) (values [texels]float32) {
	indices := binary.LittleEndian.Uint64(block) >> 16
	for i := range values {
		values[i] = r[indices>>(3*i)&7]
	}
	return values
}
