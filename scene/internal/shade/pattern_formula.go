//go:build formula

package shade

import (
	"math"

	"github.com/regress/regress/internal/lane"
	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

//formula:kernel
func reflectRay(normal *span.Vec3, ray *vec.Vec3, n int) {
	for i := range lane.Span(n) {
		unit := lane.Normalize(normal.At(i))
		normal.Put(i, ray.Sub(unit.Scale(2*unit.Dot(*ray))))
	}
}

//formula:kernel
func panoramaAngles(uv, direction *span.Vec3, n int) {
	for i := range lane.Span(n) {
		d := direction.At(i)
		uv[0].Put(i, lane.Atan2(d.Z, d.X)*(0.5/math.Pi)+0.5)
		uv[1].Put(i, lane.Atan2(vec.Sqrt(d.X*d.X+d.Z*d.Z), d.Y)*(1/math.Pi))
	}
}

//formula:kernel
func unwrap(derivative *span.Float, n int) {
	for i := range lane.Span(n) {
		d := derivative.At(i)
		derivative.Put(i, d-vec.Floor(d+0.5))
	}
}
