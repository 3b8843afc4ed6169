// Package pbr does image-based lighting as real-time engines do it: it
// prefilters an environment, tabulates the rest of the BRDF, and shades spans
// of fragments by the split sum (Karis 2013).
//
// Directions use glTF's axes. "Roughness" is always the perceptual kind, and
// alpha is its square. There are no shadows, local reflections, transmission,
// clear coat, sheen or anisotropy.
package pbr

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/regress/regress/internal/config"
	"github.com/regress/regress/internal/enum"
)

// An Engine is one set of conventions for image-based lighting. Start from a
// preset and change what you need.
type Engine struct {
	Name, Summary string

	Cube
	Read         Mapping `key:"read"` // which level the shader reads; it should equal Bake
	ReadPower    float32 `key:"read_power" range:"0.05 20"`
	MinRoughness float32 `key:"min_roughness" range:"0 1"`
	Bend         Bend    `key:"bend"`

	DFG        Table      `key:"dfg"`
	DarkF90    bool       `key:"dark_f90"` // F90 = saturate(50 F0.g), not 1
	Scattering Scattering `key:"scattering"`

	Diffuse Diffuse `key:"diffuse"`
	Layered bool    `key:"layered"` // diffuse gets only the light that specular lets through

	SampleShading bool `key:"sample_shading"` // shade each MSAA sample apart
}

// Cube is how an environment is prefiltered.
type Cube struct {
	Size   int     `key:"cube_size" range:"1 2048"`
	Levels int     `key:"levels" range:"1 12"`
	Bake   Mapping `key:"bake"` // which roughness each level is filtered for
}

// A Bend moves the lookup from the mirror direction towards the normal, where
// a rough lobe really points.
type Bend uint8

const (
	NoBend        Bend = iota
	BendSquare         // by roughness²
	BendFourth         // by roughness⁴
	BendFrostbite      // Lagarde and de Rousiers 2014, listing 22
	BendTable          // to the lobe's mean direction, which the DFG table holds
)

// Scattering is how light that bounces between microfacets is put back.
type Scattering uint8

const (
	SingleScattering Scattering = iota // it is lost
	ScaledScattering                   // specular times 1 + F0 (1/E - 1), for metal and dielectric apart
)

// Diffuse is where irradiance comes from.
type Diffuse uint8

const (
	DiffuseHarmonics Diffuse = iota // nine spherical harmonics
	DiffuseMap                      // a cosine-filtered cube of its own
)

var (
	bendNames       = enum.Names[Bend]{"none", "square", "fourth", "frostbite", "table"}
	scatteringNames = enum.Names[Scattering]{"single", "scaled"}
	diffuseNames    = enum.Names[Diffuse]{"harmonics", "map"}
)

func (b Bend) String() string       { return bendNames.Name(b) }
func (s Scattering) String() string { return scatteringNames.Name(s) }
func (d Diffuse) String() string    { return diffuseNames.Name(d) }

// UnmarshalText reads a bend's name.
func (b *Bend) UnmarshalText(text []byte) error { return bendNames.Parse(b, text) }

// UnmarshalText reads a scattering model's name.
func (s *Scattering) UnmarshalText(text []byte) error { return scatteringNames.Parse(s, text) }

// UnmarshalText reads a diffuse source's name.
func (d *Diffuse) UnmarshalText(text []byte) error { return diffuseNames.Parse(d, text) }

var engines = []Engine{
	{
		Name: "standard", Summary: "the closest split sum to glTF's BRDF, with single scattering",
		Cube: Cube{256, 6, MapFilament}, Read: MapFilament, ReadPower: 1, Bend: BendTable,
		DFG: Table{Correlated, 64}, Diffuse: DiffuseMap, Layered: true, SampleShading: true,
	},
	{
		Name: "ue4", Summary: "Karis's 2013 split sum with Unreal 4's level mapping, from published descriptions",
		Cube: Cube{128, 6, MapUE4}, Read: MapUE4, ReadPower: 1, Bend: BendFrostbite,
		DFG: Table{Schlick, 128}, DarkF90: true,
	},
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
	if bits.OnesCount(uint(c.Size)) != 1 {
		return fmt.Errorf("cube_size: %d is not a power of two", c.Size)
	}
	if most := bits.Len(uint(c.Size)); c.Levels > most {
		return fmt.Errorf("levels: a cube of size %d has at most %d, not %d", c.Size, most, c.Levels)
	}
	return nil
}
