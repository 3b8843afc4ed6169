// Package exposure turns rows of floats, as they are stored, into the sRGB codes that show them at some scale.
package exposure

import (
	"encoding/binary"
	"math"
	"slices"
	"sync"

	"github.com/regress/regress/internal/half"
	"github.com/regress/regress/internal/quantize"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

var le = binary.LittleEndian

// A Layout is RGB or RGBA, in halves or floats.
type Layout struct{ Bytes, Channels int }

var layouts = map[texture.Format]Layout{
	{Layout: texture.RGBA32F}: {4, 4}, {Layout: texture.RGB32F}: {4, 3},
	{Layout: texture.RGBA16F}: {2, 4}, {Layout: "rgb16f"}: {2, 3},
}

// LayoutOf returns that of a format, if it has one.
func LayoutOf(format texture.Format) (Layout, bool) {
	l, ok := layouts[format]
	return l, ok
}

// Values decodes every channel of some pixels into a buffer, which it returns.
func (l Layout) Values(buffer *[]float32, pix []byte) []float32 {
	values := slices.Grow((*buffer)[:0], len(pix)/l.Bytes)[:len(pix)/l.Bytes]
	*buffer = values
	if l.Bytes == 4 {
		for i := range values {
			values[i] = readFloat(pix[4*i : 4*i+4])
		}
		return values
	}
	// Four halves come in one load, and the loop's condition spares its body any bounds check.
	table, rest := half.Values(), values
	for ; len(rest) >= 4 && len(pix) >= 8; rest, pix = rest[4:], pix[8:] {
		four := le.Uint64(pix)
		rest[0], rest[1] = table[uint16(four)], table[uint16(four>>16)]
		rest[2], rest[3] = table[uint16(four>>32)], table[four>>48]
	}
	for i := range rest {
		rest[i] = table[le.Uint16(pix[2*i:])]
	}
	return values
}

func readFloat(b []byte) float32 { return math.Float32frombits(le.Uint32(b)) }

var srgb = sync.OnceValue(func() *quantize.Table { return quantize.New(texture.SRGB.Threshold) })

// An Exposure is a scale for colour and one for alpha, which is 1 where there is none. NaN is black.
type Exposure struct {
	layout            Layout
	scale, alphaScale float32
	curve             *quantize.Table
	opaque            byte
	colours, alphas   *[1 << 16]byte // the code of each half
}

// New returns an exposure for pixels of one layout.
func New(layout Layout, scale, alphaScale float32) *Exposure {
	e := &Exposure{layout: layout, scale: scale, alphaScale: alphaScale, curve: srgb()}
	e.opaque = e.Alpha(1)
	if layout.Bytes == 2 {
		e.colours, e.alphas = new([1 << 16]byte), new([1 << 16]byte)
		for bits, value := range half.Values() {
			e.colours[bits], e.alphas[bits] = e.Colour(value), e.Alpha(value)
		}
	}
	return e
}

// Colour returns the code of a value of red, green or blue.
func (e *Exposure) Colour(value float32) byte { return e.curve.Code(value * e.scale) }

// Alpha returns the code of an alpha.
func (e *Exposure) Alpha(value float32) byte {
	return byte(float32(vec.Clamp(float32(value*e.alphaScale), 0, 1)*255) + 0.5)
}

// Encode fills dst with four codes for each pixel of src.
func (e *Exposure) Encode(dst, src []byte) {
	if e.layout.Bytes == 4 {
		e.encodeFloats(dst, src)
		return
	}
	colours, alphas, opaque := e.colours, e.alphas, e.opaque
	if e.layout.Channels == 3 {
		for ; len(dst) >= 4 && len(src) >= 6; dst, src = dst[4:], src[6:] {
			r, g, b := le.Uint16(src), le.Uint16(src[2:]), le.Uint16(src[4:])
			le.PutUint32(dst, pack(colours[r], colours[g], colours[b], opaque))
		}
		return
	}
	encode := func(p uint64) uint64 {
		return uint64(pack(colours[uint16(p)], colours[uint16(p>>16)], colours[uint16(p>>32)], alphas[p>>48]))
	}
	// Four pixels a turn, since moving the slices on costs as much as a pixel does.
	for ; len(dst) >= 16 && len(src) >= 32; dst, src = dst[16:], src[32:] {
		le.PutUint64(dst, encode(le.Uint64(src))|encode(le.Uint64(src[8:]))<<32)
		le.PutUint64(dst[8:], encode(le.Uint64(src[16:]))|encode(le.Uint64(src[24:]))<<32)
	}
	for ; len(dst) >= 4 && len(src) >= 8; dst, src = dst[4:], src[8:] {
		le.PutUint32(dst, uint32(encode(le.Uint64(src))))
	}
}

func (e *Exposure) encodeFloats(dst, src []byte) {
	size, curve, scale := 4*e.layout.Channels, e.curve, e.scale
	for ; len(dst) >= 4 && len(src) >= 12; dst, src = dst[4:], src[size:] {
		alpha := e.opaque
		if size == 16 && readFloat(src[12:]) != 1 {
			alpha = e.Alpha(readFloat(src[12:]))
		}
		r, g, b := readFloat(src)*scale, readFloat(src[4:])*scale, readFloat(src[8:])*scale
		le.PutUint32(dst, pack(curve.Code(r), curve.Code(g), curve.Code(b), alpha))
	}
}

func pack(r, g, b, a byte) uint32 { return uint32(r) | uint32(g)<<8 | uint32(b)<<16 | uint32(a)<<24 }
