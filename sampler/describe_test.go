package sampler

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

func read(t *testing.T, text string, options ReadOptions) (Description, error) {
	text = cmp.Or(text, "{}")
	return ReadDescription(testenv.File(t, "s.txt", strings.ReplaceAll(text, "; ", "\n")), options)
}

func TestEachAPIsWordsForOneSampler(t *testing.T) {
	for api, texts := range map[API][]string{
		GL: {
			`min = "linear"; mag = "nearest"; mip = "linear"; address_u = "mirror"; address_v = "clamp"; max_lod = 3`,
			`TEXTURE_MIN_FILTER = 9987; GL_TEXTURE_MAG_FILTER = "GL_NEAREST"; TEXTURE_WRAP_S = "gl.MIRRORED_REPEAT"
			texture_wrap_t = 0x812F; TEXTURE_MAX_LOD = 3`,
		},
		D3D11: {`Filter = "D3D11_FILTER_MIN_LINEAR_MAG_POINT_MIP_LINEAR"; AddressU = 2
			AddressV = "D3D11_TEXTURE_ADDRESS_CLAMP"; MaxLOD = "3.0f"; MaxAnisotropy = 8`},
		D3D12: {`Filter = 0x11; AddressU = "D3D12_TEXTURE_ADDRESS_MODE_MIRROR"; AddressV = "clamp"
			MinLOD = "-D3D12_FLOAT32_MAX"; MaxLOD = 3`},
		Vulkan: {`{"minFilter": "VK_FILTER_LINEAR", "mipmapMode": 1, "addressModeU": 1,
			"addressModeV": "VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE", "maxLod": 3,
			"anisotropyEnable": "VK_FALSE", "maxAnisotropy": 16}`},
		Metal: {`minFilter = ".linear"; mipFilter = "MTLSamplerMipFilterLinear"; sAddressMode = "mirrorRepeat"
			lodMaxClamp = 3`},
		WebGPU: {`{"minFilter": "linear", "mipmapFilter": "WGPUMipmapFilterMode_Linear",
			"addressModeU": "mirror-repeat", "lodMaxClamp": 3}`},
		WebGL2: {`{"magFilter": 9728, "minFilter": 9987, "wrapS": 33648, "wrapT": 33071, "max_lod": 3}`},
		WebGL1: {`api = "WebGL1"; [sampler]; TEXTURE_MIN_FILTER = "LINEAR_MIPMAP_LINEAR"; mag = "nearest"
			address_u = "mirror"; address_v = "clamp"; max_lod = 3`},
	} {
		for _, text := range texts {
			d, err := read(t, text, ReadOptions{})
			s := d.State
			if err != nil || d.Profile.Name != api.String() ||
				s.Min != Linear || s.Mag != Nearest || s.Mip != MipLinear ||
				s.AddressU != Mirror || s.AddressV != Clamp || s.MaxLOD != AtMost(3) || s.MaxAnisotropy > 1 {
				t.Errorf("%s\ngives %s, %+v, %v", text, d.Profile.Name, s, err)
			}
		}
	}
}

func TestBadDescriptionsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		`Filter = 21; MaxLODD = 1`:                 `s.txt:2: MaxLODD: unknown key; the nearest is`,
		`Filter = "D3D11_FILTER_TRILINEAR"`:        "MIN_MAG_MIP_LINEAR (21)",
		`Filter = 0x96`:                            "COMPARISON_MIN_MAG_MIP_LINEAR (149)",
		`TEXTURE_WRAP_S = 0`:                       "REPEAT (10497)",
		`minFilter = "linear"`:                     `say which with the key "api"`,
		`compareOp = 8; compareEnable = true`:      "less_or_equal (3)",
		`zeroed = true; TEXTURE_MIN_FILTER = 9987`: "gl has no such thing",
		`max_anisotropy = 32`:                      "outside the range",
		`{"min": "linear",}`:                       "not valid JSON",
		`version = 2`:                              "reads version 1",
	} {
		_, err := read(t, text, ReadOptions{})
		testenv.WantError(t, err, want)
	}
}

func TestLint(t *testing.T) {
	one := func(Place) vec.Vec4 { return white }
	cube, short := indexed(16, 6), painted(float, 16, 16, 1, 3, one)
	lone, odd := painted(float, 16, 16, 6, 1, one), painted(float, 3, 5, 1, 0, one)
	depth, ids := shaped(texture.Format{Layout: "d16"}, 2, 2, 1), shaped(texture.Format{Layout: "r8ui"}, 2, 2, 1)
	const filled = `zeroed = true; Filter = "D3D11_FILTER_MIN_MAG_MIP_LINEAR"; AddressU = 1; AddressV = 1`
	for _, c := range []struct {
		text, profile string
		texture       *texture.Texture
		want          []string // each finding's name, then words that it must have
	}{
		{filled + "; AddressW = 1", "", nil,
			[]string{"max-lod-zero|MaxLOD is 0|levels 1 to N can never be read|D3D11_FLOAT32_MAX"}},
		{filled, "", cube, []string{"invalid|AddressW is 0", "max-lod-zero|levels 1 to 4"}},
		{filled + `; AddressW = 1; MaxLOD = "D3D11_FLOAT32_MAX"`, "", cube, nil},
		{`mipmapMode = 1`, "", nil, []string{"max-lod-zero|VK_LOD_CLAMP_NONE"}},
		{`mipmapMode = 0; maxLod = 0.25`, "", nil, []string{"max-lod-zero|maxLod is 0.25"}},
		{`zeroed = true; mipmapFilter = 2`, "", nil,
			[]string{"invalid|maxAnisotropy", "max-lod-zero|lodMaxClamp to 32"}},
		{`mipmapFilter = "nearest"; maxAnisotropy = 4; lodMinClamp = -1`, "", nil,
			[]string{"invalid|negative", "invalid|all three filters"}},
		{``, "metal", nil, []string{"mips-unused|MTLSamplerMipFilterLinear"}},
		{`TEXTURE_MIN_FILTER = "LINEAR"`, "", nil, []string{"mips-unused|LINEAR_MIPMAP_LINEAR"}},
		{`TEXTURE_MAX_LEVEL = 0`, "", nil, []string{"max-level-low|roughness does nothing"}},
		{`max_lod = 2; min_lod = 1`, "vulkan", cube, []string{"max-lod-low|levels 3 to 4", "min-lod-high"}},
		{`max_lod = 1; min_lod = 2`, "d3d12", nil, []string{"lod-range-inverted"}},
		{``, "gl", short, []string{"incomplete|black|TEXTURE_MAX_LEVEL to 2"}},
		{`max_level = 2`, "gl", short, nil},
		{`max_level = 2`, "webgl1", short, []string{"incomplete|every level"}},
		{``, "webgl2", lone, []string{"incomplete|generate mips"}},
		{``, "d3d11", lone, []string{"no-mips"}},
		{``, "webgl1", odd, []string{"not-power-of-two|CLAMP_TO_EDGE"}},
		{`lod_bias = 1; address_u = "border"`, "webgl2", nil, []string{"unsupported|bias", "unsupported|border"}},
		{``, "gl", cube, []string{"cube-seams|TEXTURE_CUBE_MAP_SEAMLESS"}},
		{`TEXTURE_MIN_FILTER = "LINEAR"; TEXTURE_COMPARE_MODE = 0x884E`, "", depth, nil},
		{`TEXTURE_MIN_FILTER = "LINEAR"; TEXTURE_COMPARE_MODE = 0x884E`, "", nil, nil},
		{`comparison = "less"`, "gl", odd, []string{"not-depth|rgba32f"}},
		{`comparison = "less"`, "d3d11", shaped(texture.Format{Layout: "r32f"}, 2, 2, 1), nil},
		{`compareFunction = "never"`, "", nil, []string{"mips-unused"}},
		{`comparison = "less"; reduction = "min"`, "vulkan", nil, []string{"invalid|cannot also"}},
		{`zeroed = true; Filter = 0x80; AddressU = 1; AddressV = 1; AddressW = 1`, "", depth,
			[]string{"invalid|ComparisonFunc is 0"}},
		{`reduction = "max"; unnormalized = true`, "webgpu", nil,
			[]string{"unsupported|maximum", "unsupported|unnormalized"}},
		{`unnormalizedCoordinates = true; addressModeU = 2; addressModeV = 3`, "", depth, nil},
		{`unnormalizedCoordinates = true; maxLod = 1; minFilter = 1`, "", cube,
			[]string{"invalid|modes that clamp", "invalid|minLod and maxLod to 0", "invalid|same min and mag",
				"invalid|no array", "max-lod-low"}},
		{`target = "GL_TEXTURE_RECTANGLE"`, "", depth, nil},
		{`TEXTURE_WRAP_S = "REPEAT"; target = 0x84F5`, "", depth, []string{"invalid|modes that clamp"}},
		{`Filter = 0; AddressU = 3; AddressV = 3; MaxLOD = 0; MipLODBias = 1; Flags = 2`, "", depth,
			[]string{"invalid|d3d12|no bias"}},
		{`comparison = "less"`, "webgl1", nil, []string{"unsupported|depth comparison"}},
		{`api = "metal"; reductionMode = ".minimum"`, "", depth, []string{"unsupported|all three filters"}},
		{`mip = "none"`, "gl", ids, []string{"incomplete|integers|NEAREST"}},
		{``, "d3d11", ids, []string{"invalid|integers"}},
		{``, "webgpu", ids, nil},
	} {
		d := testenv.Must(read(t, c.text, ReadOptions{Profile: c.profile}))
		got := append(d.Findings, Lint(d.State, d.Profile, c.texture)...)
		if !slices.EqualFunc(got, c.want, func(f Finding, want string) bool {
			parts := strings.Split(want, "|")
			unsaid := func(p string) bool { return !strings.Contains(f.Message+f.Fix, p) }
			return f.Name == parts[0] && !slices.ContainsFunc(parts[1:], unsaid)
		}) {
			t.Errorf("%s under %q:\n got %q\nwant %q", c.text, c.profile, got, c.want)
		}
	}
}

func TestProbeFilesAsSpreadsheetsSaveThem(t *testing.T) {
	tex, want := indexed(4, 1), []Lookup{{Coord: vec.V3(0.5, -0.25, 0), LOD: 1}, {Coord: vec.V3(1, 2, 0), LOD: 1e-3}}
	for _, text := range []string{
		"u,v,lod\n0.5,-0.25,1\n1,2,0.001",
		"\ufeffU, V, LOD\r\n\r\n0.5, -0.25, 1\r\n,,\r\n1, 2, 1E-3\r\n\r\n",
		"sep=;\nlod;v;u;;\n1;-0,25;0,5;;\n0,001;2;1;;\n",
		"Probes of u and v, for the floor\n\nnote\tu\tv\tlevel\n\t.5\t−0.25\t+1\nsecond\t1\t2\t0.001\n",
		"\"u\",\"v\",\"lod\"\r\"0,5\",\"-0,25\",\"1\"\r1,2,\"0,001\"\r",
		"# u v lod\n0.5  -0.25 1\n# a comment\n1 2 0.001\n",
	} {
		if got, err := ReadProbes(testenv.File(t, "p.csv", text), tex); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
	for text, message := range map[string]string{
		"0.5,0.5,1":                 "need a header",
		"x,y,z,lod\n1,1,1,1":        "probes of a 2D texture",
		"u,v\n1,1":                  "u,v,lod or",
		"u,v,lod":                   "no rows",
		"u,v,lod,U\n1,1,1,1":        "p.csv:1: there are two columns for u",
		"u,v,lod\n\n0,5,0,5,1":      "p.csv:3: 5 values under 3 columns",
		"t\nu,v,lod\n1,,1":          "p.csv:3: v is empty",
		"u,v,lod\n1,1,1\nTotal,1,1": `p.csv:3: u: "Total" is not a number`,
		"u;v;lod\n0,5;1.000;1":      "decimal mark",
	} {
		_, err := ReadProbes(testenv.File(t, "p.csv", text), tex)
		testenv.WantError(t, err, message)
	}
}

func TestEachAPIsWordsForTheRestOfTheUnit(t *testing.T) {
	shadow, least, greatest := State{Comparison: LessEqual}, State{Reduction: Minimum}, State{Reduction: Maximum}
	texels, mirrored := State{Unnormalized: true}, State{AddressW: Mirror}
	for text, want := range map[string]State{
		`comparison = "less-equal"`: shadow,
		`Filter = "D3D11_FILTER_COMPARISON_MIN_MAG_MIP_LINEAR"; ComparisonFunc = "D3D11_COMPARISON_LESS_EQUAL"`: shadow,

		`ComparisonFunc = "D3D12_COMPARISON_FUNC_GREATER"; Filter = 0x95`:      {Comparison: Greater},
		`api = "d3d12"; Filter = 0x95`:                                         shadow,
		`api = "d3d11"; Filter = 0x95`:                                         {Comparison: Never},
		`Filter = 0x15; ComparisonFunc = "anything"`:                           {},
		`compareEnable = "VK_TRUE"; compareOp = "VK_COMPARE_OP_LESS_OR_EQUAL"`: shadow,
		`compareEnable = false; compareOp = 3`:                                 {},
		`TEXTURE_COMPARE_MODE = "COMPARE_REF_TO_TEXTURE"`:                      shadow,
		`TEXTURE_COMPARE_MODE = 0x884E; TEXTURE_COMPARE_FUNC = 0x206`:          {Comparison: GreaterEqual},
		`TEXTURE_COMPARE_FUNC = "GL_LESS"`:                                     {},
		`compareFunction = "MTLCompareFunctionLessEqual"`:                      shadow,
		`compareFunction = 5`:                                                  {Comparison: NotEqual},
		`compare = "less-equal"`:                                               shadow,
		`compare = 4`:                                                          shadow,
		`compare = "undefined"`:                                                {},
		`Filter = "D3D12_FILTER_MINIMUM_MIN_MAG_MIP_LINEAR"`:                   least,
		`Filter = 0x1d5`:                                                       greatest,
		`maxLod = 1; reductionMode = "VK_SAMPLER_REDUCTION_MODE_MIN_EXT"`:      least,
		`{"maxLod": 1, "pNext": {"sType": 1000130001, "reductionMode": 2}}`:    greatest,
		`GL_TEXTURE_REDUCTION_MODE_ARB = "GL_MAX"`:                             greatest,
		`reductionMode = "MTLSamplerReductionModeMinimum"`:                     least,
		`unnormalizedCoordinates = true`:                                       texels,
		`normalizedCoordinates = "NO"`:                                         texels,
		`Flags = "D3D12_SAMPLER_FLAG_UINT_BORDER_COLOR | D3D12_SAMPLER_FLAG_NON_NORMALIZED_COORDINATES"`: texels,
		`api = "d3d12"; Flags = 2`:                                 texels,
		`target = "TEXTURE_RECTANGLE_ARB"`:                         texels,
		`target = "gl.TEXTURE_3D"`:                                 {},
		`TEXTURE_COMPARE_MODE_ARB = "GL_COMPARE_R_TO_TEXTURE_ARB"`: shadow,
		`AddressW = 2`:                                             mirrored,
		`TEXTURE_WRAP_R = "MIRRORED_REPEAT"`:                       mirrored,
		`rAddressMode = "mirrorRepeat"`:                            mirrored,
		`addressModeW = "mirror-repeat"`:                           mirrored,
	} {
		d, err := read(t, text, ReadOptions{})
		got := State{Comparison: d.State.Comparison, Reduction: d.State.Reduction, Unnormalized: d.State.Unnormalized}
		if d.State.AddressW == Mirror {
			got.AddressW = Mirror
		}
		if err != nil || got != want {
			t.Errorf("%s\ngives %+v, %v", text, got, err)
		}
	}
}

func TestProbesOfEveryKind(t *testing.T) {
	flat, cube, row, box := indexed(4, 1), indexed(4, 6), shaped(float, 4, 1, 1), shaped(float, 4, 4, 4)
	for _, c := range []struct {
		texture *texture.Texture
		text    string
		want    Lookup
	}{
		{flat, "u=1, v=2, lod=3, ref=0, Offset_U=-8",
			Lookup{Coord: vec.V3(1, 2, 0), LOD: 3, Ref: Against(0), Offset: [3]int8{-8}}},
		{flat, "u=1,v=2,gather=3,offset_v=31",
			Lookup{Kind: Gather, Coord: vec.V3(1, 2, 0), Channel: 3, Offset: [3]int8{1: 31}}},
		{cube, "x=1,y=2,z=3,lod=0,gather=0,layer=4", Lookup{Kind: Gather, Coord: vec.V3(1, 2, 3), Layer: 4}},
		{row, "u=1,lod=2", Lookup{Coord: vec.V3(1, 0.5, 0), LOD: 2}},
		{row, "u=1,du/dx=2,dudy=0,query_lod=1", Lookup{Kind: QueryLOD, Coord: vec.V3(1, 0.5, 0), DX: vec.Vec3{X: 2}}},
		{box, "u=1,v=2,w=3,lod=0,offset_w=1", Lookup{Coord: vec.V3(1, 2, 3), Offset: [3]int8{2: 1}}},
		{box, "i=1,j=2,k=3,lod=0", Lookup{Kind: Fetch, Coord: vec.V3(1, 2, 3)}},
		{box, "query_size=2", Lookup{Kind: QuerySize, LOD: 2}},
	} {
		if got, err := ParseProbe(c.text, c.texture); err != nil || got != c.want {
			t.Errorf("%s gives %+v, %v", c.text, got, err)
		}
	}
	for _, c := range []struct {
		texture       *texture.Texture
		text, message string
	}{
		{flat, "u=0,v=0,lod=0,ofset_u=1", `"ofset_u" is not a key`},
		{flat, "u=0,v=0,w=0,lod=0", `"w" is not a key of a lookup in a 2D texture`},
		{flat, "u=0,v=0,gather=4", "gather: want a whole number from 0 to 3"},
		{flat, "u=0,v=0,lod=0,offset_u=0.5", "offset_u: want a whole number"},
		{flat, "u=0,v=0,lod=0,offset_u=nan", "offset_u: want a whole number"},
		{flat, "u=0,v=0,lod=0,offset_w=1", "no such offset in a 2D texture"},
		{cube, "x=1,y=0,z=0,lod=0,offset_u=1", "no such offset in a cube"},
		{box, "u=0,v=0,lod=0", "u,v,w,lod"},
		{box, "u=0,v=0,w=0,gather=0", "no API can gather"},
	} {
		_, err := ParseProbe(c.text, c.texture)
		testenv.WantError(t, err, c.message)
	}
}

func TestAFilesOtherColumnsAreIgnored(t *testing.T) {
	flat := indexed(4, 1)
	for text, want := range map[string]Lookup{
		"u,v,w,k,lod\n1,2,wide,x,3":    {Coord: vec.V3(1, 2, 0), LOD: 3},
		"u,v,lod,ref\n1,2,3,ticket 12": {Coord: vec.V3(1, 2, 0), LOD: 3},
		"u,v,lod,ref\n1,2,3,":          {Coord: vec.V3(1, 2, 0), LOD: 3},
		"i,j,lod,ref\n1,2,0,0.5":       {Kind: Fetch, Coord: vec.V3(1, 2, 0)},
		"note;query_size\nhalf;1":      {Kind: QuerySize, LOD: 1},
	} {
		if got, err := ReadProbes(testenv.File(t, "p.csv", text), flat); err != nil || got[0] != want {
			t.Errorf("%q gives %+v, %v", text, got, err)
		}
	}
	_, err := State{Comparison: Less}.ReadProbes(testenv.File(t, "p.csv", "u,v,lod,ref\n1,2,3,O.5"), flat)
	testenv.WantError(t, err, `p.csv:2: ref: "O.5" is not a number`)
}

func TestDirect3DsIntegerBorders(t *testing.T) {
	for text, want := range map[string]vec.Vec4{
		`Flags = "D3D12_SAMPLER_FLAG_UINT_BORDER_COLOR"; UintBorderColor = [7, 8, 9, 300]`: vec.V4(7, 8, 9, 300),
		`BorderColor = "D3D12_STATIC_BORDER_COLOR_OPAQUE_BLACK_UINT"`:                      {W: 1},
	} {
		if d, err := read(t, text, ReadOptions{}); err != nil || d.State.Border != want {
			t.Errorf("%s gives %v, %v", text, d.State.Border, err)
		}
	}
}
