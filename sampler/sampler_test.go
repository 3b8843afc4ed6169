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

func TestMain(m *testing.M) { testenv.Seeded(m) }

var float = texture.Format{Layout: texture.RGBA32F}

// painted returns a texture with that many levels, or a full chain for 0.
func painted(format texture.Format, width, height, faces, levels int, texel func(Place) vec.Vec4) *texture.Texture {
	var chain [][]*texture.Image
	for level := 0; max(width, height)>>level > 0 && (levels == 0 || level < levels); level++ {
		chain = append(chain, nil)
		w, h := max(1, width>>level), max(1, height>>level)
		for face := range texture.Face(faces) {
			chain[level] = append(chain[level], texture.Paint(w, h, func(x, y int) vec.Vec4 {
				return texel(Place{level, face, x, y, 0})
			}))
		}
	}
	return testenv.Must(texture.New(format, chain...))
}

// indexed has the level, face, column and row of each texel in its channels.
func indexed(size, faces int) *texture.Texture {
	return painted(float, size, size, faces, 0, func(p Place) vec.Vec4 {
		return vec.V4(float32(p.Level), float32(p.Face), float32(p.X), float32(p.Y))
	})
}

func bind(t *texture.Texture, state State) *Sampler { return testenv.Must(Bind(t, state, Profile{})) }

func near(a, b vec.Vec4, tolerance float32) bool {
	d := a.Sub(b)
	return vec.Sqrt(d.Dot(d)) <= tolerance
}

func TestLevelOfDetail(t *testing.T) {
	for name, c := range map[string]struct {
		state     State
		lod, want float32
	}{
		"the zero value reads every level": {State{}, 4.25, 4.25},
		"max_lod 0":                        {State{MaxLOD: AtMost(0)}, 4.25, 0},
		"bias comes before the clamp":      {State{Bias: 2, MaxLOD: AtMost(2.5)}, 1, 2.5},
		"min_lod wins":                     {State{MinLOD: 3, MaxLOD: AtMost(1)}, 2, 3},
		"base_level is added last":         {State{BaseLevel: 2, MaxLOD: AtMost(1)}, 5, 3},
		"max_level":                        {State{MaxLevel: AtMost(2)}, 5, 2},
		"nearest rounds halves down":       {State{Mip: MipNearest}, 1.5, 1},
		"no mips":                          {State{Mip: MipNone, BaseLevel: 1}, 3, 1},
		"NaN is the lowest":                {State{MinLOD: 1}, float32(math.NaN()), 1},
		"infinity is the highest":          {State{}, float32(math.Inf(1)), 6},
	} {
		if got := bind(indexed(64, 1), c.state).Sample(Lookup{LOD: c.lod}).X; got != c.want {
			t.Errorf("%s: read level %g, want %g", name, got, c.want)
		}
	}
}

func TestSRGBIsDecodedBeforeFiltering(t *testing.T) {
	blackWhite := painted(texture.Format{Layout: texture.RGBA8, SRGB: true}, 2, 1, 1, 0, func(p Place) vec.Vec4 {
		return vec.V4(1, 1, 1, 1).Scale(float32(p.X))
	})
	if got := bind(blackWhite, State{}).Sample(Lookup{Coord: vec.Vec3{X: 0.5}}); got != vec.V4(0.5, 0.5, 0.5, 0.5) {
		t.Errorf("got %v", got)
	}
}

func TestCubeEdgesAndCorners(t *testing.T) {
	for _, c := range []struct {
		seams     Seams
		direction vec.Vec3
		face      float32
	}{
		{Seamless, vec.V3(1, 0, 1), (0 + 4) / 2.},
		{Seamless, vec.V3(-1, -1, -1), (1 + 3 + 5) / 3.},
		{PerFace, vec.V3(1, 0, 1), 4},
		{PerFace, vec.V3(1, -1, 0), 3},
		{PerFace, vec.Vec3{}, 4},
	} {
		if got := bind(indexed(4, 6), State{Seamless: c.seams}).Sample(Lookup{Coord: c.direction}).Y; got != c.face {
			t.Errorf("seamless = %v, along %v: mean face %g, want %g", c.seams, c.direction, got, c.face)
		}
	}
}

func drawState(t *rapid.T, levels int) State {
	address := rapid.SampledFrom([]Address{Repeat, Mirror, Clamp, MirrorOnce})
	lod := rapid.Map(rapid.IntRange(-8, 24), func(i int) float32 { return float32(i) / 4 })
	state := State{
		Mip: MipFilter(rapid.IntRange(0, 2).Draw(t, "mip")), Seamless: Seams(rapid.IntRange(0, 1).Draw(t, "seams")),
		AddressU: address.Draw(t, "u"), AddressV: address.Draw(t, "v"),
		Bias: lod.Draw(t, "bias") / 2, BaseLevel: rapid.IntRange(0, levels-1).Draw(t, "base"),
	}
	if rapid.Bool().Draw(t, "clamped") {
		state.MinLOD, state.MaxLOD = lod.Draw(t, "min"), AtMost(lod.Draw(t, "max"))
		state.MaxLevel = AtMost(float32(state.BaseLevel + rapid.IntRange(0, 3).Draw(t, "max level")))
	}
	return state
}

func TestAnInfiniteTexelWithNoWeightIsNotSeen(t *testing.T) {
	reds := []float32{3, float32(math.Inf(1))}
	tex := painted(float, 2, 1, 1, 0, func(p Place) vec.Vec4 { return vec.Vec4{X: reds[p.X]} })
	stack := new(span.Stack)
	got := stack.Vec4()
	bind(tex, State{}).SampleLevel(stack, got, stack.Vec3().Set(vec.Vec3{X: 0.25}), stack.Uniform(0))
	if got.At(0).X != 3 {
		t.Errorf("got %v", got.At(0))
	}
}
