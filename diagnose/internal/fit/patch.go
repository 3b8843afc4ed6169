package fit

import (
	"github.com/regress/regress/vec"
)

// A patch has a value for each point of a sphere, and each channel: the three of a point are side by side.
type patch []float32

func newPatches(spheres, points int) []patch {
	all, values := make([]patch, spheres), make([]float32, 3*spheres*points)
	for k := range all {
		all[k] = values[3*points*k:][:3*points]
	}
	return all
}

// normalize makes weights add up to 1, or clears them if they add up to no more than least.
func (weights patch) normalize(least float32) {
	var sum float32
	for _, w := range weights {
		sum += w
	}
	if sum <= least {
		clear(weights)
		return
	}
	for i := range weights {
		weights[i] /= sum
	}
}

// meanSize returns the weighted mean of |a|.
func (weights patch) meanSize(a patch) (mean float32) {
	for i, w := range weights {
		mean += float32(w * abs(a[i]))
	}
	return mean
}

// meanDistance returns the weighted mean of |a - share b|.
func (weights patch) meanDistance(a, b patch, share float32) (mean float32) {
	a, b = a[:len(weights)], b[:len(weights)]
	for i, w := range weights {
		mean += float32(w * abs(a[i]-float32(share*b[i])))
	}
	return mean
}

// dot returns the weighted mean of a b.
func (weights patch) dot(a, b patch) (mean float32) {
	a, b = a[:len(weights)], b[:len(weights)]
	for i, w := range weights {
		mean += float32(w * a[i] * b[i])
	}
	return mean
}

func abs(x float32) float32 { return vec.Abs(x) }
