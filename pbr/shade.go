package pbr

import (
	"cmp"
	"math"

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
	Radiance, Irradiance, DFG Sampler // the last two only if the engine reads them
	Harmonics                 [3]span.Quadric
}

// A Sampler reads a texture at an explicit level of detail, as those of package sampler do.
type Sampler interface {
	SampleLevel(stack *span.Stack, dst *span.Vec4, coord *span.Vec3, lod *span.Float)
}

// Roughen returns the roughness that the engine shades with. With a Rim
// it needs quads, and normals in the camera's axes.
func (e *Engine) Roughen(stack *span.Stack, roughness *span.Float, normal *span.Vec3) *span.Float {
	r := stack.Float().Clamp(roughness, e.MinRoughness, 1)
	if e.Rim == NoRim {
		return r
	}
	defer stack.Release(stack.Mark())
	dx, dy, most, x := stack.Vec3().DDX(normal), stack.Vec3().DDY(normal), stack.Uniform(0), stack.Float()
	if e.Rim == RimVariance {
		x.Clamp(x.Affine(x.Add(x.Dot(dx, dx), most.Dot(dy, dy)), 0.3, 0), 0, 0.2)
		return r.Sqrt(r.Sqrt(r.Clamp(r.MulAdd(r.Mul(r, r), r, x), 0, 1)))
	}
	if e.Rim == RimSlope {
		x.Affine(x.Sqrt(x.Max(x.Dot(dx, dx), most.Dot(dy, dy))), 0.75, 0)
		return r.Sqrt(r.Clamp(r.MulAdd(r, r, x), 0, 1))
	}
	for c := range normal {
		most.Max(x.Abs(&dx[c]), most)
		most.Max(x.Abs(&dy[c]), most)
	}
	if e.Rim == RimFloor {
		return r.Clamp(r.Max(most.Add(most, most), r), 0, 1)
	}
	return r.Clamp(r.Add(r, most), 0, 1)
}

// Shade sets dst to the light that leaves the surface towards the eye. The roughness is Roughen's.
func (l *Lighting) Shade(stack *span.Stack, dst *span.Vec3, s Surface) {
	defer stack.Release(stack.Mark())
	e := &l.Engine
	r := reflection{e, stack, s, stack.Float().Dot(s.Normal, s.View), stack.Vec4()}
	if e.Albedo == AlbedoTable || e.Bend == BendTable {
		l.readTable(stack, r.dfg, r.nv, s.Roughness)
	}
	radiance, diffuse := stack.Vec4(), stack.Vec3()
	l.readRadiance(stack, radiance, s, r.nv, e.Bend.weigh(stack, &r.dfg[2], s.Roughness))
	r.shares(dst, diffuse)

	if isMetal := s.Metallic.Len() == 0 && s.Metallic.At(0) == 1; isMetal && !e.BlendIrradiance {
		dst.Mul(dst, radiance.XYZ())
		return
	}
	irradiance := r.dfg
	l.readIrradiance(stack, irradiance, s.Normal)
	if e.BlendIrradiance {
		radiance.XYZ().Lerp(radiance.XYZ(), irradiance.XYZ(), stack.Float().Mul(s.Roughness, s.Roughness))
	}
	for c := range dst {
		dst[c].MulAdd(&diffuse[c], &irradiance[c], dst[c].Mul(&dst[c], &radiance[c]))
	}
}

func (l *Lighting) readTable(stack *span.Stack, dst *span.Vec4, nv, roughness *span.Float) {
	defer stack.Release(stack.Mark())
	at := stack.Vec3()
	across, down := &at[0], &at[1]
	if l.Engine.TransposedRead {
		across, down = down, across
	}
	across.Copy(nv)
	down.Copy(roughness)
	if l.Engine.FlippedRead {
		down.Affine(down, -1, 1)
	}
	l.DFG.SampleLevel(stack, dst, at, at[2].Set(0))
}

func (l *Lighting) readRadiance(stack *span.Stack, dst *span.Vec4, s Surface, nv, w *span.Float) {
	defer stack.Release(stack.Mark())
	e, roughness := &l.Engine, s.Roughness
	// mix(2 (n·v) n - v, n, w) = (2 (n·v) (1 - w) + w) n - (1 - w) v
	rest, along := stack.Float(), stack.Float()
	sign := float32(1)
	if e.ReflectReversed {
		sign = -1
	}
	along.MulAdd(nv, rest.Affine(w, -2*sign, 2*sign), w)
	direction := stack.Vec3().Scale(s.View, rest.Affine(w, sign, -sign))
	direction.ScaleAdd(s.Normal, along, direction)

	if e.ReadInverted {
		roughness = along.Affine(roughness, -1, 1)
	}
	if e.ReadPower != 1 {
		roughness = along.Map(roughness, func(r float32) float32 { return vec.Pow(r, e.ReadPower) })
	}
	level := e.Read.level(rest, stack.Float(), roughness, e.Cube)
	l.Radiance.SampleLevel(stack, dst, direction, level.Affine(level, cmp.Or(e.ReadScale, 1), e.ReadOffset))
	if e.Horizon {
		along.Clamp(along.Affine(along.Dot(direction, s.Normal), 1, 1), 0, 1)
		dst.XYZ().Scale(dst.XYZ(), along.Mul(along, along))
	}
}

// weigh sets w, which comes in as the table's, to the bend's weight.
func (b Bend) weigh(stack *span.Stack, w, roughness *span.Float) *span.Float {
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
	return w
}

func (l *Lighting) readIrradiance(stack *span.Stack, dst *span.Vec4, normal *span.Vec3) {
	switch l.Engine.Diffuse {
	case DiffuseMap:
		l.Irradiance.SampleLevel(stack, dst, normal, stack.Uniform(0))
	case DiffuseLastLevel:
		l.Radiance.SampleLevel(stack, dst, normal, stack.Uniform(float32(l.Engine.Levels-1)))
	case NoDiffuse:
		dst.Set(vec.Vec4{})
	default:
		for c := range l.Harmonics {
			dst[c].Clamp(dst[c].Quadric(normal, &l.Harmonics[c]), 0, math.MaxFloat32)
		}
	}
}
