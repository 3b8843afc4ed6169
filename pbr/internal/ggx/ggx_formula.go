//go:build formula

package ggx

import (
	"github.com/regress/regress/internal/lane"
	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

//formula:kernel avx512
func gather(sum *span.Vec4, normal *span.Vec3, lights []Light, sharpness *span.Float, n int) {
	for i := range lane.Each(n) {
		var total vec.Vec4
		at, k := normal.At(i), sharpness.At(i)
		for _, light := range lights {
			chord := at.Sub(light.Direction)
			q := chord.Dot(chord)
			d := q*k + 1
			total = total.Add(light.Power.Scale(lane.Max(2-q, 0) / (d * d)))
		}
		for c, value := range total.Array() {
			sum[c].Put(i, value)
		}
	}
}
