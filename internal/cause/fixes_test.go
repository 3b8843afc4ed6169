package cause_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/regress/regress/internal/cause"
	"github.com/regress/regress/pbr"
)

func TestEveryFixIsForSomePreset(t *testing.T) {
	for _, row := range cause.Rows() {
		for key := range row.Fix {
			chosen := func(e pbr.Engine) bool { return strings.HasPrefix(e.Name, key) }
			if key != "api" && key != cause.Picture && !slices.ContainsFunc(pbr.Engines(), chosen) {
				t.Errorf("%s: no preset's name starts with %q", row.Name, key)
			}
		}
	}
}

// The names are from each version's Environment, Viewport and shading language.
func TestGodotsFixesKeepToTheirVersion(t *testing.T) {
	foreign := map[string][]string{
		"godot-3": {
			"energy_multiplier", " sky_rotation", "source_color", "_light_source", "StandardMaterial3D", "sqrt",
		},
		"godot-4.0": {
			"background_energy ", "background_sky", "hint_albedo", "keep_3d_linear", "SpatialMaterial", "v_flip",
		},
	}
	for engine, names := range foreign {
		for _, row := range cause.Rows() {
			for _, name := range names {
				if fix := row.FixFor(engine); strings.Contains(fix, name) {
					t.Errorf("%s has no %q, but the fix for %s is: %s", engine, name, row.Name, fix)
				}
			}
		}
	}
	for name, want := range map[cause.Name]string{
		"exposure": "background_energy ", "env-rotated": "background_sky_rotation",
		"roughness-mip-too-blurry": "linear",
	} {
		if fix := cause.Named(name).FixFor("godot-3"); !strings.Contains(fix, want) {
			t.Errorf("%s: want %q in: %s", name, want, fix)
		}
	}
}

// A square root reads blurrier levels, so it is never the cure for too much blur.
func TestNoFixAdvisesMoreBlurForTooMuch(t *testing.T) {
	for _, e := range pbr.Engines() {
		if fix := cause.Named("roughness-mip-too-blurry").FixFor(e.Name); strings.Contains(fix, "sqrt") {
			t.Errorf("%s: %s", e.Name, fix)
		}
	}
}

func TestFixesTellEachEnginesOwnTurn(t *testing.T) {
	words := map[float32]string{90: "a quarter turn", -90: "a quarter turn", 180: "a half turn"}
	for _, e := range pbr.Engines() {
		fix := cause.Named("env-rotated").FixFor(e.Name)
		if strings.Contains(fix, "by default") != (e.OwnTurn != 0) || !strings.Contains(fix, words[e.OwnTurn]) {
			t.Errorf("%s turns a panorama by %g degrees, but the fix is: %s", e.Name, e.OwnTurn, fix)
		}
	}
}
