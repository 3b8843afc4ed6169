package diagnose

import (
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

func TestCorpusAgreesWithOtherDecoders(t *testing.T) {
	testenv.Slow(t)
	dir, read := testenv.Data(t, "corpus"), 0
	for _, want := range testenv.JSON[[]struct {
		File string
		Inspection
	}](dir + "/manifest.json") {
		if want.Width == 0 {
			continue
		}
		tex, err := texture.Load(filepath.Join(dir, want.File))
		if strings.Contains(want.Format, "b44") {
			testenv.WantError(t, err, "not supported; convert it with")
			continue
		}
		got, tolerance := Inspect(testenv.Must(tex, err)), 1e-4
		if tex.Format.Compressed() && !strings.HasPrefix(want.Format, "Basis") {
			tolerance = 0.004
		}
		for _, name := range []string{"half-overflow", "alpha-coverage", "normal-length", "normal-in-srgb"} {
			overflows := name == "half-overflow" && want.File == "hdr/symmetrical_garden_1k.hdr"
			if slices.Contains(warningNames(got), name) != overflows {
				t.Errorf("%s: got the warnings %v", want.File, got.Warnings)
			}
		}
		read++
		sameShape := got.Width == want.Width && got.Height == want.Height && got.Faces == want.Faces &&
			got.Levels == want.Levels && (want.Layers == 0 || got.Layers == want.Layers)
		near := func(a, b float64) bool { return math.Abs(a-b) < tolerance }
		sameValues := got.NonFinite == want.NonFinite && slices.EqualFunc(got.Mean[:], want.Mean[:], near)
		if !sameShape || !sameValues || !cmp.Equal(got.SRGB, want.SRGB) {
			t.Errorf("%s:\n got %+v\nwant %+v", want.File, got, want.Inspection)
		}
	}
	if read < 80 {
		t.Errorf("only %d files were read", read)
	}
}

func TestWarnings(t *testing.T) {
	build := func(format texture.Format, dark float32, options texture.MipOptions) *texture.Texture {
		chequer := texture.Paint(37, 20, func(x, y int) vec.Vec4 {
			return vec.V4(1, 1, 1, 1).Scale([]float32{dark, 0.8}[(x/2+y)%2])
		})
		return testenv.Must(testenv.Must(texture.New(format, []*texture.Image{chequer})).WithMips(options))
	}
	srgb, gamma := texture.Format{Layout: texture.RGBA8, SRGB: true}, texture.MipOptions{Encoded: true}
	short := build(srgb, 0, texture.MipOptions{})
	short.Levels = short.Levels[:3]
	for name, c := range map[string]struct {
		texture *texture.Texture
		want    string
	}{
		"right":           {build(srgb, 0, texture.MipOptions{}), ""},
		"gamma":           {build(srgb, 0.3, gamma), "gamma-mips"},
		"gamma, but flat": {build(srgb, 0.79, gamma), ""},
		"data":            {build(texture.Format{Layout: texture.RGBA8}, 0, gamma), ""},
		"short":           {short, "short-chain"},
		"NaN":             {build(texture.Format{Layout: texture.RGBA16F}, float32(math.NaN()), gamma), "non-finite"},
	} {
		got := ""
		for _, warning := range Inspect(c.texture).Warnings {
			got += warning.Name
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func warningNames(in Inspection) (names []string) {
	for _, warning := range in.Warnings {
		names = append(names, warning.Name)
	}
	return names
}

func painted(format texture.Format, size int, texel func(x, y int) vec.Vec4) *texture.Texture {
	return testenv.Must(texture.New(format, []*texture.Image{texture.Paint(size, size, texel)}))
}

func TestLargestValue(t *testing.T) {
	for _, c := range []struct {
		value, want float32
		warnings    string
	}{
		{65504, 65504, ""}, {70000, 70000, "half-overflow"}, {-70000, 70000, "half-overflow"},
		{float32(math.Inf(1)), 2, "non-finite"},
	} {
		fill := func(size int, p vec.Vec4) []*texture.Image {
			return []*texture.Image{texture.Paint(size, size, func(int, int) vec.Vec4 { return p })}
		}
		in := Inspect(testenv.Must(texture.New(floats, fill(2, grey(2)), fill(1, vec.V4(0, 0, c.value, 1)))))
		if in.Largest != c.want || strings.Join(warningNames(in), " ") != c.warnings {
			t.Errorf("%g in the last level: got %g and %v", c.value, in.Largest, in.Warnings)
		}
	}
}

func TestCoverageOfALeafCollapses(t *testing.T) {
	leaf := testenv.Must(texture.Load("testdata/leaf.png"))
	for _, tex := range []*texture.Texture{leaf, testenv.Must(leaf.WithMips(texture.MipOptions{}))} {
		in := Inspect(tex)
		c := in.Coverage
		if len(c.Levels) != 9 || c.Generated != (tex == leaf) || c.Levels[0] < 0.1 || c.Levels[4] > 0.005 {
			t.Errorf("got %+v", c)
		}
		if !slices.Equal(warningNames(in), []string{"alpha-coverage"}) {
			t.Errorf("got %v", in.Warnings)
		}
	}
	if in := InspectFor(leaf, Use{AlphaCutoff: 0.1}); len(in.Warnings) > 0 {
		t.Errorf("a low cutoff gives %v", in.Warnings)
	}
}

func TestCoverageIsCounted(t *testing.T) {
	for name, c := range map[string]struct {
		alpha  func(x, y int) float32
		use    Use
		levels []float32 // the first three
		warns  bool
	}{
		"opaque":  {func(int, int) float32 { return 1 }, Use{}, nil, false},
		"a block": {func(x, _ int) float32 { return float32(x / 48) }, Use{}, []float32{0.25, 0.25, 0.25}, false},
		"wires":   {func(x, _ int) float32 { return float32(x % 4 / 3) }, Use{}, []float32{0.25, 0.5, 0}, true},
		"smoke":   {func(x, _ int) float32 { return 0.15 * float32(1+x%4) }, Use{}, []float32{0.25, 0.5, 0}, false},
		"smoke that is tested": {
			func(x, _ int) float32 { return 0.15 * float32(1+x%4) },
			Use{AlphaCutoff: 0.55}, []float32{0.25, 0, 0}, true,
		},
	} {
		tex := painted(texture.Format{Layout: texture.RGBA8}, 64, func(x, y int) vec.Vec4 {
			return vec.V4(0, 0.4, 0, c.alpha(x, y))
		})
		in := InspectFor(tex, c.use)
		var got []float32
		if in.Coverage != nil {
			got = in.Coverage.Levels[:3]
		}
		if !slices.Equal(got, c.levels) || (len(in.Warnings) > 0) != c.warns {
			t.Errorf("%s: got %v and %v", name, got, in.Warnings)
		}
	}
}

func TestNormalMaps(t *testing.T) {
	bump := func(x, y int) vec.Vec3 {
		return vec.V3(float32(0.6*math.Sin(float64(x)*math.Pi/8)), float32(0.6*math.Sin(float64(y)*math.Pi/4)), 1)
	}
	type recolouring = func(vec.Vec4) vec.Vec4
	store := func(layout texture.Layout, change func(vec.Vec3) vec.Vec3, curve recolouring) *texture.Texture {
		return painted(texture.Format{Layout: layout}, 256, func(x, y int) vec.Vec4 {
			return curve(change(bump(x, y)).Scale(0.5).Add(vec.V3(0.5, 0.5, 0.5)).Vec4(1))
		})
	}
	unit, asIs := vec.Vec3.Normalize, storedCurves[0].undo
	short := func(v vec.Vec3) vec.Vec3 { return v.Normalize().Scale(0.85) }
	inAlpha := func(p vec.Vec4) vec.Vec4 { return vec.V4(p.X, p.X, p.X, p.Y) }
	right, encoded := store("rgba8", unit, asIs), store("rgba8", unit, texture.SRGB.EncodeColor)
	colours := func(texel func(u, v float32) vec.Vec4) *texture.Texture {
		return painted(texture.Format{Layout: texture.RGBA8}, 64, func(x, y int) vec.Vec4 {
			return texel(float32(x)/63, float32(y)/63)
		}).As(true)
	}
	water := colours(func(u, _ float32) vec.Vec4 { return vec.V4(0.3+0.4*u, 0.35+0.35*u, 0.8, 1) })
	const no = "not a normal map"
	for name, c := range map[string]struct {
		texture *texture.Texture
		said    bool
		want    string
	}{
		"right":            {right, false, ""},
		"compressed":       {store("bc1", unit, asIs), false, ""},
		"two channels":     {store("rg8", unit, asIs), true, ""},
		"y in alpha":       {store("rgba8", unit, inAlpha), true, ""},
		"labelled":         {right.As(true), false, "normal-in-srgb"},
		"short":            {store("rgba8", short, asIs), false, "normal-length"},
		"never normalized": {store("rgba8", func(v vec.Vec3) vec.Vec3 { return v }, asIs), false, "normal-length"},
		"encoded":          {encoded, false, "normal-length srgb-encoded"},
		"decoded":          {store("rgba16", unit, texture.SRGB.DecodeColor), false, "normal-length srgb-decoded"},
		"encoded as sRGB":  {encoded.As(true), false, "srgb-encoded"},
		"water":            {water, false, no},
		"water, if said":   {water, true, "normal-in-srgb normal-length"},
		"coordinates":      {colours(func(u, v float32) vec.Vec4 { return vec.V4(u, v, 1, 1) }), false, no},
		"lavender":         {colours(func(_, _ float32) vec.Vec4 { return vec.V4(0.735, 0.735, 1, 1) }), false, no},
	} {
		in, got := InspectFor(c.texture, Use{NormalMap: c.said}), no
		if in.Normals != nil {
			got = strings.TrimSpace(strings.Join(warningNames(in), " ") + " " + in.Normals.Curve)
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
