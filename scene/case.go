// Package scene turns a case, which is a scene and its settings, into a picture.
//
// A case starts from [Default], or from a file through [Load]. It says nothing
// of how pictures are judged beyond naming its references: see package suite.
package scene

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/regress/regress/golden"
	"github.com/regress/regress/internal/config"
	"github.com/regress/regress/internal/enum"
	"github.com/regress/regress/pbr"
	"github.com/regress/regress/raster"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// A Case is everything that decides a picture. The tags are its keys in a file.
type Case struct {
	Scene   Kind   `key:"scene"`
	View    View   `key:"view"`
	Env     string `key:"env" path:"true"` // a panorama's file, or a built-in one
	Size    Size   `key:"size"`            // zero for the scene's own
	Samples int    `key:"samples" range:"1 4"`

	Environment Environment `key:"environment"`
	Light       Light       `key:"light"`
	Sky         bool        `key:"sky"` // show the environment behind a sweep or a model

	Model        string   `key:"model" path:"true"`           // a glTF file to draw in place of the sweep
	AllowOutside bool     `key:"allow_outside"`               // let it read files outside its directory
	ModelLights  float32  `key:"model_lights" range:"0 1e15"` // scales its own lights; 0 is off
	Camera       Camera   `key:"camera"`
	Texture      Textures `key:"texture"`

	Shader Shader `key:"shader"`

	Harmonics Harmonics `key:"harmonics"`

	Sweep    Sweep           `key:"sweep"`
	Pattern  Pattern         `key:"pattern"`
	Engine   pbr.Engine      `key:"ibl"`
	Profile  sampler.Profile `key:"device"` // the keys profile and quirks set it as a whole
	Samplers Samplers        `key:"sampler"`
	Material Material        `key:"material"`
	Curves   Curves          `key:"color"`
	Readback Readback        `key:"readback"`

	References map[string]Reference `key:"reference"`

	readScaleGiven bool // the case sets ibl.read_scale, so a 0 there deserves a warning
}

// Samplers are the states that a case's textures are read with.
type Samplers struct {
	Env      sampler.State `key:"env"` // the prefiltered cube
	DFG      sampler.State `key:"dfg"`
	Material sampler.State `key:"material"`
	// MaterialKeys are the keys of Material that replace a model's own sampler states.
	//
	// Deprecated: [Load] fills this in for the renderer. Give it Set("sampler.material.KEY", VALUE) instead.
	MaterialKeys []string
}

// A Reference is another renderer's picture of a case.
type Reference struct {
	File string `key:"file" path:"true"`
	golden.Limits
}

// oneLevel reads a texture that has no mips, such as the DFG table.
var oneLevel = sampler.State{Mip: sampler.MipNone, AddressU: sampler.Clamp, AddressV: sampler.Clamp}

// Default returns the standard sweep under the built-in environment.
func Default() Case {
	return Case{
		Env:         Terrace,
		Samples:     4,
		ModelLights: 1,
		Environment: Environment{Intensity: 1},
		Light:       Light{Color: Color{255, 255, 255}, Azimuth: 30, Elevation: 30},
		Curves:      Curves{Exposure: 1},
		Sweep:       standardSweep,
		Engine:      pbr.Engines()[0],
		Samplers:    Samplers{Env: sampler.State{AddressU: sampler.Clamp, AddressV: sampler.Clamp}, DFG: oneLevel},
		Pattern:     Pattern{Repeat: 1, LOD: [2]float32{0, 6}},
		Profile:     sampler.Profiles()[0],
	}
}

// Check reports a setting that is out of range or at odds with another.
func (c *Case) Check() error {
	if err := config.Check(c); err != nil {
		return err
	}
	if c.Samples != 1 && c.Samples != 4 {
		return fmt.Errorf("samples: want 1 or 4, not %d", c.Samples)
	}
	if err := c.Size.check(); err != nil && c.Size != (Size{}) {
		return fmt.Errorf("size: %w", err)
	}
	if c.Model != "" && c.Scene != SweepScene {
		return fmt.Errorf("a case has either a model or the scene %v, not both", c.Scene)
	}
	if err := c.Shader.check(); err != nil {
		return err
	}
	if err := c.checkHarmonics(); err != nil {
		return err
	}
	if err := c.Engine.Check(); err != nil {
		return fmt.Errorf("ibl.%w", err)
	}
	for name, reference := range c.References {
		if reference.File == "" {
			return fmt.Errorf("reference.%s has no file", name)
		}
	}
	return nil
}

// IsSweep reports whether the case shows the sweep.
func (c *Case) IsSweep() bool { return c.Scene == SweepScene && c.Model == "" }

// Size is that of a picture, in pixels.
type Size struct{ Width, Height int }

// UnmarshalText reads WIDTHxHEIGHT, or the two with a comma between.
func (s *Size) UnmarshalText(text []byte) error {
	isSeparator := func(r rune) bool { return strings.ContainsRune("x×, ", r) }
	parts := strings.FieldsFunc(strings.ToLower(string(text)), isSeparator)
	if len(parts) == 2 {
		width, errWidth := strconv.Atoi(parts[0])
		height, errHeight := strconv.Atoi(parts[1])
		*s = Size{width, height}
		if errWidth == nil && errHeight == nil {
			return s.check()
		}
	}
	return fmt.Errorf("want WIDTHxHEIGHT, such as 864x288, not %s", enum.Quote(string(text)))
}

func (s Size) aspect() float32 { return float32(s.Width) / float32(s.Height) }

func (s Size) check() error {
	if min(s.Width, s.Height) < 1 || max(s.Width, s.Height) > raster.MaxSize {
		return fmt.Errorf("%d x %d is outside the limits of 1 to %d a side", s.Width, s.Height, raster.MaxSize)
	}
	return nil
}

// A Color is 8-bit sRGB.
type Color struct{ R, G, B uint8 }

func (c Color) String() string { return fmt.Sprintf("#%02X%02X%02X", c.R, c.G, c.B) }

// UnmarshalText reads #RRGGBB or #RGB. The # may be left out.
func (c *Color) UnmarshalText(text []byte) error {
	digits := strings.TrimPrefix(string(text), "#")
	if len(digits) == 3 {
		digits = string([]byte{digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]})
	}
	rgb, err := strconv.ParseUint(digits, 16, 24)
	if err != nil || len(digits) != 6 {
		return fmt.Errorf("want an sRGB colour such as \"#E0B080\", not %s", enum.Quote(string(text)))
	}
	*c = Color{uint8(rgb >> 16), uint8(rgb >> 8), uint8(rgb)}
	return nil
}

// Decode returns the linear colour that a curve makes of it.
func (c Color) Decode(curve texture.Curve) vec.Vec3 {
	return curve.DecodeColor(vec.V4(float32(c.R)/255, float32(c.G)/255, float32(c.B)/255, 1)).XYZ()
}
