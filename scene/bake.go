package scene

import (
	"context"
	"slices"

	"github.com/regress/regress/pbr"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// Assets are what an engine needs to light by a case's environment, in formats that GPUs filter.
type Assets struct {
	Cube      *texture.Texture
	Roughness []float32     // of each level
	Harmonics [9][3]float32 // as pbr.Coefficients gives them

	// Findings are signs that the environment was not what it was taken for.
	Findings []sampler.Finding
}

// Bake prefilters the case's environment as its engine would. Unless the case
// sets a storage format the cube holds halves, or floats if a half would clip its sun.
func (r *Renderer) Bake(ctx context.Context, c Case) (assets Assets, err error) {
	if err := c.Check(); err != nil {
		return Assets{}, err
	}
	c.Engine.KeepEnergy = true
	env, diffuse, err := r.environmentAndDiffuse(ctx, &c)
	if err != nil {
		return Assets{}, err
	}
	assets = Assets{Cube: env.Radiance, Harmonics: pbr.Coefficients(env.HarmonicsFor(diffuse))}
	if assets.Findings, err = r.lint(c.source()); err != nil {
		return Assets{}, err
	}
	for level := range env.Radiance.Levels {
		assets.Roughness = append(assets.Roughness, c.Engine.Roughness(level))
	}
	if c.Engine.Storage == (texture.Format{}) && c.Engine.Packing == texture.Unpacked {
		format := texture.Format{Layout: texture.RGBA16F}
		if !fitsHalves(env.Radiance) {
			format.Layout = texture.RGBA32F
		}
		assets.Cube, err = env.Radiance.Convert(format)
	}
	return assets, err
}

func fitsHalves(cube *texture.Texture) bool {
	const largestHalf = 65504
	for face := range cube.Faces {
		for _, row := range cube.Surface(0, face).Rows(texture.Rules{}) {
			if slices.ContainsFunc(row, func(p vec.Vec4) bool { return max(p.X, p.Y, p.Z) > largestHalf }) {
				return false
			}
		}
	}
	return true
}
