//go:build formula

package strip

import (
	"github.com/regress/regress/internal/lane"
)

const (
	ssimC1 = (0.01 * 255) * (0.01 * 255)
	ssimC2 = (0.03 * 255) * (0.03 * 255)
	// grey is taken off luma, so that float32 keeps the variance of bright areas.
	grey = 128
)

// luma sums whole numbers below 2^24, and so exactly.
func luma(pixel *[4]byte) float32 {
	codes := lane.LoadCodes(pixel)
	weighted := func(shift int, weight float32) float32 {
		return float32(int32(codes&(0xff<<shift))) * (weight / float32(int(1)<<shift))
	}
	return (weighted(0, 299) + weighted(8, 587) + weighted(16, 114) - 1000*grey) * 0.001
}

//formula:kernel avx512
func moments(m *Moments, want, got [][4]byte) {
	for x := range lane.Each(Padded) {
		a, b := luma(&want[x]), luma(&got[x])
		m[x], m[Padded+x], m[2*Padded+x], m[3*Padded+x] = a, b, a*a+b*b, (a-b)*(a-b)
	}
}

func (w *Weights) blur(tap func(k int) float32) float32 {
	sum := tap(SSIMRadius) * w[SSIMRadius]
	for k := range SSIMRadius {
		sum += (tap(k) + tap(2*SSIMRadius-k)) * w[k]
	}
	return sum
}

//formula:kernel avx512
func blurDown(m *Moments, ring *[windowSide]Moments, order *[windowSide]int32, weights *Weights) {
	for i := range lane.Each(len(m)) {
		m[i] = weights.blur(func(k int) float32 { return ring[int(order[k])][i] })
	}
}

// blurAcross also moves each row's first pixel to its start.
//
//formula:kernel avx512
func blurAcross(m *Moments, from []float32, weights *Weights) {
	for i := range lane.Each(len(m)) {
		m[i] = weights.blur(func(k int) float32 { return from[i+k] })
	}
}

// dissimilarity is Wang et al. 2004, equation 13.
//
//formula:kernel
func dissimilarity(dst, sums *[Width]float32, means *Moments) {
	for x := range lane.Each(Width) {
		a, b := means[x], means[Padded+x]
		shift := (a - b) * (a - b)
		variances := means[2*Padded+x] - (a*a + b*b)
		mismatch := means[3*Padded+x] - shift // the variances less twice the covariance
		a, b = a+grey, b+grey
		luminance, structure := 1-shift/(a*a+b*b+ssimC1), 1-mismatch/(variances+ssimC2)
		dst[x] = sums[x] + (1 - luminance*structure)
	}
}
