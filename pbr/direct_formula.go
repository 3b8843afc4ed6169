//go:build formula

package pbr

import (
	"math"

	"github.com/regress/regress/internal/lane"
	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

//formula:kernel
func addDirectional(dst, normal, view, baseColor *span.Vec3, metallic, roughness *span.Float, d *Directional, n int) {
	for i := range lane.Span(n) {
		m := meet(normal.At(i), view.At(i), d.Direction, roughness.At(i), d.Half)
		fresnel := (1-dielectricF0)*m.schlick + dielectricF0
		brdf := m.brdf(baseColor.At(i), metallic.At(i), grey(fresnel), fresnel)
		dst.Put(i, brdf.Mul(d.Irradiance.Scale(m.nl)).Add(dst.At(i)))
	}
}

//formula:kernel
func addDirectionalOfDielectric(
	dst, normal, view, baseColor, f0 *span.Vec3, specular, metallic, roughness *span.Float, d *Directional, n int,
) {
	for i := range lane.Span(n) {
		m := meet(normal.At(i), view.At(i), d.Direction, roughness.At(i), d.Half)
		fresnel := f0.At(i).Lerp(grey(1), m.schlick).Scale(specular.At(i))
		brdf := m.brdf(baseColor.At(i), metallic.At(i), fresnel, greatest(fresnel))
		dst.Put(i, brdf.Mul(d.Irradiance.Scale(m.nl)).Add(dst.At(i)))
	}
}

//formula:kernel
func addLamp(
	dst, position, normal, view, baseColor, f0 *span.Vec3, specular, metallic, roughness, energy *span.Float,
	light *lamp, n int,
) {
	for i := range lane.Span(n) {
		towards, share := light.reach(position.At(i))
		sum := dst.At(i)
		if lit := share*normal.At(i).Dot(towards) > 0; lane.Any(lit) {
			m := meet(normal.At(i), view.At(i), towards, roughness.At(i), false)
			d, base, metal := dielectric{f0.At(i), specular.At(i)}, baseColor.At(i), metallic.At(i)
			fresnel := d.f0.Lerp(grey(1), m.schlick).Scale(d.weight)
			once := fresnel.Lerp(base.Lerp(grey(1), m.schlick), metal).Scale(m.specular)
			later := d.f0.Scale(d.weight).Lerp(base, metal).Scale(1/lane.Clamp(energy.At(i), 0.01, 1) - 1)
			diffuse := base.Scale((1 - metal) * (1 - greatest(fresnel)) * (1 / math.Pi))
			brdf := once.Add(once.Mul(later)).Add(diffuse)
			sum = lane.If(lit, brdf.Mul(light.intensity.Scale(share*m.nl)).Add(sum), sum) // no lane depends on another
		}
		dst.Put(i, sum)
	}
}

// reach returns the direction to the light from a point, and the share of its intensity that arrives.
// The window of the range and the edge of the cone are those that KHR_lights_punctual recommends.
func (l *lamp) reach(point vec.Vec3) (vec.Vec3, float32) {
	if l.directional {
		return l.towards, 1
	}
	offset := l.position.Sub(point)
	squared := lane.Max(offset.Dot(offset), 1e-12)
	towards := offset.Scale(1 / vec.Sqrt(squared))
	window := lane.Saturate(1 - square(squared*l.overRangeSquared))
	cone := lane.Saturate(towards.Dot(l.towards)*l.coneScale + l.coneOffset)
	return towards, window * square(cone) / squared
}

// A meeting is that of one light with a surface, in the terms of glTF 2.0, appendix B.
type meeting struct {
	nl       float32
	specular float32 // D V
	schlick  float32 // the weight of 1 in Fresnel's term
}

func meet(normal, v, l vec.Vec3, roughness float32, half bool) meeting {
	h := lane.Normalize(l.Add(v))
	nl, nv, nh := lane.Saturate(normal.Dot(l)), lane.Saturate(normal.Dot(v)), lane.Saturate(normal.Dot(h))

	var a2, distribution float32
	if half {
		a2 = toHalf(square(toHalf(square(roughness))))
		distribution = ggxDistribution(nh, a2, toHalf)
	} else {
		a2 = lane.Clamp(fourth(roughness), 1e-7, 1) // a mirror would show the light nowhere, or as infinity
		distribution = ggxDistribution(nh, a2, func(x float32) float32 { return x })
	}
	root := func(cos float32) float32 { return vec.Sqrt(vec.Lerp(a2, 1, square(cos))) }
	specular := distribution / (2*(nl*root(nv)+nv*root(nl)) + 1e-9) // height-correlated Smith
	return meeting{nl, specular, schlickWeight(lane.Saturate(v.Dot(h)))}
}

// brdf takes the dielectric's Fresnel term, and the share that this keeps from the diffuse layer.
func (m meeting) brdf(base vec.Vec3, metallic float32, fresnel vec.Vec3, kept float32) vec.Vec3 {
	dielectric := fresnel.Scale(m.specular).Add(base.Scale(1 / math.Pi).Scale(1 - kept))
	metal := base.Lerp(grey(1), m.schlick).Scale(m.specular)
	return dielectric.Lerp(metal, metallic)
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
