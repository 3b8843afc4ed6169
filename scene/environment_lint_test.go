package scene

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

func wantEnvironmentFindings(t *testing.T, s source, env *texture.Texture, want ...string) {
	t.Helper()
	got := s.lint(env)
	if len(got) != len(want) {
		t.Fatalf("%s: got %v, want %q", s.name, got, want)
	}
	for i, finding := range got {
		if !strings.Contains(fmt.Sprint(finding), want[i]) {
			t.Errorf("%s: got %v, want %q", s.name, finding, want[i])
		}
	}
}

// skyOf has clouds and a sun.
func skyOf(width, height int, format texture.Format, blank func(x, y int) bool) *texture.Texture {
	img := texture.Paint(width, height, func(x, y int) vec.Vec4 {
		switch {
		case blank != nil && blank(x, y):
			return vec.Vec4{}
		case x == width/2 && y == height/2:
			return vec.V4(40, 38, 30, 1)
		}
		return vec.V4(0.1+float32(x%7)/20, 0.3, 0.9-float32(y%5)/10, 1)
	})
	t := testenv.Must(texture.New(format, []*texture.Image{img}))
	t.Format.Packing = texture.Unpacked // as a file has it
	return t
}

func TestAPackedEnvironmentIsWarnedOf(t *testing.T) {
	for packing, want := range map[texture.Packing]string{
		texture.RGBM: "packing=rgbm", texture.RGBMSquared: "rgbm-squared",
		texture.RGBD: "packing=rgbd", texture.PackedRGBE: "packing=rgbe",
	} {
		env := skyOf(64, 32, texture.Format{Layout: texture.RGBA8, Packing: packing}, nil)
		wantEnvironmentFindings(t, source{name: packing.String()}, env, want)
		wantEnvironmentFindings(t, source{reading: Reading{Packing: packing}}, env)
		wantEnvironmentFindings(t, source{reading: Reading{Space: SRGBSpace}}, env)
	}
}

func TestAnEnvironmentOfAnotherLayoutIsWarnedOf(t *testing.T) {
	codes := texture.Format{Layout: texture.RGBA8, SRGB: true}
	corners := func(x, y int) bool { return x/16 != 1 && y/16 != 1 }
	for name, env := range map[string]*texture.Texture{
		"panorama": skyOf(64, 32, codes, nil), "odd panorama": skyOf(129, 65, codes, nil),
		"no ground": skyOf(64, 32, codes, func(_, y int) bool { return y > 20 }),
		"cross":     skyOf(64, 48, codes, corners), "tall cross": skyOf(48, 64, codes, corners),
		"strip": skyOf(96, 16, codes, nil), "gradient": skyOf(1, 32, codes, nil),
	} {
		wantEnvironmentFindings(t, source{name: name}, env)
	}
	wantEnvironmentFindings(t, source{name: "square"}, skyOf(64, 64, codes, nil), "is not 2:1")
	wantEnvironmentFindings(t, source{name: "atlas"}, skyOf(48, 64, codes, nil), "corner is not blank")
}

func TestShippedEnvironments(t *testing.T) {
	check := func(path string, want ...string) {
		wantEnvironmentFindings(t, source{name: path}, testenv.Must(texture.Load(path)), want...)
	}
	check(testenv.Data(t, "corpus/shipped/helipad.dds"), "environment.packing=rgbm")
	check(testenv.Data(t, "corpus/shipped/helipad-env-atlas.png"), "environment-packed", "environment-layout")
	for _, pattern := range []string{"corpus/hdr/*_*.hdr", "corpus/ibl/*.env", "corpus/ibl/*_*_*.ktx"} {
		for _, path := range testenv.Must(filepath.Glob(testenv.Data(t, pattern))) {
			check(path)
		}
	}
}
