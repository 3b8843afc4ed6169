package kernel

import "github.com/regress/regress/internal/simd"

// Convolve sets dst[i] to the sum of taps[k] * src[i + k*step], in order of k.
// The length of dst is a positive multiple of 64.
func Convolve(dst, src, taps []float32, step int) {
	src = src[:len(dst)+(len(taps)-1)*step]
	if simd.Level >= simd.AVX2 && len(dst)%64 == 0 {
		convolveAVX2(dst, src, taps, step)
		return
	}
	for i := 0; i < len(dst); i += 4 {
		var a, b, c, d float32
		for k, tap := range taps {
			v := src[i+k*step:][:4]
			a, b, c, d = a+float32(v[0]*tap), b+float32(v[1]*tap), c+float32(v[2]*tap), d+float32(v[3]*tap)
		}
		*(*[4]float32)(dst[i:]) = [4]float32{a, b, c, d}
	}
}
