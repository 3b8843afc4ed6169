//go:build formula

package unit

import (
	"math"

	"github.com/regress/regress/internal/lane"
	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

//formula:kernel
func fetchFloats(b *batch, texels []vec.Vec4, count, n int) {
	for k := range count {
		for i := range lane.Each(n) {
			for c, value := range lane.Channels(lane.Fetch(texels, b.index[k][i])) {
				b.texels[k][c][i] = value
			}
		}
	}
}

//formula:kernel
func decode(b *batch, d *Decoding, l *layout, count, channels, n int) {
	for c := range channels {
		each := func(value func(code int32) float32) {
			for k := range count {
				for i := range lane.Each(n) {
					index, code := b.index[k][i], int32(b.words[k][i]>>d.Shift[c]&0xff)
					b.texels[k][c][i] = lane.If(index < 0, lane.If(index == l.border, d.border[c], 0), value(code))
				}
			}
		}
		if d.linear[c] {
			each(unorm)
		} else {
			each(func(code int32) float32 { return d.Values[c][code] })
		}
	}
}

// takeRef gives the reference the range and the precision of the format (§8.23.1).
//
//formula:kernel
func takeRef(b *batch, r *Rules, ref *span.Float, first, n int) {
	for i := range lane.Each(n) {
		depth := ref.At(first + i)
		depth = lane.Pick(r.ClampsRef, lane.Clamp(depth, 0, 1), depth)
		if r.NVIDIA.RoundsRef {
			depth = float32(nvidiaUnorm(float64(depth), r.NVIDIA.RefCodes))
		}
		b.ref[i] = depth
	}
}

// compare puts (1, 0, 0, 1) in the place of a texel that passes, and (0, 0, 0, 1) in that of one that fails.
//
//formula:kernel
func compare(b *batch, o *Outcomes, count, n int) {
	for k := range count {
		for i := range lane.Each(n) {
			ref, depth := b.ref[i], b.texels[k][0][i]
			ordered := o.Less && ref < depth || o.Equal && ref == depth || o.Greater && ref > depth
			passes := ordered || o.Unordered && (ref != ref || depth != depth)
			for c, value := range [4]float32{lane.If[float32](passes, 1, 0), 0, 0, 1} {
				b.texels[k][c][i] = value
			}
		}
	}
}

// eachCount has a loop for one texel, and one for a quad.
func eachCount(b *batch, n int, body func(i, count int)) {
	if b.single {
		for i := range lane.Each(n) {
			body(i, 1)
		}
		return
	}
	for i := range lane.Each(n) {
		body(i, 4)
	}
}

//formula:kernel
func addWeighted(b *batch, c, n int) {
	eachCount(b, n, func(i, count int) {
		sum := b.sum[0][c][i]
		for k := range count {
			sum += float64(b.texels[k][c][i]) * b.weights[k][i]
		}
		b.sum[0][c][i] = sum
	})
}

// addFloats is fetchFloats and then addWeighted for each channel, without going through memory.
//
//formula:kernel
func addFloats(b *batch, texels []vec.Vec4, count, channels, n int) {
	each := func(channels int) {
		for k := range count {
			for i := range lane.Each(n) {
				texel, weight := lane.Channels(lane.Fetch(texels, b.index[k][i])), b.weights[k][i]
				for c := range channels {
					b.sum[0][c][i] += float64(texel[c]) * weight
				}
			}
		}
	}
	if channels < 4 {
		each(3)
	} else {
		each(4)
	}
}

//formula:kernel
func fillSums(b *batch, value float64, n int) {
	for i := range lane.Each(n) {
		for c := range 4 {
			b.sum[0][c][i], b.sum[1][c][i] = value, value
		}
	}
}

// least is Go's min: NaN if either is, and -0 before 0.
func least(x, y float64) float64 {
	if x == y {
		return math.Float64frombits(math.Float64bits(x) | math.Float64bits(y))
	}
	return lane.If(x != x, x, lane.Min(x, y))
}

//formula:kernel
func addExtreme(b *batch, r *Rules, greatest bool, which, c, count, n int) {
	if !r.BlendsExtremes {
		which = 0
	}
	sign := lane.Pick(greatest, -1.0, 1)
	for k := range count {
		for i := range lane.Each(n) {
			found := b.sum[which][c][i]
			extreme := sign * least(sign*found, sign*float64(b.texels[k][c][i]))
			b.sum[which][c][i] = lane.If(b.weights[k][i] != 0, extreme, found)
		}
	}
}

//formula:kernel
func blendExtremes(b *batch, c, n int) {
	for i := range lane.Each(n) {
		fine, coarse, blend := b.sum[0][c][i], b.sum[1][c][i], b.blend[i]
		b.sum[0][c][i] = lane.If(blend == 0, fine, lane.If(blend == 1, coarse, 0+fine*(1-blend)+coarse*blend))
	}
}

// integer returns the number whose bits a texel holds.
func integer(texel float32, signed bool) float64 {
	x := float64(int32(math.Float32bits(texel)))
	return lane.If(x < 0 && !signed, x+0x1p32, x)
}

//formula:kernel
func addIntegers(b *batch, signed bool, c, count, n int) {
	for k := range count {
		for i := range lane.Each(n) {
			b.sum[0][c][i] += integer(b.texels[k][c][i], signed) * b.weights[k][i]
		}
	}
}

// roundIntegers matters only where a gather takes the mean of three texels, at a cube's corner.
//
//formula:kernel
func roundIntegers(sum *doubles, down bool, n int) {
	for i := range lane.Each(n) {
		sum[i] = math.Floor(sum[i] + lane.Pick(down, 0, 0.5))
	}
}

//formula:kernel
func putIntegers(dst *span.Int, sum *doubles, first, n int) {
	for i := range lane.Each(n) {
		dst.Put(first+i, int32(lane.If(sum[i] > math.MaxInt32, sum[i]-0x1p32, sum[i])))
	}
}

//formula:kernel avx512
func putSums(dst *span.Float, sum *doubles, first, n int) {
	for i := range lane.Each(n) {
		dst.Put(first+i, float32(sum[i]))
	}
}

// putAsSums adds each texel to 0, as a filter would, which takes the sign from a zero.
//
//formula:kernel
func putAsSums(dst *span.Vec4, b *batch, channels, first, n int) {
	for c := range channels {
		for i := range lane.Each(n) {
			dst[c].Put(first+i, b.texels[0][c][i]+0)
		}
	}
}

//formula:kernel
func putTexels(dst *span.Float, texels *floats, r *Rules, first, n int) {
	for i := range lane.Each(n) {
		value := texels[i]
		if r.Combiner >= Signed {
			value = float32(integer(value, r.Combiner == Signed))
		}
		dst.Put(first+i, value)
	}
}

//formula:kernel
func putBits(dst *span.Int, texels *floats, first, n int) {
	for i := range lane.Each(n) {
		dst.Put(first+i, int32(math.Float32bits(texels[i])))
	}
}
