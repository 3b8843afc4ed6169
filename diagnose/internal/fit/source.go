package fit

import (
	"context"
	"sync"

	"github.com/regress/regress/pbr"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/span"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// A sourceKey is all that is done to a panorama before it is filtered.
type sourceKey struct {
	projection
	cubeClamp                   float32
	sunless, gamma, ambientCube bool
	upload                      pbr.Upload
}

// A source is an unfiltered cube, and what has been made of it. Each step takes milliseconds, so none is cancelled.
type source struct {
	baked     *pbr.Environment // whose one level is the cube
	probe     func() pbr.Probe
	harmonics memo[pbr.Diffuse, [3]span.Quadric]
	filtered  memo[blur, []*texture.Image]
	levels    memo[level, *sampler.Sampler]
	cascades  memo[blur, *source]
}

func (e *Environment) source(key sourceKey) *source {
	return e.sources.get(key, func() *source {
		panorama := e.panorama(key.projection)
		if most := key.cubeClamp; most > 0 {
			panorama = must(panorama.Map(func(p vec.Vec4) vec.Vec4 {
				return vec.V4(min(p.X, most), min(p.Y, most), min(p.Z, most), 1)
			}))
		}
		cube := pbr.Cube{Size: largestLevel, Levels: 1, Source: key.upload, AmbientCube: key.ambientCube}
		if key.sunless {
			cube.SunLoss = 1
		}
		s := &source{baked: must(pbr.Bake(context.Background(), panorama, cube))}
		s.probe = sync.OnceValue(func() pbr.Probe {
			faces := facesOf(s.baked.Radiance)
			if key.gamma {
				for i, face := range faces {
					faces[i] = face.Map(texture.Gamma22.EncodeColor)
				}
			}
			return pbr.NewProbe(faces)
		})
		return s
	})
}

// cascaded returns one of its levels as a source, for the next to be filtered from. That has no diffuse light.
func (s *source) cascaded(b blur) *source {
	b = b.rounded()
	return s.cascades.get(b, func() *source {
		return &source{probe: sync.OnceValue(func() pbr.Probe { return pbr.NewProbe(s.filteredFaces(b)) })}
	})
}

func facesOf(cube *texture.Texture) []*texture.Image { return must(pbr.Project(cube, cube.Width)) }

// A blur is a level's size, and the roughness that it is filtered for.
type blur struct {
	size      int
	roughness float32
}

// irradianceMap stands for the blur of the cosine-filtered cube.
var irradianceMap = blur{roughness: -1}

// narrowest is the least roughness that is baked. The core of a narrower lobe is lost in a point's patch.
const narrowest = 0.18

// rounded returns a blur that many engines can share: one within 3% in roughness, and no larger than that needs.
func (b blur) rounded() blur {
	roughness := vec.Exp2(vec.Floor(float32(12*vec.Log2(max(b.roughness, narrowest)))+0.5) / 12)
	if roughness > 0.3 {
		return blur{min(b.size, 16), roughness}
	}
	return blur{min(b.size, 32), roughness}
}

// A level is one as the GPU has it.
type level struct {
	blur
	storing pbr.Cube // only the fields that Store reads
	seams   sampler.Seams
}

func (s *source) level(l level) pbr.Sampler {
	sharp, soft := l, l
	sharp.blur, soft.blur = blur{min(l.size, largestLevel), 0}, l.rounded()
	switch share := l.roughness / narrowest; {
	case share < 0.3:
		return s.stored(sharp)
	case share < 1: // the lobe's tail grows as roughness to the fourth
		return blend{s.stored(sharp), s.stored(soft), share * share * share * share}
	}
	return s.stored(soft)
}

func (s *source) filteredFaces(b blur) []*texture.Image {
	return s.filtered.get(b, func() []*texture.Image {
		if b == irradianceMap {
			return facesOf(s.baked.Irradiance)
		}
		return s.probe().Level(context.Background(), b.size, b.roughness)
	})
}

func (s *source) stored(l level) *sampler.Sampler {
	return s.levels.get(l, func() *sampler.Sampler {
		state := sampler.State{Mip: sampler.MipNone, AddressU: sampler.Clamp, AddressV: sampler.Clamp, Seamless: l.seams}
		return must(sampler.Bind(must(l.storing.Store(s.filteredFaces(l.blur))), state, sampler.Profiles()[0]))
	})
}

func (s *source) harmonicsFor(d pbr.Diffuse) [3]span.Quadric {
	return s.harmonics.get(d, func() [3]span.Quadric { return s.baked.HarmonicsFor(d) })
}
