package rules

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/regress/regress/cmd/regress/internal/frame"
	"github.com/regress/regress/sampler"
)

// A scene is a healthy draw of a material under a prefiltered cube, for a test to spoil.
type scene struct {
	frame.Draw
	cube, albedo, table *frame.Use
	window              *frame.Target
	others              []frame.Draw // that follow it
}

func use(uniform, format string, shape frame.Shape, levels int) frame.Use {
	image := &frame.Image{
		ID: "texture", Storage: frame.Storage{Width: 128, Height: 128, Depth: 1, Levels: levels},
		History: frame.History{Tracked: true, Written: frame.Span(0, levels-1)},
	}
	view := frame.View{Image: image, Shape: shape, Format: frame.FormatNamed(format)}
	return frame.Use{Uniform: uniform, Slot: "unit 0", View: view, Lookups: frame.ByGradients}
}

func newScene() *scene {
	s := &scene{Draw: frame.Draw{API: sampler.GL, Curves: frame.Seen}}
	s.Uses = []frame.Use{
		use("sky", "GL_RGBA16F", frame.Cube, 8), use("albedoMap", "GL_SRGB8_ALPHA8", frame.Flat, 8),
		use("brdfLUT", "GL_RG16F", frame.Flat, 1),
	}
	s.Targets = []frame.Target{{Slot: "colour 0", View: use("", "GL_SRGB8_ALPHA8", frame.Flat, 1).View, Encodes: true}}
	s.cube, s.albedo, s.table, s.window = &s.Uses[0], &s.Uses[1], &s.Uses[2], &s.Targets[0]
	s.cube.Lookups = frame.AtLevel
	s.table.State.AddressU, s.table.State.AddressV = sampler.Clamp, sampler.Clamp
	return s
}

func (s *scene) findings() []Finding {
	var linter Linter
	recorder := frame.Recorder{Watchers: []func(*frame.Draw){linter.Watch}}
	for _, d := range append([]frame.Draw{s.Draw}, s.others...) {
		recorder.Draw(&d)
	}
	return linter.Findings()
}

// withoutMips leaves one 2D texture, whose filter uses no mips.
func (s *scene) withoutMips(uniform string) {
	s.albedo.Uniform, s.albedo.State.Mip = uniform, sampler.MipNone
	s.albedo.View.Format = frame.FormatNamed("GL_RGBA16F")
	s.Uses = []frame.Use{*s.albedo}
}

func TestEachRuleAndWhatItLetsPass(t *testing.T) {
	plain := frame.FormatNamed("GL_RGBA8")
	for _, c := range []struct {
		why, want string // a warning ends in a question mark
		spoil     func(*scene)
	}{
		{"healthy", "", func(*scene) {}},
		{"zeroed", "max-lod-zero", func(s *scene) { s.cube.State.MaxLOD = sampler.AtMost(0) }},
		{"Vulkan's idiom, on a cube", "max-lod-zero", func(s *scene) {
			s.API, s.cube.State.Mip, s.cube.State.MaxLOD = sampler.Vulkan, sampler.MipNearest, sampler.AtMost(0.25)
		}},
		{"one level", "", func(s *scene) { s.table.State.MaxLOD = sampler.AtMost(0) }},
		{"only level 0 is asked for", "", func(s *scene) {
			s.cube.State.MaxLOD, s.cube.Lookups = sampler.AtMost(0), frame.AtBase
		}},
		{"the reader doubts it", "max-lod-zero?", func(s *scene) {
			s.cube.State.MaxLOD, s.cube.Doubt = sampler.AtMost(0), "doubt"
		}},
		{"low clamp", "max-lod-low", func(s *scene) { s.cube.State.MaxLOD = sampler.AtMost(2) }},
		{"clamp after the prefiltered levels", "max-lod-low?", func(s *scene) {
			s.cube.State.MaxLOD = sampler.AtMost(5)
		}},
		{"high clamp", "min-lod-high", func(s *scene) { s.cube.State.MinLOD = 3 }},
		{"inverted", "lod-range-inverted", func(s *scene) {
			s.table.State.MinLOD, s.table.State.MaxLOD = 2, sampler.AtMost(1)
		}},
		{"short view", "max-level-low", func(s *scene) { s.cube.View.Count = 1 }},
		{"a source for filtering", "", func(s *scene) { s.cube.View.Count = 6 }},
		{"one level draws the next", "", func(s *scene) {
			s.cube.View.Count = 1
			s.window.View = frame.View{Image: s.cube.View.Image, Format: s.cube.View.Format, First: 1}
		}},
		{"another view has the rest", "max-level-low?", func(s *scene) {
			s.others = []frame.Draw{{API: s.API, Uses: []frame.Use{*s.cube}}}
			s.cube.View.Count = 1
		}},
		{"last level", "base-level-last", func(s *scene) { s.cube.State.BaseLevel = 7 }},
		{"the mean, for exposure", "", func(s *scene) { s.albedo.State.BaseLevel = 7 }},
		{"no mip filter", "mips-unused", func(s *scene) { s.cube.State.Mip = sampler.MipNone }},
		{"nor on a material", "mips-unused", func(s *scene) { s.withoutMips("diffuse") }},
		{"nor on a button", "mips-unused?", func(s *scene) { s.withoutMips("tex") }},
		{"nor on a distortion", "mips-unused?", func(s *scene) { s.withoutMips("displacement_tex") }},
		{"no chain", "no-mips?", func(s *scene) { s.cube.View.Image.Levels = 1 }},
		{"unfilled", "mips-unfilled", func(s *scene) { s.cube.View.Image.Written = frame.Level(0) }},
		{"zeros", "mips-unfilled?", func(s *scene) {
			s.cube.View.Image.History = frame.History{Zeros: frame.Span(1, 7)}
		}},
		{"zeros after the prefiltered levels", "", func(s *scene) {
			s.cube.View.Image.History = frame.History{Zeros: frame.Span(6, 7)}
		}},
		{"short and mutable", "incomplete", func(s *scene) { s.table.View.Image.Mutable = true }},
		{"five faces", "incomplete", func(s *scene) { s.cube.View.Image.LacksFace = true }},
		{"seams", "cube-seams", func(s *scene) { s.cube.State.Seamless = sampler.PerFace }},
		{"integers", "unfilterable", func(s *scene) { s.table.View.Format = frame.FormatNamed("GL_RG16UI") }},
		{"fetched integers", "", func(s *scene) {
			s.API, s.table.Lookups = sampler.Vulkan, frame.Fetched
			s.table.View.Format = frame.FormatNamed("VK_FORMAT_R16G16_UINT")
		}},
		{"colours compared", "not-depth?", func(s *scene) { s.albedo.Lookups |= frame.Compared }},
		{"no comparison", "comparison-mismatch?", func(s *scene) {
			s.table.Lookups |= frame.Compared
			s.table.View.Format = frame.FormatNamed("GL_DEPTH_COMPONENT24")
		}},
		{"wrapped", "dfg-wrapped?", func(s *scene) { s.table.State.AddressU = sampler.Repeat }},
		{"decoded normals", "srgb-on-data?", func(s *scene) { s.albedo.Uniform = "u_NormalSampler" }},
		{"undecoded colour", "srgb-decode-missing?", func(s *scene) { s.albedo.View.Format = plain }},
		{"the shader decodes", "", func(s *scene) {
			s.albedo.View.Format = plain
			s.Curves |= frame.Decodes
		}},
		{"FRAMEBUFFER_SRGB is off", "srgb-encode-missing", func(s *scene) { s.window.Encodes = false }},
		{"a plain target", "srgb-encode-missing?", func(s *scene) {
			s.window.Encodes, s.window.View.Format = false, plain
		}},
		{"the shader encodes", "", func(s *scene) { s.window.Encodes, s.Curves = false, frame.Seen|frame.Encodes }},
		{"nothing is linear", "", func(s *scene) {
			s.window.Encodes, s.window.View.Format, s.albedo.View.Format = false, plain, plain
		}},
	} {
		s := newScene()
		c.spoil(s)
		var names []string
		for _, f := range s.findings() {
			if f.Warning {
				f.Name += "?"
			}
			names = append(names, f.Name)
		}
		if strings.Join(names, " ") != c.want {
			t.Errorf("%s: %v, want %q", c.why, s.findings(), c.want)
		}
	}
}

func TestACauseIsToldOnce(t *testing.T) {
	s := newScene()
	for i := range most + 10 { // more than the linter remembers
		d := newScene()
		d.API, d.Call, d.Marker = sampler.Vulkan, 71, "spheres"
		d.cube.Sampler, d.cube.State.MaxLOD = "sampler 4", sampler.AtMost(0)
		d.cube.View.Image.Label = fmt.Sprint("probe\x1b", i%2)
		d.Uses, d.Targets = d.Uses[:1], nil
		s.others = append(s.others, d.Draw)
	}
	const want = `max-lod-zero: probe?0 (sky, unit 0): maxLod is 0: levels 1 to 7 can never be read, ` +
		`even with an explicit LOD, so roughness does nothing
  also: probe?1
  through: sampler 4
  draws: 2, 3, 4, 5, 6, 7, 8, 9 and more (the first is call 71, in "spheres")
  fix: set maxLod to VK_LOD_CLAMP_NONE
`
	got := s.findings()
	if len(got) != 1 || got[0].String() != want || got[0].Reads != len(s.others) {
		t.Error(got)
	}
}

func TestRolesOfNames(t *testing.T) {
	for want, names := range map[role][]string{
		colour:      {"map", "u_BaseColorSampler", "_MainTex", `art\normal\brick_diff.png`},
		normals:     {"normalMap", "T_Rock_NRM", "_BumpMap"},
		data:        {"u_MetallicRoughnessSampler", "aoMap"},
		table:       {"brdfLUT", "PreIntegratedGF", "u_GGXLUT"},
		prefiltered: {"prefilterMap", "radiance_map"},
		noRole:      {"irradianceMap", "SceneColor", "shadowMap", "normalizationCube", ""},
	} {
		if i := slices.IndexFunc(names, func(name string) bool { return roleOfName(name) != want }); i >= 0 {
			t.Errorf("%q has role %d, want %d", names[i], roleOfName(names[i]), want)
		}
	}
}
