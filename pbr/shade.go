package pbr

import (
	"math"

	"github.com/regress/regress/sampler"
	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

// dielectricF0 is the reflectance at normal incidence for an index of 1.5.
const dielectricF0 = 0.04

// A Surface is a span of points to light, with glTF's metallic-roughness material.
type Surface struct {
	Normal, View        *span.Vec3 // unit vectors; View points at the eye
	BaseColor           *span.Vec3 // linear
	Metallic, Roughness *span.Float
}

// Lighting is all that a shader needs to light surfaces by an environment. The
// textures are read through ordinary samplers, whose state may be right or wrong.
type Lighting struct {
	Engine                    Engine
	Radiance, Irradiance, DFG *sampler.Sampler
	Harmonics                 [3]span.Quadric
}

// Shade sets dst to the light that leaves the surface towards the eye.
func (l *Lighting) Shade(stack *span.Stack, dst *span.Vec3, s Surface) {
	defer stack.Release(stack.Mark())
	table := stack.Vec3() // where the DFG table is read
	nv, roughness := table[0].Dot(s.Normal, s.View), table[1].Clamp(s.Roughness, l.Engine.MinRoughness, 1)
	table[2].Set(0)

	radiance, dfg := stack.Vec4(), stack.Vec4()
	l.DFG.SampleLevel(stack, dfg, table, &table[2])
	l.Engine.Bend.weigh(stack, &dfg[2], roughness)
	l.readRadiance(stack, radiance, s, nv, roughness, &dfg[2])
	diffuse := stack.Float()
	l.albedo(stack, dst, diffuse, s, &dfg[0], &dfg[1])
	dst.Mul(dst, radiance.XYZ())

	if diffuse.Len() == 0 && diffuse.At(0) == 0 {
		return
	}
	irradiance := radiance
	l.readIrradiance(stack, irradiance, s.Normal)
	dst.ScaleAdd(irradiance.XYZ().Mul(irradiance.XYZ(), s.BaseColor), diffuse, dst)
}

func (l *Lighting) readRadiance(stack *span.Stack, dst *span.Vec4, s Surface, nv, roughness, w *span.Float) {
	defer stack.Release(stack.Mark())
	e := &l.Engine
	// mix(2 (n·v) n - v, n, w) = (2 (n·v) (1 - w) + w) n - (1 - w) v
	rest, along := stack.Float(), stack.Float()
	along.MulAdd(nv, rest.Affine(w, -2, 2), w)
	direction := stack.Vec3().Scale(s.View, rest.Affine(w, 1, -1))
	direction.ScaleAdd(s.Normal, along, direction)

	if e.ReadPower != 1 {
		roughness = along.Map(roughness, func(r float32) float32 { return vec.Pow(r, e.ReadPower) })
	}
	l.Radiance.SampleLevel(stack, dst, direction, e.Read.level(rest, stack.Float(), roughness, e.Cube))
}

// weigh sets w, which comes in as the table's, to the bend's weight.
func (b Bend) weigh(stack *span.Stack, w, roughness *span.Float) {
	defer stack.Release(stack.Mark())
	switch b {
	case NoBend:
		w.Set(0)
	case BendSquare:
		w.Mul(roughness, roughness)
	case BendFourth:
		w.Mul(w.Mul(roughness, roughness), w)
	case BendFrostbite: // 1 - (1 - α) (√(1 - α) + α)
		smooth := stack.Float().Affine(w.Mul(roughness, roughness), -1, 1)
		w.Affine(w.Mul(smooth, w.Add(w, stack.Float().Sqrt(smooth))), -1, 1)
	}
}

// albedo sets the share of the prefiltered light that is reflected, and the
// weight of the diffuse term, from the table's A and B.
func (l *Lighting) albedo(stack *span.Stack, specular *span.Vec3, diffuse *span.Float, s Surface, a, b *span.Float) {
	defer stack.Release(stack.Mark())
	e, glass := &l.Engine, stack.Uniform(dielectricF0)
	dielectric, f0 := stack.Float(), stack.Float()
	if e.DarkF90 {
		f90 := f0.Clamp(f0.Affine(f0.Lerp(glass, &s.BaseColor[1], s.Metallic), 50, 0), 0, 1)
		b.Mul(b, f90)
	}
	switch e.Scattering {
	case SingleScattering: // linear in F0, so one lobe serves for both
		for c := range specular {
			specular[c].MulAdd(f0.Lerp(glass, &s.BaseColor[c], s.Metallic), a, b)
		}
		dielectric.MulAdd(glass, a, b)
	case ScaledScattering:
		one, lost, gain := stack.Uniform(1), stack.Float(), stack.Float()
		lost.Sub(lost.Div(one, lost.Add(a, b)), one)
		lobe := func(dst, f0 *span.Float) *span.Float {
			return dst.Mul(dst.MulAdd(f0, a, b), gain.MulAdd(f0, lost, one))
		}
		lobe(dielectric, glass)
		for c := range specular {
			specular[c].Lerp(dielectric, lobe(&specular[c], &s.BaseColor[c]), s.Metallic)
		}
	}
	if diffuse.Affine(s.Metallic, -1, 1); e.Layered {
		diffuse.Mul(diffuse, dielectric.Affine(dielectric, -1, 1))
	}
}

func (l *Lighting) readIrradiance(stack *span.Stack, dst *span.Vec4, normal *span.Vec3) {
	if l.Engine.Diffuse == DiffuseMap {
		l.Irradiance.SampleLevel(stack, dst, normal, stack.Uniform(0))
		return
	}
	for c := range l.Harmonics {
		dst[c].Clamp(dst[c].Quadric(normal, &l.Harmonics[c]), 0, math.MaxFloat32)
	}
}
