package metric

import "github.com/regress/regress/vec"

func level(float32) float32 { return 1 }

// gaussianTaps samples a Gaussian times a factor, which is a function of x/sigma.
// The positive taps sum to 1, and the negative ones, if any, to -1.
func gaussianTaps(sigma float32, radius int, factor func(t float32) float32) []float32 {
	taps := make([]float32, 2*radius+1)
	var positive, negative float32
	for i := range taps {
		t := float32(i-radius) / sigma
		taps[i] = float32(factor(t) * vec.Exp(float32(-0.5*t*t)))
		positive, negative = positive+max(taps[i], 0), negative-min(taps[i], 0)
	}
	for i, tap := range taps {
		if tap < 0 {
			taps[i] /= negative
		} else {
			taps[i] /= positive
		}
	}
	return taps
}
