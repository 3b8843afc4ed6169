// Package shade has the arithmetic of the scenes' shaders between their texture lookups. Lighting is in package pbr.
package shade

import (
	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

// Coordinates sets dst to the two rows' products with (u, v, 1), on layer 0.
func Coordinates(dst *span.Vec3, u, v *span.Float, rows *[2]vec.Vec3) *span.Vec3 {
	n := max(u.Len(), v.Len())
	transformCoordinates(dst, u, v, rows, n)
	dst[0].Resize(n)
	dst[1].Resize(n)
	dst[2].Set(0)
	return dst
}

// View sets dst to the direction from a position to the eye, which is at the origin.
func View(dst, position *span.Vec3) *span.Vec3 {
	n := position.Len()
	towardsEye(dst, position, n)
	return dst.Resize(n)
}

// FlatNormal sets dst to sign times the direction of ∂p/∂y × ∂p/∂x, given the position's derivatives.
func FlatNormal(dst, dx, dy *span.Vec3, sign float32) {
	n := max(dx.Len(), dy.Len())
	flatNormal(dst, dx, dy, sign, n)
	dst.Resize(n)
}

// Bump tilts a unit normal by a normal map's texel, in the frame of a mesh's tangent.
func Bump(normal, texel *span.Vec3, scale float32, tangent *span.Vec4) {
	n := max(normal.Len(), texel.Len(), tangent.XYZ().Len(), tangent[3].Len())
	bumpByTangent(normal, texel, scale, tangent, n)
	normal.Resize(n)
}

// BumpWithoutTangent is Bump in the frame where u grows and v shrinks. It needs quads.
func BumpWithoutTangent(stack *span.Stack, normal, texel *span.Vec3, scale float32, position, uv *span.Vec3) {
	defer stack.Release(stack.Mark())
	n := max(normal.Len(), texel.Len(), position.Len(), uv.Len())
	px, py := stack.Vec3().DDX(position), stack.Vec3().DDY(position)
	bumpByDerivatives(normal, texel, scale, px, py, stack.Vec3().DDX(uv), stack.Vec3().DDY(uv), n)
	normal.Resize(n)
}
