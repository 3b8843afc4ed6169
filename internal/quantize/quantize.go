// Package quantize turns linear light into 8-bit codes, by any transfer curve.
package quantize

import (
	"math"

	"github.com/regress/regress/internal/lane"
	"github.com/regress/regress/internal/simd"
)

const (
	darkest     = 0x1p-24 // below the first step of any curve
	darkestBits = (127 - 24) << 23
	buckets     = 24<<7 + 1
)

// A Table turns linear values into 8-bit codes with one look-up. It is
// indexed by a float's exponent and top seven mantissa bits. An entry holds a
// code in its upper half, and in its lower half what the float's other 16 bits
// must make up to carry into the next code.
type Table [buckets]uint32

// New takes the least value that gives each code from 1 to 255.
// Consecutive ones must not share a bucket, which holds for any common curve.
func New(threshold func(code int) float32) *Table {
	var q Table
	code, next := 0, math.Float32bits(threshold(1))
	for i := range q {
		first := uint32(darkestBits + i<<16)
		for code < 255 && next <= first {
			code++
			next = math.Float32bits(threshold(min(code+1, 255)))
		}
		q[i] = uint32(code) << 16
		if code < 255 && next < first+1<<16 {
			q[i] += first + 1<<16 - next
		}
	}
	return &q
}

// Code returns the code of x. NaN gives 0.
func (q *Table) Code(x float32) uint8 { return uint8(q.code(aboveDarkest(x))) }

// aboveDarkest counts the floats from the darkest up to x.
func aboveDarkest(x float32) uint32 { return math.Float32bits(lane.Clamp(x, darkest, 1)) - darkestBits }

func (q *Table) code(above uint32) uint32 { return (q[above>>16] + above&0xffff) >> 16 }

// pixel returns four codes, with red's in the lowest bits.
func (q *Table) pixel(red, green, blue, alpha float32) uint32 {
	r, g, b := aboveDarkest(red), aboveDarkest(green), aboveDarkest(blue)
	codes := uint32(int32(float32(lane.Clamp(alpha, 0, 1)*255)+0.5)) << 24
	if lane.Any(r|g|b != 0) { // most backgrounds are black
		codes |= q.code(r) | q.code(g)<<8 | q.code(b)<<16
	}
	return codes
}

// Pack writes four bytes for each pixel: the codes of its colour, and its alpha
// rounded with no curve.
func (q *Table) Pack(dst []byte, r, g, b, a []float32) {
	pixels, whole := lane.Pixels(dst[:4*len(r)]), len(r)&^(simd.Lanes-1)
	pack(pixels, q, r, g[:len(r)], b[:len(r)], a[:len(r)], whole)
	for i := whole; i < len(r); i++ {
		lane.StoreCodes(&pixels[i], q.pixel(r[i], g[i], b[i], a[i]))
	}
}
