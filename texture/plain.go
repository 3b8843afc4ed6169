package texture

import (
	"encoding/binary"
	"math"
	"strings"

	"github.com/x448/float16"

	"github.com/regress/regress/vec"
)

var le = binary.LittleEndian

// A component is one number of a plain layout.
type component struct {
	suffix    string
	bytes     int
	precision Precision
	read      func([]byte) float32
	write     func([]byte, float32)
}

var components = []component{
	{"8", 1, Unorm8,
		func(b []byte) float32 { return float32(b[0]) / 255 },
		func(b []byte, x float32) { b[0] = uint8(toUnorm(x, 255)) }},
	{"16", 2, Unorm16,
		func(b []byte) float32 { return float32(le.Uint16(b)) / 65535 },
		func(b []byte, x float32) { le.PutUint16(b, uint16(toUnorm(x, 65535))) }},
	{"8s", 1, Snorm,
		func(b []byte) float32 { return max(float32(int8(b[0]))/127, -1) },
		func(b []byte, x float32) { b[0] = byte(toSnorm(x, 127)) }},
	{"16s", 2, Snorm,
		func(b []byte) float32 { return max(float32(int16(le.Uint16(b)))/32767, -1) },
		func(b []byte, x float32) { le.PutUint16(b, uint16(toSnorm(x, 32767))) }},
	{"16f", 2, Half,
		readHalf,
		func(b []byte, x float32) { le.PutUint16(b, toHalf(x)) }},
	{"32f", 4, Float, readFloat, writeFloat},
}

func toUnorm(x float32, top uint32) uint32 {
	return uint32(float64(float64(vec.Clamp(x, 0, 1))*float64(top)) + 0.5)
}

func toSnorm(x float32, top uint32) int32 { return int32(toUnorm(x, top)) - int32(toUnorm(-x, top)) }

func readHalf(b []byte) float32 { return float16.Frombits(le.Uint16(b)).Float32() }

// toHalf keeps a finite value finite: a sun brighter than 65504 must not become infinite.
func toHalf(x float32) uint16 {
	const rebias, dropped = (127 - 15) << 23, 13
	// Most light makes a normal half, which needs only a new bias and rounding. That is faster than the library.
	if x >= 0x1p-14 && x <= 65504 {
		bits := math.Float32bits(x) - rebias
		const justUnderHalf = 1<<(dropped-1) - 1
		odd := bits >> dropped & 1 // so that a tie rounds to even
		return uint16((bits + justUnderHalf + odd) >> dropped)
	}
	if vec.Finite(x) {
		x = vec.Clamp(x, -65504, 65504)
	}
	return float16.Fromfloat32(x).Bits()
}

func plainLayouts() map[Layout]colourLayout {
	all := map[Layout]colourLayout{RGBE: {4, 3, Float, readRGBE, writeRGBE}}
	// l is luminance, which fills red, green and blue; x is padding.
	orders := []string{"r", "rg", "rgb", "rgba", "bgr", "bgra", "bgrx", "rgbx", "argb", "abgr", "l", "la", "a"}
	for _, order := range orders {
		for _, c := range components {
			all[Layout(order+c.suffix)] = plain(order, c)
		}
	}
	return all
}

// channelLetters are what may fill red, green, blue and alpha.
var channelLetters = [4]string{"rl", "gl", "bl", "a"}

func plain(order string, c component) colourLayout {
	l := colourLayout{bytes: len(order) * c.bytes, precision: c.precision}
	var offsets [4]int // of each channel in a texel, or negative
	for channel, letters := range channelLetters {
		offsets[channel] = strings.IndexAny(order, letters) * c.bytes
		if offsets[channel] >= 0 {
			l.channels = channel + 1
		}
	}
	l.read = func(src []byte) vec.Vec4 {
		texel := [4]float32{3: 1}
		for channel, offset := range &offsets {
			if offset >= 0 {
				texel[channel] = c.read(src[offset:])
			}
		}
		return vec.V4(texel[0], texel[1], texel[2], texel[3])
	}
	l.write = func(dst []byte, texel vec.Vec4) {
		values := texel.Array()
		for channel := 3; channel >= 0; channel-- { // so that luminance ends as red
			if offsets[channel] >= 0 {
				c.write(dst[offsets[channel]:], values[channel])
			}
		}
	}
	return l
}

// rgbeUnit is the value of a mantissa of 1 under that exponent byte. No half
// step is added to mantissas, as in Blender, OpenImageIO and stb_image.
func rgbeUnit(exponent byte) float64 {
	if exponent == 0 {
		return 0
	}
	// This is 2^(exponent - 128 - 8), built from the bits of a float64, whose bias is 1023.
	return math.Float64frombits(uint64(int(exponent)-136+1023) << 52)
}

func readRGBE(src []byte) vec.Vec4 {
	b := src[:4]
	return vec.V3(float32(b[0]), float32(b[1]), float32(b[2])).Scale(float32(rgbeUnit(b[3]))).Vec4(1)
}

func writeRGBE(dst []byte, texel vec.Vec4) {
	const largest = 255 * 0x1p119
	limit := func(x float32) float64 { return float64(vec.Clamp(x, 0, largest)) }
	r, g, b := limit(texel.X), limit(texel.Y), limit(texel.Z)
	peak := max(r, g, b)
	if peak < 0x1p-126 {
		clear(dst[:4])
		return
	}
	exponent := byte(math.Float64bits(peak)>>52 - 1022 + 128) // as math.Frexp gives it, with Radiance's bias
	if peak >= 255.5*rgbeUnit(exponent) {                     // it would round to 256
		exponent++
	}
	scale := 1 / rgbeUnit(exponent)
	round := func(x float64) byte { return byte(float64(x*scale) + 0.5) }
	*(*[4]byte)(dst) = [4]byte{round(r), round(g), round(b), exponent}
}

func decodeRGBE(dst *Image, src []byte) {
	for i := range dst.Pix {
		dst.Pix[i] = readRGBE(src[4*i:])
	}
}

func encodeRGBE(dst []byte, src *Image) {
	for i, texel := range src.Pix {
		writeRGBE(dst[4*i:], texel)
	}
}
