//go:build formula

package unit

import (
	"math"

	"github.com/regress/regress/internal/lane"
	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

func sizeAt(base, level int32) int32 { return max(base>>(level&15), 1) }

// scale is how many texels of a level there are to a unit of each coordinate.
func scale(r *Rules, level int32) (texels triple) {
	for k := range texels {
		texels[k] = float64(lane.Pick(r.Unnormalized, 1, sizeAt(r.Size[k], level)))
	}
	return texels
}

func anisotropic(b *batch, r *Rules) bool { return b.byGradients && r.Anisotropic }

//formula:kernel
func takeLOD(b *batch, r *Rules, lod *span.Float, first, n int) {
	for i := range lane.Each(n) {
		asked := float64(lod.At(first + i))
		b.asked[i] = lane.Pick(r.IsNVIDIA, math.Trunc(asked*256)*(1.0/256), asked)
	}
}

// split is math.Frexp for a positive normal number.
func split(x float64) (fraction, exponent float64) {
	const fractionBits, oneHalf, rounder = 1<<52 - 1, 1022 << 52, 0x1p52
	bits := math.Float64bits(x)
	// An integer that is put in the fraction of 2^52 adds to it exactly.
	biased := math.Float64frombits(bits>>52 | math.Float64bits(rounder))
	return math.Float64frombits(bits&fractionBits | oneHalf), biased - (rounder + 1022)
}

// log2 takes the steps of vec.Log2, for a finite number that is not negative.
func log2(x float64, linear bool) (result float64) {
	m, e := split(x)
	if linear {
		result = e - 2 + (m + m)
	} else {
		if m < math.Sqrt2/2 {
			m, e = m+m, e-1
		}
		s := (m - 1) / (m + 1)
		series := lane.Horner(s*s, 1./25, 1./23, 1./21, 1./19, 1./17, 1./15, 1./13, 1./11, 1./9, 1./7, 1./5, 1./3, 1)
		result = e + 2*math.Log2E*s*series
	}
	return lane.If(x < 0x1p-1022, math.Inf(-1), result)
}

func lengthSquared(step, texels triple) float64 {
	u, v, w := step[0]*texels[0], step[1]*texels[1], step[2]*texels[2]
	return lane.Clamp(u*u+v*v+w*w, 0, math.MaxFloat32)
}

// area is that of the parallelogram which two gradients span, in texels.
func area(r *Rules, dx, dy, texels triple) float64 {
	shadow := func(i, j int) float64 { return math.Abs(dx[i]*dy[j]-dx[j]*dy[i]) * (texels[i] * texels[j]) }
	if !r.Volume {
		return shadow(0, 1)
	}
	a, b, c := shadow(0, 1), shadow(1, 2), shadow(2, 0)
	return math.Sqrt(a*a + b*b + c*c)
}

// measure sets the level of detail and, with anisotropy, the number of taps and their axis (§8.14.1).
//
//formula:kernel avx512
func measure(b *batch, r *Rules, n int) {
	texels := scale(r, 0)
	if !r.Anisotropic {
		for i := range lane.Each(n) {
			b.asked[i] = lane.Max(lengthSquared(load(&b.dx, i), texels), lengthSquared(load(&b.dy, i), texels))
		}
	} else {
		for i := range lane.Each(n) {
			measureRatio(b, r, i, texels)
		}
	}
	for i := range lane.Each(n) {
		b.asked[i] = log2(b.asked[i], r.LinearLog2) * 0.5
	}
}

func measureRatio(b *batch, r *Rules, i int, texels triple) {
	dx, dy := load(&b.dx, i), load(&b.dy, i)
	long, short, axis := lengthSquared(dx, texels), lengthSquared(dy, texels), dx
	if long <= short {
		long, short, axis = short, long, dy
	}
	var ratio, taps float64
	if r.Scheme == AreaRatio {
		ratio = lane.Clamp(long/area(r, dx, dy, texels), 1, r.MaxAnisotropy)
		taps = lane.Clamp(math.Sqrt(long), 1, ratio) // none closer than a texel
	} else {
		ratio = math.Sqrt(long / short)
		ratio = lane.Clamp(lane.Pick(r.Scheme == WholeRatio, math.Ceil(ratio), ratio), 1, r.MaxAnisotropy)
		taps = ratio
	}
	b.asked[i], b.probes[i] = long/(ratio*ratio), math.Ceil(taps)
	store(&b.axis, i, triple{tame(axis[0]), tame(axis[1]), tame(axis[2])})
}

// chooseLevels takes the level of detail through bias and clamps to a filter and levels (§8.14.3).
//
//formula:kernel avx512
func chooseLevels(b *batch, r *Rules, bias *span.Float, first, n int) {
	for i := range lane.Each(n) {
		clamped := lane.Clamp(b.asked[i]+float64(bias.At(first+i)), b.lowest, b.highest)
		minified := clamped > r.Magnifies
		level := round(lane.If(minified, lane.Clamp(clamped, 0, float64(r.LastLevel)), 0), r.Mip)
		whole := math.Floor(level)
		b.level[0][i], b.blend[i] = int32(whole), level-whole
		b.nearest[i] = lane.If[int32](lane.If(minified, r.MinNearest, r.MagNearest), 1, 0)
	}
}

// bendBlend takes the second level's share through a device's curve.
//
//formula:kernel
func bendBlend(b *batch, r *Rules, curve []float32, bias *span.Float, first, n int) {
	last := int32(len(curve) - 1)
	for i := range lane.Each(n) {
		blend := b.blend[i]
		at := blend * float64(last)
		k := min(int32(at), last-1)
		bent := vec.Lerp(float64(curve[k]), float64(curve[k+1]), at-float64(k))
		applies := !r.PlainMipWeights || b.byGradients && bias.At(first+i) == 0
		b.blend[i] = lane.If(blend > 0 && applies, bent, blend)
	}
}

// noteTaps records how many taps a level needs for a lane, which is none if it has no share or no lookup.
func noteTaps(b *batch, which, i, n int, share, taps float64) {
	b.taps[which][i%16] = max(b.taps[which][i%16], lane.If(i < n, int32(lane.If(share != 0, taps, 0)), 0))
}

// shareLevels sets the second level, and the weight of each tap on each.
//
//formula:kernel avx512
func shareLevels(b *batch, r *Rules, n int) {
	for i := range lane.Each(n) {
		b.level[1][i] = min(b.level[0][i]+1, r.LastLevel)
		shares, probes := [2]float64{1 - b.blend[i], b.blend[i]}, 1.0
		if anisotropic(b, r) {
			probes = b.probes[i]
			shares = [2]float64{shares[0] / probes, shares[1] / probes}
		}
		for which, share := range shares {
			b.share[which][i] = share
			noteTaps(b, which, i, n, share, probes)
		}
	}
}

//formula:kernel
func putLOD(dst *span.Vec4, b *batch, bias *span.Float, first, n int) {
	const lowest = -32 // for gradients of 0
	for i := range lane.Each(n) {
		dst[0].Put(first+i, float32(float64(b.level[0][i])+b.blend[i]))
		dst[1].Put(first+i, float32(lane.Max(b.asked[i]+float64(bias.At(first+i)), lowest)))
	}
}
