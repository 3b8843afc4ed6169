package bc

import (
	"encoding/binary"

	"github.com/regress/regress/vec"
)

// DecodeBC1 decodes an opaque block: the spare index of three-colour mode is black.
func DecodeBC1(dst []vec.Vec4, block []byte, r Rounding) {
	decodeColours(dst, block, r, hasThreeColours(block), vec.Vec4{W: 1})
}

// DecodeBC1A decodes a block whose spare index is transparent black.
func DecodeBC1A(dst []vec.Vec4, block []byte, r Rounding) {
	decodeColours(dst, block, r, hasThreeColours(block), vec.Vec4{})
}

// DecodeBC2 decodes 4-bit alphas and a four-colour block.
func DecodeBC2(dst []vec.Vec4, block []byte, r Rounding) {
	decodeColours(dst, block[8:], r, false, vec.Vec4{})
	alphas := binary.LittleEndian.Uint64(block)
	for i := range dst[:texels] {
		dst[i].W = unorm8[alphas>>(4*i)&15*17]
	}
}

// DecodeBC3 decodes a ramp of alphas and a four-colour block.
func DecodeBC3(dst []vec.Vec4, block []byte, r Rounding) {
	decodeColours(dst, block[8:], r, false, vec.Vec4{})
	var alphas ramp
	if r == NVIDIA {
		alphas = nvidiaRamp(int(block[0]), int(block[1]))
	} else {
		alphas = exactRamp(block, false)
	}
	for i, alpha := range alphas.lookUp(block) {
		dst[i].W = alpha
	}
}

func hasThreeColours(block []byte) bool {
	return binary.LittleEndian.Uint16(block) <= binary.LittleEndian.Uint16(block[2:])
}

// rgb565 is an endpoint, as codes of 5, 6 and 5 bits.
type rgb565 struct{ r, g, b int }

func readRGB565(data []byte) rgb565 {
	packed := int(binary.LittleEndian.Uint16(data))
	return rgb565{packed >> 11, packed >> 5 & 63, packed & 31}
}

func decodeColours(dst []vec.Vec4, block []byte, r Rounding, threeColours bool, spare vec.Vec4) {
	p, q, between := readRGB565(block), readRGB565(block[2:]), exactColour
	if r == NVIDIA {
		between = nvidiaColour
	}
	palette := [4]vec.Vec4{between(p, q, 0, 1), between(q, p, 0, 1)}
	if threeColours {
		palette[2], palette[3] = between(p, q, 1, 2), spare
	} else {
		palette[2], palette[3] = between(p, q, 1, 3), between(q, p, 1, 3)
	}
	indices := binary.LittleEndian.Uint32(block[4:])
	for i := range dst[:texels] {
		dst[i] = palette[indices>>(2*i)&3]
	}
}

// exactColour returns the colour step/steps of the way from p to q.
func exactColour(p, q rgb565, step, steps int) vec.Vec4 {
	return vec.V4(mix(p.r, q.r, step, steps, 31), mix(p.g, q.g, step, steps, 63), mix(p.b, q.b, step, steps, 31), 1)
}
