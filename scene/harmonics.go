package scene

import (
	"context"
	"errors"

	"github.com/regress/regress/internal/harmonics"
	"github.com/regress/regress/pbr"
)

// Harmonics are the user's own spherical harmonics, which give the diffuse light in place of the engine's.
type Harmonics struct {
	File       string              `key:"file" path:"true"`
	Convention HarmonicsConvention `key:"convention"`
}

// A HarmonicsConvention is what a file's numbers stand for. The zero value goes by what the file says.
type HarmonicsConvention uint8

func (c HarmonicsConvention) String() string { return harmonics.Convention(c).String() }

// UnmarshalText reads a name such as "cmgen". docs/engines.md lists them.
func (c *HarmonicsConvention) UnmarshalText(text []byte) error {
	return (*harmonics.Convention)(c).UnmarshalText(text)
}

func (c *Case) checkHarmonics() error {
	switch given := c.Harmonics.File != ""; {
	case !given && c.Harmonics.Convention != 0:
		return errors.New("harmonics.convention needs a harmonics.file")
	case given && c.Shader.isSet():
		return errors.New("harmonics.file lights only the engine's shader; " +
			"give your own the numbers in [shader.uniforms]")
	}
	return nil
}

// environmentAndDiffuse returns the baked environment, with the case's own harmonics if it has them, and which source
// of diffuse light the shader is to read.
func (r *Renderer) environmentAndDiffuse(ctx context.Context, c *Case) (*pbr.Environment, pbr.Diffuse, error) {
	env, err := r.Environment(ctx, *c)
	if err != nil || c.Harmonics.File == "" {
		return env, c.Engine.Diffuse, err
	}
	file, err := harmonics.Load(c.Harmonics.File, harmonics.Convention(c.Harmonics.Convention))
	if err != nil {
		return nil, 0, err
	}
	set := file.Set()
	if c.Environment.Cube == "" { // a cube of the user's is in the same tool's axes, and they turn together
		set = set.InPanorama(file.Convention.Axes())
	}
	own := *env
	own.Harmonics = set.Quadrics()
	if c.Engine.Diffuse == pbr.NoDiffuse {
		return &own, pbr.NoDiffuse, nil
	}
	return &own, pbr.DiffuseHarmonics, nil
}
