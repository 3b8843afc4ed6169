// Package pbr does image-based lighting as real-time engines do it: it
// prefilters an environment, tabulates the rest of the BRDF, and shades spans
// of fragments by the split sum (Karis 2013).
//
// Directions use glTF's axes. "Roughness" is always the perceptual kind, and
// alpha is its square. There are no shadows, local reflections, transmission,
// clear coat, sheen or anisotropy.
package pbr

import (
	"cmp"
	"errors"
	"fmt"
	"math/bits"
	"slices"

	"github.com/regress/regress/internal/config"
	"github.com/regress/regress/internal/enum"
	"github.com/regress/regress/texture"
)

// An Engine is one set of conventions for image-based lighting. Start from a
// preset and change what you need. docs/engines.md explains each key.
type Engine struct {
	Name, Summary string
	// KnownFault is the fault that a preset has on purpose, as its engine did.
	KnownFault string

	// Integral, if it is set, replaces the split sum, and all but the last group of fields.
	Integral Integral `key:"integral"`

	Cube
	LevelsFollowSize bool // a larger cube gets more levels, and the same smallest one

	// The lookup.
	Read            Mapping `key:"read"` // which level the shader reads; it should equal Bake
	ReadPower       float32 `key:"read_power" range:"0.05 20"`
	ReadScale       float32 `key:"read_scale" range:"0 16"` // 0 means 1
	ReadOffset      float32 `key:"read_offset" range:"-16 16"`
	ReadInverted    bool    `key:"read_inverted"` // the level is chosen for 1 - roughness
	MinRoughness    float32 `key:"min_roughness" range:"0 1"`
	Rim             Rim     `key:"rim"`
	Bend            Bend    `key:"bend"`
	Horizon         bool    `key:"horizon"`          // darken lookups that point into the surface
	BlendIrradiance bool    `key:"blend_irradiance"` // mix irradiance into reflections, by alpha

	// How much is reflected.
	Albedo      Albedo     `key:"albedo"`
	DFG         Table      `key:"dfg"`
	FlippedRead bool       `key:"dfg_read_flipped"` // the shader takes the table's top row for roughness 1
	Fresnel     Fresnel    `key:"fresnel"`
	F90         F90        `key:"f90"`
	Scattering  Scattering `key:"scattering"`
	BlendF0     bool       `key:"blend_f0"` // one lobe with a blended F0, not a metal and a dielectric one

	TransposedRead  bool        `key:"dfg_read_transposed"` // roughness is read across the table, and n·v down
	F0              Reflectance `key:"f0"`                  // of dielectrics
	NoSpecular      bool        `key:"no_specular"`
	ReflectReversed bool        `key:"reflect_reversed"` // the shader has reflect(V, N) for reflect(-V, N)

	Diffuse     Diffuse `key:"diffuse"`
	DiffuseGain float32 `key:"diffuse_gain" range:"0 100" zero:"for no diffuse light, set ibl.diffuse to none"`
	Layer       Layer   `key:"layer"`

	// The picture.
	SampleShading bool    `key:"sample_shading"`          // shade each MSAA sample apart
	Supersample   int     `key:"supersample" range:"0 4"` // draw this many times as large, and average; 0 means 1
	Resolve       Resolve `key:"resolve"`
	BottomUp      bool    `key:"bottom_up"`                 // the framebuffer's origin is OpenGL's
	OwnTurn       float32 `key:"own_turn" range:"-360 360"` // degrees about +Y that it turns a panorama by default
}

// Cube is how an environment is prefiltered.
type Cube struct {
	Size      int     `key:"cube_size" range:"1 2048"`
	Levels    int     `key:"levels" range:"1 12"`
	Bake      Mapping `key:"bake"`       // which roughness each level is filtered for
	Fast      bool    `key:"fast"`       // by a few taps in a pyramid, as in real time
	GammaMips bool    `key:"gamma_mips"` // on values raised to 1/2.2
	// PointSampled takes one nearest pixel of the panorama at a corner of each
	// texel, as Babylon.js does, so that a small sun may gain or lose much.
	PointSampled   bool            `key:"point_sampled"`
	HarmonicsClamp float32         `key:"harmonics_clamp" range:"0 1e15"` // on the light that they see; 0 for none
	Storage        texture.Format  `key:"storage"`                        // zero for 32-bit floats
	Packing        texture.Packing `key:"packing"`

	// CascadeFrom is the first level that is filtered from the one before it, and so gains its blur too; 0 for none.
	CascadeFrom int  `key:"cascade_from" range:"0 12"`
	AmbientCube bool `key:"ambient_cube"` // the irradiance map is a blend of six values, one for each axis
	// KeepEnergy gives each level the panorama's light to within 2%, where a small sun would fall between samples.
	KeepEnergy bool `key:"keep_energy"`

	// SunLoss is the share of a small, bright light that the bake loses, by clipping it or by missing it.
	// Below 0 it is a gain.
	SunLoss       float32 `key:"sun_loss" range:"-4 1"`
	RadianceClamp float32 `key:"radiance_clamp" range:"0 1e15"` // on the light that the levels see; 0 for none
	BoxMips       bool    `key:"box_mips"`                      // levels are plain means of 2 x 2 texels
	BlackFrom     int     `key:"black_from" range:"0 12"`       // the first level that is left black; 0 for none
	Source        Upload  `key:"source"`                        // of the panorama's cube, before it is filtered
	Baked         Upload  `key:"baked"`                         // of the filtered cubes
}

// Resized returns the engine with another size of cube, and the levels that it would have.
func (e Engine) Resized(size int) Engine {
	if e.LevelsFollowSize {
		e.Levels += bits.Len(uint(size)) - bits.Len(uint(e.Size))
	}
	e.Size, e.Levels = size, min(max(e.Levels, 2), bits.Len(uint(size)))
	return e
}

// Engines returns the presets. The first is the default.
func Engines() []Engine { return slices.Clone(engines) }

// EngineNamed returns a preset.
func EngineNamed(name string) (Engine, error) {
	return enum.Pick(engines, func(e Engine) string { return e.Name }, name)
}

// Check reports a setting that is out of range.
func (e Engine) Check() error {
	if err := config.Check(&e); err != nil {
		return err
	}
	return e.Cube.check()
}

func (c Cube) check() error {
	if err := config.Check(&c); err != nil {
		return err
	}
	if err := cmp.Or(c.Source.check(), c.Baked.check()); err != nil {
		return err
	}
	if c.Source.Overflow != 0 {
		return errors.New("source.overflow: only finite light can be filtered; set baked.overflow")
	}
	if bits.OnesCount(uint(c.Size)) != 1 {
		return fmt.Errorf("cube_size: %d is not a power of two", c.Size)
	}
	if most := bits.Len(uint(c.Size)); c.Levels > most {
		return fmt.Errorf("levels: a cube of size %d has at most %d, not %d", c.Size, most, c.Levels)
	}
	return nil
}
