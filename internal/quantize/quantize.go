// Package quantize turns linear light into 8-bit codes, by any transfer curve.
package quantize

import (
	"math"

	"github.com/regress/regress/internal/lane"
	"github.com/regress/regress/internal/simd"
)

const (
	// Buckets are numbered by a float's upper 16 bits: its sign, its exponent and seven more.
	darkest  = (127 - 24) << 7 // below the first step of any curve
	infinite = 255 << 7
)

// A Table turns linear values into 8-bit codes with one look-up, and no clamp. A float's bits
// plus its bucket's entry have the code in their third byte, which the float's lower 16 bits carry
// into where they reach the next code. Only the few buckets that light falls in take up the cache.
type Table [1 << 16]uint32

// New takes the least value that gives each code from 1 to 255.
// Consecutive ones must not share a bucket, which holds for any common curve.
func New(threshold func(code int) float32) *Table {
	q := new(Table)
	for i := range q {
		q[i] = -uint32(i << 16) // code 0
	}
	code, next := 0, math.Float32bits(threshold(1))
	for i := darkest; i <= infinite; i++ {
		first := uint32(i << 16)
		for code < 255 && next <= first {
			code++
			next = math.Float32bits(threshold(min(code+1, 255)))
		}
		q[i] += uint32(code) << 16
		if code < 255 && next < first+1<<16 {
			q[i] += first + 1<<16 - next
		}
	}
	q[infinite] += 1<<16 - 1 // all that follow infinity are NaN, and carry out of the byte
	return q
}

// Code returns the code of x. NaN gives 0.
func (q *Table) Code(x float32) uint8 { return uint8(q.third(x) >> 16) }

// third returns a code in the third byte, and 0 in the others.
func (q *Table) third(x float32) uint32 {
	bits := math.Float32bits(x)
	return (q[bits>>16] + bits) & 0xff0000
}

// pixel returns four codes, with red's in the lowest bits.
func (q *Table) pixel(red, green, blue, alpha float32) uint32 {
	opacity := uint32(int32(float32(lane.Clamp(alpha, 0, 1)*255) + 0.5))
	r := q.third(red)
	g, b := r, r
	if lane.Any(green != red || blue != red) { // most backgrounds and test patterns are grey
		g, b = q.third(green), q.third(blue)
	}
	return r>>16 | g>>8 | b | opacity<<24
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
