package kernel

import (
	"math"

	"github.com/regress/regress/internal/simd"
	"github.com/regress/regress/vec"
)

const (
	darkest     = 0x1p-24 // below the first step of any curve
	darkestBits = (127 - 24) << 23
	buckets     = 24<<7 + 1
)

// A Quantizer turns linear values into 8-bit codes with one look-up. It is
// indexed by a float's exponent and top seven mantissa bits. An entry holds a
// code in its upper half, and in its lower half what the float's other 16 bits
// must make up to carry into the next code.
type Quantizer [buckets]uint32

// NewQuantizer takes the least value that gives each code from 1 to 255.
// Consecutive ones must not share a bucket, which holds for any common curve.
func NewQuantizer(threshold func(code int) float32) *Quantizer {
	var q Quantizer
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
func (q *Quantizer) Code(x float32) uint8 {
	bits := math.Float32bits(vec.Clamp(x, darkest, 1))
	return uint8((q[(bits-darkestBits)>>16] + bits&0xffff) >> 16)
}

// Pack writes four bytes for each pixel: the codes of its colour, and its alpha
// rounded with no curve.
func (q *Quantizer) Pack(dst []byte, r, g, b, a []float32) {
	dst, g, b, a = dst[:4*len(r)], g[:len(r)], b[:len(r)], a[:len(r)]
	done := 0
	if simd.Level >= simd.AVX2 && len(r) >= 8 {
		done = len(r) &^ 7
		packAVX2(q, &dst[0], &r[0], &g[0], &b[0], &a[0], done)
	}
	for i := done; i < len(r); i++ {
		alpha := uint8(float32(vec.Clamp(a[i], 0, 1)*255) + 0.5)
		*(*[4]byte)(dst[4*i:]) = [4]byte{q.Code(r[i]), q.Code(g[i]), q.Code(b[i]), alpha}
	}
}
