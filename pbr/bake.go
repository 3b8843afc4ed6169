package pbr

import (
	"cmp"
	"context"
	"fmt"

	"github.com/regress/regress/internal/cubemap"
	"github.com/regress/regress/span"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// An Environment is what is baked from a panorama.
type Environment struct {
	Radiance   *texture.Texture // a cube whose levels are ever rougher
	Irradiance *texture.Texture // a small cube of irradiance/π
	Harmonics  [3]span.Quadric  // irradiance/π in red, green and blue
}

// irradianceSize is ample, since irradiance is smooth.
const irradianceSize = 16

// leastSourceSize keeps a tiny cube from being filtered from a crude source.
const leastSourceSize = 32

// sunKnee is how many times the mean light must be to count as a sun's.
const sunKnee = 32

type faces = cubemap.Faces

var floats = texture.Format{Layout: texture.RGB32F}

// Bake prefilters an equirectangular panorama, a cube or a cross. Each level is the environment
// averaged with weight D(h) (n·l), taking n = v. The average is summed over a
// tree of lights rather than sampled, so it has no noise and keeps a sun's energy.
func Bake(ctx context.Context, panorama *texture.Texture, c Cube) (*Environment, error) {
	if err := cmp.Or(cubemap.CheckSource(ctx, panorama), c.check()); err != nil {
		return nil, err
	}
	source, err := c.sourceCube(ctx, panorama)
	if err != nil {
		return nil, err
	}
	restore := c.energyKeeper(panorama, source)
	source = restore(source)
	tree := newLightTree(source)
	env := &Environment{Harmonics: harmonics(tree)}
	if c.HarmonicsClamp > 0 {
		env.Harmonics = harmonics(newLightTree(clampFaces(source, c.HarmonicsClamp)))
	}
	if env.Irradiance, err = (Cube{Baked: c.Baked}).Store(c.irradiance(ctx, source, tree)); err != nil {
		return nil, err
	}
	if c.RadianceClamp > 0 {
		source = clampFaces(source, c.RadianceClamp)
	}
	if c.GammaMips {
		source = mapFaces(source, texture.Gamma22.EncodeColor)
	}
	if c.RadianceClamp > 0 || c.GammaMips {
		tree = newLightTree(source)
	}
	levels, err := c.filter(ctx, source, tree)
	if err != nil {
		return nil, err
	}
	for i, level := range levels {
		levels[i] = restore(level)
	}
	env.Radiance, err = c.Store(levels...)
	return env, err
}

// sourceCube returns the unfiltered cube that the engine makes of a panorama.
func (c Cube) sourceCube(ctx context.Context, panorama *texture.Texture) (faces, error) {
	size := max(c.Size, leastSourceSize)
	source, err := c.project(ctx, panorama, size)
	if err != nil {
		return nil, err
	}
	if c.SunLoss != 0 {
		source = dimSun(source, c.SunLoss)
	}
	return c.Source.apply(source)
}

func (c Cube) project(ctx context.Context, panorama *texture.Texture, size int) (faces, error) {
	if c.PointSampled && panorama.Surfaces(0) == 1 {
		if _, notCube := panorama.Cube(); notCube != nil {
			return cubemap.PointSample(panorama.Surface(0, 0), size)
		}
	}
	return cubemap.Project(ctx, panorama, size)
}

func (c Cube) irradiance(ctx context.Context, source faces, tree lightTree) faces {
	const cosine = 1 // at this roughness D is constant, which leaves the weight n·l
	if !c.AmbientCube {
		return prefilter(ctx, source, tree, irradianceSize, cosine)
	}
	return ambientCube(convolve(ctx, tree, 1, cosine))
}

// ambientCube blends the irradiance along the six axes by the squares of the normal's parts (McTaggart 2004).
func ambientCube(sides faces) faces {
	cube := make(faces, texture.CubeFaces)
	for face := range cube {
		cube[face] = texture.Paint(irradianceSize, irradianceSize, func(x, y int) (sum vec.Vec4) {
			normal := texture.Face(face).Direction(float32(x)+0.5, float32(y)+0.5, irradianceSize)
			for side, texel := range sides {
				_, _, axis := texture.Face(side).Axes()
				cos := max(normal.Dot(axis), 0)
				sum = sum.Add(texel.Pix[0].Scale(cos * cos))
			}
			return sum
		})
	}
	return cube
}

func (c Cube) filter(ctx context.Context, source faces, tree lightTree) (_ []faces, err error) {
	filter := func(size int, roughness float32) faces { return prefilter(ctx, source, tree, size, roughness) }
	if c.Fast {
		if filter, err = fastFilter(source); err != nil {
			return nil, err
		}
	}
	levels := make([]faces, c.Levels)
	for level := range levels {
		switch {
		case c.BlackFrom > 0 && level >= c.BlackFrom:
			levels[level] = cubemap.New(c.Size >> level)
		case c.BoxMips && level > 0:
			levels[level] = cubemap.Halve(levels[level-1])
		case c.CascadeFrom > 0 && level >= c.CascadeFrom:
			previous := levels[level-1]
			levels[level] = prefilter(ctx, previous, newLightTree(previous), c.Size>>level, c.Roughness(level))
		default:
			levels[level] = filter(c.Size>>level, c.Roughness(level))
		}
	}
	return levels, ctx.Err()
}

// Store returns the texture that an engine keeps its filtered levels in. It is the last step of Bake.
func (c Cube) Store(levels ...[]*texture.Image) (*texture.Texture, error) {
	if err := c.Baked.check(); err != nil {
		return nil, fmt.Errorf("baked.%w", err)
	}
	uploaded := make([]faces, len(levels))
	for i, level := range levels {
		if err := checkFaces(level); err != nil {
			return nil, fmt.Errorf("level %d: %w", i, err)
		}
		if c.GammaMips {
			level = mapFaces(level, texture.Gamma22.DecodeColor)
		}
		var err error
		if uploaded[i], err = c.Baked.apply(level); err != nil {
			return nil, err
		}
	}
	format := cmp.Or(c.Storage, floats)
	if c.Packing != texture.Unpacked {
		format = texture.Format{Layout: texture.RGBA8, Packing: c.Packing}
	}
	return texture.New(format, uploaded...)
}

func clampLight(p vec.Vec4, most float32) vec.Vec4 {
	return vec.V4(min(p.X, most), min(p.Y, most), min(p.Z, most), 1)
}

func clampFaces(cube faces, most float32) faces {
	return mapFaces(cube, func(p vec.Vec4) vec.Vec4 { return clampLight(p, most) })
}

// dimSun takes away a share of the light that is above the knee.
func dimSun(cube faces, share float32) faces {
	sum := 0.0
	for _, face := range cube {
		for _, p := range face.Pix {
			sum += float64(p.X + p.Y + p.Z)
		}
	}
	knee := float32(sunKnee * sum / float64(3*len(cube)*len(cube[0].Pix)))
	return mapFaces(cube, func(p vec.Vec4) vec.Vec4 { return p.XYZ().Lerp(clampLight(p, knee).XYZ(), share).Vec4(1) })
}
