//go:build formula

package pbr

import (
	"github.com/regress/regress/internal/lane"
	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

// lazarovAlbedo is the fit of "Getting More Physical in Call of Duty: Black Ops II". The falloff is 2^(-9.28 n·v).
//
//formula:kernel
func lazarovAlbedo(a, b, roughness, falloff *span.Float, n int) {
	for i := range lane.Span(n) {
		r := roughness.At(i)
		gloss := 1 - r
		grazing := 1.04 * (lane.Min(square(gloss), falloff.At(i))*gloss + (0.0425 - 0.0275*r))
		a.Put(i, (1.04-0.572*r)-grazing)
		b.Put(i, grazing+(0.022*r-0.04))
	}
}

// urpAlbedo splits Unity's mix(F0, saturate(1 - r + reflectivity), (1 - n·v)⁴)/(1 + α²).
//
//formula:kernel
func urpAlbedo(a, b, roughness, metallic, nv *span.Float, n int) {
	for i := range lane.Span(n) {
		r := roughness.At(i)
		weight := fourth(lane.Saturate(1 - nv.At(i)))
		grazing := lane.Saturate((1-dielectricF0)*metallic.At(i) + (1 + dielectricF0) - r)
		a.Put(i, (1-weight)/(1+fourth(r)))
		b.Put(i, weight*grazing/(1+fourth(r)))
	}
}

// splitSum sets dst to specular radiance + diffuse irradiance/π.
//
//formula:kernel avx512
func splitSum(
	dst *span.Vec3, radiance, irradiance, dfg *span.Vec4, baseColor *span.Vec3, metallic, roughness, nv *span.Float,
	rules *reflectionRules, n int,
) {
	shade := func(r refinements) {
		for i := range lane.Span(n) {
			l := lobe{r, dfg[0].At(i), dfg[1].At(i), nv.At(i), roughness.At(i)}
			dst.Put(i, rules.reflect(l, baseColor.At(i), metallic.At(i), radiance.XYZ().At(i), irradiance.XYZ().At(i)))
		}
	}
	if rules.isPlain { // constants give the usual case a loop with few branches
		shade(refinements{})
	} else {
		shade(rules.refinements)
	}
}

// splitSumOfDielectric is splitSum for a surface with an F0 and a weight of its own.
//
//formula:kernel
func splitSumOfDielectric(
	dst *span.Vec3, radiance, irradiance, dfg *span.Vec4, baseColor, f0 *span.Vec3,
	specular, metallic, roughness, nv *span.Float, rules *reflectionRules, n int,
) {
	for i := range lane.Span(n) {
		l := lobe{rules.refinements, dfg[0].At(i), dfg[1].At(i), nv.At(i), roughness.At(i)}
		d, base, m := dielectric{f0.At(i), specular.At(i)}, baseColor.At(i), metallic.At(i)
		blended := d.withMetal(base, m)
		l = l.withF90(blended.f0, m)
		coat := l.albedo(d.f0).Scale(d.weight)
		reflected := coat.Lerp(l.albedo(base), m)
		if !l.twoLobes {
			reflected = l.albedo(blended.f0).Scale(blended.weight)
		}
		transmitted := func() vec.Vec3 { return l.transmittedBy(rules.layer, d, blended, coat) }
		dst.Put(i, rules.sum(l, reflected, base.Scale(1-m), radiance.XYZ().At(i), irradiance.XYZ().At(i), transmitted))
	}
}

func (rules *reflectionRules) reflect(l lobe, base vec.Vec3, metallic float32, radiance, irradiance vec.Vec3) vec.Vec3 {
	blendedF0 := grey(rules.f0).Lerp(base, metallic)
	l = l.withF90(blendedF0, metallic)
	dielectric := l.albedo(grey(rules.f0))
	specular := l.albedo(lane.If(l.twoLobes, base, blendedF0))
	if l.twoLobes {
		specular = dielectric.Lerp(specular, metallic)
	}
	transmitted := func() vec.Vec3 { return l.transmitted(rules.layer, blendedF0, dielectric) }
	return rules.sum(l, specular, base.Scale(1-metallic), radiance, irradiance, transmitted)
}

// sum takes the albedos of the two layers. It asks what reaches the lower one only if there is one.
func (rules *reflectionRules) sum(
	l lobe, specular, diffuse, radiance, irradiance vec.Vec3, transmitted func() vec.Vec3,
) vec.Vec3 {
	if l.noSpecular {
		specular = vec.Vec3{}
	}
	if l.blendIrradiance {
		radiance = radiance.Lerp(irradiance, square(l.roughness))
	}
	if !rules.hasDiffuse {
		return specular.Mul(radiance)
	}
	return specular.Mul(radiance).Add(diffuse.Mul(transmitted()).Scale(rules.diffuseGain).Mul(irradiance))
}

// A lobe is the specular one at a point. In one bounce it reflects F0 a + b.
type lobe struct {
	refinements
	a, b, nv, roughness float32
}

// withF90 takes a lobe whose F90 is 1, and gives it the engine's.
func (l lobe) withF90(f0 vec.Vec3, metallic float32) lobe {
	switch l.f90 {
	case F90One:
	case F90Dark:
		l.b *= lane.Saturate(50 * f0.Y)
	case F90DarkOrMetal:
		l.b *= lane.Max(lane.Saturate(50*f0.Y), metallic)
	case F90F0:
		l.a, l.b = l.a+l.b, 0
	case F90Zero:
		l.b = 0
	}
	return l
}

// standIn returns what the engine uses in place of F0.
func (l lobe) standIn(f0 vec.Vec3) vec.Vec3 {
	if l.fresnel == FresnelPlain {
		return f0
	}
	grazing := 1 - l.roughness
	if l.fresnel == FresnelGloss {
		grazing = square(grazing) * lane.Max(lane.Max(f0.X, f0.Y), f0.Z)
	}
	return each(f0, func(f0 float32) float32 { return vec.Lerp(f0, lane.Max(grazing, f0), schlickWeight(l.nv)) })
}

// single is the share of light that is reflected in one bounce.
func (l lobe) single(f0 vec.Vec3) vec.Vec3 { return l.standIn(f0).Scale(l.a).Add(grey(l.b)) }

// albedo adds the later bounces.
func (l lobe) albedo(f0 vec.Vec3) vec.Vec3 {
	once, energy := l.single(f0), l.a+l.b
	switch l.scattering {
	case SingleScattering:
		return once
	case ScaledScattering:
		return once.Mul(f0.Scale(1/energy - 1).Add(grey(1)))
	}
	// Each later bounce has the mean Fresnel, F0 + (1 - F0)/21, so that they make a geometric series.
	mean := f0.Scale(20. / 21).Add(grey(1. / 21))
	kept := mean.Scale(energy - 1).Add(grey(1))
	return vec.V3(once.X/kept.X, once.Y/kept.Y, once.Z/kept.Z)
}

// transmitted is the share that reaches the diffuse layer, given the albedo of a dielectric.
func (l lobe) transmitted(layer Layer, f0, dielectric vec.Vec3) vec.Vec3 {
	switch layer {
	case LayerAll:
		return grey(1)
	case LayerConstant:
		return grey(1 - dielectricF0)
	case LayerDielectric:
		return grey(1 - dielectric.X)
	case LayerSpecular:
		return grey(1).Sub(l.single(f0))
	}
	return grey(1).Sub(l.standIn(f0))
}

// transmittedBy is transmitted for any dielectric, whose albedo is coat. A tinted one takes its greatest
// channel from all three, so that the diffuse layer does not get the opposite tint.
func (l lobe) transmittedBy(layer Layer, d, blended dielectric, coat vec.Vec3) vec.Vec3 {
	switch layer {
	case LayerAll:
		return grey(1)
	case LayerConstant:
		return grey(1 - d.weight*greatest(d.f0))
	case LayerDielectric:
		return grey(1 - greatest(coat))
	case LayerSpecular:
		return grey(1).Sub(l.single(blended.f0).Scale(blended.weight))
	}
	return grey(1).Sub(l.standIn(blended.f0).Scale(blended.weight))
}
