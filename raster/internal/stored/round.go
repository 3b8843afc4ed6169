package stored

import "github.com/regress/regress/internal/lane"

// code returns the nearest step to x. In float64 the product is exact.
func code(x, steps float32) int32 {
	return int32(float64(float64(lane.Clamp(x, 0, 1))*float64(steps)) + 0.5)
}

func rounded(x, steps float32) float32 { return float32(code(x, steps)) / steps }
