package metric

import (
	"github.com/regress/regress/internal/parallel"
	"github.com/regress/regress/vec"
)

// A plane is one channel of a picture.
type plane struct {
	values []float32
	width  int
}

func (p plane) row(y int) []float32 { return p.values[y*p.width:][:p.width] }

// filter applies a separable filter, repeating the pixels at the edges.
func (p plane) filter(across, down []float32) plane {
	out, height, pad := plane{make([]float32, len(p.values)), p.width}, len(p.values)/p.width, len(across)/2
	parallel.For(height, func(y int) {
		padded := make([]float32, p.width+2*pad)
		for i, weight := range down {
			addScaled(padded[pad:][:p.width], p.row(min(max(y+i-len(down)/2, 0), height-1)), weight)
		}
		for i := range pad {
			padded[i], padded[pad+p.width+i] = padded[pad], padded[pad+p.width-1]
		}
		for i, weight := range across {
			addScaled(out.row(y), padded[i:], weight)
		}
	})
	return out
}

func addScaled(sum, values []float32, weight float32) {
	for i, v := range values[:len(sum)] {
		sum[i] += float32(weight * v)
	}
}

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
