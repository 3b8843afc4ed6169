package fit

import (
	"github.com/regress/regress/pbr"
	"github.com/regress/regress/span"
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

// A chain stands for an engine's prefiltered cube and the sampler that reads it. The level must be uniform.
type chain struct {
	whole, sunless *source // the second is nil if all of the sun is kept
	sun            float32
	cube           pbr.Cube
	finest         int // the size of its sharpest level
	lookup         Lookup
	levels         []pbr.Sampler // that have been read
}

func (c *chain) level(l level) pbr.Sampler {
	if c.sunless == nil {
		return c.whole.level(l)
	}
	return blend{c.sunless.level(l), c.whole.level(l), c.sun}
}

func (c *chain) SampleLevel(stack *span.Stack, dst *span.Vec4, direction *span.Vec3, lod *span.Float) {
	mip := func(k int) pbr.Sampler {
		if c.levels[k] == nil {
			c.levels[k] = c.level(level{min(c.cube.Size>>k, c.finest), levelRoughness(c.cube)[k], c.lookup.Seams})
		}
		return c.levels[k]
	}
	if at := c.lookup.settle(lod.At(0), c.cube); at > vec.Floor(at) {
		blend{mip(int(at)), mip(int(at) + 1), at - vec.Floor(at)}.SampleLevel(stack, dst, direction, lod)
	} else {
		mip(int(at)).SampleLevel(stack, dst, direction, lod)
	}
}

// lighting returns what lights the sweep under a guess, and the chain in it.
func (e *Environment) lighting(g *Guess) (pbr.Lighting, *chain) {
	sunny := e.sun > 0 && g.Clamp == 0
	t := taking{g.Engine.PointSampled && sunny, g.GammaMips, g.Clamp}
	c := &chain{whole: e.source(t), sun: g.Sun, cube: g.Engine.Cube, finest: largestLevel, lookup: g.Lookup, levels: make([]pbr.Sampler, g.Engine.Levels)}
	if g.Soft {
		c.finest /= 2
	}
	l := pbr.Lighting{Engine: g.Faulty(), Radiance: c, Irradiance: c.whole.irradiance, DFG: e.table(g.Engine.DFG)}
	if sunny && g.Engine.HarmonicsClamp > 0 {
		t.clamp = g.Engine.HarmonicsClamp
	}
	if l.Harmonics = e.source(t).harmonicsFor(l.Engine.Diffuse); sunny && g.Sun != 1 {
		c.sunless = e.source(taking{gamma: g.GammaMips, clamp: e.sun})
		l.Irradiance = blend{c.sunless.irradiance, l.Irradiance, g.Sun}
		for i, from := range c.sunless.harmonicsFor(l.Engine.Diffuse) {
			l.Harmonics[i] = lerpQuadric(from, l.Harmonics[i], g.Sun)
		}
	}
	return l, c
}

func lerpQuadric(a, b span.Quadric, t float32) span.Quadric {
	lerp := func(x, y float32) float32 { return vec.Lerp(x, y, t) }
	return span.Quadric{
		XX: lerp(a.XX, b.XX), XY: lerp(a.XY, b.XY), XZ: lerp(a.XZ, b.XZ), X: lerp(a.X, b.X), YY: lerp(a.YY, b.YY),
		YZ: lerp(a.YZ, b.YZ), Y: lerp(a.Y, b.Y), ZZ: lerp(a.ZZ, b.ZZ), Z: lerp(a.Z, b.Z), One: lerp(a.One, b.One),
	}
}

var roughnessTables memo[pbr.Cube, []float32]

// levelRoughness returns what each level of a cube is filtered for.
func levelRoughness(c pbr.Cube) []float32 {
	return roughnessTables.get(c, func() (all []float32) {
		for k := range c.Levels {
			all = append(all, c.Roughness(k))
		}
		return all
	})
}
