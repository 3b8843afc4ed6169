package texture

import (
	"math"

	"github.com/x448/float16"

	"github.com/regress/regress/vec"
)

// Layouts with a shared exponent, or floats of less than 16 bits.
const (
	RGB9E5     Layout = "rgb9e5"
	R11G11B10F Layout = "r11g11b10f"
)

// perWord returns a layout of one little-endian word of that many bytes a texel.
func perWord(bytes, channels int, precision Precision, decode func(uint32) vec.Vec4, encode func(vec.Vec4) uint32) layout {
	return layout{
		1, 1, bytes, channels, precision,
		func(dst *Image, src []byte, _ Rules) {
			for i := range dst.Pix {
				var word [4]byte
				copy(word[:bytes], src[i*bytes:])
				dst.Pix[i] = decode(le.Uint32(word[:]))
			}
		},
		func(dst []byte, src *Image) {
			for i, texel := range src.Pix {
				var word [4]byte
				le.PutUint32(word[:], encode(texel))
				copy(dst[i*bytes:], word[:bytes])
			}
		},
	}
}

func packedLayouts() map[Layout]layout {
	return map[Layout]layout{
		RGB9E5:     perWord(4, 3, Half, decodeRGB9E5, encodeRGB9E5),
		R11G11B10F: perWord(4, 3, Half, decodeR11G11B10F, encodeR11G11B10F),
	}
}

func decodeRGB9E5(word uint32) vec.Vec4 {
	unit := float32(math.Ldexp(1, int(word>>27)-24))
	return vec.V3(float32(word&511), float32(word>>9&511), float32(word>>18&511)).Scale(unit).Vec4(1)
}

// encodeRGB9E5 follows OpenGL 4.6 §8.5.2.
func encodeRGB9E5(texel vec.Vec4) uint32 {
	limit := func(x float32) float64 { return float64(vec.Clamp(x, 0, 511<<7)) }
	r, g, b := limit(texel.X), limit(texel.Y), limit(texel.Z)
	_, exponent := math.Frexp(max(r, g, b, 0x1p-16))
	mantissa := func(x float64) uint32 { return uint32(math.Ldexp(x, 9-exponent) + 0.5) }
	if mantissa(max(r, g, b)) == 512 {
		exponent++
	}
	return mantissa(r) | mantissa(g)<<9 | mantissa(b)<<18 | uint32(exponent+15)<<27
}

// The small floats are halves with no sign and a shorter mantissa.
func decodeR11G11B10F(word uint32) vec.Vec4 {
	half := func(bits uint32) float32 { return float16.Frombits(uint16(bits)).Float32() }
	return vec.V4(half(word&0x7ff<<4), half(word>>11&0x7ff<<4), half(word>>22<<5), 1)
}

func encodeR11G11B10F(texel vec.Vec4) uint32 {
	small := func(x float32, dropped int) uint32 {
		const largest = 0x7bff
		return min(uint32(toHalf(vec.Clamp(x, 0, 65504)))+1<<(dropped-1), largest) >> dropped
	}
	return small(texel.X, 4) | small(texel.Y, 4)<<11 | small(texel.Z, 5)<<22
}
