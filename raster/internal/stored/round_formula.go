//go:build formula

package stored

import (
	"math"

	"github.com/regress/regress/internal/lane"
	"github.com/regress/regress/span"
)

//formula:kernel
func round(z, x *span.Float, steps float32, n int) {
	for i := range lane.Each(n) {
		z.Put(i, rounded(x.At(i), steps))
	}
}

//formula:kernel avx512
func pack(dst [][4]byte, first, second, third, fourth *span.Float) {
	for i := range lane.Each(len(dst)) {
		at := func(channel *span.Float) uint32 { return uint32(code(channel.At(i), 255)) }
		lane.StoreCodes(&dst[i], at(first)|at(second)<<8|at(third)<<16|at(fourth)<<24)
	}
}

//formula:kernel
func packHalves(dst []int32, low, high *span.Float) {
	for i := range lane.Each(len(dst)) {
		dst[i] = int32(half(low.At(i)) | half(high.At(i))<<16)
	}
}

// half rounds with ties to even, and keeps a finite value finite.
func half(x float32) uint32 {
	const rebias, dropped, leastNormal, greatest, infinity = (127 - 15) << 23, 13, 0x38800000, 0x477fe000, 0x7f800000
	sign, size := math.Float32bits(x)>>16&0x8000, math.Float32bits(x)&0x7fffffff
	normal := min(size, greatest) - rebias
	bits := (normal + 1<<(dropped-1) - 1 + normal>>dropped&1) >> dropped
	switch {
	case size < leastNormal: // the last place of a half is that of a float near 0.5
		bits = math.Float32bits(math.Float32frombits(size)+0.5) & 0x7ff
	case size == infinity:
		bits = 0x7c00
	case size > infinity:
		bits = 0x7e00 | size>>dropped&0x3ff
	}
	return sign | bits
}
