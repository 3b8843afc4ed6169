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
		if name, _, _ := strings.Cut(want.Format, " "); name == "Basis" || strings.Contains(want.Format, "b44") {
			testenv.WantError(t, err, "not supported; convert it with")
			continue
		}
		got, tolerance := Inspect(testenv.Must(tex, err)), 1e-4
		if tex.Format.Compressed() {
			tolerance = 0.004
		}
		if read++; got.Width != want.Width || got.Height != want.Height || got.Faces != want.Faces || got.Levels != want.Levels ||
			want.Layers != 0 && got.Layers != want.Layers || !cmp.Equal(got.SRGB, want.SRGB) || got.NonFinite != want.NonFinite ||
			!slices.EqualFunc(got.Mean[:], want.Mean[:], func(a, b float64) bool { return math.Abs(a-b) < tolerance }) {
			t.Errorf("%s:\n got %+v\nwant %+v", want.File, got, want.Inspection)
		}
	}
	if read < 80 {
		t.Errorf("only %d files were read", read)
	}
}

func TestWarnings(t *testing.T) {
	build := func(format texture.Format, dark float32, options texture.MipOptions) *texture.Texture {
		return testenv.Must(testenv.Must(texture.New(format, []*texture.Image{texture.Paint(37, 20, func(x, y int) vec.Vec4 {
			return vec.V4(1, 1, 1, 1).Scale([]float32{dark, 0.8}[(x/2+y)%2])
		})})).WithMips(options))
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
