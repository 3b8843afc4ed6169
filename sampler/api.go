package sampler

import (
	"math"

	"github.com/regress/regress/internal/enum"
	"github.com/regress/regress/vec"
)

// An API is a way for programs to describe samplers.
type API uint8

const (
	GL API = iota
	D3D11
	D3D12
	Vulkan
	Metal
	WebGPU
	WebGL1
	WebGL2
)

var apiNames = enum.Names[API]{"gl", "d3d11", "d3d12", "vulkan", "metal", "webgpu", "webgl1", "webgl2"}

// String returns the name of the API, which is also that of its profile.
func (a API) String() string { return apiNames.Name(a) }

// Defaults returns the state of a sampler in which nothing has been set.
// Vulkan has none, and gives the zero State.
func (a API) Defaults() State { return apis[a].defaults }

// ClampsLevels reports whether the API can be told that a mip chain stops short of 1 x 1.
func (a API) ClampsLevels() bool { return !apis[a].noClamps }

// apiRules are what an API allows, and its words for advice.
type apiRules struct {
	defaults    State
	defaultTest Comparison // of a sampler that turns comparison on and names none

	noBias, noClamps  bool // there is no such setting
	noBorder          bool // the API has neither the border nor the mirror-once mode
	noSRGBPVRTC       bool
	noReduction       bool
	reducesTrilinear  bool // a minimum or a maximum is ignored unless all three filters are linear
	noUnnormalized    bool
	noComparison      bool
	noGather          bool
	noLODQuery        bool
	needsWholeChain   bool // or the texture is black
	needsPowerOfTwo   bool // for mips and for wrapping, or the texture is black
	strictAnisotropy  bool // it needs all filters linear
	minLODNotNegative bool
	clampsAnisotropy  bool // and does not refuse one past its limit
	noImmutable       bool

	minLOD, maxLOD, unclamped, maxLevel, trilinear, anisotropy string
}

var (
	glDefaults = State{Min: Nearest, Seamless: PerFace, MinLOD: -1000, MaxLOD: AtMost(1000), MaxLevel: AtMost(1000)}
	unfiltered = State{Min: Nearest, Mag: Nearest, AddressU: Clamp, AddressV: Clamp, AddressW: Clamp}
	white      = vec.V4(1, 1, 1, 1)
)

func (s State) with(change func(*State)) State {
	change(&s)
	return s
}

func glFamily(r apiRules) apiRules {
	r.defaults, r.defaultTest, r.needsWholeChain = glDefaults, LessEqual, true
	r.minLOD, r.maxLOD, r.unclamped = "TEXTURE_MIN_LOD", "TEXTURE_MAX_LOD", "1000"
	r.maxLevel = "TEXTURE_MAX_LEVEL"
	r.anisotropy, r.clampsAnisotropy = "TEXTURE_MAX_ANISOTROPY", true
	r.trilinear = "TEXTURE_MIN_FILTER to LINEAR_MIPMAP_LINEAR"
	return r
}

func direct3D(prefix string, defaultTest Comparison, defaults State) apiRules {
	return apiRules{
		defaultTest: defaultTest, noUnnormalized: prefix == "D3D11", anisotropy: "MaxAnisotropy",
		defaults: defaults, minLOD: "MinLOD", maxLOD: "MaxLOD", unclamped: prefix + "_FLOAT32_MAX",
		maxLevel: "the view's last level", trilinear: "Filter to " + prefix + "_FILTER_MIN_MAG_MIP_LINEAR",
	}
}

var apis = [...]apiRules{
	GL: glFamily(apiRules{}),
	WebGL1: glFamily(apiRules{noBias: true, noClamps: true, noBorder: true, noSRGBPVRTC: true, needsPowerOfTwo: true,
		noReduction: true, noUnnormalized: true, noComparison: true, noGather: true, noLODQuery: true,
		noImmutable: true}),
	WebGL2: glFamily(apiRules{noBias: true, noBorder: true, noSRGBPVRTC: true,
		noReduction: true, noUnnormalized: true, noGather: true, noLODQuery: true}),
	D3D11: direct3D("D3D11", Never,
		State{AddressU: Clamp, AddressV: Clamp, AddressW: Clamp, Border: white, MinLOD: -math.MaxFloat32}),
	D3D12: direct3D("D3D12", LessEqual, State{MaxAnisotropy: 16, Border: white}), // CD3DX12_STATIC_SAMPLER_DESC's
	Vulkan: {
		defaultTest: Never, anisotropy: "maxAnisotropy",
		minLOD: "minLod", maxLOD: "maxLod", unclamped: "VK_LOD_CLAMP_NONE",
		maxLevel: "the view's last level", trilinear: "mipmapMode to VK_SAMPLER_MIPMAP_MODE_LINEAR",
	},
	Metal: {
		defaults: unfiltered.with(func(s *State) { s.Mip = MipNone }), reducesTrilinear: true,
		minLOD: "lodMinClamp", maxLOD: "lodMaxClamp", unclamped: "FLT_MAX", anisotropy: "maxAnisotropy",
		maxLevel: "the view's last level", trilinear: "mipFilter to MTLSamplerMipFilterLinear",
	},
	WebGPU: {
		defaults: unfiltered.with(func(s *State) { s.Mip, s.MaxLOD = MipNearest, AtMost(32) }),
		noBias:   true, noBorder: true, noSRGBPVRTC: true, strictAnisotropy: true, minLODNotNegative: true,
		noReduction: true, noUnnormalized: true, noLODQuery: true,
		minLOD: "lodMinClamp", maxLOD: "lodMaxClamp", unclamped: "32",
		anisotropy: "maxAnisotropy", clampsAnisotropy: true,
		maxLevel: "the view's last level", trilinear: `mipmapFilter to "linear"`,
	},
}

// effective returns the state as the profile's device ends up having it.
func (p *Profile) effective(s State, cube bool) State {
	rules := &apis[p.API]
	if rules.noBias {
		s.Bias = 0
	}
	if rules.noClamps {
		s.MinLOD, s.MaxLOD = 0, Limit{}
		s.BaseLevel, s.MaxLevel = 0, Limit{}
	}
	if rules.reducesTrilinear && !s.trilinear() {
		s.Reduction = Average
	}
	if p.StateBits > 0 {
		cut := func(x float32) float32 {
			return float32(math.Ldexp(math.Trunc(math.Ldexp(float64(x), p.StateBits)), -p.StateBits))
		}
		s.Bias, s.MinLOD, s.MaxLOD.value = cut(s.Bias), cut(s.MinLOD), cut(s.MaxLOD.value)
	}
	if s.Min == Nearest && s.Mag == Nearest && s.Mip == MipNearest {
		s.Bias += p.NearestBias
	}
	if p.AnisotropyLinear && s.MaxAnisotropy > 1 {
		s.Min, s.Mag = Linear, Linear
	}
	s.Unnormalized = s.Unnormalized && !cube
	if s.Unnormalized {
		s.Mip, s.MaxAnisotropy = MipNone, 0
	}
	switch p.Cubes {
	case CubesSeamless:
		s.Seamless = Seamless
	case CubesPerFace:
		s.Seamless = PerFace
	}
	if cube && p.ClampFaces {
		s.AddressU, s.AddressV = Clamp, Clamp
	}
	return s
}
