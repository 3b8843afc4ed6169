package pbr

import (
	"fmt"

	"github.com/regress/regress/internal/config"
	"github.com/regress/regress/internal/enum"
)

// An Integral is a BRDF to integrate at each pixel.
type Integral uint8

const (
	SplitSum Integral = iota
	IntegrateGLTF
	IntegrateCycles
)

var integralNames = enum.Names[Integral]{"none", "gltf", "cycles-3.4"}

func (i Integral) String() string { return integralNames.Name(i) }

// UnmarshalText reads a name.
func (i *Integral) UnmarshalText(text []byte) error { return integralNames.Parse(i, text) }

// A Bend moves the lookup from the mirror direction towards the normal, where
// a rough lobe really points.
type Bend uint8

const (
	NoBend        Bend = iota
	BendSquare         // by roughness²
	BendFourth         // by roughness⁴
	BendFrostbite      // Lagarde and de Rousiers 2014
	BendTable          // to the lobe's mean direction, which the DFG table holds
)

var bendNames = enum.Names[Bend]{"none", "square", "fourth", "frostbite", "table"}

func (b Bend) String() string { return bendNames.Name(b) }

// UnmarshalText reads a name.
func (b *Bend) UnmarshalText(text []byte) error { return bendNames.Parse(b, text) }

// Albedo is where A and B come from, such that the reflected share is F0 A + F90 B.
type Albedo uint8

const (
	AlbedoTable   Albedo = iota
	AlbedoLazarov        // his fit of 2013
	AlbedoURP            // Unity's formula
	AlbedoF0             // A = 1 and B = 0
)

var albedoNames = enum.Names[Albedo]{"table", "lazarov", "urp", "f0"}

func (a Albedo) String() string { return albedoNames.Name(a) }

// UnmarshalText reads a name.
func (a *Albedo) UnmarshalText(text []byte) error { return albedoNames.Parse(a, text) }

// Fresnel is what stands in for F0. With g = (1 - n·v)⁵:
type Fresnel uint8

const (
	FresnelPlain Fresnel = iota
	FresnelRough         // F0 + (max(1 - r, F0) - F0) g
	FresnelGloss         // F0 + (max((1 - r)² max(F0), F0) - F0) g, as in PlayCanvas
)

var fresnelNames = enum.Names[Fresnel]{"plain", "rough", "gloss"}

func (f Fresnel) String() string { return fresnelNames.Name(f) }

// UnmarshalText reads a name.
func (f *Fresnel) UnmarshalText(text []byte) error { return fresnelNames.Parse(f, text) }

// A Reflectance is a dielectric's at normal incidence. It is held as its excess over the usual 0.04,
// so that the zero value is right.
type Reflectance float32

func (r Reflectance) value() float32 { return dielectricF0 + float32(r) }

func (r Reflectance) String() string { return fmt.Sprintf("%.4g", r.value()) }

// UnmarshalText reads a number from 0 to 1.
func (r *Reflectance) UnmarshalText(text []byte) error {
	f0, err := config.Number(string(text))
	if err != nil {
		return err
	}
	if f0 < 0 || f0 > 1 {
		return fmt.Errorf("%g is outside the range 0 to 1", f0)
	}
	*r = Reflectance(float32(f0) - dielectricF0)
	return nil
}

// F90 is the reflectance at grazing angles.
type F90 uint8

const (
	F90One         F90 = iota
	F90Dark            // saturate(50 F0.g)
	F90DarkOrMetal     // the same, but at least metallic
	F90F0              // F0 itself, so that there is no Fresnel effect
	F90Zero            // the table's second term is left out
)

var f90Names = enum.Names[F90]{"one", "dark", "dark_or_metal", "f0", "zero"}

func (f F90) String() string { return f90Names.Name(f) }

// UnmarshalText reads a name.
func (f *F90) UnmarshalText(text []byte) error { return f90Names.Parse(f, text) }

// Scattering is how light that bounces between microfacets is put back. E is A + B.
type Scattering uint8

const (
	SingleScattering Scattering = iota // it is lost
	ScaledScattering                   // times 1 + F0 (1/E - 1)
	FdezScattering                     // Fdez-Agüera 2019
)

var scatteringNames = enum.Names[Scattering]{"single", "scaled", "fdez"}

func (s Scattering) String() string { return scatteringNames.Name(s) }

// UnmarshalText reads a name.
func (s *Scattering) UnmarshalText(text []byte) error { return scatteringNames.Parse(s, text) }

// Diffuse is where irradiance comes from.
type Diffuse uint8

const (
	DiffuseHarmonics Diffuse = iota // nine spherical harmonics
	DiffuseMap                      // a cosine-filtered cube of its own
	DiffuseLastLevel                // of the prefiltered cube, through its sampler
	NoDiffuse
	DiffuseWindowed // harmonics, softened until they are nowhere negative, as cmgen makes them
)

var diffuseNames = enum.Names[Diffuse]{"harmonics", "map", "last_level", "none", "windowed"}

func (d Diffuse) String() string { return diffuseNames.Name(d) }

// UnmarshalText reads a name.
func (d *Diffuse) UnmarshalText(text []byte) error { return diffuseNames.Parse(d, text) }

// Layer is the share of light that the specular layer lets through to the diffuse one.
type Layer uint8

const (
	LayerAll        Layer = iota
	LayerConstant         // 0.96
	LayerDielectric       // what a dielectric's lobe does not reflect
	LayerSpecular         // what single scattering with the blended F0 does not
	LayerFresnel          // 1 less the stand-in for the blended F0
)

var layerNames = enum.Names[Layer]{"all", "constant", "dielectric", "specular", "fresnel"}

func (l Layer) String() string { return layerNames.Name(l) }

// UnmarshalText reads a name.
func (l *Layer) UnmarshalText(text []byte) error { return layerNames.Parse(l, text) }

// Rim is how roughness grows where the normal changes quickly from pixel to pixel.
type Rim uint8

const (
	NoRim         Rim = iota
	RimDerivative     // by the normal's largest derivative, as in three.js
	RimVariance       // r⁴ grows by 0.3 (|∂n/∂x|² + |∂n/∂y|²), at most 0.2, as in Filament
	RimFloor          // to at least twice that derivative, which stands for a mirror level's own mips
	RimSlope          // r² grows by 0.75 of the normal's steeper slope, as with Babylon.js's specular anti-aliasing
)

var rimNames = enum.Names[Rim]{"none", "derivative", "variance", "floor", "slope"}

func (r Rim) String() string { return rimNames.Name(r) }

// UnmarshalText reads a name.
func (r *Rim) UnmarshalText(text []byte) error { return rimNames.Parse(r, text) }

// Resolve is which values MSAA averages.
type Resolve uint8

const (
	ResolveLinear  Resolve = iota
	ResolveEncoded         // clamped and encoded ones
)

var resolveNames = enum.Names[Resolve]{"linear", "encoded"}

func (r Resolve) String() string { return resolveNames.Name(r) }

// UnmarshalText reads a name.
func (r *Resolve) UnmarshalText(text []byte) error { return resolveNames.Parse(r, text) }
