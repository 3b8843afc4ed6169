package kernel

import (
	"github.com/regress/regress/internal/simd"
	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

// A Light is a patch of an environment, shrunk to a point.
type Light struct {
	// The assembly knows this layout; see internal/kernelgen.
	Direction vec.Vec3
	Power     vec.Vec4 // radiance times solid angle; W is the solid angle
}

// Sharpness is what GatherGGX takes for the width of a lobe.
func Sharpness(alpha float32) float32 { return float32((1/(alpha*alpha) - 1) / 4) }

// GatherGGX sets sum to the lights' powers weighted by D(h) (n·l), up to a
// constant, for each unit vector n with v = n. There must be at least one light.
//
// With q = |n - l|², n·l = 1 - q/2 and (n·h)² = 1 - q/4, so D is proportional
// to 1/(1 + q (1/α² - 1)/4)². The chord q keeps its precision in narrow lobes,
// where 1 - n·l would not.
func GatherGGX(sum *span.Vec4, normal *span.Vec3, lights []Light, sharpness *span.Float) {
	n := max(normal.Len(), sharpness.Len())
	r, g, b, w := sum[0].Resize(n), sum[1].Resize(n), sum[2].Resize(n), sum[3].Resize(n)
	if simd.Level >= simd.AVX2 {
		gatherGGXAVX2(sum, normal, &lights[0], len(lights), sharpness, int32(len(r)))
		return
	}
	for i := range r {
		var total vec.Vec4
		at, k := normal.At(i), sharpness.At(i)
		for j := range lights {
			chord := at.Sub(lights[j].Direction)
			if q := chord.Dot(chord); q < 2 {
				d := float32(q*k) + 1
				total = total.Add(lights[j].Power.Scale((2 - q) / (d * d)))
			}
		}
		r[i], g[i], b[i], w[i] = total.X, total.Y, total.Z, total.W
	}
}
