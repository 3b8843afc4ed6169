package scene

import (
	"context"
	"strings"

	"github.com/regress/regress/internal/config"
	"github.com/regress/regress/internal/enum"
	"github.com/regress/regress/internal/files"
	"github.com/regress/regress/pbr"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// The built-in environments.
const (
	Terrace = config.BuiltIn + "terrace" // made to expose faults
	Furnace = config.BuiltIn + "furnace" // 1 in every direction
)

// A builtIn is a texture that the program makes.
type builtIn struct {
	name string
	make func() (*texture.Texture, error)
}

var builtIns = []builtIn{
	// RGBE, so that its .hdr file holds exactly what is drawn.
	{Terrace, func() (*texture.Texture, error) {
		return texture.New(texture.Format{Layout: texture.RGBE}, []*texture.Image{paintTerrace()})
	}},
	{Furnace, func() (*texture.Texture, error) {
		white := texture.Paint(16, 8, func(int, int) vec.Vec4 { return vec.V4(1, 1, 1, 1) })
		return texture.New(texture.Format{Layout: texture.RGBE}, []*texture.Image{white})
	}},
}

// LoadTexture reads a file, or makes a built-in texture such as Terrace.
func LoadTexture(name string) (*texture.Texture, error) {
	if !strings.HasPrefix(name, config.BuiltIn) {
		return texture.Load(name)
	}
	b, err := enum.Pick(builtIns, func(b builtIn) string { return b.name }, name)
	if err != nil {
		return nil, err
	}
	return b.make()
}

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
