//go:build formula

package pbr

import (
	"math"

	"github.com/regress/regress/internal/lane"
	"github.com/regress/regress/pbr/internal/ggx"
	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

// addLights adds all that the lights reflect, but for the peak of D where d < c.
//
//formula:kernel
func addLights(
	sum, normal, view, baseColor, coatF0 *span.Vec3, coatWeight, metallic, roughness *span.Float,
	lights []ggx.Light, resolves float32, brdf BRDF, n int,
) {
	for i := range lane.Span(n) {
		at, v, base, m := normal.At(i), view.At(i), baseColor.At(i), metallic.At(i)
		nv := at.Dot(v) // unclamped, or n·h could pass 1 where the normal faces away
		r := brdf.at(nv, roughness.At(i))
		coat := dielectric{coatF0.At(i), coatWeight.At(i)}
		blended, c := coat.withMetal(base, m), r.cut(resolves)

		var specular, diffuse vec.Vec3
		for _, l := range lights {
			if nl := lane.Saturate(at.Dot(l.Direction)); lane.Any(nl > 0) {
				// (v·h)² = (1 + v·l)/2, and n·h = (n·l + n·v)/(2 v·h).
				vh2 := lane.Clamp(v.Dot(l.Direction.Scale(0.5))+0.5, 1e-7, 1)
				d := lane.Max(square(nl+nv)*(-0.25*(1-r.alpha2)/vh2)+1, c)
				vh, power := vec.Sqrt(vh2), l.Power.XYZ()
				w := r.fresnelWeight(vh)
				weight := nl / (square(d) * r.overVisibility(nl))
				specular = blended.f0.Lerp(grey(1), w).Mul(power).Scale(weight).Add(specular)
				diffuse = power.Scale(r.diffuse(coat, nl, vh, w)).Add(diffuse)
			}
		}
		albedo := base.Scale(1/math.Pi - m*(1/math.Pi))
		sum.Put(i, specular.Scale(r.alpha2*(1/math.Pi)*blended.weight).Add(sum.At(i)).Add(diffuse.Mul(albedo)))
	}
}

// sharePeak sets dst to the share of D that each of the peak's samples stands for.
//
//formula:kernel
func sharePeak(dst *span.Float, normal, view *span.Vec3, roughness *span.Float, resolves, samples float32, n int) {
	for i := range lane.Span(n) {
		r := GLTF.at(normal.At(i).Dot(view.At(i)), roughness.At(i)) // every BRDF has the same D
		dst.Put(i, lane.Saturate((1-r.alpha2/r.cut(resolves))/(1-r.alpha2))*(1/samples))
	}
}

// samplePeak finds where one sample of the peak reads the environment, and the weight of what it reads.
//
//formula:kernel
func samplePeak(
	weight, direction *span.Vec3, lod *span.Float,
	normal, tangent, view, baseColor, f0 *span.Vec3, specular, metallic, roughness, share *span.Float,
	s *peakSample, n int,
) {
	// The level is ½ log₂ of how many texels the sample covers, less sharpen. A texel's true mean solid angle has 4π
	// in place of 3π, so this one reads ½ log₂(4/3) = 0.21 levels higher. Only the net bias of -0.29 levels matters,
	// but released pictures depend on both constants to the last bit.
	const texelSolidAngle = 3 * math.Pi / (6 * truthSize * truthSize)
	const sharpen = 0.5 // levels, since trilinear filtering spreads a texel
	for i := range lane.Span(n) {
		at, t, v := normal.At(i), tangent.At(i), view.At(i)
		r := s.brdf.at(at.Dot(v), roughness.At(i))
		u := share.At(i) * s.middle
		d := r.alpha2 / ((r.alpha2-1)*u + 1)
		sinTheta, nh := vec.Sqrt(u*d), vec.Sqrt(1-u*d)
		h := at.Scale(nh).Add(t.Scale(sinTheta * s.cos)).Add(at.Cross(t).Scale(sinTheta * s.sin))
		vh := lane.Saturate(v.Dot(h))
		l := h.Scale(2 * vh).Sub(v)
		direction.Put(i, l)

		solidAngleTimesD := share.At(i) * vh / nh * 4
		texels := square(d) * solidAngleTimesD / r.alpha2 * (math.Pi / texelSolidAngle)
		lod.Put(i, 0.5*log2(texels)-sharpen)

		nl := lane.Saturate(at.Dot(l))
		inPeak := 1 - square(d/r.cut(s.resolves))
		blended := dielectric{f0.At(i), specular.At(i)}.withMetal(baseColor.At(i), metallic.At(i))
		fresnel := blended.f0.Lerp(grey(1), r.fresnelWeight(vh)).Scale(blended.weight)
		weight.Put(i, fresnel.Scale(solidAngleTimesD*inPeak*nl/r.overVisibility(nl)))
	}
}

// A reflector is a BRDF at a point, with the terms that no light changes.
type reflector struct {
	brdf                  BRDF
	roughness, alpha2     float32
	nv, rootV, schlickOfV float32
}

func (b BRDF) at(nv, roughness float32) reflector {
	r := reflector{brdf: b, roughness: roughness, alpha2: fourth(lane.Clamp(roughness, leastRoughness, 1))}
	r.nv = lane.Clamp(nv, 1e-4, 1)
	r.rootV, r.schlickOfV = r.root(r.nv), schlickWeight(r.nv)
	return r
}

// cut is c, for lights that resolve a lobe of that α.
func (r reflector) cut(resolves float32) float32 {
	const grazing = 0.4 // out of the plane of incidence, a lobe narrows with n·v
	return square(resolves / lane.Clamp(r.nv, grazing, 1))
}

// root is what Smith's terms are made of.
func (r reflector) root(cos float32) float32 { return vec.Sqrt(square(cos)*(1-r.alpha2) + r.alpha2) }

// overVisibility is 4 (n·v) (n·l)/G.
func (r reflector) overVisibility(nl float32) float32 {
	rootL := r.root(nl)
	if r.brdf == Cycles34 {
		return (nl + rootL) * (r.nv + r.rootV)
	}
	return 2 * (r.nv*rootL + nl*r.rootV)
}

// fresnelWeight is w in F = mix(F0, 1, w).
func (r reflector) fresnelWeight(vh float32) float32 {
	if r.brdf == GLTF {
		return schlickWeight(vh)
	}
	// Walter et al. 2007, equation 22, for an index of 1.5.
	g := vec.Sqrt(vh*vh + (1.5*1.5 - 1))
	a, b := (g-vh)/(g+vh), ((g+vh)*vh-1)/((g-vh)*vh+1)
	glass := square(a) * (0.5*square(b) + 0.5)
	return glass*(1/(1-dielectricF0)) - dielectricF0/(1-dielectricF0)
}

// diffuse is the diffuse term times n·l, over the albedo.
func (r reflector) diffuse(coat dielectric, nl, vh, fresnelWeight float32) float32 {
	if r.brdf == GLTF {
		f0 := greatest(coat.f0)
		return nl * ((1 - coat.weight*f0) - coat.weight*(1-f0)*fresnelWeight)
	}
	// Burley 2015, equation 4, in factors.
	k := square(vh)*r.roughness*2 - 0.5
	return (1 + k*schlickWeight(nl)) * (1 + k*r.schlickOfV) * nl
}
