package fit

import (
	"github.com/regress/regress/pbr"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/scene"
	"github.com/regress/regress/span"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// A blend reads a share of the way from one texture to another.
type blend struct {
	from, to pbr.Sampler
	share    float32
}

func (b blend) SampleLevel(stack *span.Stack, dst *span.Vec4, direction *span.Vec3, lod *span.Float) {
	defer stack.Release(stack.Mark())
	to := stack.Vec4()
	b.from.SampleLevel(stack, dst, direction, lod)
	b.to.SampleLevel(stack, to, direction, lod)
	dst.XYZ().Lerp(dst.XYZ(), to.XYZ(), stack.Uniform(b.share))
}

// black is a texture that nothing was drawn into.
type black struct{}

func (black) SampleLevel(_ *span.Stack, dst *span.Vec4, _ *span.Vec3, _ *span.Float) {
	dst.Set(vec.Vec4{})
}

// A sunMix is a source that keeps a share of its sun. Filtering is linear, so a bake with the sun and one without
// serve for every share.
type sunMix struct {
	whole, sunless *source // the second is nil if all of the sun is kept
	kept           float32
}

func (e *Environment) sunMix(key sourceKey, loss float32) sunMix {
	s := sunMix{whole: e.source(key), kept: 1 - loss}
	if loss != 0 {
		key.sunless, key.pointSampled = true, false
		s.sunless = e.source(key)
	}
	return s
}

func (s sunMix) sampler(of func(*source) pbr.Sampler) pbr.Sampler {
	if s.sunless == nil {
		return of(s.whole)
	}
	return blend{of(s.sunless), of(s.whole), s.kept}
}

func (s sunMix) harmonics(d pbr.Diffuse) [3]span.Quadric {
	harmonics := s.whole.harmonicsFor(d)
	if s.sunless != nil {
		for c, from := range s.sunless.harmonicsFor(d) {
			harmonics[c] = lerpQuadric(from, harmonics[c], s.kept)
		}
	}
	return harmonics
}

func lerpQuadric(a, b span.Quadric, t float32) span.Quadric {
	lerp := func(x, y float32) float32 { return vec.Lerp(x, y, t) }
	return span.Quadric{
		XX: lerp(a.XX, b.XX), XY: lerp(a.XY, b.XY), XZ: lerp(a.XZ, b.XZ), X: lerp(a.X, b.X), YY: lerp(a.YY, b.YY),
		YZ: lerp(a.YZ, b.YZ), Y: lerp(a.Y, b.Y), ZZ: lerp(a.ZZ, b.ZZ), Z: lerp(a.Z, b.Z), One: lerp(a.One, b.One),
	}
}

// A chain is an engine's prefiltered cube, whose levels are baked only when they are read.
// The level of detail must be uniform.
type chain struct {
	source    sunMix
	lodProbe  *sampler.Sampler
	cube      *pbr.Cube
	roughness []float32 // of each level
	template  level     // how each level is stored and bound
	detail    detail
	levels    [12]pbr.Sampler

	read func(roughness float32) // is told how rough the light of each lookup is, if it is not nil
}

func (c *chain) level(k int) pbr.Sampler {
	if c.levels[k] != nil {
		return c.levels[k]
	}
	blurOf := func(k int) blur { return blur{c.cube.Size >> k, c.roughness[k]} }
	l := c.template
	l.blur = blurOf(k)
	if l.size > 16 { // its seams are too fine to see
		l.seams = sampler.Seamless
	}
	c.levels[k] = c.source.sampler(func(s *source) pbr.Sampler {
		switch {
		case c.cube.BlackFrom > 0 && k >= c.cube.BlackFrom:
			return black{}
		case c.cube.BoxMips && k > 0:
			l.roughness = 0
		case c.cube.CascadeFrom > 0:
			for later := c.cube.CascadeFrom; later <= k; later++ {
				previous := c.detail.round(blurOf(later - 1))
				s, l.size = s.cascaded(previous), min(l.size, previous.size)
			}
		}
		return s.level(l, c.detail)
	})
	return c.levels[k]
}

// apparentRoughness returns how rough a level looks.
func (c *chain) apparentRoughness(k int) float32 {
	if c.cube.BoxMips && k > 0 { // a lobe is about 2 r² wide, and a texel 1.5/size
		return vec.Sqrt(0.75 / float32(c.cube.Size>>k))
	}
	return c.roughness[k]
}

func (c *chain) SampleLevel(stack *span.Stack, dst *span.Vec4, direction *span.Vec3, lod *span.Float) {
	defer stack.Release(stack.Mark())
	centre := stack.Vec3().Set(vec.V3(0.5, 0.5, 0))
	for i := range centre {
		centre[i].Values(1) // a sampler wants at least one lane
	}
	c.lodProbe.SampleLevel(stack, dst, centre, lod)
	last := len(c.roughness) - 1
	at := vec.Clamp(dst[0].At(0), 0, float32(last))
	k, fraction := int(at), at-vec.Floor(at)
	if c.read != nil {
		c.read(vec.Lerp(c.apparentRoughness(k), c.apparentRoughness(min(k+1, last)), fraction))
	}
	if fraction > 0 {
		blend{c.level(k), c.level(k + 1), fraction}.SampleLevel(stack, dst, direction, lod)
	} else {
		c.level(k).SampleLevel(stack, dst, direction, lod)
	}
}

// lighting returns what lights the sweep in a case, and the chain in it.
func (e *Environment) lighting(c *scene.Case, d detail) (pbr.Lighting, *chain) {
	cube := &c.Engine.Cube
	key, loss := sourceKey{projection: projection{clamp: c.Environment.Clamp}, upload: cube.Source}, float32(0)
	if e.hasSun && key.clamp == 0 {
		key.pointSampled, loss = cube.PointSampled, cube.SunLoss
	}
	radianceKey, irradianceKey, harmonicsKey := key, key, key
	radianceKey.gamma = cube.GammaMips
	radianceKey.cubeClamp = e.effectiveClamp(cube.RadianceClamp, key.clamp)
	irradianceKey.ambientCube = cube.AmbientCube
	harmonicsKey.cubeClamp = e.effectiveClamp(cube.HarmonicsClamp, key.clamp)

	upload := cube.Baked
	upload.Overflow = 0 // holes are masked, and not drawn
	radiance := &chain{
		source: e.sunMix(radianceKey, loss), lodProbe: e.lodProbe(cube.Levels, c.Samplers.Env),
		cube: cube, roughness: levelRoughness(cube), detail: d,
		template: level{
			storing: pbr.Cube{GammaMips: cube.GammaMips, Packing: cube.Packing, Baked: upload},
			seams:   c.Samplers.Env.Seamless,
		},
	}
	// Only 8-bit storage changes the picture, so all other formats share their levels.
	if cube.Storage.Layout != "" && cube.Storage.Precision() == texture.Unorm8 && cube.Storage.CanEncode() {
		radiance.template.storing.Storage = cube.Storage
	}

	l := pbr.Lighting{Engine: c.Engine, Radiance: radiance, DFG: e.table(c.Engine.DFG, c.Samplers.DFG)}
	switch c.Engine.Diffuse {
	case pbr.DiffuseMap:
		stored := level{blur: irradianceMap, storing: pbr.Cube{Baked: upload}}
		l.Irradiance = e.sunMix(irradianceKey, loss).sampler(func(s *source) pbr.Sampler { return s.stored(stored) })
	case pbr.DiffuseHarmonics, pbr.DiffuseWindowed:
		l.Harmonics = e.sunMix(harmonicsKey, loss).harmonics(c.Engine.Diffuse)
	}
	return l, radiance
}

var roughnessTables memo[pbr.Cube, []float32]

// levelRoughness returns what each level of a cube is filtered for.
func levelRoughness(c *pbr.Cube) []float32 {
	return roughnessTables.get(pbr.Cube{Size: c.Size, Levels: c.Levels, Bake: c.Bake}, func() (all []float32) {
		for k := range c.Levels {
			all = append(all, c.Roughness(k))
		}
		return all
	})
}
