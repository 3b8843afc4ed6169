package texture

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/x448/float16"

	"github.com/regress/regress/vec"
)

// Layouts with a shared exponent, or floats of less than 16 bits.
const (
	RGB9E5     Layout = "rgb9e5"
	R11G11B10F Layout = "r11g11b10f"
)

// perWord returns a layout of one little-endian word of that many bytes a texel.
func perWord(
	bytes, channels int, precision Precision, decode func(uint32) vec.Vec4, encode func(vec.Vec4) uint32,
) colourLayout {
	read := func(src []byte) vec.Vec4 {
		var word [4]byte
		copy(word[:], src[:bytes])
		return decode(le.Uint32(word[:]))
	}
	write := func(dst []byte, texel vec.Vec4) {
		var word [4]byte
		le.PutUint32(word[:], encode(texel))
		copy(dst[:bytes], word[:])
	}
	return colourLayout{bytes, channels, precision, read, write}
}

func packedLayouts() map[Layout]colourLayout {
	all := map[Layout]colourLayout{
		RGB9E5:     perWord(4, 3, Half, decodeRGB9E5, encodeRGB9E5),
		R11G11B10F: perWord(4, 3, Half, decodeR11G11B10F, encodeR11G11B10F),
	}
	for _, name := range []Layout{
		"b5g6r5", "r5g6b5", "b5g5r5a1", "b5g5r5x1", "r5g5b5a1", "a1b5g5r5", "a1r5g5b5",
		"b4g4r4a4", "b4g4r4x4", "r4g4b4a4", "a4b4g4r4", "a4r4g4b4",
		"r10g10b10a2", "b10g10r10a2", "b2g3r3", "l4a4", "g4r4",
	} {
		all[name] = bitFields(name.fields())
	}
	for _, name := range tenBitLayouts {
		all[name+"s"] = signedBitFields(name.fields())
	}
	return all
}

// tenBitLayouts also come signed, and as integers.
var tenBitLayouts = []Layout{"r10g10b10a2", "b10g10r10a2"}

// A bitField is one channel of a texel.
type bitField struct {
	channel     byte // r, g, b, a, l, x, or d and s for depth and stencil
	shift, bits int
}

// read returns the field of the texel at the start of src. It must lie within four bytes of its first.
func (f bitField) read(src []byte) uint32 {
	var word [4]byte
	copy(word[:], src[f.shift/8:])
	return le.Uint32(word[:]) >> (f.shift % 8) & (1<<f.bits - 1)
}

// write sets a field that is still 0.
func (f bitField) write(dst []byte, value uint32) {
	word := value & (1<<f.bits - 1) << (f.shift % 8)
	for i := f.shift / 8; word != 0; i++ {
		dst[i] |= byte(word)
		word >>= 8
	}
}

// fields reads the name of a packed layout, which lists its channels from the lowest bit up.
func (l Layout) fields() (fields []bitField) {
	name, shift := strings.NewReader(string(l)), 0
	for {
		f := bitField{shift: shift}
		if _, err := fmt.Fscanf(name, "%c%d", &f.channel, &f.bits); err != nil {
			return fields
		}
		fields = append(fields, f)
		shift += f.bits
	}
}

// layoutOf returns the layout of unsigned fields that fill a texel from the lowest bit up, if there is one.
func layoutOf(fields []bitField, suffix string) (Layout, bool) {
	var order, packed string
	even := true
	for _, f := range fields {
		order += string(f.channel)
		packed += fmt.Sprintf("%c%d", f.channel, f.bits)
		even = even && f.bits == fields[0].bits && f.bits%8 == 0
	}
	if even && len(fields) > 0 {
		packed = fmt.Sprint(order, fields[0].bits)
	}
	_, known := layouts[Layout(packed+suffix)]
	return Layout(packed + suffix), known
}

func bitFields(fields []bitField) colourLayout {
	var of [4]bitField // by channel; no bits if it is missing
	channels, precision := 0, Unorm8
	for _, f := range fields {
		for c, letters := range channelLetters {
			if strings.IndexByte(letters, f.channel) >= 0 {
				of[c], channels = f, max(channels, c+1)
			}
		}
		if f.bits > 8 {
			precision = Unorm16
		}
	}
	last := fields[len(fields)-1]
	return perWord((last.shift+last.bits)/8, channels, precision, func(word uint32) vec.Vec4 {
		texel := [4]float32{3: 1}
		for c, f := range of {
			if top := uint32(1)<<f.bits - 1; top != 0 {
				texel[c] = float32(word>>f.shift&top) / float32(top)
			}
		}
		return vec.V4(texel[0], texel[1], texel[2], texel[3])
	}, func(texel vec.Vec4) (word uint32) {
		for c, f := range slices.Backward(of[:]) { // so that luminance ends as red
			top := uint32(1)<<f.bits - 1
			word = word&^(top<<f.shift) | toUnorm(texel.Array()[c], top)<<f.shift
		}
		return word
	})
}

// inChannelOrder sorts fields into red, green, blue and alpha.
func inChannelOrder(fields []bitField) []bitField {
	rank := func(f bitField) int { return strings.IndexByte("rgba", f.channel) }
	return slices.SortedFunc(slices.Values(fields), func(f, g bitField) int { return rank(f) - rank(g) })
}

// signedBitFields takes four fields that fill a word.
func signedBitFields(fields []bitField) colourLayout {
	fields = inChannelOrder(fields)
	return perWord(4, 4, Snorm, func(word uint32) vec.Vec4 {
		var texel [4]float32
		for c, f := range fields {
			code := int32(word<<(32-f.shift-f.bits)) >> (32 - f.bits) // which extends the sign
			texel[c] = max(float32(code)/float32(int32(1)<<(f.bits-1)-1), -1)
		}
		return vec.V4(texel[0], texel[1], texel[2], texel[3])
	}, func(texel vec.Vec4) (word uint32) {
		for c, f := range fields {
			code := toSnorm(texel.Array()[c], 1<<(f.bits-1)-1)
			word |= uint32(code) & (1<<f.bits - 1) << f.shift
		}
		return word
	})
}

func decodeRGB9E5(word uint32) vec.Vec4 {
	unit := float32(math.Ldexp(1, int(word>>27)-24)) // a bias of 15, and 9 bits of mantissa
	return vec.V3(float32(word&511), float32(word>>9&511), float32(word>>18&511)).Scale(unit).Vec4(1)
}

// encodeRGB9E5 follows OpenGL 4.6 §8.5.2.
func encodeRGB9E5(texel vec.Vec4) uint32 {
	const largest = 511 << 7 // the greatest mantissa under the greatest exponent
	limit := func(x float32) float64 { return float64(vec.Clamp(x, 0, largest)) }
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
		const largest = 0x7bff // finite half; rounding must not carry past it
		return min(uint32(toHalf(vec.Clamp(x, 0, 65504)))+1<<(dropped-1), largest) >> dropped
	}
	return small(texel.X, 4) | small(texel.Y, 4)<<11 | small(texel.Z, 5)<<22
}
