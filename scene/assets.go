package scene

import (
	"context"
	"fmt"
	"slices"

	"github.com/regress/regress/internal/files"
	"github.com/regress/regress/pbr"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/texture"
)

// A cache keeps the last few things that were made.
type cache[K comparable, V any] struct {
	keys   []K
	values map[K]V
}

const cacheSize = 8

func (c *cache[K, V]) get(key K, make func() (V, error)) (V, error) {
	if value, ok := c.values[key]; ok {
		return value, nil
	}
	value, err := make()
	if err != nil {
		return value, err
	}
	if c.values == nil {
		c.values = map[K]V{}
	}
	if c.keys = append(c.keys, key); len(c.keys) > cacheSize {
		delete(c.values, c.keys[0])
		c.keys = c.keys[1:]
	}
	c.values[key] = value
	return value, nil
}

type bakeKey struct {
	env  string
	cube pbr.Cube
}

func (r *Renderer) environment(ctx context.Context, c *Case) (*pbr.Environment, error) {
	return r.environments.get(bakeKey{c.Env, c.Engine.Cube}, func() (*pbr.Environment, error) {
		panorama, err := LoadTexture(c.Env)
		if err != nil {
			return nil, err
		}
		env, err := pbr.Bake(ctx, panorama, c.Engine.Cube)
		return env, files.Error(c.Env, err)
	})
}

// The names of a case's samplers.
const (
	envName      = "env"
	dfgName      = "dfg"
	materialName = "material"
)

// A binder binds a frame's textures under one profile, and lints them.
type binder struct {
	profile  sampler.Profile
	spy      *spy // may be nil
	findings []sampler.Finding
}

func (b *binder) bind(name string, t *texture.Texture, state sampler.State) (*sampler.Sampler, error) {
	s, err := sampler.Bind(t, state, b.profile)
	if err != nil {
		return nil, fmt.Errorf("sampler.%s: %w", name, err)
	}
	for _, finding := range sampler.Lint(state, b.profile, t) {
		finding.Message = fmt.Sprintf("sampler.%s: %s", name, finding.Message)
		if !slices.Contains(b.findings, finding) {
			b.findings = append(b.findings, finding)
		}
	}
	if b.spy != nil {
		s = s.Observed(b.spy.observer(name))
	}
	return s, nil
}

// bindBaked binds what an engine baked, and tells the API where its chain
// stops, as a correct engine would. Where that cannot be said, it fills the chain.
func (b *binder) bindBaked(name string, t *texture.Texture, state sampler.State) (s *sampler.Sampler, err error) {
	if !b.profile.API.ClampsLevels() && state.Mip != sampler.MipNone {
		if t, err = t.WithMips(texture.MipOptions{}); err != nil {
			return nil, err
		}
	} else if state.MaxLevel == (sampler.Limit{}) {
		state.MaxLevel = sampler.AtMost(float32(len(t.Levels) - 1))
	}
	return b.bind(name, t, state)
}

func (r *Renderer) lighting(ctx context.Context, c *Case, b *binder) (*pbr.Lighting, error) {
	env, err := r.environment(ctx, c)
	if err != nil {
		return nil, err
	}
	table, err := r.tables.get(c.Engine.DFG, c.Engine.DFG.Bake)
	if err != nil {
		return nil, err
	}
	l := &pbr.Lighting{Engine: c.Engine, Harmonics: env.Harmonics}
	if l.Radiance, err = b.bindBaked(envName, env.Radiance, c.Samplers.Env); err != nil {
		return nil, err
	}
	if l.DFG, err = b.bindBaked(dfgName, table, c.Samplers.DFG); err != nil || c.Engine.Diffuse != pbr.DiffuseMap {
		return l, err
	}
	l.Irradiance, err = b.bindBaked("irradiance", env.Irradiance, oneLevel)
	return l, err
}
