package lane

import "math"

// Log2 is for positive normal numbers. It splits x into 2^e m with m in [√½, √2), and sums the series of
// ln m = 2 atanh((m-1)/(m+1)). The error is under 2e-7 plus half an ulp.
func Log2(x float32) float32 {
	const rootHalf, k = 0x3f3504f3, 2 * math.Log2E
	bits := int32(math.Float32bits(x))
	e := (bits - rootHalf) >> 23
	m := math.Float32frombits(uint32(bits - e<<23))
	s := (m - 1) / (m + 1)
	return float32(Horner(s*s, k/7, k/5, k/3, k)*s) + float32(e)
}
