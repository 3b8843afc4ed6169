package fit

import (
	"cmp"
	"context"
	"fmt"

	"github.com/regress/regress/pbr"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/scene"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

const (
	projectedSize = 128 // of the cube that a panorama is projected onto, as in Babylon.js
	// largestLevel has texels finer than the patch that a point is averaged over.
	largestLevel = 64
	largestTable = 32 // a DFG table is smooth, and a larger one only takes longer to bake
)

// An Environment bakes, as they are asked for, the levels that any engine might have made of one
// panorama. Engines share those of nearly the same roughness. It is safe for concurrent use.
type Environment struct {
	intended scene.Case
	renderer scene.Renderer
	// hasSun says that small lights give enough of all light for it to matter how an engine samples them.
	hasSun bool
	peak   float32 // the most light in any channel

	panoramas memo[projection, *texture.Texture]
	sources   memo[sourceKey, *source]
	tables    memo[pbr.Table, *texture.Texture]
	bound     memo[boundTable, *sampler.Sampler]
	lodProbes memo[lodProbeKey, *sampler.Sampler]
}

// NewEnvironment reads a case's panorama.
func NewEnvironment(ctx context.Context, c scene.Case) (*Environment, error) {
	// Later bakes panic on an error, so whatever could fail in the intended case is tried here.
	if _, err := (pbr.Table{Size: 2, Storage: c.Engine.DFG.Storage}).Bake(); err != nil {
		return nil, fmt.Errorf("ibl.dfg.storage: %w", err)
	}
	e := &Environment{intended: c}
	whole, err := e.project(ctx, projection{})
	if err != nil {
		return nil, err
	}
	e.panoramas.get(projection{}, func() *texture.Texture { return whole })
	for _, face := range facesOf(whole) {
		for _, p := range face.Pix {
			e.peak = max(e.peak, p.X, p.Y, p.Z)
		}
	}
	mean := func(key sourceKey) float32 {
		harmonics := pbr.Coefficients(e.source(key).baked.Harmonics)
		return harmonics[0][0] + harmonics[0][1] + harmonics[0][2]
	}
	e.hasSun = mean(sourceKey{sunless: true}) < (1-sunShare)*mean(sourceKey{})
	return e, nil
}

// A projection is how a panorama is projected onto a cube.
type projection struct {
	pointSampled bool
	clamp        float32 // applied before projecting, which would spread a small light out below it
}

func (e *Environment) project(ctx context.Context, p projection) (*texture.Texture, error) {
	c := e.intended
	c.Environment.Clamp = p.clamp
	c.Engine.Cube = pbr.Cube{Size: projectedSize, Levels: 1, PointSampled: p.pointSampled}
	baked, err := e.renderer.Environment(ctx, c)
	if err != nil {
		return nil, err
	}
	return baked.Radiance, nil
}

func (e *Environment) panorama(p projection) *texture.Texture {
	return e.panoramas.get(p, func() *texture.Texture {
		cube, err := e.project(context.Background(), p)
		if err != nil { // the file has changed since it was first read
			return e.panorama(projection{})
		}
		return cube
	})
}

// effectiveClamp returns a clamp, or 0 if no light reaches it after an earlier clamp. Cases that differ only in an
// idle clamp then share their bakes.
func (e *Environment) effectiveClamp(clamp, earlier float32) float32 {
	if clamp >= cmp.Or(earlier, e.peak) {
		return 0
	}
	return clamp
}

type boundTable struct {
	pbr.Table
	state sampler.State
}

func (e *Environment) table(t pbr.Table, state sampler.State) *sampler.Sampler {
	t.Size = min(t.Size, largestTable)
	return e.bound.get(boundTable{t, state}, func() *sampler.Sampler {
		baked := e.tables.get(t, func() *texture.Texture { return must(t.Bake()) })
		return must(sampler.Bind(baked, state, sampler.Profiles()[0]))
	})
}

type lodProbeKey struct {
	levels int
	state  sampler.State
}

// lodProbe returns a texture whose levels each hold their own number, bound as the prefiltered cube is. A lookup in it
// says which levels the real sampler blends, under the intended profile and its quirks.
func (e *Environment) lodProbe(levels int, state sampler.State) *sampler.Sampler {
	return e.lodProbes.get(lodProbeKey{levels, state}, func() *sampler.Sampler {
		chain := make([][]*texture.Image, levels)
		for k := range chain {
			number := func(_, _ int) vec.Vec4 { return vec.V4(float32(k), 0, 0, 1) }
			chain[k] = []*texture.Image{texture.Paint(1<<(levels-1-k), 1, number)}
		}
		state.AddressU, state.AddressV = sampler.Clamp, sampler.Clamp
		lodProbe := must(texture.New(texture.Format{Layout: texture.RGB32F}, chain...))
		return must(sampler.Bind(lodProbe, state, e.intended.Profile))
	})
}
