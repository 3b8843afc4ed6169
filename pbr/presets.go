package pbr

import "github.com/regress/regress/texture"

var halves = texture.Format{Layout: texture.RGBA16F}

// rgbmRange is the most light that texture.RGBM holds.
const rgbmRange = 5

func (e Engine) variant(name, summary string, change func(*Engine)) Engine {
	e.Name, e.Summary = name, summary
	change(&e)
	return e
}

// mapping stands in for MapLinear and its like, which a program could assign to.
func mapping(f formula) Mapping { return Mapping{formula: f} }

func table(roughness ...float32) Mapping {
	m := Mapping{levels: uint8(len(roughness))}
	copy(m.table[:], roughness)
	return m
}

var standard = Engine{
	Name:             "standard",
	Summary:          "the closest split sum to glTF's BRDF, with single scattering",
	Cube:             Cube{Size: 256, Levels: 6, Bake: mapping(filamentFormula)},
	LevelsFollowSize: true,
	Read:             mapping(filamentFormula),
	ReadPower:        1,
	Bend:             BendTable,
	DFG:              Table{Size: 64},
	Diffuse:          DiffuseMap,
	Layer:            LayerDielectric,
	SampleShading:    true,
}

// godot4 is the variant that keeps its levels in mips.
var godot4 = Engine{
	Name:      "godot-4.0",
	Summary:   "Godot 4.0 from beta 8: baked at t², read at the square root",
	Cube:      Cube{Size: 256, Levels: 8, Bake: mapping(sqrtFormula)},
	Read:      mapping(sqrtFormula),
	ReadPower: 1,
	Bend:      BendSquare,
	Horizon:   true,
	Albedo:    AlbedoLazarov,
	DFG:       Table{Size: 64},
	F90:       F90DarkOrMetal,
	BlendF0:   true,
	Diffuse:   DiffuseLastLevel,
	OwnTurn:   -90,
}

var engines = []Engine{
	standard,
	{
		Name:             "ue4",
		Summary:          "Karis's 2013 split sum with Unreal 4's level mapping, from published descriptions",
		Cube:             Cube{Size: 128, Levels: 6, Bake: mapping(ue4Formula)},
		LevelsFollowSize: true,
		Read:             mapping(ue4Formula),
		ReadPower:        1,
		Bend:             BendFrostbite,
		DFG:              Table{Geometry: Schlick, Size: 128},
		F90:              F90Dark,
		BlendF0:          true,
	},
	{
		Name:      "godot-3",
		Summary:   "Godot 3.6 on the desktop: baked and read linearly, the roughest levels from one another",
		Cube:      Cube{Size: 128, Levels: 6, CascadeFrom: 3},
		ReadPower: 1,
		Rim:       RimFloor,
		Horizon:   true,
		Albedo:    AlbedoLazarov,
		DFG:       Table{Size: 64},
		Fresnel:   FresnelRough,
		BlendF0:   true,
		Diffuse:   DiffuseMap,
		Layer:     LayerFresnel,
		BottomUp:  true,
		OwnTurn:   -90,
	},
	godot4,
	godot4.variant("godot-4.0-beta7", "Godot 4.0 to beta 7: baked at t² but read linearly, so too sharp",
		func(e *Engine) {
			e.Read = mapping(linearFormula)
			e.F90 = F90Dark
			e.KnownFault = "roughness-mip-too-sharp"
		}),
	godot4.variant("godot-4.0-fast", "an approximation of Godot 4.0's real-time filter", func(e *Engine) {
		e.Fast = true
		e.Bake = table(0, 0.08, 0.11, 0.19, 0.3, 0.5, 1, 1) // measured on a reimplementation of that filter
	}),
	{
		Name:          "eevee-3.4",
		Summary:       "Blender 3.4's EEVEE, with single scattering",
		Cube:          Cube{Size: 512, Levels: 7, Bake: mapping(sqrtFormula), AmbientCube: true},
		Read:          mapping(sqrtFormula),
		ReadPower:     1,
		MinRoughness:  0.01,
		Bend:          BendFrostbite,
		DFG:           Table{Geometry: Separable, Size: 64},
		BlendF0:       true,
		Diffuse:       DiffuseMap,
		SampleShading: true,
		BottomUp:      true,
	},
	{
		Name:             "filament",
		Summary:          "Filament 1.53, with cmgen's cube",
		Cube:             Cube{Size: 256, Levels: 5, Bake: mapping(filamentFormula)},
		LevelsFollowSize: true,
		Read:             mapping(filamentFormula),
		ReadPower:        1,
		MinRoughness:     0.045,
		Rim:              RimVariance,
		Bend:             BendFourth,
		DFG:              Table{Size: 128, BE: true},
		Scattering:       ScaledScattering,
		BlendF0:          true,
		Diffuse:          DiffuseWindowed,
		Layer:            LayerSpecular,
		BottomUp:         true,
		OwnTurn:          -90,
	},
	{
		Name:             "three-r188",
		Summary:          "three.js r188",
		Cube:             Cube{Size: 256, Levels: 6, Bake: mapping(filamentFormula), Storage: halves},
		LevelsFollowSize: true,
		Read:             mapping(filamentFormula),
		ReadPower:        1,
		MinRoughness:     0.045,
		Rim:              RimDerivative,
		Bend:             BendFourth,
		DFG:              Table{Size: 16},
		Scattering:       FdezScattering,
		Diffuse:          DiffuseLastLevel,
		Layer:            LayerDielectric,
		Resolve:          ResolveEncoded,
		BottomUp:         true,
	},
	{
		Name:    "babylon-9",
		Summary: "Babylon.js 9",
		Cube: Cube{
			Size: 128, Levels: 8, Bake: mapping(babylonFormula), PointSampled: true, HarmonicsClamp: 4096,
		},
		LevelsFollowSize: true,
		Read:             mapping(babylonFormula),
		ReadPower:        1,
		BlendIrradiance:  true,
		DFG:              Table{Size: 128, BE: true},
		Scattering:       ScaledScattering,
		BlendF0:          true,
		Layer:            LayerConstant,
		Resolve:          ResolveEncoded,
		BottomUp:         true,
		OwnTurn:          90,
	},
	{
		Name:      "playcanvas-2",
		Summary:   "PlayCanvas 2, with a cube in place of its atlas",
		Cube:      Cube{Size: 128, Levels: 6, Bake: table(0, 2./11, 4./11, 6./11, 8./11, 10./11)},
		ReadPower: 1,
		Rim:       RimFloor,
		Albedo:    AlbedoF0,
		DFG:       Table{Size: 64},
		Fresnel:   FresnelGloss,
		BlendF0:   true,
		Diffuse:   DiffuseMap,
		Layer:     LayerFresnel,
		Resolve:   ResolveEncoded,
		BottomUp:  true,
		OwnTurn:   -90,
	},
	{
		Name:    "galacean-1.6",
		Summary: "Galacean 1.6, with its HDR loader and its makers' baker",
		// The loader packs the panorama as RGBM before anything is filtered.
		Cube: Cube{
			Size: 128, Levels: 8, Packing: texture.RGBM, RadianceClamp: rgbmRange, HarmonicsClamp: rgbmRange,
		},
		LevelsFollowSize: true,
		ReadPower:        1,
		MinRoughness:     0.045,
		Rim:              RimDerivative,
		Albedo:           AlbedoLazarov,
		DFG:              Table{Size: 64},
		BlendF0:          true,
		Layer:            LayerConstant,
		OwnTurn:          180,
	},
	{
		Name:      "unity-urp",
		Summary:   "Unity's universal pipeline; its baker and diffuse source are unverified",
		Cube:      Cube{Size: 128, Levels: 7, Bake: mapping(unityFormula)},
		Read:      mapping(unityFormula),
		ReadPower: 1,
		Albedo:    AlbedoURP,
		DFG:       Table{Size: 64},
		BlendF0:   true,
		Layer:     LayerConstant,
	},
	{
		Name:       "khronos",
		Summary:    "the glTF sample viewer 1.1, without its tone curve",
		Cube:       Cube{Size: 256, Levels: 5},
		ReadPower:  1,
		DFG:        Table{Size: 128},
		Fresnel:    FresnelRough,
		Scattering: FdezScattering,
		Diffuse:    DiffuseMap,
		Layer:      LayerDielectric,
		Resolve:    ResolveEncoded,
		BottomUp:   true,
		OwnTurn:    -90,
	},
	standard.variant("ground-truth", "glTF's BRDF, integrated at each pixel", func(e *Engine) {
		e.Integral, e.SampleShading, e.Supersample = IntegrateGLTF, false, 2
	}),
	standard.variant("cycles-3.4", "Cycles 3.4's Principled BSDF, integrated at each pixel", func(e *Engine) {
		e.Integral, e.SampleShading, e.Supersample = IntegrateCycles, false, 2
	}),
}
