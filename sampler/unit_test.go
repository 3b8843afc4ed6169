package sampler

import (
	"encoding/binary"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/span"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// shaped returns one level of zeros.
func shaped(format texture.Format, width, height, depth int) *texture.Texture {
	return &texture.Texture{
		Format: format, Width: width, Height: height, Depth: depth, Faces: 1, Layers: 1,
		Levels: [][]byte{make([]byte, depth*format.Bytes(width, height))},
	}
}

// identityTable is a colour table of 4 x 4 x 4 that changes nothing.
func identityTable() *texture.Texture {
	t := painted(float, 4, 16, 1, 1, func(p Place) vec.Vec4 {
		return vec.V4(float32(p.X)/3, float32(p.Y%4)/3, float32(p.Y/4)/3, 1)
	})
	t.Height, t.Depth = 4, 4
	return t
}

func TestLookupsWithKnownAnswers(t *testing.T) {
	depths := painted(texture.Format{Layout: "d32f"}, 2, 2, 1, 1, func(p Place) vec.Vec4 {
		return vec.Vec4{X: []float32{0.2, 0.9}[p.X]}
	})
	numbered := painted(float, 4, 4, 1, 0, func(p Place) vec.Vec4 {
		return vec.Vec4{Y: float32(10*p.Y + p.X), Z: float32(p.Level)}
	})
	line := painted(float, 4, 1, 1, 0, func(p Place) vec.Vec4 { return vec.Vec4{X: float32(p.X), Y: float32(p.Level)} })
	line.OneD = true
	grey, alpha := shaped(texture.Format{Layout: "l8"}, 1, 1, 1), shaped(texture.Format{Layout: "a8"}, 1, 1, 1)
	clamped := State{Mip: MipNone, AddressU: Clamp, AddressV: Clamp, AddressW: Clamp}
	shadow := clamped.with(func(s *State) { s.Comparison = LessEqual })
	bordered := State{Mip: MipNone, AddressU: Border, Border: vec.V4(0.1, 0.2, 0.3, 0.4)}
	centre, outside := vec.V3(0.5, 0.5, 0), Lookup{Coord: vec.V3(-2, 0.5, 0)}
	for name, c := range map[string]struct {
		texture *texture.Texture
		state   State
		lookup  Lookup
		want    vec.Vec4
	}{
		"texels are compared, then filtered": {
			depths, shadow, Lookup{Coord: centre, Ref: Against(0.4)}, vec.V4(0.5, 0, 0, 1),
		},
		"no reference, no comparison": {depths, shadow, Lookup{Coord: centre}, vec.V4(0.55, 0, 0, 1)},
		"a gather compares": {
			depths, shadow, Lookup{Kind: Gather, Coord: centre, Ref: Against(0.4)}, vec.V4(0, 1, 1, 0),
		},
		"a fixed-point reference is clamped": {shaped(texture.Format{Layout: "d16"}, 1, 1, 1), State{Comparison: Equal},
			Lookup{Ref: Against(-1)}, vec.V4(1, 0, 0, 1)},

		"a table loses its first half texel": {
			identityTable(), clamped, Lookup{Coord: vec.V3(0.1, 0.1, 0.1)}, vec.Vec4{W: 1},
		},
		"a table after the remap": {
			identityTable(), clamped, Lookup{Coord: vec.V3(0.2, 0.35, 0.8)}, vec.V4(0.1, 0.3, 0.9, 1),
		},
		"w has its own address mode": {
			identityTable(), State{Mip: MipNone, AddressU: Clamp, AddressV: Clamp}, Lookup{}, vec.V4(0, 0, 0.5, 1),
		},
		"a line has no v": {line, State{AddressV: Border},
			Lookup{Kind: ByGradients, Coord: vec.V3(0.5, 9, 0), DX: vec.V3(0.25, 9, 0)}, vec.Vec4{X: 1.5}},

		"a gather starts at the lower left": {
			numbered, State{MinLOD: 2}, Lookup{Kind: Gather, Coord: centre, Channel: 1}, vec.V4(21, 22, 12, 11),
		},
		"an offset counts the level's texels": {numbered, State{AddressU: Clamp},
			Lookup{Coord: vec.V3(0.25, 0.25, 0), LOD: 1, Offset: [3]int8{1, -1}}, vec.Vec4{Y: 11, Z: 1}},
		"a minimum": {numbered, State{Reduction: Minimum}, Lookup{Coord: centre}, vec.Vec4{Y: 11}},
		"a maximum over both levels": {
			numbered, State{Reduction: Maximum}, Lookup{Coord: centre, LOD: 0.01}, vec.Vec4{Y: 22, Z: 1},
		},
		"a maximum skips weights of 0": {
			numbered, State{Reduction: Maximum}, Lookup{Coord: vec.V3(0.375, 0.375, 0)}, vec.Vec4{Y: 11},
		},
		"coordinates in texels": {
			numbered, State{Unnormalized: true}, Lookup{Coord: vec.V3(2, 3.5, 0), LOD: 2}, vec.Vec4{Y: 31.5},
		},

		"a size counts from the base": {
			indexed(64, 1), State{BaseLevel: 1}, Lookup{Kind: QuerySize, LOD: 2}, vec.V4(8, 8, 1, 6),
		},
		"the size of no level": {numbered, State{}, Lookup{Kind: QuerySize, LOD: 3}, vec.Vec4{W: 3}},
		"a level of detail": {indexed(64, 1), State{Bias: 1, MaxLOD: AtMost(2.5)},
			Lookup{Kind: QueryLOD, DX: vec.Vec3{X: 0.125}}, vec.V4(2.5, 4, 0, 0)},

		"a border of luminance": {grey, bordered, outside, vec.V4(0.1, 0.1, 0.1, 1)},
		"a border of alpha":     {alpha, bordered, outside, vec.Vec4{W: 0.4}},
	} {
		if got := bind(c.texture, c.state).Sample(c.lookup); !near(got, c.want, 1e-6) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestMetalReducesOnlyWhenTrilinear(t *testing.T) {
	ramp := painted(float, 2, 1, 1, 0, func(p Place) vec.Vec4 { return vec.Vec4{X: float32(p.X)} })
	for mip, want := range map[MipFilter]float32{MipLinear: 1, MipNearest: 0.5, MipNone: 0.5} {
		s := testenv.Must(Bind(ramp, State{Mip: mip, Reduction: Maximum}, profile("metal")))
		if got := s.Sample(Lookup{Coord: vec.V3(0.5, 0.5, 0)}).X; got != want {
			t.Errorf("mip %v: got %g, want %g", mip, got, want)
		}
	}
}

func TestIntegersComeBackExactly(t *testing.T) {
	ids := shaped(texture.Format{Layout: "r32ui"}, 2, 2, 1)
	testenv.Must(binary.Encode(ids.Levels[0], binary.LittleEndian, []uint32{1<<32 - 1, 1<<24 + 1, 1<<31 + 3, 7}))
	nearest := State{Min: Nearest, Mag: Nearest, Mip: MipNone}
	for _, p := range Profiles() {
		s := testenv.Must(Bind(ids, nearest, p))
		for lookup, want := range map[Lookup][4]int64{
			{Coord: vec.V3(0.6, 0.4, 0)}:               {1<<24 + 1, 0, 0, 1},
			{Kind: Fetch}:                              {1<<32 - 1, 0, 0, 1},
			{Kind: Gather, Coord: vec.V3(0.5, 0.5, 0)}: {1<<31 + 3, 7, 1<<24 + 1, 1<<32 - 1},
		} {
			if got := s.Trace(lookup); !got.Integer || got.Integers != want {
				t.Errorf("%s, %+v: got %v, want %v", p.Name, lookup, got.Integers, want)
			}
		}
	}
}

func TestSpansReadVolumesAndReductions(t *testing.T) {
	stack := new(span.Stack)
	got, at := stack.Vec4(), vec.V3(0.2, 0.35, 0.8)
	for s, want := range map[*Sampler]vec.Vec4{
		bind(identityTable(), State{Mip: MipNone}):     vec.V4(0.1, 0.3, 0.9, 1),
		bind(indexed(4, 1), State{Reduction: Maximum}): vec.V4(0, 0, 1, 1),
		bind(indexed(4, 1), State{Unnormalized: true}): vec.V4(0, 0, 0.9, 0.45),
	} {
		s.SampleLevel(stack, got, stack.Vec3().Set(at), stack.Uniform(0))
		if !near(got.At(0), want, 1e-6) {
			t.Errorf("got %v, want %v", got.At(0), want)
		}
	}
}

func TestLookupsThatDoNotSuitTheirSampler(t *testing.T) {
	shadow := State{Comparison: Less}
	for _, c := range []struct {
		state   State
		profile string
		lookup  Lookup
		want    []string
	}{
		{shadow, "gl", Lookup{Ref: Against(0)}, nil},
		{shadow, "gl", Lookup{}, []string{"comparison-mismatch"}},
		{shadow, "metal", Lookup{}, nil},
		{State{}, "gl", Lookup{Ref: Against(0)}, []string{"comparison-mismatch"}},
		{State{}, "gl", Lookup{Offset: [3]int8{8}}, []string{"offset-range"}},
		{State{}, "gl", Lookup{Kind: Gather, Offset: [3]int8{8}}, nil},
		{State{Comparison: Never}, "metal", Lookup{Ref: Against(0)}, []string{"comparison-never"}},
		{State{}, "gl", Lookup{Kind: Gather, LOD: 1}, []string{"gather-lod"}},
		{State{}, "webgl2", Lookup{Kind: Gather}, []string{"unsupported"}},
		{State{}, "webgpu", Lookup{Kind: QueryLOD}, []string{"unsupported"}},
		{State{Unnormalized: true}, "vulkan", Lookup{Offset: [3]int8{1}}, []string{"invalid"}},
		{State{Unnormalized: true}, "gl", Lookup{Offset: [3]int8{1}}, nil},
	} {
		got := LintLookups(c.state, profile(c.profile), []Lookup{c.lookup})
		if !slices.EqualFunc(got, c.want, func(f Finding, name string) bool { return f.Name == name }) {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

// A texture of zeros with a border of zeros has no red, and passes a comparison everywhere or nowhere.
func TestNoMixtureOfFeaturesPanicsOrLosesWeight(t *testing.T) {
	number := rapid.OneOf(rapid.Float32Range(-2, 2), rapid.Float32(),
		rapid.SampledFrom([]float32{0, 1, float32(math.NaN()), float32(math.Inf(1)), float32(math.Inf(-1))}))
	rapid.Check(t, func(t *rapid.T) {
		upTo := func(n int) int { return rapid.IntRange(0, n).Draw(t, "choice") }
		vector := func() vec.Vec3 { return vec.V3(number.Draw(t, "x"), number.Draw(t, "y"), number.Draw(t, "z")) }
		layouts := []texture.Layout{"rgba8", "rgb9e5", "d16", "s8d24", "r32i", "bc4"}
		format := texture.Format{Layout: rapid.SampledFrom(layouts).Draw(t, "layout")}
		tex := &texture.Texture{Format: format, Width: 5, Height: 5, Depth: 1, Faces: 1, Layers: 1 + upTo(2)}
		[]func(){
			func() {}, func() { tex.Depth = 3 }, func() { tex.Faces = 6 }, func() { tex.Height, tex.OneD = 1, true },
		}[upTo(3)]()
		for level := range tex.FullChain() {
			width, height, _ := tex.Size(level)
			tex.Levels = append(tex.Levels, make([]byte, tex.Surfaces(level)*tex.Format.Bytes(width, height)))
		}
		state := drawState(t, len(tex.Levels))
		state.AddressW, state.Min, state.MaxAnisotropy = Address(upTo(4)), Filter(upTo(1)), float32(upTo(16))
		state.Comparison, state.Reduction = Always*Comparison(upTo(1)), Reduction(upTo(2))
		state.Unnormalized = upTo(3) == 0
		for _, p := range Profiles() {
			p = p.With(rapid.SampledFrom(Quirks()).Draw(t, "quirk"))
			s := testenv.Must(Bind(tex, state, p))
			l := Lookup{
				Kind: Kind(upTo(int(QueryLOD))), Coord: vector(), DX: vector(), DY: vector(),
				Layer: number.Draw(t, "layer"), LOD: number.Draw(t, "lod"), Ref: Against(number.Draw(t, "ref")),
				Offset:  [3]int8{rapid.Int8().Draw(t, "u"), rapid.Int8().Draw(t, "v"), rapid.Int8().Draw(t, "w")},
				Channel: -upTo(1),
			}
			got, want := s.Trace(l), float32(0)
			if got.Comparison == Always && got.Note == "" {
				want = 1
			}
			if l.Kind < QuerySize && !(vec.Abs(got.Result.X-want) < 0.01) {
				t.Fatalf("%s: %+v gives %+v", p.Name, l, got)
			}
		}
	})
}
