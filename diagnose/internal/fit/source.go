package fit

import (
	"context"
	"sync"

	"github.com/regress/regress/internal/cubemap"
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
	return s.cascades.get(b, func() *source {
		return &source{probe: sync.OnceValue(func() pbr.Probe { return pbr.NewProbe(s.filteredFaces(b)) })}
	})
}

func facesOf(cube *texture.Texture) []*texture.Image {
	return must(cubemap.Project(context.Background(), cube, cube.Width))
}

// A blur is a level's size, and the roughness that it is filtered for.
type blur struct {
	size      int
	roughness float32
}

// irradianceMap stands for the blur of the cosine-filtered cube.
var irradianceMap = blur{roughness: -1}

// A detail is how finely levels are baked. Baking takes more time than all else, so levels are baked
// small, and at only a few roughnesses that many engines share.
type detail struct {
	finest int // the size of a mirror level
	// narrowest is the least roughness that is baked. The core of a narrower lobe is lost in a point's patch.
	narrowest float32
	// Narrow lobes cost the most to bake, so one between narrowest and narrow is a blend of those two.
	narrow float32
	steps  float32 // how many roughnesses are baked in each stop
	// A level is texels / roughness wide, up to a power of two. It gets no smaller past a roughness of 0.45.
	texels float32
}

var (
	fullDetail  = detail{finest: largestLevel, narrowest: 0.177, narrow: 0.25, steps: 12, texels: 5}
	roughDetail = detail{finest: largestLevel, narrowest: 0.28, steps: 6, texels: 2.9}
)

// round returns the blur that is baked in place of another.
func (d detail) round(b blur) blur {
	roughness := vec.Exp2(vec.Floor(float32(d.steps*vec.Log2(max(b.roughness, d.narrowest)))+0.5) / d.steps)
	size := 1
	for float32(size) < d.texels/min(roughness, 0.45) {
		size *= 2
	}
	return blur{min(b.size, size), roughness}
}

// A level is one level of a cube, as it is filtered, stored and bound.
type level struct {
	blur
	storing pbr.Cube // only the fields that Store reads
	seams   sampler.Seams
}

// level returns a sampler that stands for a level, made of those that the detail allows to be baked.
func (s *source) level(l level, d detail) pbr.Sampler {
	at := func(b blur) *sampler.Sampler { return s.stored(level{b, l.storing, l.seams}) }
	mirror := blur{min(l.size, d.finest), 0}
	switch share := l.roughness / d.narrowest; {
	case share < 0.3: // under 1% of the blend below
		return at(mirror)
	case share < 1: // the lobe's tail grows as roughness to the fourth
		return blend{at(mirror), at(d.round(l.blur)), share * share * share * share}
	case l.roughness < d.narrow:
		narrowest, narrow := d.round(blur{l.size, d.narrowest}), d.round(blur{l.size, d.narrow})
		return blend{at(narrowest), at(narrow), (l.roughness - d.narrowest) / (d.narrow - d.narrowest)}
	}
	return at(d.round(l.blur))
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
		state := sampler.State{Mip: sampler.MipNone, AddressU: sampler.Clamp, AddressV: sampler.Clamp}
		state.Seamless = l.seams
		return must(sampler.Bind(must(l.storing.Store(s.filteredFaces(l.blur))), state, sampler.Profiles()[0]))
	})
}

func (s *source) harmonicsFor(d pbr.Diffuse) [3]span.Quadric {
	return s.harmonics.get(d, func() [3]span.Quadric { return s.baked.HarmonicsFor(d) })
}
