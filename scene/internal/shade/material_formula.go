//go:build formula

package shade

import (
	"github.com/regress/regress/internal/lane"
	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

//formula:kernel
func transformCoordinates(dst *span.Vec3, u, v *span.Float, rows *[2]vec.Vec3, n int) {
	for i := range lane.Span(n) {
		u, v := u.At(i), v.At(i)
		for c, row := range rows {
			dst[c].Put(i, (row.X*u+row.Z)+row.Y*v)
		}
	}
}

//formula:kernel
func towardsEye(dst, position *span.Vec3, n int) {
	for i := range lane.Span(n) {
		dst.Put(i, lane.Normalize(position.At(i).Scale(-1)))
	}
}

//formula:kernel
func flatNormal(dst, dx, dy *span.Vec3, sign float32, n int) {
	for i := range lane.Span(n) {
		across, down := lane.Normalize(dx.At(i)), lane.Normalize(dy.At(i))
		dst.Put(i, lane.Normalize(down.Cross(across)).Scale(sign))
	}
}

//formula:kernel
func bumpByTangent(normal, texel *span.Vec3, scale float32, tangent *span.Vec4, n int) {
	for i := range lane.Span(n) {
		at, t := normal.At(i), lane.Normalize(tangent.XYZ().At(i))
		normal.Put(i, bump(texel.At(i), scale, t, at.Cross(t).Scale(tangent[3].At(i)), at))
	}
}

// bumpByDerivatives takes those of the position and of the coordinates, across and down the picture.
//
//formula:kernel
func bumpByDerivatives(normal, texel *span.Vec3, scale float32, px, py, uvx, uvy *span.Vec3, n int) {
	for i := range lane.Span(n) {
		at, dx, dy := normal.At(i), uvx.At(i), uvy.At(i)
		// By Cramer's rule these are ∂p/∂u and -∂p/∂v, times the size of the determinant. 0 - x is never -0.
		orientation := sign(dx.X*dy.Y < dy.X*dx.Y)
		right := px.At(i).Scale(dy.Y).Add(py.At(i).Scale(0 - dx.Y)).Scale(orientation)
		up := px.At(i).Scale(dy.X).Add(py.At(i).Scale(0 - dx.X)).Scale(orientation)

		tangent := lane.Normalize(right.Add(at.Scale(0 - at.Dot(right))))
		bitangent := at.Cross(tangent)
		normal.Put(i, bump(texel.At(i), scale, tangent, bitangent.Scale(sign(bitangent.Dot(up) < 0)), at))
	}
}

func sign(isNegative bool) float32 { return lane.If[float32](isNegative, -1, 1) }

// bump decodes a normal map's texel (glTF 2.0, §3.9.3).
func bump(texel vec.Vec3, scale float32, tangent, bitangent, normal vec.Vec3) vec.Vec3 {
	x, y, z := 2*scale*texel.X-scale, 2*scale*texel.Y-scale, 2*texel.Z-1
	return lane.Normalize(normal.Scale(z).Add(tangent.Scale(x)).Add(bitangent.Scale(y)))
}
