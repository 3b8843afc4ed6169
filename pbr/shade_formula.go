//go:build formula

package pbr

import (
	"math"

	"github.com/regress/regress/internal/lane"
	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

// widenAtRim raises a roughness by the normal's derivatives.
//
//formula:kernel
func widenAtRim(roughness *span.Float, ddx, ddy *span.Vec3, rim Rim, n int) {
	for i := range lane.Span(n) {
		roughness.Put(i, rim.widen(roughness.At(i), ddx.At(i), ddy.At(i)))
	}
}

func (rim Rim) widen(r float32, dx, dy vec.Vec3) float32 {
	switch rim {
	case RimVariance:
		variance := lane.Clamp(0.3*(dx.Dot(dx)+dy.Dot(dy)), 0, 0.2)
		return vec.Sqrt(vec.Sqrt(lane.Saturate(fourth(r) + variance)))
	case RimSlope:
		slope := vec.Sqrt(lane.Max(dx.Dot(dx), dy.Dot(dy)))
		return vec.Sqrt(lane.Saturate(r*r + 0.75*slope))
	}
	var largest float32
	for _, derivative := range [...]float32{dx.X, dy.X, dx.Y, dy.Y, dx.Z, dy.Z} {
		largest = lane.Max(vec.Abs(derivative), largest)
	}
	if rim == RimFloor {
		return lane.Saturate(lane.Max(2*largest, r))
	}
	return lane.Saturate(r + largest)
}

// bentReflection sets dst to mix(sign (2 (n·v) n - v), n, w), where w is the bend's weight.
//
//formula:kernel avx512
func bentReflection(dst, normal, view *span.Vec3, nv, roughness, table *span.Float, bend Bend, sign float32, n int) {
	for i := range lane.Span(n) {
		w := bend.weight(roughness.At(i), table.At(i))
		alongNormal := nv.At(i)*(2*sign-2*sign*w) + w
		alongView := sign*w - sign
		dst.Put(i, normal.At(i).Scale(alongNormal).Add(view.At(i).Scale(alongView)))
	}
}

func (b Bend) weight(roughness, table float32) float32 {
	switch b {
	case NoBend:
		return 0
	case BendTable:
		return table
	case BendSquare:
		return square(roughness)
	case BendFourth:
		return fourth(roughness)
	}
	alpha := square(roughness)
	return 1 - (1-alpha)*(alpha+vec.Sqrt(1-alpha))
}

//formula:kernel
func fadeBelowHorizon(light, direction, normal *span.Vec3, n int) {
	for i := range lane.Span(n) {
		above := lane.Saturate(1 + direction.At(i).Dot(normal.At(i)))
		light.Put(i, light.At(i).Scale(square(above)))
	}
}

//formula:kernel
func sumHarmonics(dst *span.Float, normal *span.Vec3, harmonics *span.Quadric, n int) {
	for i := range lane.Span(n) {
		dst.Put(i, lane.Clamp(harmonics.At(normal.At(i)), 0, math.MaxFloat32))
	}
}
