//go:build formula

package strip

import (
	"math"

	"github.com/regress/regress/internal/lane"
	"github.com/regress/regress/span"
)

//formula:kernel avx512
func power(z, x, exponent *span.Float, n int) {
	const (
		smallest    = 0x1p-126
		rounder     = 0x1.8p23 // a sum with it keeps a whole number in its lowest bits
		mantissaLen = 23
	)
	for i := range lane.Each(n) {
		base := x.At(i)
		log2 := lane.Log2(base) * exponent.At(i)
		whole := log2 + rounder
		// Taylor's series gives 2 to the power of the fraction.
		fraction := lane.Horner((log2-(whole-rounder))*math.Ln2, 1.0/720, 1.0/120, 1.0/24, 1.0/6, 0.5, 1, 1)
		result := math.Float32frombits(math.Float32bits(fraction) + math.Float32bits(whole)<<mantissaLen)
		z.Put(i, lane.If(base > smallest, result, 0))
	}
}
