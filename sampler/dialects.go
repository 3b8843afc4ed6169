package sampler

import (
	"fmt"
	"slices"
	"strings"

	"github.com/regress/regress/internal/config"
	"github.com/regress/regress/internal/enum"
	"github.com/regress/regress/vec"
)

// The names and numbers below are those of d3d11.h, d3d12.h, vulkan_core.h,
// glcorearb.h, MTLSampler.h, webgpu.h and glTF 2.0.
var dialects = []*dialect{
	{apis: []API{GL, D3D11, D3D12, Vulkan, Metal, WebGPU, WebGL1, WebGL2}}, // our own keys alone
	{apis: []API{D3D11}, prefix: "d3d11", fields: d3dFields, zeros: d3dZeros, gated: true},
	{apis: []API{D3D12}, prefix: "d3d12", fields: d3dFields, zeros: d3dZeros, gated: true},
	{apis: []API{Vulkan}, prefix: "vk", fields: vulkanFields, gated: true, startsZeroed: true,
		zeros: []string{"magFilter", "minFilter", "mipmapMode", "maxAnisotropy", "maxLod", "borderColor"},
		open:  []string{"pNext", "_marker"}},
	{apis: []API{GL, WebGL1, WebGL2}, prefix: "gl", fields: glFields},
	{apis: []API{Metal}, prefix: "mtl", fields: metalFields},
	{apis: []API{WebGPU}, prefix: "wgpu", fields: webGPUFields, zeros: []string{"lodMaxClamp", "maxAnisotropy"},
		open: []string{"nextInChain", "label"}},
	{name: "gltf", apis: []API{WebGL2}, prefix: "gl", open: []string{"extras", "extensions"}, fields: map[string]field{
		"magFilter": glMag, "minFilter": glMin, "wrapS": glWrap(setU), "wrapT": glWrap(setV), "name": ignored,
	}},
}

func setMin(r *reading, _ string, f Filter)      { r.Min = f }
func setMag(r *reading, _ string, f Filter)      { r.Mag = f }
func setMip(r *reading, _ string, f MipFilter)   { r.Mip = f }
func setU(r *reading, _ string, a Address)       { r.AddressU = a }
func setV(r *reading, _ string, a Address)       { r.AddressV = a }
func setW(r *reading, _ string, a Address)       { r.AddressW = a }
func setBorder(r *reading, _ string, c vec.Vec4) { r.Border = c }

func setComparison(r *reading, _ string, c Comparison) { r.Comparison = c }
func setReduction(r *reading, _ string, m Reduction)   { r.Reduction = m }

// comparisons numbers the tests from first on. Every API has them in the same order.
func comparisons(first int, names string) (options []option[Comparison]) {
	for i, name := range strings.Fields(names) {
		options = append(options, option[Comparison]{name, first + i, Never + Comparison(i)})
	}
	return options
}

const usualComparisons = "never less equal less_equal greater not_equal greater_equal always"

// whenComparing is the field of a test that another field turns on. Until then it may hold anything.
func whenComparing(prefix string, options []option[Comparison]) field {
	return func(r *reading, s config.Setting) error {
		r.testErr = oneOf(prefix, options, func(r *reading, _ string, c Comparison) { r.test = c })(r, s)
		return nil
	}
}

func setComparing(r *reading, _ string, on bool) { r.comparing = on }

type addressStore = func(*reading, string, Address)

var (
	filters = []option[Filter]{{"nearest", 0, Nearest}, {"linear", 1, Linear}}
	truths  = []option[bool]{{"false no", 0, false}, {"true yes", 1, true}}
	borders = []option[vec.Vec4]{
		{"transparent_black", 0, vec.Vec4{}}, {"opaque_black", 1, vec.Vec4{W: 1}}, {"opaque_white", 2, white},
	}
)

// Direct3D.

var d3dZeros = []string{
	"Filter", "AddressU", "AddressV", "AddressW", "MaxAnisotropy", "BorderColor", "MinLOD", "MaxLOD",
}

var d3dFields = map[string]field{
	"Filter": d3dFilter, "AddressU": d3dAddress(setU), "AddressV": d3dAddress(setV), "AddressW": d3dAddress(setW),
	"MipLODBias": as("lod_bias"), "MaxAnisotropy": anisotropy,
	"MinLOD": as("min_lod"), "MaxLOD": as("max_lod"),
	"BorderColor": d3dBorder, "FloatBorderColor": as("border"), "UintBorderColor": as("border"),
	"ComparisonFunc": d3dComparison, "Flags": d3dFlags,
	"ShaderRegister": ignored, "RegisterSpace": ignored, "ShaderVisibility": ignored,
}

// d3dBorder reads four numbers, or a static sampler's enum.
func d3dBorder(r *reading, s config.Setting) error {
	if len(s.Values) != 1 {
		return as("border")(r, s)
	}
	integers := []option[vec.Vec4]{{"opaque_black_uint", 3, vec.Vec4{W: 1}}, {"opaque_white_uint", 4, white}}
	return oneOf("static_border_color", slices.Concat(borders, integers), setBorder)(r, s)
}

func d3dComparison(r *reading, s config.Setting) error {
	prefix := map[API]string{D3D11: "COMPARISON", D3D12: "COMPARISON_FUNC"}[r.api]
	return whenComparing(prefix, comparisons(1, strings.ToUpper(usualComparisons)))(r, s)
}

var d3dFlags = flags("sampler_flag", []option[func(*reading)]{
	{"uint_border_color", 0x1, func(*reading) {}},
	{"non_normalized_coordinates", 0x2, func(r *reading) {
		r.Unnormalized = true
		if r.api == D3D12 { // Direct3D 11 has no such flag
			r.score++
		}
	}},
})

// d3dFilters are the low bits of a filter. What it does with its texels is two more bits, and a prefix of the name.
var (
	d3dFilters = []option[int]{
		{name: "MIN_MAG_MIP_POINT", number: 0x00},
		{name: "MIN_MAG_POINT_MIP_LINEAR", number: 0x01},
		{name: "MIN_POINT_MAG_LINEAR_MIP_POINT", number: 0x04},
		{name: "MIN_POINT_MAG_MIP_LINEAR", number: 0x05},
		{name: "MIN_LINEAR_MAG_MIP_POINT", number: 0x10},
		{name: "MIN_LINEAR_MAG_POINT_MIP_LINEAR", number: 0x11},
		{name: "MIN_MAG_LINEAR_MIP_POINT", number: 0x14},
		{name: "MIN_MAG_MIP_LINEAR", number: 0x15},
		{name: "MIN_MAG_ANISOTROPIC_MIP_POINT", number: 0x54},
		{name: "ANISOTROPIC", number: 0x55},
	}
	d3dReductions = []option[Reduction]{
		{"", 0, Average}, {"COMPARISON_", 0x80, Average}, {"MINIMUM_", 0x100, Minimum}, {"MAXIMUM_", 0x180, Maximum},
	}
)

func d3dFilter(r *reading, s config.Setting) error {
	const mipBit, magBit, minBit, anisotropicBit, reductionBits = 0x01, 0x04, 0x10, 0x40, 0x180
	kind := d3dReductions[0]
	for _, text := range r.spellings(strings.Join(s.Values, ",")) {
		number, _ := config.Number(text)
		for _, o := range d3dReductions[1:] {
			numbered := int(vec.Clamp(number, 0, 1<<20))&reductionBits == o.number
			if numbered || strings.HasPrefix(r.bare(text, "filter"), enum.Fold(o.name)) {
				kind = o
			}
		}
	}
	r.comparing, r.Reduction = kind.name == "COMPARISON_", kind.value
	var options []option[int]
	for _, o := range d3dFilters {
		options = append(options, option[int]{kind.name + o.name, kind.number | o.number, o.number})
	}
	return oneOf("filter", options, func(r *reading, _ string, bits int) {
		r.Min, r.Mag = filters[bits/minBit&1].value, filters[bits/magBit&1].value
		r.Mip = [...]MipFilter{MipNearest, MipLinear}[bits&mipBit]
		r.anisotropic = bits&anisotropicBit != 0
	})(r, s)
}

func d3dAddress(store addressStore) field {
	const unset = MirrorOnce + 1
	options := []option[Address]{
		{"", 0, unset}, {"WRAP", 1, Repeat}, {"MIRROR", 2, Mirror}, {"CLAMP", 3, Clamp}, {"BORDER", 4, Border},
		{"MIRROR_ONCE", 5, MirrorOnce},
	}
	return func(r *reading, s config.Setting) error {
		prefix := map[API]string{D3D11: "TEXTURE_ADDRESS", D3D12: "TEXTURE_ADDRESS_MODE"}[r.api]
		return oneOf(prefix, options, func(r *reading, field string, mode Address) {
			delete(r.invalid, field)
			if mode != unset {
				store(r, field, mode)
				return
			}
			wrap := fmt.Sprintf("%s_%s_WRAP", strings.ToUpper(r.dialect.prefix), prefix)
			r.invalid[field] = Finding{"invalid",
				field + " is 0, which is not an address mode, so the sampler cannot be created",
				"set it, even if it is not used: " + wrap + " is 1"}
		})(r, s)
	}
}

// Vulkan.

var vulkanFields = map[string]field{
	"magFilter": oneOf("filter", filters, setMag), "minFilter": oneOf("filter", filters, setMin),
	"mipmapMode": oneOf("sampler_mipmap_mode",
		[]option[MipFilter]{{"nearest", 0, MipNearest}, {"linear", 1, MipLinear}}, setMip),
	"addressModeU": vulkanAddress(setU), "addressModeV": vulkanAddress(setV), "addressModeW": vulkanAddress(setW),
	"mipLodBias": as("lod_bias"), "maxAnisotropy": anisotropy,
	"minLod": as("min_lod"), "maxLod": as("max_lod"),
	"anisotropyEnable": oneOf("", truths, func(r *reading, _ string, on bool) {
		r.anisotropic, r.anisotropyOff = on, !on
	}),
	"borderColor": vulkanBorder, "customBorderColor": customBorder, "pNext.customBorderColor": customBorder,
	"pNext.customBorderColor.float32": customBorder,
	"compareEnable":                   oneOf("", truths, setComparing),
	"compareOp": whenComparing("compare_op",
		comparisons(0, "never less equal less_or_equal greater not_equal greater_or_equal always")),
	"unnormalizedCoordinates": oneOf("", truths, func(r *reading, _ string, on bool) { r.Unnormalized = on }),
	"reductionMode":           vulkanReduction, "pNext.reductionMode": vulkanReduction,
	"sType": ignored, "pNext": ignored,
	"flags": flags("sampler_create", []option[func(*reading)]{
		{"non_seamless_cube_map", 0x4, func(r *reading) { r.Seamless = PerFace }},
	}),
}

// A typedBorder is one of Vulkan's. A custom one has no colour of its own.
type typedBorder struct {
	colour *vec.Vec4
	kind   BorderKind
}

var vulkanBorder = oneOf("border_color", []option[typedBorder]{
	{"float_transparent_black", 0, typedBorder{&vec.Vec4{}, FloatBorder}},
	{"int_transparent_black", 1, typedBorder{&vec.Vec4{}, IntegerBorder}},
	{"float_opaque_black", 2, typedBorder{&vec.Vec4{W: 1}, FloatBorder}},
	{"int_opaque_black", 3, typedBorder{&vec.Vec4{W: 1}, IntegerBorder}},
	{"float_opaque_white", 4, typedBorder{&white, FloatBorder}},
	{"int_opaque_white", 5, typedBorder{&white, IntegerBorder}},
	{"float_custom", 1000287003, typedBorder{nil, FloatBorder}},
	{"int_custom", 1000287004, typedBorder{nil, IntegerBorder}},
}, func(r *reading, _ string, border typedBorder) {
	r.BorderKind = border.kind
	if border.colour != nil {
		r.Border = *border.colour
	}
})

var customBorder = as("border")

var vulkanReduction = oneOf("sampler_reduction_mode",
	[]option[Reduction]{{"weighted_average", 0, Average}, {"min", 1, Minimum}, {"max", 2, Maximum}}, setReduction)

func vulkanAddress(store addressStore) field {
	return oneOf("sampler_address_mode", []option[Address]{
		{"repeat", 0, Repeat}, {"mirrored_repeat", 1, Mirror}, {"clamp_to_edge", 2, Clamp},
		{"clamp_to_border", 3, Border}, {"mirror_clamp_to_edge", 4, MirrorOnce},
	}, store)
}

// OpenGL and WebGL.

var (
	glMin = oneOf("", glFilters, func(r *reading, _ string, s State) { r.Min, r.Mip = s.Min, s.Mip })
	glMag = oneOf("", glFilters[:2], func(r *reading, _ string, s State) { r.Mag = s.Min })

	glFilters = []option[State]{
		{"NEAREST", 0x2600, State{Min: Nearest, Mip: MipNone}},
		{"LINEAR", 0x2601, State{Min: Linear, Mip: MipNone}},
		{"NEAREST_MIPMAP_NEAREST", 0x2700, State{Min: Nearest, Mip: MipNearest}},
		{"LINEAR_MIPMAP_NEAREST", 0x2701, State{Min: Linear, Mip: MipNearest}},
		{"NEAREST_MIPMAP_LINEAR", 0x2702, State{Min: Nearest, Mip: MipLinear}},
		{"LINEAR_MIPMAP_LINEAR", 0x2703, State{Min: Linear, Mip: MipLinear}},
	}

	glFields = map[string]field{
		"TEXTURE_MAG_FILTER": glMagOrMipmap, "TEXTURE_MIN_FILTER": glMin,
		"TEXTURE_WRAP_S": glWrap(setU), "TEXTURE_WRAP_T": glWrap(setV), "TEXTURE_WRAP_R": glWrap(setW),
		"TEXTURE_LOD_BIAS": as("lod_bias"), "TEXTURE_MIN_LOD": as("min_lod"), "TEXTURE_MAX_LOD": as("max_lod"),
		"TEXTURE_BASE_LEVEL": as("base_level"), "TEXTURE_MAX_LEVEL": as("max_level"),
		"TEXTURE_MAX_ANISOTROPY": anisotropy,
		"TEXTURE_BORDER_COLOR":   as("border"), "TEXTURE_CUBE_MAP_SEAMLESS": as("seamless"),
		"TEXTURE_COMPARE_MODE": oneOf("", []option[bool]{
			{"NONE ZERO FALSE POINTS NO_ERROR", 0, false}, // tracers print any of the names that 0 has
			{"COMPARE_REF_TO_TEXTURE COMPARE_R_TO_TEXTURE", 0x884E, true},
		}, setComparing),
		"TEXTURE_SRGB_DECODE": oneOf("", []option[bool]{{"DECODE", 0x8A49, false}, {"SKIP_DECODE", 0x8A4A, true}},
			func(r *reading, _ string, skip bool) { r.SkipDecode = skip }),
		"TEXTURE_IMMUTABLE_FORMAT": as("immutable"), "TEXTURE_IMMUTABLE_LEVELS": glImmutableLevels,
		"TEXTURE_SWIZZLE_R": glSwizzle("RED", 0x1903), "TEXTURE_SWIZZLE_G": glSwizzle("GREEN", 0x1904),
		"TEXTURE_SWIZZLE_B": glSwizzle("BLUE", 0x1905), "TEXTURE_SWIZZLE_A": glSwizzle("ALPHA", 0x1906),
		"TEXTURE_SWIZZLE_RGBA": notModelled, "DEPTH_TEXTURE_MODE": notModelled,
		"DEPTH_STENCIL_TEXTURE_MODE": notModelled, "GENERATE_MIPMAP": notModelled, "TEXTURE_PRIORITY": ignored,
		"TEXTURE_COMPARE_FUNC": whenComparing("",
			comparisons(0x200, "NEVER LESS EQUAL LEQUAL GREATER NOTEQUAL GEQUAL ALWAYS")),
		"TEXTURE_REDUCTION_MODE": oneOf("", []option[Reduction]{
			{"WEIGHTED_AVERAGE", 0x9367, Average}, {"MIN", 0x8007, Minimum}, {"MAX", 0x8008, Maximum},
		}, setReduction),
		glTarget: oneOf("", []option[bool]{
			{"TEXTURE_1D", 0x0DE0, false}, {"TEXTURE_2D", 0x0DE1, false}, {"TEXTURE_3D", 0x806F, false},
			{"TEXTURE_1D_ARRAY", 0x8C18, false}, {"TEXTURE_2D_ARRAY", 0x8C1A, false},
			{"TEXTURE_CUBE_MAP", 0x8513, false}, {"TEXTURE_CUBE_MAP_ARRAY", 0x9009, false},
			{"TEXTURE_RECTANGLE", 0x84F5, true},
		}, setRectangle),
	}
)

// glMagOrMipmap knows the common slip of giving the mag filter the min filter's value.
func glMagOrMipmap(r *reading, s config.Setting) error {
	slip := oneOf("", glFilters[2:], func(r *reading, field string, _ State) {
		r.invalid[field] = Finding{"invalid",
			field + " cannot use mips, so the call fails with GL_INVALID_ENUM and changes nothing",
			"set it to LINEAR or NEAREST"}
	})
	if slip(r, s) == nil {
		return nil
	}
	return glMag(r, s)
}

func glImmutableLevels(r *reading, s config.Setting) error {
	levels, err := config.Number(r.plain(strings.Join(s.Values, ",")))
	if err != nil {
		return s.Errorf("%w", err)
	}
	r.Immutable = r.Immutable || levels > 0
	return nil
}

// glSwizzle is a channel's swizzle, which a dump of the whole state has even where it changes nothing.
func glSwizzle(channel string, number int) field {
	unchanged := oneOf("", []option[bool]{{channel, number, true}}, func(*reading, string, bool) {})
	return func(r *reading, s config.Setting) error {
		if unchanged(r, s) == nil {
			return nil
		}
		return notModelled(r, s)
	}
}

// notModelled is a field that changes what lookups give, but nothing that lint looks for.
func notModelled(r *reading, s config.Setting) error {
	r.guess(s, "regress does not model this setting", "it is left out")
	return nil
}

// glTarget is the first argument of glTexParameter. It is read before the other keys, since it sets their defaults.
const glTarget = "target"

// setRectangle gives OpenGL's unnormalized coordinates, which are a kind of texture.
func setRectangle(r *reading, _ string, rectangle bool) {
	if rectangle {
		r.Unnormalized, r.Min, r.Mip = true, Linear, MipNone
		r.AddressU, r.AddressV, r.AddressW = Clamp, Clamp, Clamp
	}
}

func glWrap(store addressStore) field {
	modes := oneOf("", []option[Address]{
		{"REPEAT", 0x2901, Repeat}, {"MIRRORED_REPEAT", 0x8370, Mirror}, {"CLAMP_TO_EDGE", 0x812F, Clamp},
		{"CLAMP_TO_BORDER", 0x812D, Border}, {"MIRROR_CLAMP_TO_EDGE", 0x8743, MirrorOnce},
	}, store)
	legacy := oneOf("", []option[Address]{{"CLAMP", 0x2900, Clamp}}, store)
	return func(r *reading, s config.Setting) error {
		err := modes(r, s)
		if err == nil || r.dialect.name != "" || legacy(r, s) != nil {
			return err
		}
		r.guess(s, "CLAMP blends with the border on some drivers only", "it is taken as CLAMP_TO_EDGE")
		return nil
	}
}

// FromGL returns the state for OpenGL's numbers, as glTF stores them. A 0 leaves
// that part of the zero State as it is.
func FromGL(minFilter, magFilter, wrapS, wrapT int) (State, error) {
	r := reading{dialect: dialects[len(dialects)-1]}
	for i, number := range [...]int{minFilter, magFilter, wrapS, wrapT} {
		if number != 0 {
			name := [...]string{"minFilter", "magFilter", "wrapS", "wrapT"}[i]
			s := config.Setting{Key: []string{name}, Values: []string{fmt.Sprint(number)}}
			if err := r.dialect.fields[name](&r, s); err != nil {
				return State{}, err
			}
		}
	}
	return r.State, nil
}

// Metal.

var metalFields = map[string]field{
	"magFilter": oneOf("SamplerMinMagFilter", filters, setMag),
	"minFilter": oneOf("SamplerMinMagFilter", filters, setMin),
	"mipFilter": oneOf("SamplerMipFilter", []option[MipFilter]{
		{"notMipmapped", 0, MipNone}, {"nearest", 1, MipNearest}, {"linear", 2, MipLinear},
	}, setMip),
	"sAddressMode": metalAddress(setU), "tAddressMode": metalAddress(setV), "rAddressMode": metalAddress(setW),
	"lodBias": as("lod_bias"), "maxAnisotropy": anisotropy,
	"lodMinClamp": as("min_lod"), "lodMaxClamp": as("max_lod"),
	"borderColor":           oneOf("SamplerBorderColor", borders, setBorder),
	"normalizedCoordinates": oneOf("", truths, func(r *reading, _ string, on bool) { r.Unnormalized = !on }),
	"compareFunction":       oneOf("CompareFunction", comparisons(0, usualComparisons), setComparison),
	"reductionMode": oneOf("SamplerReductionMode", []option[Reduction]{
		{"weightedAverage", 0, Average}, {"minimum", 1, Minimum}, {"maximum", 2, Maximum},
	}, setReduction),
	"label": ignored, "lodAverage": ignored, "supportArgumentBuffers": ignored,
}

func metalAddress(store addressStore) field {
	const toZero = MirrorOnce + 1
	return oneOf("SamplerAddressMode", []option[Address]{
		{"clampToEdge", 0, Clamp}, {"mirrorClampToEdge", 1, MirrorOnce}, {"repeat", 2, Repeat},
		{"mirrorRepeat", 3, Mirror}, {"clampToZero", 4, toZero}, {"clampToBorderColor", 5, Border},
	}, func(r *reading, field string, mode Address) {
		r.colouredBorder = r.colouredBorder || mode == Border
		if mode == toZero {
			r.zeroBorder, mode = true, Border
		}
		store(r, field, mode)
	})
}

// WebGPU, in which 0 is "undefined" and means the default.

var (
	webGPUFilters = []option[Filter]{{"undefined", 0, Nearest}, {"nearest", 1, Nearest}, {"linear", 2, Linear}}

	webGPUFields = map[string]field{
		"magFilter": oneOf("FilterMode", webGPUFilters, setMag),
		"minFilter": oneOf("FilterMode", webGPUFilters, setMin),
		"mipmapFilter": oneOf("MipmapFilterMode", []option[MipFilter]{
			{"undefined", 0, MipNearest}, {"nearest", 1, MipNearest}, {"linear", 2, MipLinear},
		}, setMip),
		"addressModeU": webGPUAddress(setU), "addressModeV": webGPUAddress(setV), "addressModeW": webGPUAddress(setW),
		"lodMinClamp": as("min_lod"), "lodMaxClamp": as("max_lod"),
		"maxAnisotropy": anisotropy, "anisotropyClamp": anisotropy, // the second is wgpu's name
		"compare": oneOf("CompareFunction",
			append(comparisons(1, usualComparisons), option[Comparison]{"undefined none", 0, NoComparison}),
			setComparison),
		"label": ignored, "nextInChain": ignored, "borderColor": wgpuBorder,
	}
)

// Borders are wgpu's own addition, so they make another API the likelier.
var wgpuBorder = oneOf("SamplerBorderColor", append([]option[vec.Vec4]{{"none zero", 3, vec.Vec4{}}}, borders...),
	func(r *reading, _ string, colour vec.Vec4) {
		r.Border = colour
		r.score -= unlikely
	})

const unlikely = 100

func webGPUAddress(store addressStore) field {
	return oneOf("AddressMode", []option[Address]{
		{"undefined", 0, Clamp}, {"clamp-to-edge", 1, Clamp}, {"repeat", 2, Repeat}, {"mirror-repeat", 3, Mirror},
		{"clamp-to-border", 4, Border},
	}, func(r *reading, field string, mode Address) {
		if mode == Border {
			r.score -= unlikely
		}
		store(r, field, mode)
	})
}
