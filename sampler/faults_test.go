package sampler

import (
	"math"
	"path/filepath"
	"testing"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// testdata/faults has descriptions that were once refused, or read wrongly.
func fault(path string) string { return filepath.Join("testdata", "faults", path) }

func TestFindingsOfOnceMisreadFiles(t *testing.T) {
	for path, want := range map[string]struct{ api, findings string }{
		"d3d12-wrong-error/d3d12-desc2.toml":     {"d3d12", ""},
		"d3d12-wrong-error/d3d12-uint.toml":      {"d3d12", ""},
		"ignored-flags/d3d12-flags.toml":         {"d3d12", "invalid invalid"},
		"refused-spellings/gl-apitrace.json":     {"gl", ""},
		"refused-spellings/gl-skip.json":         {"gl", ""},
		"refused-spellings/gltf.json":            {"webgl2", ""},
		"refused-spellings/vk-apidump.toml":      {"vulkan", "max-lod-zero"},
		"refused-spellings/webgpu32.json":        {"webgpu", ""},
		"snake-case/ash3.toml":                   {"vulkan", "max-lod-zero"},
		"snake-case/vk-ash.toml":                 {"vulkan", ""},
		"snake-case/wgpu.toml":                   {"webgpu", ""},
		"snake-case/wgpu2.toml":                  {"webgpu", ""},
		"vulkan-anisotropy-zero/d3d11-bias.toml": {"d3d11", "invalid"},
		"vulkan-anisotropy-zero/gl-aniso0.toml":  {"gl", "invalid"},
		"vulkan-anisotropy-zero/mtl0.toml":       {"metal", "invalid"},
		"vulkan-anisotropy-zero/vk-aniso0.toml":  {"vulkan", "invalid"},
		"vulkan-anisotropy-zero/vk-int.toml":     {"vulkan", "invalid"},
	} {
		d, err := ReadDescription(fault(path), ReadOptions{})
		// A case refuses a file with findings of its own, and these must still open in one.
		if got := namesOf(Lint(d.State, d.Profile, nil)); err != nil || len(d.Findings) > 0 ||
			d.Profile.Name != want.api || got != want.findings {
			t.Errorf("%s gives %s, %q, %q, %v; want %v", path, d.Profile.Name, got, d.Findings, err, want)
		}
	}
}

func TestErrorsBlameTheRightThing(t *testing.T) {
	_, err := ReadDescription(fault("d3d12-wrong-error/d3d12-typo.toml"), ReadOptions{})
	testenv.WantError(t, err, "d3d12-typo.toml:3: MaxLOD", "D3D12_FLOAT32_MAXX")
	for _, text := range []string{"", " \r\n", "# to do\n"} {
		_, err = ReadDescription(testenv.File(t, "empty.toml", text), ReadOptions{})
		testenv.WantError(t, err, "empty.toml: the file is empty")
		_, err = LoadQuirk(testenv.File(t, "empty.toml", text))
		testenv.WantError(t, err, "empty.toml: the file is empty")
	}
}

func TestLookupsThatWereOnceWrong(t *testing.T) {
	load := func(path string) *texture.Texture { return testenv.Must(texture.Load(fault(path))) }
	levels := painted(float, 64, 64, 1, 0, func(p Place) vec.Vec4 { return vec.V4(float32(p.Level), 0, 0, 1) })
	faces := painted(float, 2, 2, 6, 1, func(p Place) vec.Vec4 { return vec.V4(float32(p.Face), 0, 0, 1) })
	outside, middle := Lookup{Coord: vec.V3(-2, 0.5, 0)}, vec.V3(0.5, 0.5, 0)
	shadow, half := Lookup{Coord: middle, Ref: Against(0.4)}, vec.V4(0.5, 0, 0, 1)
	depth, array := load("depth-comparison/depth.dds"), load("d3d-layer-rounding/array.dds")
	const table = `mip = "none"; address_u = "clamp"; address_v = "clamp"; address_w = "clamp"`
	for _, c := range []struct {
		sampler string // a file, or its text
		texture *texture.Texture
		lookup  Lookup
		want    vec.Vec4
	}{
		{"border-luminance/b.toml", load("border-luminance/l8.dds"), outside, vec.V4(0.1, 0.1, 0.1, 1)},
		{"border-luminance/b.toml", load("border-luminance/a8.dds"), outside, vec.V4(0, 0, 0, 0.4)},
		{`api = "d3d11"`, array, Lookup{Coord: middle, Layer: 0.5}, vec.V4(0, 0, 0, 1)},
		{`api = "d3d11"`, array, Lookup{Coord: middle, Layer: 2.5}, vec.V4(2, 0, 0, 1)},
		{"depth-comparison/gl.toml", depth, shadow, half},
		{"depth-comparison/d3d.toml", depth, shadow, half},
		{"depth-comparison/vk.toml", depth, shadow, half},
		{"ignored-flags/vk-ns.toml", faces, Lookup{Coord: vec.V3(1, 0, 0.99)}, vec.V4(0, 0, 0, 1)},
		{table, load("lut-3d/lut.dds"), Lookup{Coord: vec.V3(0.1, 0.1, 0.1)}, vec.V4(0, 0, 0, 1)},
		{table, load("lut-3d/lut.dds"), Lookup{Coord: vec.V3(0.2, 0.2, 0.2)}, vec.V4(0.1, 0.1, 0.1, 1)},
		{"metal-clamp-to-zero/mtl.toml", levels, Lookup{Coord: vec.V3(-1, -1, 0)}, vec.Vec4{}},
		{"snake-case/ash.toml", levels,
			Lookup{Kind: ByGradients, Coord: middle, DX: vec.V3(0.25, 0, 0), DY: vec.V3(0, 0.0156, 0)},
			vec.V4(4, 0, 0, 1)},
	} {
		d, err := ReadDescription(fault(c.sampler), ReadOptions{})
		if filepath.Ext(c.sampler) != ".toml" {
			d, err = read(t, c.sampler, ReadOptions{})
		}
		got := testenv.Must(Bind(c.texture, testenv.Must(d, err).State, d.Profile)).Sample(c.lookup)
		if difference(c.want, got) > 1e-6 {
			t.Errorf("%s gives %v, want %v", c.sampler, got, c.want)
		}
	}
}

func TestHalfCoordinatesAreFound(t *testing.T) {
	strip := testenv.Must(texture.Load(fault("half-coordinates/strip.png")))
	strip.Format.SRGB = false
	capture := Capture{
		Texture: strip, State: State{Min: Nearest, Mag: Nearest, Mip: MipNone},
		Lookups: []Lookup{{Coord: vec.V3(0.732788086, 0.5, 0)}}, Results: []vec.Vec4{vec.V4(0.729412, 0, 0, 1)},
	}
	fit := testenv.Must(capture.BestFit(profiles[0], Quirks(), 0.001))
	if fit.Profile != "gl+half-coordinates" || len(fit.Mismatches) > 0 {
		t.Errorf("the best fit is %+v", fit)
	}
}

func TestImmutableStorageIsComplete(t *testing.T) {
	short := painted(float, 16, 16, 6, 3, func(p Place) vec.Vec4 { return vec.V4(float32(p.Level), 0, 0, 1) })
	const trilinear = `TEXTURE_MIN_FILTER = "LINEAR_MIPMAP_LINEAR"; `
	for text, want := range map[string]string{
		trilinear:                      "incomplete",
		trilinear + "immutable = true": "",
		trilinear + `GL_TEXTURE_IMMUTABLE_FORMAT = "GL_TRUE"`:       "",
		trilinear + "TEXTURE_IMMUTABLE_LEVELS = 3":                  "",
		trilinear + "immutable = true; TEXTURE_BASE_LEVEL = 9":      "base-level-last",
		"glTexStorage2D(GL_TEXTURE_CUBE_MAP, 3, GL_RGBA8, 16, 16);": "",
	} {
		d := testenv.Must(read(t, text, ReadOptions{Profile: "webgl2"}))
		level := testenv.Must(Bind(short, d.State, d.Profile)).Sample(Lookup{Coord: vec.V3(1, 0, 0), LOD: 9}).X
		if got := namesOf(Lint(d.State, d.Profile, short)); got != want || (level == 2) == (want == "incomplete") {
			t.Errorf("%s gives %q and level %g, want %q", text, got, level, want)
		}
	}
}

func TestSkippedDecodeReadsWhatIsStored(t *testing.T) {
	grey := &texture.Texture{Format: texture.Format{Layout: "rgba8", SRGB: true},
		Width: 1, Height: 1, Depth: 1, Faces: 1, Layers: 1, Levels: [][]byte{{51, 51, 51, 255}}}
	for value, want := range map[string]float64{"GL_DECODE_EXT": 0.0331, "GL_SKIP_DECODE_EXT": 0.2} {
		d := testenv.Must(read(t, `GL_TEXTURE_SRGB_DECODE_EXT = "`+value+`"`, ReadOptions{}))
		got := testenv.Must(Bind(grey, d.State, d.Profile)).Sample(Lookup{}).X
		if math.Abs(float64(got)-want) > 1e-4 || !grey.Format.SRGB {
			t.Errorf("%s gives %g, want %g", value, got, want)
		}
	}
}

func TestFlagsAndBordersThatNeedTheTexture(t *testing.T) {
	cube, flat := indexed(1, 6), indexed(1, 1)
	ids := shaped(texture.Format{Layout: "r8ui"}, 1, 1, 1)
	const bordered = `addressModeU = "VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER"; `
	for _, c := range []struct {
		text    string
		texture *texture.Texture
		want    string
	}{
		{`minFilter = 1; maxLod = 1; flags = 4`, cube, "cube-seams"},
		{`minFilter = 1; flags = "vk::SamplerCreateFlagBits::eNonSeamlessCubeMapEXT"`, cube, "cube-seams"},
		{`minFilter = 1; maxLod = 1; flags = 0`, cube, ""},
		{bordered + `borderColor = "INT_OPAQUE_BLACK"`, flat, "invalid"},
		{bordered + `borderColor = "INT_OPAQUE_BLACK"`, ids, ""},
		{bordered, ids, "invalid"},
		{`borderColor = "INT_OPAQUE_BLACK"`, flat, ""},
		{`anisotropyEnable = true; maxAnisotropy = 32`, flat, "invalid"},
		{`anisotropyEnable = false; maxAnisotropy = 32`, flat, ""},
	} {
		d := testenv.Must(read(t, c.text, ReadOptions{}))
		if got := namesOf(d.Findings, Lint(d.State, d.Profile, c.texture)); got != c.want {
			t.Errorf("%s gives %q, want %q", c.text, got, c.want)
		}
	}
}

func TestANilTextureIsNamed(t *testing.T) {
	second := func(_ any, err error) error { return err }
	capture := Capture{Lookups: make([]Lookup, 1), Results: make([]vec.Vec4, 1)}
	for _, err := range []error{
		second(Bind(nil, State{}, Profile{})), second(Profile{}.Plan(nil, State{})),
		second(Profile{}.GenerateMips(nil)), second(ReadProbes("p.csv", nil)), second(ParseProbe("u=0", nil)),
		second(capture.Fit(Profile{}, 0)), second(capture.BestFit(Profile{}, nil, 0)),
	} {
		testenv.WantError(t, err, "the texture is nil")
	}
}
