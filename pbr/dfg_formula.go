//go:build formula

package pbr

import (
	"github.com/regress/regress/internal/lane"
	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

// sampleVisibleNormals sets terms to each sample's weight, and to that times Schlick's weight, l.x and l.z.
// The stretched view is that of a surface whose α is 1.
//
//formula:kernel
func sampleVisibleNormals(
	terms *span.Vec4, disc *discPoints, view, stretched *vec.Vec3, alpha float32, geometry Geometry,
) {
	for i := range lane.Each(span.Width) {
		z := disc.height.At(i)*(-1-stretched.Z) + 1
		radius := vec.Sqrt(lane.Saturate(1 - z*z))
		x, y := radius*disc.cos.At(i), radius*disc.sin.At(i)
		h := lane.Normalize(vec.V3(alpha*x+alpha*stretched.X, alpha*y, z+stretched.Z))
		vh := view.Dot(h)
		l := h.Scale(vh).Scale(2).Sub(*view)
		nl := lane.Saturate(l.Z)
		terms.Put(i, vec.V4(1, schlickWeight(vh), l.X, nl).Scale(geometry.overMasking(nl, view.Z, alpha)))
	}
}

// overMasking is G(v, l) divided by Smith's G1(v) = 2μ/(μ + root(μ)).
func (g Geometry) overMasking(nl, nv, alpha float32) float32 {
	a2 := square(alpha)
	root := func(cos float32) float32 { return vec.Sqrt(square(cos)*(1-a2) + a2) }
	switch g {
	case Schlick:
		k := alpha / 2
		return nl / (nl*(1-k) + k) * ((nv + root(nv)) / 2 / (nv*(1-k) + k))
	case Separable:
		return nl / (nl + root(nl)) * 2
	}
	return nl / (nl + root(nl)*(nv/root(nv))) * ((nv + root(nv)) / root(nv))
}
