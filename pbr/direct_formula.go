//go:build formula

package pbr

import (
	"math"

	"github.com/regress/regress/internal/lane"
	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

// addDirectional follows glTF 2.0, appendix B.
//
//formula:kernel
func addDirectional(dst, normal, view, baseColor *span.Vec3, metallic, roughness *span.Float, d *Directional, n int) {
	for i := range lane.Span(n) {
		at, v, l := normal.At(i), view.At(i), d.Direction
		h := lane.Normalize(l.Add(v))
		nl, nv, nh := lane.Saturate(at.Dot(l)), lane.Saturate(at.Dot(v)), lane.Saturate(at.Dot(h))

		var a2, distribution float32
		if d.Half {
			a2 = toHalf(square(toHalf(square(roughness.At(i)))))
			distribution = ggxDistribution(nh, a2, toHalf)
		} else {
			a2 = lane.Clamp(fourth(roughness.At(i)), 1e-7, 1) // a mirror would show the light nowhere, or as infinity
			distribution = ggxDistribution(nh, a2, func(x float32) float32 { return x })
		}
		root := func(cos float32) float32 { return vec.Sqrt(vec.Lerp(a2, 1, square(cos))) }
		specular := distribution / (2*(nl*root(nv)+nv*root(nl)) + 1e-9) // height-correlated Smith

		base, weight := baseColor.At(i), schlickWeight(lane.Saturate(v.Dot(h)))
		fresnel := (1-dielectricF0)*weight + dielectricF0
		dielectric := grey(fresnel * specular).Add(base.Scale(1 / math.Pi).Scale(1 - fresnel))
		metal := base.Lerp(grey(1), weight).Scale(specular)
		brdf := dielectric.Lerp(metal, metallic.At(i))
		dst.Put(i, brdf.Mul(d.Irradiance.Scale(nl)).Add(dst.At(i)))
	}
}

// ggxDistribution is α²/(π ((n·h)² α² + 1 - (n·h)²)²), with each step rounded.
func ggxDistribution(nh, a2 float32, round func(float32) float32) float32 {
	nh2 := round(square(round(nh)))
	d := round(nh2*a2 + (1 - nh2))
	return round(a2 / round(math.Pi*round(square(d))))
}

// toHalf rounds a number that is not negative to half precision, to even, and flushes subnormals.
func toHalf(x float32) float32 {
	const dropped, least, most = 13, 0x1p-14, 65504
	bits := math.Float32bits(x)
	rounded := math.Float32frombits((bits + (1<<(dropped-1) - 1) + bits>>dropped&1) >> dropped << dropped)
	switch {
	case x < least:
		return 0
	case rounded > most:
		return float32(math.Inf(1))
	}
	return lane.If(x == x, rounded, x)
}
