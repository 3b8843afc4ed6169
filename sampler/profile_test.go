package sampler

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/span"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

func TestRulesOfProfilesAndQuirks(t *testing.T) {
	flat, cube := indexed(64, 1), indexed(4, 6)
	short := painted(float, 16, 16, 1, 3, func(Place) vec.Vec4 { return white })
	odd := painted(float, 3, 5, 1, 0, func(Place) vec.Vec4 { return white })
	srgb := texture.Format{Layout: texture.RGBA8, SRGB: true}
	ramp := painted(srgb, 2, 1, 1, 0, func(p Place) vec.Vec4 { return white.Scale(float32(p.X)) })
	dark := painted(srgb, 1, 1, 1, 0, func(Place) vec.Vec4 { return white.Scale(0.0331) })
	lod := func(x float32) Lookup { return Lookup{LOD: x} }
	gradients := func(dx, dy float32) Lookup {
		return Lookup{Kind: ByGradients, DX: vec.Vec3{X: dx / 64}, DY: vec.Vec3{Y: dy / 64}}
	}
	offCentre := Lookup{Coord: vec.Vec3{X: 1.25 / 64}, LOD: 0.25} // 0.75 if filtered, and 1 if not
	edge, nearest := Lookup{Coord: vec.V3(1, 0, 1)}, State{Min: Nearest, Mag: Nearest, Mip: MipNearest}
	const level, face, column = 0, 1, 2
	for name, c := range map[string]struct {
		profile  Profile
		texture  *texture.Texture
		state    State
		lookup   Lookup
		channel  int
		want, gl float32
	}{
		"Direct3D rounds 1.5 up": {profile("d3d11"), flat, nearest, lod(1.5), level, 2, 1},
		"Direct3D limits each bias": {
			profile("d3d12"), flat, State{Bias: 20},
			Lookup{Kind: ByGradients, DX: vec.Vec3{X: 1. / 64}, Bias: -15}, level, 1, 5,
		},
		"Direct3D is always seamless":  {profile("d3d11"), cube, State{Seamless: PerFace}, edge, face, 2, 4},
		"Direct3D takes a short chain": {profile("d3d11"), short, State{}, lod(1), level, 1, 0},
		"Vulkan does not round the ratio": {
			profile("vulkan"), flat, State{MaxAnisotropy: 16}, gradients(12, 8), level, 3, 2.5849626,
		},
		"WebGL 2 has no bias":          {profile("webgl2"), flat, State{Bias: 1}, lod(1), level, 1, 2},
		"WebGL 1 has no clamps":        {profile("webgl1"), flat, State{MaxLOD: AtMost(0)}, lod(3), level, 3, 0},
		"WebGL 1 has no maximum level": {profile("webgl1"), short, State{MaxLevel: AtMost(2)}, lod(1), level, 0, 1},
		"WebGL 1 needs a power of two": {profile("webgl1"), odd, State{Mip: MipNone}, lod(0), level, 0, 1},
		"WebGL 1 switches at a half": {
			profile("webgl1"), flat, State{Min: Nearest, Mip: MipNearest}, offCentre, column, 0.75, 1,
		},
		"WebGL 1 has seams": {profile("webgl1"), cube, State{}, edge, face, 4, 2},
		"AMD": {
			profile("gl", "amd-mip-plateaus"), flat, State{}, lod(1.25), level, 1.1875, 1.25,
		},
		"brilinear": {
			profile("gl", "llvmpipe-brilinear"), flat, State{}, gradients(vec.Exp2[float32](1.375), 1),
			level, 1.25, 1.375,
		},
		"brilinear spares explicit LOD": {
			profile("gl", "llvmpipe-brilinear"), flat, State{}, lod(1.375), level, 1.375, 1.375,
		},
		"fast log2": {
			profile("gl", "llvmpipe-fast-log2"), flat, State{}, gradients(3, 1), level, 1.5625, 1.5849625,
		},
		"sRGB polynomial": {
			profile("gl", "llvmpipe-srgb-polynomial"), dark, State{}, lod(0), level, 0.0330496, 0.0331048,
		},
		"Mali T600": {
			profile("gl", "mali-t600-lod-unclamped"), flat, State{MaxLOD: AtMost(0), Bias: 1}, lod(3), level, 3, 0,
		},
		"Mali-400 cuts": {
			profile("gl", "mali-400-coarse-lod"), flat, State{MaxLOD: AtMost(1.3)}, lod(3), level, 1.25, 1.3,
		},
		"Mali-400 biases nearest": {
			profile("gl", "mali-400-coarse-lod"), flat, nearest, lod(1.55), level, 1, 2,
		},
		"Vivante": {
			profile("gl", "vivante-mag-only"), flat, State{Min: Nearest, Mip: MipNone}, offCentre, column, 0.75, 1,
		},
		"i915":  {profile("d3d11", "i915-cube-seams"), cube, State{}, edge, column, 3, 1.5},
		"Apple": {profile("gl", "apple-cube-ties"), cube, nearest, edge, face, 0, 4},
		"VideoCore": {
			profile("gl", "videocore-srgb-after-filter"), ramp, State{}, Lookup{Coord: vec.Vec3{X: 0.5}},
			level, 0.21404114, 0.5,
		},
		"Intel on macOS": {
			profile("gl", "intel-mac-mip-dead-zone"), flat, State{}, lod(0.4375), level, 0.25, 0.4375,
		},
		"anisotropy forces linear": {
			profile("gl", "anisotropy-forces-linear"), flat, nearest.with(func(s *State) { s.MaxAnisotropy = 4 }),
			offCentre, column, 0.75, 1,
		},
		"a fetch skips the clamps": {
			profile("nvidia"), flat, State{MaxLOD: AtMost(0)}, Lookup{Kind: Fetch, Coord: vec.Vec3{X: 1}, LOD: 5},
			level, 5, 5,
		},
		"a fetch outside gives zero": {
			profile("d3d11"), flat, State{}, Lookup{Kind: Fetch, Coord: vec.Vec3{X: 2}, LOD: 5}, level, 0, 0,
		},
	} {
		for i, p := range []Profile{c.profile, {}} {
			got := testenv.Must(Bind(c.texture, c.state, p)).Sample(c.lookup).Array()[c.channel]
			want := []float32{c.want, c.gl}[i]
			if !(vec.Abs(got-want) < 2e-6) {
				t.Errorf("%s, under %q: got %g, want %g", name, p.Name, got, want)
			}
		}
	}
}

func TestArrayLayersAreRoundedAndClamped(t *testing.T) {
	array := indexed(4, 6)
	array.Faces, array.Layers = 1, 6
	layers := []float32{-3, 0.5, 0.999, 1.49, 1.5, 2.5, 99}
	for _, c := range []struct {
		profile Profile
		want    []float32
	}{
		{profile("gl"), []float32{0, 1, 1, 1, 2, 3, 5}},
		{profile("d3d11"), []float32{0, 0, 1, 1, 2, 2, 5}}, // Direct3D 11.3 §22.4.15
		{profile("d3d12"), []float32{0, 0, 1, 1, 2, 2, 5}},
		{profile("gl", "amd-truncated-layer"), []float32{0, 0, 0, 1, 1, 2, 5}},
	} {
		s, stack := testenv.Must(Bind(array, State{}, c.profile)), new(span.Stack)
		onSpans := stack.Vec4()
		for i, layer := range layers {
			s.SampleLevel(stack, onSpans, stack.Vec3().Set(vec.Vec3{Z: layer}), stack.Uniform(0))
			if got := s.Sample(Lookup{Layer: layer}).Y; got != c.want[i] || onSpans.At(0).Y != got {
				t.Errorf("%s: layer %g read %g, and %g on spans; want %g",
					c.profile.Name, layer, got, onSpans.At(0).Y, c.want[i])
			}
		}
	}
}

// Whatever the input, weights add up to 1, so a white texture with a white border is white.
func TestNoInputPanicsOrLosesWeight(t *testing.T) {
	number := rapid.OneOf(rapid.Float32Range(-2, 2), rapid.Float32(),
		rapid.SampledFrom([]float32{0, 1, float32(math.NaN()), float32(math.Inf(1)), float32(math.Inf(-1))}))
	vector := rapid.Custom(func(t *rapid.T) vec.Vec3 {
		return vec.V3(number.Draw(t, "x"), number.Draw(t, "y"), number.Draw(t, "z"))
	})
	rapid.Check(t, func(t *rapid.T) {
		faces := rapid.SampledFrom([]int{1, 6}).Draw(t, "faces")
		tex := painted(float, 8, 8, faces, 0, func(Place) vec.Vec4 { return white })
		state := drawState(t, 4)
		state.Min = Filter(rapid.IntRange(0, 1).Draw(t, "min"))
		state.AddressU = Address(rapid.IntRange(0, 4).Draw(t, "address"))
		state.MaxAnisotropy = float32(rapid.IntRange(0, 16).Draw(t, "anisotropy"))
		state.Border, state.Bias = white, number.Draw(t, "bias")
		quirk := rapid.SampledFrom(Quirks()).Draw(t, "quirk")
		for range 3 {
			l := Lookup{
				Kind: Kind(rapid.IntRange(0, 1).Draw(t, "kind")), Coord: vector.Draw(t, "coord"),
				Layer: number.Draw(t, "layer"),
				LOD:   number.Draw(t, "lod"), DX: vector.Draw(t, "dx"), DY: vector.Draw(t, "dy"),
				Bias: number.Draw(t, "bias"),
			}
			for _, p := range Profiles() {
				s := testenv.Must(Bind(tex, state, p.With(quirk)))
				if got := s.Sample(l); !near(got, white, 0.01) {
					t.Fatalf("%s: %+v gives %v", p.Name, l, got)
				}
				s.Sample(Lookup{Kind: Fetch, Coord: l.Coord, LOD: l.LOD})
			}
		}
	})
}

func TestBestFitNamesTheQuirk(t *testing.T) {
	capture := Capture{Texture: indexed(64, 1)}
	for i := range 17 { // a ramp by the published formula
		f := float32(i) / 16
		capture.Lookups = append(capture.Lookups, Lookup{Coord: vec.V3(1./128, 1./128, 0), LOD: f})
		capture.Results = append(capture.Results, vec.Vec4{X: vec.Clamp(4*f-1.5, 0, 1)})
	}
	capture.State = State{AddressU: Clamp, AddressV: Clamp}
	plain := testenv.Must(capture.Fit(profile("metal"), 0.01))
	best := testenv.Must(capture.BestFit(profile("metal"), Quirks(), 0.01))
	if len(plain.Mismatches) != 14 || plain.Max != 0.375 ||
		best.Profile != "metal+intel-mac-mip-dead-zone" || best.Exact != 17 {
		t.Errorf("plain %+v\nbest %+v", plain, best)
	}
}

// Between 0.5 and 1 a half has steps of 1/2048, which is two texels of this strip.
func TestBestFitFindsHalfCoordinates(t *testing.T) {
	capture := Capture{
		Texture: painted(float, 4096, 1, 1, 1, func(p Place) vec.Vec4 { return vec.Vec4{X: float32(p.X % 16)} }),
		State:   State{Min: Nearest, Mag: Nearest, Mip: MipNone},
		Lookups: []Lookup{{Coord: vec.V3(3001.5/4096, 0.5, 0)}},
		Results: []vec.Vec4{{X: 3002 % 16}},
	}
	best := testenv.Must(capture.BestFit(profile("gl"), Quirks(), 0.001))
	if best.Profile != "gl+half-coordinates" || best.Exact != 1 {
		t.Errorf("got %+v", best)
	}
}

func TestPVRTCHasAnSRGBTwinEverywhereButTheWeb(t *testing.T) {
	tex := shaped(texture.Format{Layout: "pvrtc4", SRGB: true}, 8, 8, 1)
	for name, want := range map[string]string{
		"metal": "pvrtc4_srgb", "vulkan": "pvrtc4_srgb", "webgl1": "rgba8_srgb", "webgl2": "rgba8_srgb",
	} {
		if plan := testenv.Must(profile(name).Plan(tex, State{})); plan.Texture.Format.String() != want {
			t.Errorf("%s: %v", name, plan.Steps)
		}
	}
}
