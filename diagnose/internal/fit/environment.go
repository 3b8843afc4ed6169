package fit

import (
	"context"

	"github.com/regress/regress/pbr"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/scene"
	"github.com/regress/regress/span"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

const (
	takenSize = 128 // of the cube that a panorama is taken onto, as in Babylon.js
	// largestLevel has texels finer than the patch that a point is averaged over.
	largestLevel = 64
	// sunKnee is how many times the mean light must be to count as a sun's.
	sunKnee = 32
)

// An Environment bakes, as they are asked for, the levels that any engine might
// have made of one panorama. Engines share those of nearly the same roughness.
// It is safe for concurrent use.
type Environment struct {
	exact, pointSampled *texture.Texture
	clamped             *texture.Texture // to 1, and before it was taken: a small light would otherwise keep too much
	// sun is the light above which it is a sun's. It is 0 unless suns give a tenth of all light: only
	// then does it matter how an engine samples the panorama.
	sun float32

	sources memo[taking, *source]
	tables  memo[pbr.Table, *sampler.Sampler]
}

// NewEnvironment reads a case's panorama.
func NewEnvironment(ctx context.Context, c scene.Case) (*Environment, error) {
	var renderer scene.Renderer
	c.Environment.Clamp, c.Engine.Cube = 0, pbr.Cube{Size: takenSize, Levels: 1}
	baked, err := renderer.Environment(ctx, c)
	if err != nil {
		return nil, err
	}
	e := &Environment{exact: baked.Radiance}
	ldr := c
	ldr.Environment.Clamp = 1
	if baked, err = renderer.Environment(ctx, ldr); err != nil {
		return nil, err
	}
	e.clamped = baked.Radiance
	if mean := meanBelow(e.exact, 1e15); meanBelow(e.exact, sunKnee*mean) < 0.9*mean {
		c.Engine.PointSampled = true
		if baked, err = renderer.Environment(ctx, c); err != nil {
			return nil, err
		}
		e.sun, e.pointSampled = sunKnee*mean, baked.Radiance
	}
	return e, nil
}

func meanBelow(cube *texture.Texture, most float32) float32 {
	sum := 0.0
	for face := range texture.CubeFaces {
		for _, row := range cube.Surface(0, face).Rows(texture.Rules{}) {
			for _, texel := range row {
				sum += float64(min(grey(texel.XYZ()), most))
			}
		}
	}
	return float32(sum / float64(texture.CubeFaces*cube.Width*cube.Height))
}

// A taking is what an engine does to a panorama before it filters it.
type taking struct {
	pointSampled, gamma bool
	clamp               float32
}

// A source is a panorama that has been taken.
type source struct {
	probe      pbr.Probe
	gamma      bool
	baked      *pbr.Environment
	irradiance *sampler.Sampler
	harmonics  memo[pbr.Diffuse, [3]span.Quadric]
	levels     memo[level, *sampler.Sampler]
}

type level struct {
	size      int
	roughness float32
	seams     sampler.Seams
}

func bind(t *texture.Texture, seams sampler.Seams) *sampler.Sampler {
	state := sampler.State{Mip: sampler.MipNone, AddressU: sampler.Clamp, AddressV: sampler.Clamp, Seamless: seams}
	return must(sampler.Bind(t, state, sampler.Profiles()[0]))
}

func (e *Environment) source(t taking) *source {
	return e.sources.get(t, func() *source {
		cube := e.exact
		if t.pointSampled {
			cube = e.pointSampled
		}
		if most := t.clamp; most == 1 {
			cube = e.clamped
		} else if most > 0 {
			cube = must(cube.Map(func(p vec.Vec4) vec.Vec4 { return vec.V4(min(p.X, most), min(p.Y, most), min(p.Z, most), 1) }))
		}
		baked := must(pbr.Bake(context.Background(), cube, pbr.Cube{Size: largestLevel, Levels: 1}))
		faces := must(pbr.Project(baked.Radiance, largestLevel))
		if t.gamma {
			faces = mapFaces(faces, texture.Gamma22.EncodeColor)
		}
		return &source{probe: pbr.NewProbe(faces), gamma: t.gamma, baked: baked, irradiance: bind(baked.Irradiance, sampler.Seamless)}
	})
}

func mapFaces(faces []*texture.Image, f func(vec.Vec4) vec.Vec4) (mapped []*texture.Image) {
	for _, face := range faces {
		mapped = append(mapped, face.Map(f))
	}
	return mapped
}

// level returns one whose roughness is within 3% of that asked for.
func (s *source) level(l level) pbr.Sampler {
	if l.size > 16 { // its seams are too fine to see
		l.seams = sampler.Seamless
	}
	// The core of a narrower lobe is lost in a point's patch, and its tail grows as roughness to the fourth.
	const narrowest = 0.18
	switch share := l.roughness / narrowest; {
	case share < 0.3:
		l.size, l.roughness = min(l.size, largestLevel), 0
	case share < 1:
		return blend{s.level(level{l.size, 0, l.seams}), s.level(level{l.size, narrowest, l.seams}), share * share * share * share}
	default:
		l.roughness = max(vec.Exp2(vec.Floor(float32(12*vec.Log2(l.roughness))+0.5)/12), narrowest)
		if l.size = min(l.size, 32); l.roughness > 0.3 {
			l.size = min(l.size, 16)
		}
	}
	return s.levels.get(l, func() *sampler.Sampler {
		faces := s.probe.Level(context.Background(), l.size, l.roughness)
		if s.gamma {
			faces = mapFaces(faces, texture.Gamma22.DecodeColor)
		}
		return bind(must(texture.New(texture.Format{Layout: texture.RGB32F}, faces)), l.seams)
	})
}

func (s *source) harmonicsFor(d pbr.Diffuse) [3]span.Quadric {
	return s.harmonics.get(d, func() [3]span.Quadric { return s.baked.HarmonicsFor(d) })
}

func (e *Environment) table(t pbr.Table) *sampler.Sampler {
	t.Size = min(t.Size, 16)
	return e.tables.get(t, func() *sampler.Sampler { return bind(must(t.Bake()), sampler.Seamless) })
}
