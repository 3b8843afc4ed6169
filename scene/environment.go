package scene

import (
	"context"
	"fmt"

	"github.com/regress/regress/internal/enum"
	"github.com/regress/regress/internal/files"
	"github.com/regress/regress/pbr"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// Environment says how a case's environment is taken and placed.
type Environment struct {
	Reading
	Clamp     float32 `key:"clamp" range:"0 1e15"` // its light to this before prefiltering; 0 for no limit
	Intensity float32 `key:"intensity" range:"0 1e15"`
	FlipY     bool    `key:"flip_y"`
	Mirror    Axis    `key:"mirror"`                // reverse it along this axis,
	Turn      float32 `key:"turn" range:"-360 360"` // then turn it by these degrees about +Y, right-handed
	OwnTurn   bool    `key:"own_turn"`              // and as the engine does by default

	// Cube and DFG are files to use in place of what the engine would bake.
	Cube string `key:"cube" path:"true"`
	DFG  string `key:"dfg" path:"true"`
}

// An Axis is one of the world's, or none.
type Axis uint8

const (
	NoAxis Axis = iota
	AxisX
	AxisY
	AxisZ
)

var axisNames = enum.Names[Axis]{"none", "x", "y", "z"}

func (a Axis) String() string { return axisNames.Name(a) }

// UnmarshalText reads "none", "x", "y" or "z".
func (a *Axis) UnmarshalText(text []byte) error { return axisNames.Parse(a, text) }

// A source is an environment's file, and how it is taken.
type source struct {
	name    string
	reading Reading
	clamp   float32
}

func (c *Case) source() source {
	if c.Environment.Cube != "" {
		return source{c.Environment.Cube, c.Environment.Reading, c.Environment.Clamp}
	}
	return source{c.Env, c.Environment.Reading, c.Environment.Clamp}
}

// load reads an environment, and lints it while it is in memory.
func (r *Renderer) load(s source) (*texture.Texture, error) {
	t, err := r.read(s)
	if err != nil {
		return nil, err
	}
	_, err = r.warnings.get(s, func() ([]sampler.Finding, error) { return s.lint(t), nil })
	return t, err
}

// lint returns the signs that an environment is not what it is being taken for.
func (r *Renderer) lint(s source) ([]sampler.Finding, error) {
	return r.warnings.get(s, func() ([]sampler.Finding, error) {
		t, err := r.read(s)
		if err != nil {
			return nil, err
		}
		return s.lint(t), nil
	})
}

func (r *Renderer) read(s source) (*texture.Texture, error) {
	t, err := r.texture(s.name)
	if err != nil {
		return nil, err
	}
	if t.Label != texture.Binding && t.Format.Packing == texture.Unpacked {
		t = t.As(true) // a sky is colour
	}
	t, err = s.reading.Apply(t)
	if err == nil && s.clamp > 0 {
		t, err = t.Map(func(p vec.Vec4) vec.Vec4 {
			return vec.V4(min(p.X, s.clamp), min(p.Y, s.clamp), min(p.Z, s.clamp), 1)
		})
	}
	return t, files.Error(s.name, err)
}

type bakeKey struct {
	source
	cube pbr.Cube // only for the diffuse light, if the source is prefiltered already
}

// Environment returns the case's prefiltered cube and diffuse light.
func (r *Renderer) Environment(ctx context.Context, c Case) (*pbr.Environment, error) {
	key := bakeKey{c.source(), c.Engine.Cube}
	if c.Environment.Cube != "" {
		key.cube = pbr.Cube{Size: 1, Levels: 1, AmbientCube: c.Engine.AmbientCube}
	}
	return r.environments.get(key, func() (*pbr.Environment, error) {
		t, err := r.load(key.source)
		if err != nil {
			return nil, err
		}
		if c.Environment.Cube == "" {
			env, err := pbr.Bake(ctx, t, key.cube)
			return env, files.Error(key.name, err)
		}
		if t.Surfaces(0) != texture.CubeFaces || t.Faces != texture.CubeFaces {
			return nil, fmt.Errorf("%s: environment.cube must be one cube", key.name)
		}
		env, err := pbr.Bake(ctx, t, key.cube) // for its diffuse light
		if err == nil {
			env.Radiance = t
		}
		return env, files.Error(key.name, err)
	})
}
