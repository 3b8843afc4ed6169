package sampler

import (
	"embed"
	"slices"
	"strconv"
	"strings"

	"github.com/regress/regress/internal/enum"
	"github.com/regress/regress/texture"
)

// A Profile is the rules of an API, or the behaviour of a device. Each field is
// a way to differ from OpenGL's formulas, which are the zero value. The tags are
// the keys of a quirk's file.
type Profile struct {
	Name, Summary string
	API           API // whose defaults, limits and words apply

	Arithmetic Arithmetic `key:"arithmetic"`
	Anisotropy Scheme     `key:"anisotropy"`

	// The level of detail.
	BiasLimit     float32 `key:"bias_limit" range:"0 1000"` // on the sum of the biases; 0 means 16
	LimitEachBias bool    `key:"limit_each_bias"`           // on the sampler's and the shader's apart
	StateBits     int     `key:"state_bits" range:"0 16"`   // fraction bits kept of bias and clamps; 0 for all
	NearestBias   float32 `key:"nearest_bias" range:"-16 16"`
	LinearLog2    bool    `key:"linear_log2"`    // log₂ is linear between powers of two
	RawExplicit   bool    `key:"raw_explicit"`   // an explicit LOD skips bias and clamps
	HalfSwitch    bool    `key:"half_switch"`    // magnify up to 0.5 if mag is linear and min is nearest with mips
	OneLevelMags  bool    `key:"one_level_mags"` // magnify whenever only one level can be read

	// Between levels.
	MipTiesUp bool `key:"mip_ties_up"` // the nearest level to 1.5 is 2
	// MipWeights is the second level's share at evenly spaced fractions from 0 to 1.
	MipWeights      []float32 `key:"mip_weights" range:"0 1"`
	MipWeightsPlain bool      `key:"mip_weights_plain"` // they apply only with no explicit LOD and no bias
	// BlendsReductions takes a minimum or a maximum within each level and blends the two, as llvmpipe does
	// wherever it filters in floats. Comparisons are then averaged.
	BlendsReductions bool `key:"blends_reductions"`

	// Coordinates.
	HalfCoordinates bool      `key:"half_coordinates"` // they are rounded to float16 on their way in
	Layers          LayerRule `key:"layers"`

	// Within a level.
	LenientIntegers  bool     `key:"lenient_integers"` // a linear filter on integers is nearest, not black
	Cubes            CubeRule `key:"cubes"`
	ClampFaces       bool     `key:"clamp_faces"`       // a cube that is not seamless ignores the address modes
	TiesToX          bool     `key:"ties_to_x"`         // a direction between faces goes to x, then y
	AnisotropyLinear bool     `key:"anisotropy_linear"` // anisotropy makes min and mag linear

	// Colour.
	Curve          texture.Curve       `key:"srgb_curve"` // that decodes sRGB textures
	SRGB           SRGBSupport         `key:"srgb"`
	NoSRGBS3TC     bool                `key:"no_srgb_s3tc"`     // BC1 to BC3 have no sRGB twins
	KeepsMipFilter bool                `key:"keeps_mip_filter"` // the engine keeps it when there can be no mips
	PolynomialSRGB bool                `key:"polynomial_srgb"`
	DecodeLast     bool                `key:"decode_last"`  // sRGB and packed light are decoded after filtering
	Mips           texture.Downsampler `key:"mips"`         // how the driver generates them
	EncodedMips    bool                `key:"encoded_mips"` // it averages stored values, not light
	writes         string              // the table of render-target thresholds, if measured
}

// Arithmetic is how coordinates, weights and sums are rounded.
type Arithmetic uint8

const (
	Exact  Arithmetic = iota // in float64
	NVIDIA                   // as measured on an H100 and an H200
)

// A Scheme is how anisotropy chooses its level and its number of taps.
type Scheme uint8

const (
	SchemeGL     Scheme = iota // the ratio of the gradients' lengths, rounded up
	SchemeVulkan               // that ratio, not rounded for the level
	SchemeD3D                  // the longer gradient squared over the footprint's area
)

// A CubeRule says whether cubes are seamless.
type CubeRule uint8

const (
	CubesByState  CubeRule = iota
	CubesSeamless          // always
	CubesPerFace           // never
)

// A LayerRule says how an array's coordinate becomes a layer.
type LayerRule uint8

const (
	LayersHalfUp    LayerRule = iota // the nearest; 0.5 gives 1
	LayersHalfEven                   // the nearest; 0.5 gives 0 and 1.5 gives 2
	LayersTruncated                  // 0.99 gives 0
)

var (
	layerRuleNames  = enum.Names[LayerRule]{"half_up", "half_even", "truncated"}
	arithmeticNames = enum.Names[Arithmetic]{"exact", "nvidia"}
	schemeNames     = enum.Names[Scheme]{"gl", "vulkan", "d3d"}
	cubeRuleNames   = enum.Names[CubeRule]{"by_state", "seamless", "per_face"}
)

func (a Arithmetic) String() string { return arithmeticNames.Name(a) }
func (s Scheme) String() string     { return schemeNames.Name(s) }
func (c CubeRule) String() string   { return cubeRuleNames.Name(c) }
func (l LayerRule) String() string  { return layerRuleNames.Name(l) }

// UnmarshalText reads "half_up", "half_even" or "truncated".
func (l *LayerRule) UnmarshalText(text []byte) error { return layerRuleNames.Parse(l, text) }

// UnmarshalText reads "exact" or "nvidia".
func (a *Arithmetic) UnmarshalText(text []byte) error { return arithmeticNames.Parse(a, text) }

// UnmarshalText reads "gl", "vulkan" or "d3d".
func (s *Scheme) UnmarshalText(text []byte) error { return schemeNames.Parse(s, text) }

// UnmarshalText reads "by_state", "seamless" or "per_face".
func (c *CubeRule) UnmarshalText(text []byte) error { return cubeRuleNames.Parse(c, text) }

var profiles = []Profile{
	{Name: "gl", Summary: "OpenGL 4.6: the specification's formulas"},
	{Name: "d3d11", Summary: "Direct3D 11", API: D3D11, Anisotropy: SchemeD3D, LimitEachBias: true, MipTiesUp: true,
		Cubes: CubesSeamless, Layers: LayersHalfEven},
	{Name: "d3d12", Summary: "Direct3D 12", API: D3D12, Anisotropy: SchemeD3D, LimitEachBias: true, MipTiesUp: true,
		Cubes: CubesSeamless, Layers: LayersHalfEven},
	{Name: "vulkan", Summary: "Vulkan", API: Vulkan, Anisotropy: SchemeVulkan},
	{Name: "metal", Summary: "Metal; what Apple does not publish follows Vulkan, unverified",
		API: Metal, Anisotropy: SchemeVulkan, Cubes: CubesSeamless},
	{Name: "webgpu", Summary: "WebGPU, with Vulkan's formulas",
		API: WebGPU, Anisotropy: SchemeVulkan, Cubes: CubesSeamless},
	{Name: "webgl1", Summary: "WebGL 1, with EXT_shader_texture_lod and EXT_sRGB",
		API: WebGL1, SRGB: SRGBWithoutMips, HalfSwitch: true, Cubes: CubesPerFace},
	{Name: "webgl2", Summary: "WebGL 2", API: WebGL2, SRGB: SRGBMipsWithAlpha, Cubes: CubesSeamless},
	{Name: "nvidia", Summary: "measured: an NVIDIA H100 or H200 under OpenGL, bit for bit",
		Arithmetic: NVIDIA, BiasLimit: 15, StateBits: 8, MipTiesUp: true, Layers: LayersHalfEven, LenientIntegers: true,
		writes: "nvidia"},
	{Name: "llvmpipe", Summary: "measured: Mesa 22.3's software driver under OpenGL",
		LinearLog2: true, ClampFaces: true, PolynomialSRGB: true, Mips: texture.BilinearTap, Layers: LayersHalfEven,
		BlendsReductions: true, writes: "llvmpipe"},
}

// Profiles returns the built-in profiles. The first is the default.
func Profiles() []Profile { return slices.Clone(profiles) }

// ProfileNamed returns a built-in profile.
func ProfileNamed(name string) (Profile, error) {
	return enum.Pick(profiles, func(p Profile) string { return p.Name }, name)
}

// writeTables have a row for each code: the least float32 that a device wrote
// as that code to an sRGB target, and to a plain one.
//
//go:embed writes/*.csv
var writeTables embed.FS

// WriteThresholds returns the least linear value that is stored as each code,
// from 1 to 255, in an 8-bit render target.
func (p Profile) WriteThresholds(curve texture.Curve) func(code int) float32 {
	table, err := writeTables.ReadFile("writes/" + p.writes + ".csv")
	column, inHardware := map[texture.Curve]int{texture.SRGB: 1, texture.NoCurve: 2}[curve]
	if err != nil || !inHardware {
		return curve.Threshold
	}
	rows := strings.Fields(string(table))
	return func(code int) float32 {
		x, _ := strconv.ParseFloat(strings.Split(rows[code], ",")[column], 32)
		return float32(x)
	}
}
