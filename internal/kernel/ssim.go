package kernel

import "github.com/regress/regress/internal/simd"

// Pictures are compared a strip at a time, so that a filter's rows stay in the cache.
const (
	Strip  = 128
	Pad    = 8 // pixels to each side of a strip
	Padded = Strip + 2*Pad
)

// A PixelRow is the RGBA codes of one row of a strip, with its padding.
type PixelRow [4 * Padded]byte

// Moments are rows of a, b, a² + b² and (a - b)², end to end, for lumas a and b.
// They are all that SSIM needs, and equal pictures give it exactly 1.
type Moments [4 * Padded]float32

const (
	ssimC1 = (0.01 * 255) * (0.01 * 255)
	ssimC2 = (0.03 * 255) * (0.03 * 255)
	// grey is taken off luma, so that float32 keeps the variance of bright areas.
	grey = 128
)

// Set takes the moments of two rows.
func (m *Moments) Set(want, got *PixelRow) {
	if simd.Level >= simd.AVX2 {
		momentsAVX2(m, want, got, Padded)
		return
	}
	luma := func(row *PixelRow, x int) float32 {
		return float32(float32(299*int32(row[4*x])+587*int32(row[4*x+1])+114*int32(row[4*x+2])-1000*grey) * 0.001)
	}
	for x := range Padded {
		a, b := luma(want, x), luma(got, x)
		m[x], m[Padded+x], m[2*Padded+x], m[3*Padded+x] = a, b, float32(a*a)+float32(b*b), (a-b)*(a-b)
	}
}

// SSIMRadius is how far SSIM's window reaches from its centre.
const SSIMRadius = 5

// A Window is the rows under SSIM's window, from the top.
type Window [2*SSIMRadius + 1]*Moments

// Blur sets m to the window's weighted sum. The weights are symmetric, so only those up to the centre are given.
func (m *Moments) Blur(w *Window, weights *[SSIMRadius + 1]float32) {
	if simd.Level >= simd.AVX2 {
		blurAVX2(m, w, weights, len(m))
		return
	}
	r0, r1, r2, r3, r4, r5, r6, r7, r8, r9, r10 := w[0][:], w[1][:], w[2][:], w[3][:], w[4][:], w[5][:], w[6][:], w[7][:], w[8][:], w[9][:], w[10][:]
	k0, k1, k2, k3, k4, k5 := weights[0], weights[1], weights[2], weights[3], weights[4], weights[5]
	for i := range m {
		m[i] = float32(r5[i]*k5) + float32((r0[i]+r10[i])*k0) + float32((r1[i]+r9[i])*k1) +
			float32((r2[i]+r8[i])*k2) + float32((r3[i]+r7[i])*k3) + float32((r4[i]+r6[i])*k4)
	}
}

// AddDissimilarity sets dst to sums plus 1 - SSIM (Wang et al. 2004, equation 13),
// for moments that have been blurred and moved to the start of their rows.
func (m *Moments) AddDissimilarity(dst, sums *[Strip]float32) {
	if simd.Level >= simd.AVX2 {
		dissimilarityAVX2(dst, sums, m, Strip)
		return
	}
	for x := range dst {
		a, b := m[x], m[Padded+x]
		shift := float32((a - b) * (a - b))
		variances := m[2*Padded+x] - (float32(a*a) + float32(b*b))
		mismatch := m[3*Padded+x] - shift // the variances less twice the covariance
		a, b = a+grey, b+grey
		luminance, structure := 1-shift/(float32(a*a)+float32(b*b)+ssimC1), 1-mismatch/(variances+ssimC2)
		dst[x] = sums[x] + (1 - float32(luminance*structure))
	}
}
