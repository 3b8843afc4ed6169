package pbr

import (
	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

// A LightType is one of those in glTF's KHR_lights_punctual.
type LightType uint8

const (
	PointLight LightType = iota
	SpotLight
	DirectionalLight
)

// A Punctual is a light of no size, as glTF's KHR_lights_punctual defines it. It casts no shadow.
type Punctual struct {
	Type      LightType
	Position  vec.Vec3 // unless it is directional
	Direction vec.Vec3 // the unit vector that it shines along, unless it is a point
	// Intensity is the irradiance on a surface that faces it from a distance of 1.
	Intensity vec.Vec3
	Range     float32 // at which it has faded out; 0 for none
	// A spot fades out between these angles from its direction, in radians.
	InnerCone, OuterCone float32
}

// Lights are punctual lights that are ready to shade with. The zero value has none.
type Lights struct{ lamps []lamp }

// A lamp is a Punctual in the form that a kernel takes.
type lamp struct {
	position, towards, intensity vec.Vec3
	overRangeSquared             float32
	coneScale, coneOffset        float32 // of the cosine of the angle from its direction
	directional                  bool
}

// NewLights prepares some lights.
func NewLights(all ...Punctual) Lights {
	var lights Lights
	for _, p := range all {
		l := lamp{
			position: p.Position, towards: p.Direction.Scale(-1), intensity: p.Intensity,
			coneOffset: 1, directional: p.Type == DirectionalLight,
		}
		if p.Range > 0 {
			l.overRangeSquared = 1 / float32(p.Range*p.Range)
		}
		if p.Type == SpotLight {
			_, inner := vec.SinCos(p.InnerCone)
			_, outer := vec.SinCos(p.OuterCone)
			l.coneScale = 1 / max(inner-outer, 0.001)
			l.coneOffset = float32(-outer * l.coneScale)
		}
		lights.lamps = append(lights.lamps, l)
	}
	return lights
}

// Add adds what the surface reflects of the lights to dst, by glTF's BRDF. The surface needs a Position.
//
// If the lighting is that of an engine which gives back the light of later bounces, these lights get it too:
// their reflection is scaled by 1 + F0 (1/E - 1) (Turquin 2019). With nil, light bounces once.
func (l Lights) Add(stack *span.Stack, dst *span.Vec3, s Surface, lighting *Lighting) {
	if len(l.lamps) == 0 {
		return
	}
	defer stack.Release(stack.Mark())
	need(s.Position != nil, "Surface", "Position")
	s = s.completed(stack)
	energy := stack.Uniform(1)
	if lighting != nil && lighting.Engine.Scattering != SingleScattering {
		lighting.findEnergy(stack, energy, &s)
	}
	n := max(dst.Len(), s.len(), s.Position.Len())
	for i := range l.lamps {
		addLamp(dst, s.Position, s.Normal, s.View, s.BaseColor, s.F0, s.Specular, s.Metallic, s.Roughness, energy,
			&l.lamps[i], n)
		dst.Resize(n)
	}
}

// findEnergy sets dst to E, the share that a white metal reflects in one bounce.
func (l *Lighting) findEnergy(stack *span.Stack, dst *span.Float, s *Surface) {
	defer stack.Release(stack.Mark())
	nv, dfg := stack.Float().Dot(s.Normal, s.View), stack.Vec4()
	if l.Engine.Albedo == AlbedoTable {
		l.readTable(stack, dfg, nv, s.Roughness)
	}
	l.Engine.findAlbedo(stack, dfg, s, nv)
	dst.Add(&dfg[0], &dfg[1])
}
