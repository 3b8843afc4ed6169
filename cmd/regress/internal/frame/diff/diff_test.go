package diff

import (
	"fmt"
	"strings"
	"testing"

	"github.com/regress/regress/cmd/regress/internal/frame"
	"github.com/regress/regress/sampler"
)

var images int

// use has a new id each time, as another run's textures do.
func use(label, uniform, slot string, maxLOD float32) frame.Use {
	images++
	image := &frame.Image{Label: label, ID: fmt.Sprint(images), Storage: frame.Storage{Width: 8, Height: 8, Levels: 4}}
	state := sampler.State{MaxLOD: sampler.AtMost(maxLOD)}
	return frame.Use{Uniform: uniform, Slot: slot, View: frame.View{Image: image}, State: state}
}

func changes(golden, actual frame.Draw) string {
	var before, after Inventory
	before.Watch(&golden)
	after.Watch(&actual)
	var text strings.Builder
	for _, c := range Compare(&before, &after) {
		text.WriteString(strings.TrimPrefix(c.String(), "changed: "))
	}
	return strings.TrimSpace(text.String())
}

func TestPairing(t *testing.T) {
	type uses = []frame.Use
	for _, c := range []struct {
		golden, actual uses
		want           string
	}{
		{uses{use("a", "", "0", 1), use("b", "", "1", 2)}, uses{use("b", "", "0", 2), use("a", "", "1", 1)}, ""},
		{uses{use("sky", "u", "0", 3)}, uses{use("sky", "v", "1", 0)}, "sky: max LOD was 3, and is 0"},
		{uses{use("old", "u", "0", 3)}, uses{use("new", "u", "1", 0)}, "u: max LOD was 3, and is 0"},
		{uses{use("", "", "t0", 3)}, uses{use("", "", "t0", 0)}, "t0: max LOD was 3, and is 0"},
		{uses{use("", "u", "0", 1), use("", "u", "0", 2)}, uses{use("", "u", "0", 1), use("", "u", "0", 0)},
			"u: max LOD was 2, and is 0"},
		{uses{use("", "u", "0", 1), use("", "u", "0", 1)}, uses{use("", "u", "0", 1), use("", "u", "0", 0)},
			"u: max LOD was 1, and is 0"},
		{uses{use("a", "", "0", 1)}, uses{use("b", "", "1", 1)},
			"b: it was unused, and is used\na: it was used, and is unused"},
	} {
		if got := changes(frame.Draw{Uses: c.golden}, frame.Draw{Uses: c.actual}); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestATargetThatStopsEncoding(t *testing.T) {
	draw := func(encodes bool) frame.Draw {
		return frame.Draw{Targets: []frame.Target{{Slot: "colour 0", View: use("", "", "", 0).View, Encodes: encodes}}}
	}
	if got := changes(draw(true), draw(false)); got != "target colour 0: sRGB encoding was yes, and is no" {
		t.Error(got)
	}
}
