package kernel

import (
	"math"

	"github.com/regress/regress/internal/simd"
)

const (
	smallest    = 0x1p-126
	rootHalf    = 0x3f3504f3 // the bits of √½
	rounder     = 0x1.8p23   // a sum with it keeps a whole number in its lowest bits
	log2Scale   = 2 / math.Ln2
	mantissaLen = 23
)

// Power sets dst[i] to x[i] to the power y[i], for y from 0 to 1, to a few parts
// in a million. An x that is not positive gives 0. The length of dst is a
// positive multiple of 8, and it may be x.
func Power(dst, x, y []float32) {
	x, y = x[:len(dst)], y[:len(dst)]
	if simd.Level >= simd.AVX2 && len(dst)%8 == 0 {
		powerAVX2(&dst[0], &x[0], &y[0], len(dst))
		return
	}
	for i, base := range x {
		if dst[i] = 0; !(base > smallest) {
			continue
		}
		// The series of 2 artanh(s) is the logarithm of a mantissa between √½ and √2.
		bits := int32(math.Float32bits(base))
		exponent := (bits - rootHalf) >> mantissaLen
		mantissa := math.Float32frombits(uint32(bits - exponent<<mantissaLen))
		s := (mantissa - 1) / (mantissa + 1)
		s2 := float32(s * s)
		series := float32((float32((float32(s2*(log2Scale/7))+log2Scale/5)*s2)+log2Scale/3)*s2) + log2Scale
		log2 := float32((float32(series*s) + float32(exponent)) * y[i])

		// Taylor's series gives 2 to the power of the fraction.
		whole := log2 + rounder
		t, sum := float32((log2-(whole-rounder))*math.Ln2), float32(1.0/720)
		for _, coefficient := range [...]float32{1.0 / 120, 1.0 / 24, 1.0 / 6, 0.5, 1, 1} {
			sum = float32(sum*t) + coefficient
		}
		dst[i] = math.Float32frombits(math.Float32bits(sum) + math.Float32bits(whole)<<mantissaLen)
	}
}
