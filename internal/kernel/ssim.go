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
	if simd.AVX2 {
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

// AddDissimilarity sets dst to sums plus 1 - SSIM (Wang et al. 2004, equation 13),
// for moments that have been blurred and moved to the start of their rows.
func (m *Moments) AddDissimilarity(dst, sums *[Strip]float32) {
	if simd.AVX2 {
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
