package capture

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/regress/regress/cmd/regress/internal/frame/diff"
	"github.com/regress/regress/cmd/regress/internal/frame/rules"
	"github.com/regress/regress/internal/testenv"
)

type label struct {
	File, XML, JSONL, Tool, Twin, Evidence string
	Bugs                                   []string
}

// A form is one way in which a labelled capture is read.
type form struct {
	name, tool, converter string
	path                  func(t *testing.T, dir string, l label) string
	state, others         int // the bugs that are named
	differ, healthy       int
}

func recorded(_ *testing.T, dir string, l label) string { return filepath.Join(dir, l.File) }

func converted(_ *testing.T, dir string, l label) string {
	return filepath.Join(dir, cmp.Or(l.XML, l.JSONL))
}

// alone is a conversion without the file beside it, and so without compiled shaders and texels.
func alone(t *testing.T, dir string, l label) string {
	return testenv.File(t, "alone", string(contents(converted(t, dir, l))))
}

func TestLabelledCaptures(t *testing.T) {
	dir := testenv.Data(t, "frames")
	labels := testenv.JSON[[]label](filepath.Join(dir, "labels.json"))
	for _, f := range []form{
		{"trace", "apitrace", "", recorded, 10, 4, 14, 5},
		{"rdc", "renderdoc", "renderdoccmd", recorded, 11, 9, 20, 4},
		{"zip.xml", "renderdoc", "", converted, 11, 9, 20, 4},
		{"xml", "renderdoc", "", alone, 11, 7, 18, 4},
		{"gfxr", "gfxreconstruct", "gfxrecon-convert", recorded, 5, 5, 10, 3},
		{"jsonl", "gfxreconstruct", "", converted, 5, 5, 10, 3},
		{"jsonl alone", "gfxreconstruct", "", alone, 5, 5, 10, 3},
		{"json", "spector", "", recorded, 1, 3, 4, 1},
	} {
		t.Run(f.name, func(t *testing.T) {
			t.Parallel()
			if f.converter != "" {
				testenv.Slow(t)
				testenv.Tools(t, f.converter)
			}
			f.test(t, dir, slices.DeleteFunc(slices.Clone(labels), func(l label) bool { return l.Tool != f.tool }))
		})
	}
}

// A tally counts how many of some captures gave what they should.
type tally struct{ right, all int }

func (t tally) String() string { return fmt.Sprint(t.right, " of ", t.all) }

func (t *tally) add(right bool) {
	t.all++
	if right {
		t.right++
	}
}

func (f form) test(t *testing.T, dir string, labels []label) {
	results := map[string]*linted{}
	for _, l := range labels {
		results[l.File] = lint(t, f.path(t, dir, l))
	}
	var state, others, differ, healthy tally
	for _, l := range labels {
		got := results[l.File]
		unlabelled := func(f rules.Finding) bool { return !slices.Contains(l.Bugs, f.Name) }
		if slices.ContainsFunc(got.findings, unlabelled) || got.CutOff {
			t.Errorf("%s gives %v, want %v; cut off: %v", l.File, got.names(), l.Bugs, got.CutOff)
		}
		switch l.Evidence {
		case "":
			healthy.add(len(got.findings) == 0)
			continue
		case "none":
			continue
		case "state":
			state.add(slices.Equal(got.names(), l.Bugs))
		default:
			others.add(strings.TrimSuffix(strings.Join(got.names(), " "), "?") == l.Bugs[0])
		}
		differ.add(len(diff.Compare(&results[l.Twin].inventory, &got.inventory)) > 0)
	}
	t.Logf("state bugs that fail: %v; other bugs named: %v; unlike the twin: %v; healthy with no finding: %v",
		state, others, differ, healthy)
	if state != (tally{f.state, f.state}) || healthy != (tally{f.healthy, f.healthy}) {
		t.Errorf("want all of %d state bugs, and of %d healthy captures", f.state, f.healthy)
	}
	if others.right < f.others || differ.right < f.differ {
		t.Errorf("want %d other bugs, and %d that differ", f.others, f.differ)
	}
}
