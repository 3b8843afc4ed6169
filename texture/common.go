package texture

import (
	"math"

	"github.com/regress/regress/internal/half"
	"github.com/regress/regress/vec"
)

// The plain layouts that pictures and bakes pass through have loops of their own.
// They give the same values as those that plain builds, several times as fast.
// Each takes a texel's bytes as an array or a word, so that it has one bounds check.
var commonLayouts = map[Layout]struct {
	decode func(dst *Image, src []byte)
	encode func(dst []byte, src *Image)
}{
	RGBA8:   {func(dst *Image, src []byte) { decodeRGBA8(dst, src, &unorm8) }, encodeRGBA8},
	RGBA16F: {decodeRGBA16F, encodeRGBA16F},
	RGB32F:  {decodeRGB32F, encodeRGB32F},
	RGBA32F: {decodeRGBA32F, encodeRGBA32F},
	RGBE:    {decodeRGBE, encodeRGBE},
}

// unorm8 has the value of each code.
var unorm8 = func() (values [256]float32) {
	for code := range values {
		values[code] = float32(code) / 255
	}
	return values
}()

func decodeRGBA8(dst *Image, src []byte, colours *[256]float32) {
	for i := range dst.Pix {
		b := (*[4]byte)(src[4*i:])
		dst.Pix[i] = vec.V4(colours[b[0]], colours[b[1]], colours[b[2]], unorm8[b[3]])
	}
}

func encodeRGBA8(dst []byte, src *Image) {
	for i, p := range src.Pix {
		le.PutUint32(dst[4*i:], toUnorm(p.X, 255)|toUnorm(p.Y, 255)<<8|toUnorm(p.Z, 255)<<16|toUnorm(p.W, 255)<<24)
	}
}

func decodeRGBA16F(dst *Image, src []byte) {
	values := half.Values()
	for i := range dst.Pix {
		b := le.Uint64(src[8*i:])
		dst.Pix[i] = vec.V4(values[uint16(b)], values[uint16(b>>16)], values[uint16(b>>32)], values[b>>48])
	}
}

func encodeRGBA16F(dst []byte, src *Image) {
	for i, p := range src.Pix {
		r, g, b, a := uint64(toHalf(p.X)), uint64(toHalf(p.Y)), uint64(toHalf(p.Z)), uint64(toHalf(p.W))
		le.PutUint64(dst[8*i:], r|g<<16|b<<32|a<<48)
	}
}

func readFloat(b []byte) float32     { return math.Float32frombits(le.Uint32(b)) }
func writeFloat(b []byte, x float32) { le.PutUint32(b, math.Float32bits(x)) }

func decodeRGB32F(dst *Image, src []byte) {
	for i := range dst.Pix {
		b := (*[12]byte)(src[12*i:])
		dst.Pix[i] = vec.V4(readFloat(b[:]), readFloat(b[4:]), readFloat(b[8:]), 1)
	}
}

func encodeRGB32F(dst []byte, src *Image) {
	for i, p := range src.Pix {
		b := (*[12]byte)(dst[12*i:])
		writeFloat(b[:], p.X)
		writeFloat(b[4:], p.Y)
		writeFloat(b[8:], p.Z)
	}
}

func decodeRGBA32F(dst *Image, src []byte) {
	for i := range dst.Pix {
		b := (*[16]byte)(src[16*i:])
		dst.Pix[i] = vec.V4(readFloat(b[:]), readFloat(b[4:]), readFloat(b[8:]), readFloat(b[12:]))
	}
}

func encodeRGBA32F(dst []byte, src *Image) {
	for i, p := range src.Pix {
		b := (*[16]byte)(dst[16*i:])
		writeFloat(b[:], p.X)
		writeFloat(b[4:], p.Y)
		writeFloat(b[8:], p.Z)
		writeFloat(b[12:], p.W)
	}
}
