package pbr

import (
	"cmp"

	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

// reflectionRules are how an engine shares light between specular and diffuse, in a form that a kernel can take.
type reflectionRules struct {
	f0, diffuseGain float32
	layer           Layer
	hasDiffuse      bool // or else irradiance is not read
	isPlain         bool // the refinements are all zero
	refinements
}

// refinements are an engine's departures from Karis's split sum.
type refinements struct {
	f90        F90
	fresnel    Fresnel
	scattering Scattering

	twoLobes, noSpecular, blendIrradiance bool
}

func (e *Engine) reflectionRules(s *Surface) reflectionRules {
	isLinearInF0 := e.Scattering == SingleScattering && e.Fresnel == FresnelPlain
	isMetal := s.Metallic.Len() == 0 && s.Metallic.At(0) == 1
	r := refinements{
		f90: e.F90, fresnel: e.Fresnel, scattering: e.Scattering,
		twoLobes: !e.BlendF0 && !isLinearInF0, noSpecular: e.NoSpecular, blendIrradiance: e.BlendIrradiance,
	}
	return reflectionRules{
		f0: e.F0.value(), diffuseGain: cmp.Or(e.DiffuseGain, 1), layer: e.Layer,
		hasDiffuse: !isMetal || e.BlendIrradiance, isPlain: r == refinements{}, refinements: r,
	}
}

// findAlbedo leaves A and B in the red and green of dfg, which comes in as the table's texel if that was read.
func (e *Engine) findAlbedo(stack *span.Stack, dfg *span.Vec4, s *Surface, nv *span.Float) {
	defer stack.Release(stack.Mark())
	a, b, n := &dfg[0], &dfg[1], s.len()
	switch e.Albedo {
	case AlbedoTable:
		if e.DFG.BE { // (A, B) = (green - red, red)
			red := stack.Float().Copy(a)
			a.Sub(b, red)
			b.Copy(red)
		}
		return
	case AlbedoF0:
		a.Set(1)
		b.Set(0)
		return
	case AlbedoLazarov:
		falloff := stack.Float().Map(nv, func(nv float32) float32 { return vec.Exp2(-9.28 * nv) })
		lazarovAlbedo(a, b, s.Roughness, falloff, n)
	case AlbedoURP:
		urpAlbedo(a, b, s.Roughness, s.Metallic, nv, n)
	}
	a.Resize(n)
	b.Resize(n)
}
