package pbr

import (
	"cmp"

	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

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
	n := max(r.Len(), normal.Len())
	widenAtRim(r, stack.Vec3().DDX(normal), stack.Vec3().DDY(normal), e.Rim, n)
	r.Resize(n)
	return r
}

// Shade sets dst to the light that leaves the surface towards the eye. The roughness is Roughen's.
// If the surface or the lighting lacks something, it panics with an error that names it.
func (l *Lighting) Shade(stack *span.Stack, dst *span.Vec3, s Surface) {
	defer stack.Release(stack.Mark())
	s.check()
	e := &l.Engine
	need(l.Radiance != nil, "Lighting", "Radiance")
	nv := stack.Float().Dot(s.Normal, s.View)
	dfg, radiance, irradiance := stack.Vec4(), stack.Vec4(), stack.Vec4()
	if e.Albedo == AlbedoTable || e.Bend == BendTable {
		l.readTable(stack, dfg, nv, s.Roughness)
	}
	l.readRadiance(stack, radiance, &s, nv, &dfg[2])
	e.findAlbedo(stack, dfg, &s, nv)

	rules := e.reflectionRules(&s)
	if rules.hasDiffuse {
		l.readIrradiance(stack, irradiance, s.Normal)
	}
	n := s.len()
	if s.hasOwnDielectric() {
		s = s.completed(stack)
		splitSumOfDielectric(dst, radiance, irradiance, dfg, s.BaseColor, s.F0, s.Specular, s.Metallic, s.Roughness,
			nv, &rules, n)
	} else {
		splitSum(dst, radiance, irradiance, dfg, s.BaseColor, s.Metallic, s.Roughness, nv, &rules, n)
	}
	dst.Resize(n)
}

func (l *Lighting) readTable(stack *span.Stack, dst *span.Vec4, nv, roughness *span.Float) {
	defer stack.Release(stack.Mark())
	need(l.DFG != nil, "Lighting", "DFG")
	at := stack.Vec3()
	across, down := &at[0], &at[1]
	if l.Engine.TransposedRead {
		across, down = down, across
	}
	across.Copy(nv)
	down.Copy(roughness)
	if l.Engine.FlippedRead {
		down.Affine(down, -1, 1) // 1 - roughness
	}
	l.DFG.SampleLevel(stack, dst, at, at[2].Set(0))
}

// readRadiance uses tableBend only for BendTable.
func (l *Lighting) readRadiance(stack *span.Stack, dst *span.Vec4, s *Surface, nv, tableBend *span.Float) {
	defer stack.Release(stack.Mark())
	e := &l.Engine
	sign := float32(1)
	if e.ReflectReversed {
		sign = -1
	}
	n := max(nv.Len(), s.Roughness.Len())
	direction := stack.Vec3().Resize(n)
	bentReflection(direction, s.Normal, s.View, nv, s.Roughness, tableBend, e.Bend, sign, n)
	l.Radiance.SampleLevel(stack, dst, direction, e.readLevel(stack, s.Roughness))
	if e.Horizon {
		fadeBelowHorizon(dst.XYZ(), direction, s.Normal, n)
		dst.XYZ().Resize(n)
	}
}

// readLevel returns the level of the prefiltered cube that the engine reads:
//
//	Read(r^ReadPower) ReadScale + ReadOffset, where r is the roughness, or 1 less it if ReadInverted.
func (e *Engine) readLevel(stack *span.Stack, roughness *span.Float) *span.Float {
	if e.ReadInverted {
		roughness = stack.Float().Affine(roughness, -1, 1)
	}
	if e.ReadPower != 1 {
		roughness = stack.Float().Map(roughness, func(r float32) float32 { return vec.Pow(r, e.ReadPower) })
	}
	level := e.Read.level(stack.Float(), roughness, &e.Cube)
	return level.Affine(level, cmp.Or(e.ReadScale, 1), e.ReadOffset)
}

func (l *Lighting) readIrradiance(stack *span.Stack, dst *span.Vec4, normal *span.Vec3) {
	switch l.Engine.Diffuse {
	case DiffuseMap:
		need(l.Irradiance != nil, "Lighting", "Irradiance")
		l.Irradiance.SampleLevel(stack, dst, normal, stack.Uniform(0))
	case DiffuseLastLevel:
		l.Radiance.SampleLevel(stack, dst, normal, stack.Uniform(float32(l.Engine.Levels-1)))
	case NoDiffuse:
		dst.Set(vec.Vec4{})
	default:
		n := normal.Len()
		for c := range dst.XYZ().Resize(n) {
			sumHarmonics(&dst[c], normal, &l.Harmonics[c], n)
		}
	}
}
