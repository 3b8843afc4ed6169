package sampler

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/regress/regress/internal/quantize"
	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/raster"
	"github.com/regress/regress/span"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

func profile(name string, quirks ...string) Profile {
	p := testenv.Must(ProfileNamed(name))
	for _, quirk := range quirks {
		p = p.With(testenv.Must(LoadQuirk(quirk)))
	}
	return p
}

func describe(t *testing.T, text string) State {
	return testenv.Must(ReadDescription(testenv.File(t, "s.json", text), ReadOptions{})).State
}

// errorsByGroup samples every case under a profile, and returns the error of each probe against a driver's.
func errorsByGroup(t *testing.T, dir, name, driver string, keepTies bool) map[string][]float64 {
	groups := map[string][]float64{}
	var ties map[string][]int // the rows of each case that sit on a discontinuity
	if !keepTies {
		ties = testenv.JSON[map[string][]int](dir + "/ties.json")
	}
	for _, c := range testenv.JSON[[]struct {
		Name, Group, Texture, Probes string
		Sampler                      json.RawMessage
	}](dir + "/cases.json") {
		results := filepath.Join(dir, c.Name+"."+driver+".csv")
		if _, err := os.Stat(results); err != nil {
			continue
		}
		tex := testenv.Must(texture.Load(filepath.Join(dir, c.Texture)))
		lookups := testenv.Must(ReadProbes(filepath.Join(dir, c.Probes), tex))
		s, scale := testenv.Must(Bind(tex, describe(t, string(c.Sampler)), profile(name))), float32(1)
		if !strings.Contains(c.Texture, "levelindex") { // whose answers are LODs, and so have errors in levels
			scale = largestValue(tex)
		}
		for row, want := range testenv.Must(ReadResults(results, len(lookups))) {
			if slices.Contains(ties[c.Name], row) {
				continue
			}
			d := s.Sample(lookups[row]).Sub(want)
			worst := max(vec.Abs(d.X), vec.Abs(d.Y), vec.Abs(d.Z), vec.Abs(d.W))
			groups[c.Group] = append(groups[c.Group], float64(worst/scale))
		}
	}
	if len(groups) < 12 {
		t.Fatalf("only %d groups", len(groups))
	}
	return groups
}

// largestValue is at least 1. Errors are relative to it.
func largestValue(tex *texture.Texture) float32 {
	largest := float32(1)
	for level := range tex.Levels {
		for _, p := range tex.Surface(level, 0).Decode(texture.Rules{}).Pix {
			largest = max(largest, p.X, p.Y, p.Z, p.W)
		}
	}
	return largest
}

// within returns the percentage of errors that are no more than a tolerance.
func within(errors []float64, tolerance float64) float64 {
	count := 0
	for _, e := range errors {
		if e <= tolerance {
			count++
		}
	}
	return 100 * float64(count) / float64(len(errors))
}

func isExplicit(group string) bool {
	return !strings.Contains(group, "grad") && !strings.Contains(group, "aniso")
}

// An exactness is the percentage of a kind of lookups that are bit-exact, and the worst error of the rest.
type exactness struct{ share, worst figure }

func TestNVIDIAProfileIsBitExact(t *testing.T) {
	all := exactness{"100", "0"}
	own := map[string]exactness{
		"explicit": {"99.989", "0.001"}, "blocks": all, "grad": all,
		"cube_grad": {"95.573", "0.0065"}, "aniso": {"94.661", "0.0039"},
	}
	full := map[string]exactness{
		"explicit": {"99.998", "0.0000038"}, "blocks": all, "grad": all,
		"cube_grad": {"97.949", "0.0039"}, "aniso": {"96.687", "0.0078"},
	}
	fresh := map[string]exactness{
		"explicit": all, "blocks": all, "grad": all, "cube_grad": {"97.5", "0.008"}, "aniso": {"95.8", "0.007"},
	}
	testenv.Captures(t, func(t *testing.T, dir string) { wantExactness(t, dir, bySet(t, own, full)) })
	if *freshSet != "" {
		t.Run("fresh", func(t *testing.T) { wantExactness(t, *freshSet, fresh) })
	}
}

func wantExactness(t *testing.T, dir string, limits map[string]exactness) {
	kinds := map[string][]float64{}
	for group, errors := range errorsByGroup(t, dir, "nvidia", "nvidia", true) {
		kind := strings.TrimSuffix(group, "_lod")
		if strings.HasPrefix(kind, "bc") || kind == "etc2" {
			kind = "blocks"
		} else if isExplicit(kind) {
			kind = "explicit"
		}
		kinds[kind] = append(kinds[kind], errors...)
	}
	for _, kind := range slices.Sorted(maps.Keys(limits)) {
		share, worst := within(kinds[kind], 0), slices.Max(kinds[kind])
		t.Logf("%s: %.3f%% of %d, worst %.2g", kind, share, len(kinds[kind]), worst)
		wantAtLeast(t, kind, share, limits[kind].share)
		wantAtMost(t, kind+", the worst error", worst, limits[kind].worst)
	}
}

func TestSpecificationIsNearNVIDIA(t *testing.T) {
	tolerances := map[string]float64{
		"decode": 0.004, "srgb_filter": 0.012, "bc1": 0.03, "bc3": 0.03, "bc6h": 1e-30, "bc7": 0.004, "etc2": 0.004,
	}
	testenv.Captures(t, func(t *testing.T, dir string) {
		groups := errorsByGroup(t, dir, "gl", "nvidia", false)
		shares := bySet(t, nil, map[string]figure{"cube_seamless": "99.987"})
		for _, group := range slices.Sorted(maps.Keys(groups)) {
			if !isExplicit(group) {
				continue
			}
			tolerance := cmp.Or(tolerances[group], 0.008)
			share := within(groups[group], tolerance)
			t.Logf("%s: %.3f%% within %g", group, share, tolerance)
			wantAtLeast(t, group, share, cmp.Or(shares[group], "100"))
		}
	})
}

func TestLLVMpipeProfile(t *testing.T) {
	testenv.Captures(t, func(t *testing.T, dir string) {
		var modelled []float64
		for group, errors := range errorsByGroup(t, dir, "llvmpipe", "llvmpipe", false) {
			if !strings.Contains(group, "aniso") {
				modelled = append(modelled, errors...)
				wantAtMost(t, group, slices.Max(errors), bySet[figure](t, "0.0080", "0.0085"))
			}
		}
		t.Logf("worst %.2g over %d lookups", slices.Max(modelled), len(modelled))
	})
}

func TestFloorMatchesEachDriver(t *testing.T) {
	testenv.Captures(t, func(t *testing.T, dir string) {
		c := testenv.JSON[struct {
			Width, Height int
			Triangles, UV [][][]float32
			Texture       string
			Sampler       json.RawMessage
		}](dir + "/raster/floor.json")
		mesh := &raster.Mesh{Attributes: make([][]float32, 6), Indices: []uint32{0, 1, 2, 3, 4, 5}}
		for triangle := range c.Triangles {
			for corner, position := range c.Triangles[triangle] {
				for i, value := range slices.Concat(position, c.UV[triangle][corner]) {
					mesh.Attributes[i] = append(mesh.Attributes[i], value)
				}
			}
		}
		tex, state := testenv.Must(texture.Load(dir+"/"+c.Texture)), describe(t, string(c.Sampler))
		limits := bySet(t,
			map[string]figure{"nvidia": "0.003", "llvmpipe": "0.006"},
			map[string]figure{"nvidia": "0.004", "llvmpipe": "0.007"})
		for _, driver := range []string{"nvidia", "llvmpipe"} {
			s, img := testenv.Must(Bind(tex, state, profile(driver))), texture.NewImage(c.Width, c.Height)
			target := raster.Target{Width: c.Width, Height: c.Height, Output: func(row raster.Row) {
				for i := range row.R {
					img.Row(row.Y)[row.X+i] = vec.V4(row.R[i], row.G[i], row.B[i], row.A[i])
				}
			}}
			testenv.Must(0, new(raster.Renderer).Render(t.Context(), target, []raster.Draw{{
				Mesh: mesh, Varyings: 3, Derivatives: true,
				Vertex: func(v *raster.Vertices) {
					copy(v.Position[:], v.Attributes)
					copy(v.Varyings, v.Attributes[4:])
					v.Varyings[2].Set(0)
				},
				Fragment: func(f *raster.Fragments) { s.SampleQuads(f.Stack, f.Color, (*span.Vec3)(f.Varyings)) },
			}}))
			rows, worst := testenv.Table(dir+"/raster/floor."+driver+".csv"), 0.0
			for _, row := range rows {
				worst = max(worst, difference(vec.V4(row[6], row[7], row[8], row[9]), img.At(int(row[0]), int(row[1]))))
			}
			t.Logf("%s: worst %.3f over %d pixels", driver, worst, len(rows))
			wantAtMost(t, driver, worst, limits[driver])
			if driver == "nvidia" {
				checkQuadsFromTheirOwnCoordinates(t, s, rows)
			}
		}
	})
}

// Quads on the diagonal have two triangles' coordinates, so a few cannot match.
func checkQuadsFromTheirOwnCoordinates(t *testing.T, s *Sampler, rows [][]float32) {
	at, exact, total := map[[2]int]vec.Vec3{}, 0, 0
	for _, row := range rows {
		at[[2]int{int(row[0]), int(row[1])}] = vec.V3(row[2], row[3], 0)
	}
	for _, row := range rows {
		x, y := int(row[0])&^1, int(row[1])&^1
		first, right, below := at[[2]int{x, y}], at[[2]int{x + 1, y}], at[[2]int{x, y + 1}]
		if none := (vec.Vec3{}); first != none && right != none && below != none {
			l := Lookup{Kind: ByGradients, Coord: vec.V3(row[2], row[3], 0), DX: right.Sub(first), DY: below.Sub(first)}
			total++
			if s.Sample(l) == vec.V4(row[6], row[7], row[8], row[9]) {
				exact++
			}
		}
	}
	t.Logf("from its own coordinates: %d of %d", exact, total)
	wantAtLeast(t, "bit-exact pixels", tally{exact, total}.percent(), bySet[figure](t, "99.1", "100"))
}

func TestRenderTargetWritesMatchEachDriver(t *testing.T) {
	testenv.Captures(t, func(t *testing.T, dir string) {
		values := testenv.Table(dir + "/write/ramp.csv")
		for _, c := range []struct {
			profile, driver string
			tolerance       float64 // in codes
			own, full       [2]int  // how many values have the driver's very code, in an sRGB target and in a plain one
		}{
			{"nvidia", "nvidia", 0, [2]int{4096, 4096}, [2]int{4096, 4096}},
			{"llvmpipe", "llvmpipe", 1, [2]int{4038, 4096}, [2]int{4088, 4096}},
			{"gl", "nvidia", 1, [2]int{3859, 4049}, [2]int{3869, 4043}},
			{"gl", "llvmpipe", 1, [2]int{3798, 4095}, [2]int{3821, 4096}},
		} {
			for column, curve := range []texture.Curve{texture.SRGB, texture.NoCurve} {
				what := fmt.Sprintf("profile %s, driver %s, curve %v", c.profile, c.driver, curve)
				q := quantize.New(profile(c.profile).WriteThresholds(curve))
				equal, worst := 0, 0.0
				for i, row := range testenv.Table(dir + "/write/ramp." + c.driver + ".csv") {
					miss := math.Abs(float64(q.Code(values[i][0])) - float64(row[column]))
					worst = max(worst, miss)
					if miss == 0 {
						equal++
					}
				}
				t.Logf("%s: %d of %d equal, worst %g", what, equal, len(values), worst)
				if least := bySet(t, c.own, c.full)[column]; equal < least || worst > c.tolerance {
					t.Errorf("%s: want %d equal, and none off by more than %g", what, least, c.tolerance)
				}
			}
		}
	})
}

func TestGeneratedMipsMatchEachDriver(t *testing.T) {
	testenv.Captures(t, func(t *testing.T, dir string) {
		for _, driver := range []string{"nvidia", "llvmpipe"} {
			worst, compared := 0, 0
			for _, name := range testenv.JSON[[]string](dir + "/mipgen/index.json") {
				want := testenv.Must(texture.Load(fmt.Sprintf("%s/mipgen/%s.%s.ktx2", dir, name, driver)))
				for level := 1; level < len(want.Levels); level++ {
					start := *want
					start.Levels = want.Levels[:level]
					for i, code := range testenv.Must(profile(driver).GenerateMips(&start)).Levels[level] {
						miss := int(code) - int(want.Levels[level][i])
						if miss < -1 || miss > 1 {
							t.Fatalf("%s, %s, level %d, byte %d: off by %d", name, driver, level, i, miss)
						}
						worst = max(worst, miss, -miss)
						compared++
					}
				}
			}
			t.Logf("%s: worst %d over %d codes", driver, worst, compared)
			if compared == 0 {
				t.Errorf("%s: there are no mips to compare", driver)
			}
		}
	})
}
