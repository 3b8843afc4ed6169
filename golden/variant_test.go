package golden

import (
	"encoding/json"
	"image"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/regress/regress/internal/store"
	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/metric"
)

// wantOwn checks whether the test a has a golden for a variant.
func wantOwn(t *testing.T, variant store.Variant, want bool) {
	t.Helper()
	if got := store.NewSlot("", "a", "testdata/golden/a.png", variant).HasOwn(); got != want {
		t.Errorf("%s has a golden of its own: %v", variant, got)
	}
}

func TestVariantsStoreOnlyWhatTheCommonGoldenFails(t *testing.T) {
	sandbox(t)
	t.Setenv(updateVariable, "1")
	wantFailure(t, failure("a", card(100), Variant("gl")))
	wantFailure(t, failureInThisRun("a", card(101), Variant("vulkan")))
	wantFailure(t, failureInThisRun("a", card(200), Variant("metal")))
	wantOwn(t, "gl", false)
	wantOwn(t, "vulkan", false)
	wantOwn(t, "metal", true)

	t.Setenv(updateVariable, "")
	wantFailure(t, failure("a", card(100)))
	t.Setenv(store.VariantVariable, "Metal")
	wantFailure(t, failure("a", card(200)))
	wantFailure(t, failure("a", card(100), Variant("")))
	wantFailure(t, failure("a", card(110), Within(Limits{MaxColor: 12})), ".variants", "--variant metal a")

	// The approval judges by the limits of the test, under which the common golden passes.
	testenv.Must(0, Approve(t.Context(), testenv.Must(FindPending(t.Context(), ".", "a"))))
	wantOwn(t, "metal", false)
	wantFailure(t, failure("a", card(110)), "x the limit")
	testenv.Must(0, Approve(t.Context(), testenv.Must(FindPending(t.Context(), ".", "a"))))
	wantOwn(t, "metal", true)
}

func TestAnAddedPicturePassesToo(t *testing.T) {
	sandbox(t)
	for _, grey := range []uint8{100, 200} {
		failure("a", card(grey))
		testenv.Must(store.AcceptAll(t.Context(), testenv.Must(store.Waiting(t.Context(), ".")), true))
	}
	wantFailure(t, failure("a", card(100)))
	wantFailure(t, failure("a", card(200)))
	wantFailure(t, failure("a", card(190)), ".accepted")
}

func TestPruningKeepsOtherVariantsGoldens(t *testing.T) {
	sandbox(t)
	t.Setenv(pruneVariable, "1")
	t.Setenv(store.VariantVariable, "gl")
	for _, file := range []string{"a.png", "old.png", ".variants/gl/a.png", ".variants/metal/a.png"} {
		testenv.Must(0, Save("testdata/golden/"+file, card(100)))
	}
	failure("gone", card(100))
	wantFailure(t, failure("a", card(100)))
	testenv.Must(0, tidy(true))
	wantOwn(t, "gl", false)
	wantOwn(t, "metal", true)
	if diff := cmp.Diff([]string{"testdata/golden/a.png"}, everyFile(t)); diff != "" {
		t.Error(diff)
	}
}

func TestNamesFindTheirGoldenInAnyUnicodeForm(t *testing.T) {
	sandbox(t)
	testenv.Must(0, Save("testdata/golden/cafe\u0301.png", card(100)))
	testenv.Must(0, Save("testdata/golden/th\u00e9/a.png", card(100)))
	wantFailure(t, failure("caf\u00e9", card(100)))
	wantFailure(t, failure("the\u0301/a", card(100)))
}

// A pending picture's note holds them so, for the approval under a variant.
func TestRulesComeBackFromJSON(t *testing.T) {
	want := Rules{Limits: CrossRenderer.Limits(), Ignore: []image.Rectangle{blot}, Grid: metric.Tiles(blot.Max, 8)}
	testenv.Must(0, want.Packing.UnmarshalText([]byte("rgbm")))
	var got Rules
	testenv.Must(0, json.Unmarshal(testenv.Must(json.Marshal(want)), &got))
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
