package scene

import (
	"image"
	"image/color"
	"testing"

	"github.com/regress/regress/golden"
	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

func light(t *testing.T, name string, overrides ...Override) *texture.Image {
	c := testenv.Must(Load(testenv.Own("bugs/"+name+".toml"), overrides...))
	return testenv.Must(testenv.Must(shared.Prepare(t.Context(), c)).Light(t.Context()))
}

// Each public bug report is a pair of cases. The values follow from the reports, not from our output.
func TestFieldBugsShowTheirSymptoms(t *testing.T) {
	pixel := func(x, y, channel int) func(*texture.Image) float32 {
		return func(m *texture.Image) float32 { return m.At(x, y).Array()[channel] }
	}
	step := func(x, y int) func(*texture.Image) float32 {
		return func(m *texture.Image) float32 { return m.At(x, y).Sub(m.At(x+1, y)).XYZ().Length() }
	}
	for name, c := range map[string]struct {
		measure                  func(*texture.Image) float32
		broken, fixed, tolerance float32
	}{
		"cube-seams":        {step(63, 72), vec.V3(0.8, 0, 0.9).Length(), 0, 0.1},  // from +X to +Z
		"max-lod-zero":      {pixel(16, 16, 0), 1, 0, 0.001},                       // red is level 0
		"mip-filter-copied": {pixel(0, 0, 1), 0, 0.25 * 0.25, 0.002},               // level 1 has a green of 0.25
		"mip-dead-zone":     {pixel(63, 0, 0), 0.55, 0.55 * (1 - 63.5/256), 0.005}, // level 3 has no red
		"short-mip-chain":   {pixel(0, 0, 0), 0, 1, 0.02},
		"anisotropy-blurs":  {step(31, 16), vec.Sqrt[float32](3) / 32, vec.Sqrt[float32](3), 0.01},
		"gamma-mips":        {pixel(0, 0, 0), texture.SRGB.Decode(128. / 255), texture.SRGB.Decode(188. / 255), 0.001},
		"mislabelled-bc7":   {pixel(128, 0, 0), 128. / 255, texture.SRGB.Decode(128. / 255), 0.005},
		// The broken one filters the mantissa and the exponent apart.
		"packed-filtering": {pixel(32, 0, 0), 191 * vec.Exp2[float32](127.5-136), 0.5, 0.002},
		"panorama-line":    {func(m *texture.Image) float32 { return min(step(65, 48)(m), 0.1) }, 0.1, 0, 0.02},
	} {
		broken, fixed := c.measure(light(t, name+".broken")), c.measure(light(t, name+".fixed"))
		if !(vec.Abs(broken-c.broken) <= c.tolerance && vec.Abs(fixed-c.fixed) <= c.tolerance) {
			t.Errorf("%s: broken %g, want %g; fixed %g, want %g", name, broken, c.broken, fixed, c.fixed)
		}
	}
}

func TestCheapCurvesShiftDarkColours(t *testing.T) {
	for state, want := range map[string][3]uint8{"broken": {0, 16, 36}, "fixed": {7, 20, 38}} {
		img := testenv.Must(Render(t.Context(), testenv.Must(Load(testenv.Own("bugs/cheap-curves."+state+".toml")))))
		if got := [3]uint8{img.NRGBAAt(7, 0).R, img.NRGBAAt(20, 0).R, img.NRGBAAt(38, 0).R}; got != want {
			t.Errorf("%s: got %v, want %v", state, got, want)
		}
	}
}

// Each case shows a black and white chequer at level 1. It is measured midway between two texels of level 0, and at
// the centre of a black one.
func TestDevicePlans(t *testing.T) {
	for name, want := range map[string]struct {
		middle, corner float32
		finding        string
	}{
		"webgl2-srgb8-alpha8": {0.5, 0.5, ""},
		"webgl2-srgb8":        {0.5, 0, ""}, // no mips, so a texel's centre is still black
		"webgl1-ext-srgb":     {0.5, 0, ""},
		"webgl1-forgetful":    {0, 0, "incomplete"},
		"webgl1-no-srgb":      {0.2195, 0.2195, ""}, // (128/255)^2.2
		"webgl2-no-srgb-s3tc": {0.5, 0.5, ""},
	} {
		frame := testenv.Must(shared.Prepare(t.Context(), testenv.Must(Load(testenv.Own("devices/"+name+".toml")))))
		img, finding := testenv.Must(frame.Light(t.Context())), ""
		if len(frame.Findings) > 0 {
			finding = frame.Findings[0].Name
		}
		middle, corner := img.At(15, 7).X/2+img.At(14, 7).X/2, img.At(7, 7).X
		if vec.Abs(middle-want.middle) > 0.01 || vec.Abs(corner-want.corner) > 0.01 || finding != want.finding {
			t.Errorf("%s: got %g, %g and %q, want %+v", name, middle, corner, finding, want)
		}
	}
}

func TestRampKeepsEveryCodeUnderEveryMeasuredProfile(t *testing.T) {
	for profile, tolerance := range map[string]int{"gl": 0, "nvidia": 0, "llvmpipe": 1} {
		img := picture(t, "scene=srgb-ramp", "profile="+profile)
		for x := range 256 {
			if miss := int(img.NRGBAAt(x, 9).G) - x; miss < -tolerance || miss > tolerance {
				t.Errorf("%s: code %d is off by %d", profile, x, miss)
			}
		}
	}
}

func TestEveryProfileDrawsTheSameHealthySweep(t *testing.T) {
	draw := func(profile string) (*Frame, image.Image) {
		frame := prepare(t, "profile="+profile, "size=144x48", "ibl.cube_size=64", "ibl.levels=4", "samples=1")
		return frame, testenv.Must(frame.Picture(t.Context()))
	}
	_, want := draw("gl")
	profiles := []string{"d3d11", "d3d12", "vulkan", "metal", "webgpu", "webgl1", "webgl2", "nvidia", "llvmpipe"}
	for _, profile := range profiles {
		frame, got := draw(profile)
		v := testenv.Must(golden.Judge(want, got, golden.Rules{}))
		if !v.Pass || (len(frame.Findings) > 0) != (profile == "webgl1") {
			t.Errorf("%s: ssim %g, findings %v", profile, v.SSIM, frame.Findings) // WebGL 1 has seams
		}
	}
}

func TestDebugViewsAndTraces(t *testing.T) {
	small := []string{"size=90x30", "ibl.cube_size=32", "samples=1", "sampler.max_lod=2"}
	for view, want := range map[string][2]color.NRGBA{
		"lod":     {{255, 0, 0, 255}, {255, 255, 0, 255}},
		"clamped": {{0, 170, 0, 255}, {255, 0, 0, 255}},
		"face":    {{0, 0, 243, 255}, {0, 0, 243, 255}},
	} {
		img := picture(t, append(small, "view="+view)...)
		if img.NRGBAAt(5, 5) != want[0] || img.NRGBAAt(85, 5) != want[1] {
			t.Errorf("%s: the mirror is %v and the roughest %v", view, img.NRGBAAt(5, 5), img.NRGBAAt(85, 5))
		}
	}
	nan := picture(t, "scene=floor", "size=8x8", "view=nan",
		"pattern.texture="+testenv.Own("captures/textures/2d_rgba16f_16x16.ktx2"),
		"sampler.material.address_u=border", "sampler.material.border=[inf, 0, 0, 0]", "pattern.repeat=9")
	if got := nan.NRGBAAt(0, 7); got != (color.NRGBA{0, 255, 255, 255}) {
		t.Errorf("infinity shows as %v", got)
	}
	c := testenv.Must(Load("", Assign(small[0]), Assign(small[1]), Assign(small[2]), Assign(small[3])))
	fragments := testenv.Must(shared.Trace(t.Context(), c, image.Pt(85, 5)))
	if len(fragments) != 1 {
		t.Fatalf("got %+v", fragments)
	}
	if got := fragments[0].Lookups[1]; got.Sampler != envName || got.Asked != 5 || got.Clamped != 2 {
		t.Errorf("got %+v", got)
	}
}
