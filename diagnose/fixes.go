package diagnose

import (
	"cmp"
	"strings"

	"github.com/regress/regress/diagnose/internal/fit"
	"github.com/regress/regress/pbr"
)

// A remedy is a fix in the terms of the graphics APIs, and of the engines that have a setting for it.
type remedy struct{ api, three, babylon, playcanvas, filament, godot string }

var wrongLevel = remedy{
	api: "read the level by the rule that it was baked for: regress inspect CUBE --env PANORAMA prints that rule. Then check the mip count that the shader is given, " +
		"and the sampler's bias and clamps (D3D MipLODBias, MinLOD, MaxLOD; GL TEXTURE_LOD_BIAS, TEXTURE_MIN_LOD, TEXTURE_MAX_LOD; Vulkan mipLodBias, minLod, maxLod; WebGPU lodMinClamp, lodMaxClamp)",
	three:    "let this version's own PMREMGenerator make the environment, and undo any change to the shader's roughnessToMip",
	babylon:  "give the texture the lodGenerationScale, lodGenerationOffset and linearSpecularLOD that it was prefiltered with",
	filament: "load every level that cmgen wrote, since the number of levels sets the level of roughness 1",
	godot:    "read the radiance map at sqrt(roughness), as Godot does from 4.0 beta 8",
}

var turnedBack = remedy{
	api:        "turn the lookup direction back; the kit's panorama has u = atan2(z, x)/2π + 0.5. If the turn is meant, declare it with --turn",
	three:      "set scene.environmentRotation, or the material's envMapRotation; or declare the turn with --turn",
	babylon:    "set the texture's rotationY: by default a panorama is a quarter turn from the kit's. Or declare the turn with --turn",
	playcanvas: "set scene.skyboxRotation: by default a panorama is a quarter turn from the kit's. Or declare the turn with --turn",
	filament:   "call IndirectLight's setRotation: by default a panorama is a quarter turn from the kit's. Or declare the turn with --turn",
	godot:      "set the Environment's sky_rotation: by default a panorama is a quarter turn from the kit's. Or declare the turn with --turn",
}

const srgbFormats = "D3D *_UNORM_SRGB, GL SRGB8_ALPHA8, Vulkan *_SRGB, WebGPU *-unorm-srgb"

var remedies = map[fit.Fault]remedy{
	fit.MaxLODZero: {
		api: "lift the upper LOD clamp of the environment's sampler, which a zeroed description leaves at 0: D3D MaxLOD = D3D11_FLOAT32_MAX; " +
			"GL TEXTURE_MAX_LOD = 1000; Vulkan maxLod = VK_LOD_CLAMP_NONE; WebGPU lodMaxClamp = 32. If it is lifted, check that the sampler has a mip filter, and that the view has every level",
		three:   "look for code that sets TEXTURE_MAX_LOD on the prefiltered cube (it should be 1000), or gives it a minFilter other than LinearMipmapLinearFilter",
		babylon: "look for code that sets TEXTURE_MAX_LOD on the environment texture (it should be 1000), and load that prefiltered, with noMipmap false",
	},
	fit.TooSharp:  wrongLevel,
	fit.TooBlurry: wrongLevel,
	fit.MipNearest: {
		api:     "blend between levels: D3D FILTER_MIN_MAG_MIP_LINEAR; GL LINEAR_MIPMAP_LINEAR; Vulkan mipmapMode = VK_SAMPLER_MIPMAP_MODE_LINEAR; WebGPU mipmapFilter = \"linear\"",
		three:   "give the prefiltered cube minFilter = LinearMipmapLinearFilter",
		babylon: "give the environment texture Texture.TRILINEAR_SAMPLINGMODE",
	},
	fit.DecodeMissing: {
		api:        "decode the base colour once: put its texture in an sRGB format (" + srgbFormats + "), and convert a constant on the CPU",
		three:      "give colours as sRGB, as in color.setRGB(r, g, b, SRGBColorSpace), and set map.colorSpace = SRGBColorSpace",
		babylon:    "albedoColor is linear: convert it with toLinearSpace(). Leave an albedo texture's gammaSpace true",
		playcanvas: "give diffuse as sRGB, which the material converts, and load a diffuseMap with srgb true",
		filament:   "set the base colour with RgbType.sRGB, and load its texture in an SRGB8 format",
	},
	fit.DecodeTwice: {
		api:     "decode the base colour once: an sRGB format (" + srgbFormats + ") decodes already, so remove the shader's pow(2.2). glTF's baseColorFactor is linear already",
		three:   "remove convertSRGBToLinear(): a Color that is set from hex is linear already",
		babylon: "call toLinearSpace() on albedoColor once only; glTF's baseColorFactor is linear already",
	},
	fit.EncodeMissing: {
		api:        "draw into an sRGB view (" + srgbFormats + "; desktop GL also needs FRAMEBUFFER_SRGB enabled), or encode at the end of the last shader",
		three:      "set renderer.outputColorSpace = SRGBColorSpace, and end an EffectComposer with an OutputPass",
		babylon:    "set imageProcessingConfiguration.applyByPostProcess to false, or attach an image-processing post-process",
		playcanvas: "set the camera's gammaCorrection to GAMMA_SRGB",
		filament:   "turn the view's post-processing on, or draw into an sRGB swap chain",
	},
	fit.EncodeTwice: {
		api:   "encode once: an sRGB render target (" + srgbFormats + ") encodes already, so remove the shader's pow(1/2.2), or draw into a UNORM view",
		three: "keep one of the OutputPass, a gamma-correction pass and your own encoding in a shader",
	},
	fit.Flipped: {
		api:     "the panorama's top row is +Y: flip its rows or v, but not both. GL's UNPACK_FLIP_Y_WEBGL and WebGPU's flipY do so on upload; a cube's faces have their top row first in every API",
		three:   "leave the panorama's flipY as its loader sets it",
		babylon: "remove the negative Y scale from the texture's reflection matrix",
	},
	fit.Mirrored: {
		api:     "cube lookups are left-handed in every API: negate one axis of the direction, in the bake and in the lookup alike or in neither",
		babylon: "set scene.useRightHandedSystem before the texture is loaded, and check its invertZ and reflection matrix",
	},
	fit.Rotated: turnedBack,
	fit.Clamped: {
		api:   "keep the panorama and the cube in floats from the file on: D3D R16G16B16A16_FLOAT; GL RGBA16F; Vulkan R16G16B16A16_SFLOAT; WebGPU rgba16float",
		three: "load the .hdr or .exr with HDRLoader or EXRLoader, and keep render targets at HalfFloatType",
	},
	fit.Exposure: {
		api:        "set the environment's intensity and the camera's exposure to 1; a gain of 3.14 or 0.32 is a stray π. If it is meant, declare it with --exposure",
		three:      "set scene.environmentIntensity, envMapIntensity and renderer.toneMappingExposure to 1; or declare it with --exposure",
		babylon:    "set imageProcessingConfiguration.exposure, scene.environmentIntensity and the texture's level to 1; or declare it with --exposure",
		playcanvas: "set scene.exposure and scene.skyboxIntensity to 1; or declare it with --exposure",
		filament:   "make IndirectLight's intensity the inverse of the camera's exposure; or declare it with --exposure",
		godot:      "set the Environment's tonemap_exposure and background_energy_multiplier to 1; or declare it with --exposure",
	},
	fit.ToneMapped: {
		api:        "turn the tone curve off, so that light is only clamped and encoded. If it is meant, declare it with --tone",
		three:      "set renderer.toneMapping = NoToneMapping; or declare the curve with --tone",
		babylon:    "set imageProcessingConfiguration.toneMappingEnabled to false; or declare the curve with --tone",
		playcanvas: "set the camera's toneMapping to TONEMAP_LINEAR; or declare the curve with --tone",
		filament:   "give the view a ColorGrading with linear tone mapping, in place of the default ACES; or declare the curve with --tone",
		godot:      "set the Environment's tonemap_mode to linear; or declare the curve with --tone",
	},
	fit.NoDiffuse: {
		api:      "add the irradiance term, and check that its cube or its nine harmonics are uploaded and bound",
		babylon:  "let the texture make its harmonics (generateHarmonics), or give it a sphericalPolynomial",
		filament: "give IndirectLight the harmonics that cmgen wrote",
	},
	fit.CubeSeams: {
		api: "filter across faces: desktop GL needs glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS). D3D10 and later, Vulkan and WebGPU always do, unless the faces are sampled as a 2D array",
	},
	fit.FlippedTable: {api: "read the DFG table at 1 - roughness, or upload its rows the other way up: regress inspect TABLE says which way it is stored"},
	fit.GammaMips:    {api: "prefilter linear light: decode the panorama before any averaging, and bake into a float or an sRGB format"},
}

func fixFor(fault fit.Fault, engine pbr.Engine) string {
	r := remedies[fault]
	family, _, _ := strings.Cut(engine.Name, "-")
	return cmp.Or(map[string]string{"three": r.three, "babylon": r.babylon, "playcanvas": r.playcanvas, "filament": r.filament, "godot": r.godot}[family], r.api)
}
