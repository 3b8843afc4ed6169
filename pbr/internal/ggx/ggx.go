// Package ggx sums point lights under the GGX lobe.
package ggx

import (
	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

// A Light is a patch of an environment, shrunk to a point.
type Light struct {
	Direction vec.Vec3
	Power     vec.Vec4 // radiance times solid angle; W is the solid angle
}

// Sharpness is what Gather takes for the width of a lobe.
func Sharpness(alpha float32) float32 { return float32((1/(alpha*alpha) - 1) / 4) }

// Gather sets sum to the lights' powers weighted by D(h) (n·l), up to a
// constant, for each unit vector n with v = n. sum must be no operand.
//
// With q = |n - l|², n·l = 1 - q/2 and (n·h)² = 1 - q/4, so D is proportional
// to 1/(1 + q (1/α² - 1)/4)². The chord q keeps its precision in narrow lobes,
// where 1 - n·l would not.
func Gather(sum *span.Vec4, normal *span.Vec3, lights []Light, sharpness *span.Float) {
	n := max(normal.Len(), sharpness.Len())
	sum[1].Resize(n)
	sum[2].Resize(n)
	sum[3].Resize(n)
	gather(sum, normal, lights, sharpness, len(sum[0].Resize(n)))
}
