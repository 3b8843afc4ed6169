package scene

import (
	"context"
	"fmt"

	"github.com/regress/regress/internal/files"
	"github.com/regress/regress/pbr"
	"github.com/regress/regress/raster"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/span"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// Light is a directional light.
type Light struct {
	Intensity float32 `key:"intensity" range:"0 1e15"` // its irradiance; 0 is off
	Color     Color   `key:"color"`
	Azimuth   float32 `key:"azimuth" range:"-360 360"` // degrees round from the viewer, +Z, towards +X
	Elevation float32 `key:"elevation" range:"-90 90"`
	Half      bool    `key:"half"` // shade it in half precision
}

func (l Light) direction() vec.Vec3  { return towards(90-l.Azimuth, l.Elevation) }
func (l Light) irradiance() vec.Vec3 { return l.Color.Decode(texture.SRGB).Scale(l.Intensity) }

// A surfaceShader lights surfaces by a case's environment and light.
type surfaceShader struct {
	engine    *pbr.Engine
	material  *Material
	splitSum  *pbr.Lighting
	shade     func(*span.Stack, *span.Vec3, pbr.Surface)
	toEnv     vec.Mat4 // from the world's directions to the environment's
	intensity float32
	sun       pbr.Directional
	lamps     pbr.Lights // a model's own
}

// ToEnvironment returns what takes the world's directions to those of the case's panorama.
func (c *Case) ToEnvironment() vec.Mat4 {
	turn := c.Environment.Turn
	if c.Environment.OwnTurn {
		turn += c.Engine.OwnTurn
	}
	sign := [...]float32{NoAxis: 1, AxisX: 1, AxisY: 1, AxisZ: 1}
	sign[c.Environment.Mirror] = -1
	if c.Environment.FlipY {
		sign[AxisY] = -sign[AxisY]
	}
	sin, cos := vec.SinCos(-turn * degree / 2) // a quaternion takes half the angle
	return vec.Scaling(vec.V3(sign[AxisX], sign[AxisY], sign[AxisZ])).Mul(vec.Rotation(vec.V4(0, sin, 0, cos)))
}

func (r *Renderer) newSurfaceShader(ctx context.Context, c *Case, b *binder) (l *surfaceShader, err error) {
	l = &surfaceShader{
		engine: &c.Engine, material: &c.Material, intensity: c.Environment.Intensity, toEnv: c.ToEnvironment(),
		sun: pbr.Directional{Direction: c.Light.direction(), Irradiance: c.Light.irradiance(), Half: c.Light.Half},
	}
	if c.Engine.Integral == pbr.SplitSum || c.Sky {
		if l.splitSum, err = r.splitSum(ctx, c, b); err != nil {
			return nil, err
		}
		l.shade = l.splitSum.Shade
	}
	if c.Engine.Integral != pbr.SplitSum {
		truth, err := r.truth(ctx, c)
		if err != nil {
			return nil, err
		}
		l.shade = truth.Shade
		if c.Harmonics.File != "" {
			b.report(sampler.Finding{
				Name:    "harmonics",
				Message: "harmonics.file is not read, since a ground truth integrates the panorama itself",
			})
		}
	}
	warnings, err := r.lint(c.source())
	b.report(warnings...)
	return l, err
}

// inEnvironment returns directions in the environment's axes.
func (l *surfaceShader) inEnvironment(stack *span.Stack, world *span.Vec3) *span.Vec3 {
	if l.toEnv == vec.Identity() {
		return world
	}
	return stack.Vec4().Transform(l.toEnv, world).XYZ()
}

// light sets dst to what the surface reflects. Occlusion, which may be nil, dims the environment alone.
func (l *surfaceShader) light(stack *span.Stack, dst *span.Vec3, s pbr.Surface, occlusion *span.Float) {
	defer stack.Release(stack.Mark())
	s = l.material.Read(stack, s)
	s.Roughness = l.engine.Roughen(stack, s.Roughness, s.Normal)
	turned := s
	turned.Normal, turned.View = l.inEnvironment(stack, s.Normal), l.inEnvironment(stack, s.View)
	l.shade(stack, dst, turned)
	if l.intensity != 1 {
		dst.Scale(dst, stack.Uniform(l.intensity))
	}
	if occlusion != nil {
		dst.Scale(dst, occlusion)
	}
	if l.sun.Irradiance != (vec.Vec3{}) {
		l.sun.Add(stack, dst, s)
	}
	l.lamps.Add(stack, dst, s, l.scattering())
}

// scattering returns the lighting whose multiple scattering also applies to a model's lights. It is nil for a ground
// truth, which has single scattering only.
func (l *surfaceShader) scattering() *pbr.Lighting {
	if l.engine.Integral != pbr.SplitSum {
		return nil
	}
	return l.splitSum
}

// sky shows the environment's sharpest level.
func (l *surfaceShader) sky(view vec.Mat4, fovY float32, size Size) raster.Draw {
	return backdrop(view, fovY, size.aspect(), func(f *raster.Fragments) {
		direction := l.inEnvironment(f.Stack, (*span.Vec3)(f.Varyings))
		l.splitSum.Radiance.SampleLevel(f.Stack, f.Color, direction, f.Stack.Uniform(0))
		f.Color.XYZ().Scale(f.Color.XYZ(), f.Stack.Uniform(l.intensity))
		f.Color[3].Set(1)
	})
}

func (r *Renderer) splitSum(ctx context.Context, c *Case, b *binder) (*pbr.Lighting, error) {
	if c.readScaleGiven && c.Engine.ReadScale == 0 {
		b.report(sampler.Finding{
			Name:    "read-scale-zero",
			Message: "ibl.read_scale = 0 means 1, so it changes nothing",
			Fix:     "leave the key out; to read level 0 at every roughness, set ibl.read_offset = -16",
		})
	}
	env, diffuse, err := r.environmentAndDiffuse(ctx, c)
	if err != nil {
		return nil, err
	}
	l := &pbr.Lighting{Engine: c.Engine, Harmonics: env.HarmonicsFor(diffuse)}
	l.Engine.Diffuse = diffuse
	l.Engine.Size, l.Engine.Levels = env.Radiance.Width, len(env.Radiance.Levels)
	if l.Radiance, err = b.bindBaked(envName, env.Radiance, c.Samplers.Env); err != nil {
		return nil, err
	}
	if diffuse == pbr.DiffuseMap {
		if l.Irradiance, err = b.bindBaked(irradianceName, env.Irradiance, oneLevel); err != nil {
			return nil, err
		}
	}
	if c.Engine.Albedo != pbr.AlbedoTable && c.Engine.Bend != pbr.BendTable {
		return l, nil
	}
	table, err := r.table(c)
	if err == nil {
		l.DFG, err = b.bindBaked(dfgName, table, c.Samplers.DFG)
	}
	return l, err
}

func (r *Renderer) table(c *Case) (*texture.Texture, error) {
	if c.Environment.DFG == "" {
		return r.tables.get(c.Engine.DFG, c.Engine.DFG.Bake)
	} else if c.Engine.Bend == pbr.BendTable {
		return nil, fmt.Errorf("%s: the bend %q needs our own table: choose another engine, or set ibl.bend",
			c.Environment.DFG, pbr.BendTable)
	}
	t, err := r.texture(c.Environment.DFG)
	if err != nil {
		return nil, err
	} else if t.Surfaces(0) != 1 {
		return nil, fmt.Errorf("%s: environment.dfg must be one 2D texture", c.Environment.DFG)
	}
	return t.As(t.Label == texture.Binding && t.Format.SRGB), nil
}

func (r *Renderer) truth(ctx context.Context, c *Case) (*pbr.Truth, error) {
	t, err := r.load(c.source())
	if err != nil {
		return nil, err
	}
	brdf := pbr.GLTF
	if c.Engine.Integral == pbr.IntegrateCycles {
		brdf = pbr.Cycles34
	}
	truth, err := pbr.NewTruth(ctx, t, brdf)
	return truth, files.Error(c.source().name, err)
}
