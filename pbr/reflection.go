package pbr

import (
	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

// A reflection works out how a surface shares the light between specular and diffuse.
type reflection struct {
	engine *Engine
	stack  *span.Stack
	Surface
	nv  *span.Float
	dfg *span.Vec4 // the table's texel, whose red and green become A and B
}

// shares sets what multiplies the prefiltered light, and what multiplies irradiance/π.
func (r *reflection) shares(specular, diffuse *span.Vec3) {
	e, stack := r.engine, r.stack
	defer stack.Release(stack.Mark())
	f0 := e.F0.value()
	glass, blended := stack.Vec3().Set(vec.V3(f0, f0, f0)), stack.Vec3()
	dielectric, through := stack.Float(), stack.Float()
	blended.Lerp(glass, r.BaseColor, r.Metallic)
	r.findAB(blended)
	r.scatter(r.single(dielectric, r.fresnel(through, glass, 0)), &glass[0])

	diffuse.Scale(r.BaseColor, through.Affine(r.Metallic, -1, 1))
	oneLobe := e.BlendF0 || e.Scattering == SingleScattering && e.Fresnel == FresnelPlain // which is linear in F0
	for c := range specular {
		if !oneLobe {
			metal := r.scatter(r.single(&specular[c], r.fresnel(through, r.BaseColor, c)), &r.BaseColor[c])
			specular[c].Lerp(dielectric, metal, r.Metallic)
		} else {
			r.scatter(r.single(&specular[c], r.fresnel(through, blended, c)), &blended[c])
		}
		switch e.Layer {
		case LayerAll:
			through.Set(1)
		case LayerConstant:
			through.Set(1 - dielectricF0)
		case LayerDielectric:
			through.Affine(dielectric, -1, 1)
		case LayerSpecular:
			through.Affine(r.single(through, r.fresnel(through, blended, c)), -1, 1)
		case LayerFresnel:
			through.Affine(r.fresnel(through, blended, c), -1, 1)
		}
		diffuse[c].Mul(&diffuse[c], through)
	}
	if e.DiffuseGain != 0 {
		diffuse.Scale(diffuse, through.Set(e.DiffuseGain))
	}
	if e.NoSpecular {
		specular.Set(vec.Vec3{})
	}
}

// findAB leaves A, and B times F90, in dfg.
func (r *reflection) findAB(f0 *span.Vec3) {
	e, stack := r.engine, r.stack
	defer stack.Release(stack.Mark())
	a, b, x, y := &r.dfg[0], &r.dfg[1], stack.Float(), stack.Float()
	switch e.Albedo {
	case AlbedoTable:
		if e.DFG.BE {
			x.Copy(a)
			a.Sub(b, x)
			b.Copy(x)
		}
	case AlbedoLazarov:
		gloss := x.Affine(r.Roughness, -1, 1)
		q := b.Min(a.Mul(gloss, gloss), y.Map(r.nv, func(nv float32) float32 { return vec.Exp2(-9.28 * nv) }))
		q.Affine(q.MulAdd(q, gloss, y.Affine(r.Roughness, -0.0275, 0.0425)), 1.04, 0)
		a.Sub(a.Affine(r.Roughness, -0.572, 1.04), q)
		b.Add(q, y.Affine(r.Roughness, 0.022, -0.04))
	case AlbedoURP: // mix(F0, saturate(1 - r + reflectivity), (1 - n·v)⁴)/(1 + α²)
		x.Mul(x.Mul(x.Clamp(x.Affine(r.nv, -1, 1), 0, 1), x), x)
		b.Mul(x, b.Clamp(b.Sub(b.Affine(r.Metallic, 1-dielectricF0, 1+dielectricF0), r.Roughness), 0, 1))
		y.Affine(y.Mul(y.Mul(r.Roughness, r.Roughness), y), 1, 1)
		a.Div(a.Affine(x, -1, 1), y)
		b.Div(b, y)
	case AlbedoF0:
		a.Set(1)
		b.Set(0)
	}
	switch e.F90 {
	case F90Dark, F90DarkOrMetal:
		x.Clamp(x.Affine(&f0[1], 50, 0), 0, 1)
		if e.F90 == F90DarkOrMetal {
			x.Max(x, r.Metallic)
		}
		b.Mul(b, x)
	case F90F0:
		a.Add(a, b)
		b.Set(0)
	case F90Zero:
		b.Set(0)
	}
}

// fresnel returns what stands in for a channel of F0: that itself, or scratch.
func (r *reflection) fresnel(scratch *span.Float, f0 *span.Vec3, c int) *span.Float {
	if r.engine.Fresnel == FresnelPlain {
		return &f0[c]
	}
	stack := r.stack
	defer stack.Release(stack.Mark())
	grazing := stack.Float().Affine(r.Roughness, -1, 1)
	if r.engine.Fresnel == FresnelGloss {
		grazing.Mul(grazing.Mul(grazing, grazing), scratch.Max(scratch.Max(&f0[0], &f0[1]), &f0[2]))
	}
	return scratch.Lerp(&f0[c], grazing.Max(grazing, &f0[c]), schlickWeight(stack.Float(), stack.Float().Copy(r.nv)))
}

func (r *reflection) single(dst, f0 *span.Float) *span.Float {
	return dst.MulAdd(f0, &r.dfg[0], &r.dfg[1])
}

// scatter adds the later bounces to a lobe's single scattering.
func (r *reflection) scatter(lobe, f0 *span.Float) *span.Float {
	if r.engine.Scattering == SingleScattering {
		return lobe
	}
	stack := r.stack
	defer stack.Release(stack.Mark())
	one, energy, k := stack.Uniform(1), stack.Float().Add(&r.dfg[0], &r.dfg[1]), stack.Float()
	if r.engine.Scattering == ScaledScattering {
		return lobe.Mul(lobe, k.MulAdd(f0, k.Sub(k.Div(one, energy), one), one))
	}
	// The geometric series of bounces, each with the mean Fresnel F0 + (1 - F0)/21.
	return lobe.Div(lobe, k.MulAdd(k.Affine(f0, 20./21, 1./21), energy.Sub(energy, one), one))
}
