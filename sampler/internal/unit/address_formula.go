//go:build formula

package unit

import (
	"math"

	"github.com/regress/regress/internal/lane"
)

// outside stands for a texel that is the border colour. It is further out than any other.
const outside = -2

// wrap applies an address mode to a texel and the next along one axis (OpenGL 4.6 table 8.20).
//
//formula:kernel avx512
func wrap(dst *[2]ints, first *doubles, level *ints, base int32, powerOfTwo bool, mode Mode, n int) {
	each := func(index func(x, size int32) int32, reduce func(x float64, size int32) int32) {
		for i := range lane.Each(n) {
			size := sizeAt(base, level[i])
			x := reduce(first[i], size)
			dst[0][i], dst[1][i] = index(x, size), index(x+1, size)
		}
	}
	// An index may be as large as 2^39, so it is brought near the texture while it is a float.
	near := func(x float64, _ int32) int32 { return int32(lane.Clamp(x, -0x1p30, 0x1p30)) }
	modulo := func(x float64, period int32) int32 {
		return int32(x - math.Floor(x/float64(period))*float64(period))
	}
	again := func(x, period int32) int32 { return lane.If(x == period, 0, x) }
	switch mode {
	case Repeat:
		if !powerOfTwo {
			each(again, modulo)
		} else { // every level's size divides 2^16, so there is no need to divide
			low := func(x float64, _ int32) int32 { return int32(x - math.Floor(x*0x1p-16)*0x1p16) }
			each(func(x, size int32) int32 { return x & (size - 1) }, low)
		}
	case Mirror:
		each(func(x, size int32) int32 { return min(again(x, 2*size), 2*size-1-again(x, 2*size)) },
			func(x float64, size int32) int32 { return modulo(x, 2*size) })
	case Clamp:
		each(func(x, size int32) int32 { return min(max(x, 0), size-1) }, near)
	case Border:
		each(func(x, size int32) int32 { return lane.If(uint32(x) < uint32(size), x, outside) }, near)
	case MirrorOnce:
		each(func(x, size int32) int32 { return min(max(x, -1-x), size-1) }, near)
	case Seamless:
		each(func(x, _ int32) int32 { return x }, near)
	}
}

// findTexels sets the indices of a quad. With skipping, one that has no weight is that of a texel of zeros.
//
//formula:kernel avx512
func findTexels(b *batch, l *layout, r *Rules, which int, skipping bool, n int) {
	each := func(count int) {
		for i := range lane.Each(n) {
			level, surface, slice := b.level[which][i], b.surface[i], int32(0)
			stride, rows := sizeAt(r.Size[0], level)+2*l.margin, sizeAt(r.Size[1], level)+2*l.margin
			if r.Volume {
				slice = b.pairs[2][0][i]
				surface = surface*sizeAt(r.Size[2], level) + slice
			}
			start := l.start[level&15] + (surface*rows+l.margin)*stride + l.margin
			xs, ys := [2]int32{b.pairs[0][0][i], b.pairs[0][1][i]}, [2]int32{b.pairs[1][0][i], b.pairs[1][1][i]}
			for k := range count {
				x, y := xs[k%2], ys[k/2]
				b.index[k][i] = lane.If(min(x, y, slice) == outside, l.border, start+y*stride+x)
			}
		}
		if skipping {
			for i := range lane.Each(n) {
				for k := range count {
					b.index[k][i] = lane.If(b.weights[k][i] != 0, b.index[k][i], l.zero)
				}
			}
		}
	}
	if b.single {
		each(1)
	} else {
		each(4)
	}
}
