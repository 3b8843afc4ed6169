package scene

import (
	"context"

	"github.com/regress/regress/internal/files"
	"github.com/regress/regress/pbr"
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
	env     string
	reading Reading
	cube    pbr.Cube
}

func (r *Renderer) environment(ctx context.Context, c *Case) (*pbr.Environment, error) {
	return r.environments.get(bakeKey{c.Env, c.EnvReading, c.Engine.Cube}, func() (*pbr.Environment, error) {
		panorama, err := LoadTexture(c.Env)
		if err != nil {
			return nil, err
		}
		if panorama.Label != texture.Binding && panorama.Format.Packing == texture.Unpacked {
			panorama = panorama.As(true) // a sky is colour
		}
		if panorama, err = c.EnvReading.Apply(panorama); err != nil {
			return nil, files.Error(c.Env, err)
		}
		env, err := pbr.Bake(ctx, panorama, c.Engine.Cube)
		return env, files.Error(c.Env, err)
	})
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
