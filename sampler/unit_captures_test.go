package sampler

import (
	"encoding/json"
	"maps"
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

// A judge is given a driver's answer as it was written, and may leave the lookup out.
type judge func(s *Sampler, l Lookup, answer []string) (agrees, counts bool)

// tallyUnit goes through a set that tools/gpucapture/unit.py made.
func tallyUnit(t *testing.T, dir, driver string, judge judge) map[string]tally {
	if _, err := os.Stat(dir); err != nil {
		t.Skip(err)
	}
	groups := map[string]tally{}
	for _, c := range testenv.JSON[[]struct {
		Name, Group, Texture, Probes string
		Sampler                      json.RawMessage
	}](dir + "/cases.json") {
		tex := testenv.Must(texture.Load(filepath.Join(dir, c.Texture)))
		s := testenv.Must(Bind(tex, describe(t, string(c.Sampler)), profile(driver)))
		rows := strings.Fields(string(testenv.Must(os.ReadFile(filepath.Join(dir, c.Name+"."+driver+".csv")))))[1:]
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

// wantShares checks each group against the least percentage that is named for it, or else 100.
func wantShares(t *testing.T, groups map[string]tally, least map[string]float64) {
	const kinds = 26
	if len(groups) != kinds {
		t.Errorf("there are %d groups, not %d", len(groups), kinds)
	}
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		want, named := least[name]
		if !named {
			want = 100
		}
		group := groups[name]
		t.Logf("%s: %d of %d, %.3f%%", name, group.agree, group.all, group.percent())
		if !(group.percent() >= want) {
			t.Errorf("%s: want %g%%", name, want)
		}
	}
}

func TestTheWholeUnitIsBitExactWithNVIDIA(t *testing.T) {
	testenv.Captures(t, func(t *testing.T, dir string) {
		groups := tallyUnit(t, dir+"/unit", "nvidia", func(s *Sampler, l Lookup, answer []string) (bool, bool) {
			return errorOf(s.Trace(l), answer) == 0, true
		})
		wantShares(t, groups, map[string]float64{})
	})
}

func TestTheWholeUnitIsNearLLVMpipe(t *testing.T) {
	testenv.Captures(t, func(t *testing.T, dir string) {
		groups := tallyUnit(t, dir+"/unit", "llvmpipe", func(s *Sampler, l Lookup, answer []string) (bool, bool) {
			return errorOf(s.Trace(l), answer) <= 0.01, !onDiscontinuity(s, l)
		})
		wantShares(t, groups, map[string]float64{})
	})
}

// onDiscontinuity reports whether the least change of a coordinate, a level or a reference makes the result jump.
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
