package sampler

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// A tally counts the lookups of a group, and those on which a profile agrees with its driver.
type tally struct{ agree, all int }

func (t tally) percent() float64 { return 100 * float64(t.agree) / float64(t.all) }

func (t tally) plus(other tally) tally { return tally{t.agree + other.agree, t.all + other.all} }

func (t tally) String() string { return fmt.Sprintf("%d of %d, %.3f%%", t.agree, t.all, t.percent()) }

// A judge is given a driver's answer as it was written, and may leave the lookup out.
type judge func(s *Sampler, l Lookup, answer []string) (agrees, counts bool)

// tallyUnit goes through a set that tools/gpucapture/unit.py made.
func tallyUnit(t *testing.T, dir, driver string, judge judge) map[string]tally {
	groups := map[string]tally{}
	for _, c := range testenv.JSON[[]struct {
		Name, Group, Texture, Probes string
		Sampler                      json.RawMessage
	}](dir + "/cases.json") {
		answers, err := os.ReadFile(filepath.Join(dir, c.Name+"."+driver+".csv"))
		if err != nil {
			continue
		}
		tex := testenv.Must(texture.Load(filepath.Join(dir, c.Texture)))
		s := testenv.Must(Bind(tex, describe(t, string(c.Sampler)), profile(driver)))
		rows := strings.Fields(string(answers))[1:]
		group := groups[c.Group]
		for i, l := range testenv.Must(ReadProbes(filepath.Join(dir, c.Probes), tex)) {
			agrees, counts := judge(s, l, strings.Split(rows[i], ","))
			if counts {
				group.all++
			}
			if counts && agrees {
				group.agree++
			}
		}
		groups[c.Group] = group
	}
	return groups
}

// errorOf is 1 if an integer differs in any digit.
func errorOf(got Trace, answer []string) float64 {
	var want [4]float32
	for c, text := range answer {
		if got.Integer && text != strconv.FormatInt(got.Integers[c], 10) {
			return 1
		}
		want[c] = float32(testenv.Must(strconv.ParseFloat(text, 32)))
	}
	return difference(vec.V4(want[0], want[1], want[2], want[3]), got.Result)
}

// unitKinds are the rows of the table in docs/measurements.md: their groups, and each driver's percentage.
var unitKinds = []struct {
	name, groups     string
	nvidia, llvmpipe figure
}{
	{"depth formats and comparisons", "depth compare", "100", "100"},
	{"gathers", "gather compare_gather", "100", "100"},
	{"offsets", "offset", "100", "100"},
	{"1D textures", "line", "99.97", "100"},
	{"3D textures", "volume", "99.96", "100"},
	{"2D and cube arrays", "array cube_array", "99.95", "100"},
	{"integer formats", "integer", "100", "97.8"},
	{"integer formats with a linear filter", "integer_linear", "100", "0"},
	{"minimum and maximum", "reduction", "100", "99.4"},
	{"unnormalized coordinates, fetches and size queries", "unnormalized fetch query_size", "100", "100"},
	{"all of those", "depth compare gather compare_gather offset line volume array cube_array integer " +
		"integer_linear reduction unnormalized fetch query_size", "99.994", "99.1"},
	{"by gradients", "compare_grad line_grad offset_grad reduction_grad volume_grad", "99.6", "99.9"},
	{"anisotropic", "compare_aniso reduction_aniso volume_aniso", "97.4", "5"},
	{"LOD queries", "query_lod", "99.5", "99.3"},
	{"LOD queries on cubes", "query_lod_cube", "94.1", "53"},
	{"LOD queries with anisotropy", "query_lod_aniso", "98.2", "3"},
}

// wantAgreement checks the project's own sample against the lookups that each group is known to miss.
// It also checks the whole set against its figures, if -unit names one.
func wantAgreement(t *testing.T, driver string, judge judge, groups int, misses map[string]int) {
	t.Run("own", func(t *testing.T) {
		var total tally
		tallies := tallyUnit(t, testenv.Own("captures/unit"), driver, judge)
		for name, group := range tallies {
			total = total.plus(group)
			if group.all == 0 || group.all-group.agree > misses[name] {
				t.Errorf("%s: %d of %d agree; want all but %d", name, group.agree, group.all, misses[name])
			}
		}
		t.Logf("all groups: %v", total)
		if len(tallies) != groups {
			t.Errorf("there are %d groups, not %d", len(tallies), groups)
		}
	})
	if *unitSet != "" {
		t.Run("fresh", func(t *testing.T) { wantUnitFigures(t, driver, tallyUnit(t, *unitSet, driver, judge)) })
	}
}

func wantUnitFigures(t *testing.T, driver string, tallies map[string]tally) {
	if len(tallies) == 0 {
		t.Fatalf("%s has no results from %s: tools/gpucapture/capture.py records them", *unitSet, driver)
	}
	for _, kind := range unitKinds {
		var sum tally
		for group := range strings.FieldsSeq(kind.groups) {
			sum = sum.plus(tallies[group])
		}
		least := kind.nvidia
		if driver == "llvmpipe" {
			least = kind.llvmpipe
		}
		t.Logf("%s: %v", kind.name, sum)
		wantAtLeast(t, kind.name, sum.percent(), least)
	}
}

func TestTheWholeUnitIsBitExactWithNVIDIA(t *testing.T) {
	exact := func(s *Sampler, l Lookup, answer []string) (bool, bool) {
		return errorOf(s.Trace(l), answer) == 0, true
	}
	misses := map[string]int{"volume": 1, "compare_aniso": 2, "query_lod": 2, "query_lod_aniso": 2, "query_lod_cube": 2}
	wantAgreement(t, "nvidia", exact, 26, misses)
}

// docs/sampler.md says what is not modelled. The sample has llvmpipe's answers for none of that but a cube's integers.
func TestTheWholeUnitIsNearLLVMpipe(t *testing.T) {
	near := func(s *Sampler, l Lookup, answer []string) (bool, bool) {
		return errorOf(s.Trace(l), answer) <= 0.01, !onDiscontinuity(s, l)
	}
	wantAgreement(t, "llvmpipe", near, 21, map[string]int{"integer": 16})
}

// onDiscontinuity reports whether the least change of a coordinate or a level makes the result jump.
// Layers are not nudged, since their halves are part of the model.
func onDiscontinuity(s *Sampler, l Lookup) bool {
	if l.Kind == Fetch || l.Kind == QuerySize {
		return false
	}
	trace, scale := s.Trace(l), s.scale(0)
	atReference := func(texel Texel) bool { return vec.Abs(texel.Stored.X-trace.Ref) < 0x1p-22 }
	if s.texture.Format.Precision() == texture.Unorm24 && slices.ContainsFunc(trace.Texels, atReference) {
		return true // a float's last place decides
	}
	for _, sign := range []float32{-1, 1} {
		step := func(axis int) float32 {
			if s.isCube() {
				axis = 0
			}
			return sign / 256 / float32(scale[axis])
		}
		nudged := [...]Lookup{l, l, l, l}
		nudged[0].Coord.X += step(0)
		nudged[1].Coord.Y += step(1)
		nudged[2].Coord.Z += step(2)
		nudged[3].LOD += sign / 256
		for _, other := range nudged {
			if difference(trace.Result, s.Sample(other)) > 0.01 {
				return true
			}
		}
	}
	return false
}
