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
	groups, ties := map[string][]float64{}, testenv.JSON[map[string][]int](dir+"/ties.json")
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
		for level := 0; level < len(tex.Levels) && !strings.Contains(c.Texture, "levelindex"); level++ {
			for _, p := range tex.Surface(level, 0).Decode(texture.Rules{}).Pix {
				scale = max(scale, p.X, p.Y, p.Z, p.W)
			}
		}
		for row, want := range testenv.Must(ReadResults(results, len(lookups))) {
			if d := s.Sample(lookups[row]).Sub(want); keepTies || !slices.Contains(ties[c.Name], row) {
				worst := max(vec.Abs(d.X), vec.Abs(d.Y), vec.Abs(d.Z), vec.Abs(d.W))
				groups[c.Group] = append(groups[c.Group], float64(worst/scale))
			}
		}
	}
	if len(groups) < 12 {
		t.Fatalf("only %d groups", len(groups))
	}
	return groups
}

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

func TestNVIDIAProfileIsBitExact(t *testing.T) {
	testenv.Captures(t, func(t *testing.T, dir string) {
		kinds := map[string][]float64{}
		for group, errors := range errorsByGroup(t, dir, "nvidia", "nvidia", true) {
			if group = strings.TrimSuffix(group, "_lod"); strings.HasPrefix(group, "bc") || group == "etc2" {
				group = "blocks"
			} else if isExplicit(group) {
				group = "explicit"
			}
			kinds[group] = append(kinds[group], errors...)
		}
		shares := map[string]float64{"explicit": 99.9, "blocks": 99.9, "grad": 99, "cube_grad": 95, "aniso": 90}
		for kind, least := range shares {
			exact, worst := within(kinds[kind], 0), slices.Max(kinds[kind])
			t.Logf("%s: %.3f%% of %d, worst %.2g", kind, exact, len(kinds[kind]), worst)
			if exact < least || worst > 0.01 {
				t.Errorf("%s: want %g%% and no error above 0.01", kind, least)
			}
		}
	})
}

func TestSpecificationIsNearNVIDIA(t *testing.T) {
	tolerances := map[string]float64{
		"decode": 0.004, "srgb_filter": 0.012, "bc1": 0.03, "bc3": 0.03, "bc6h": 1e-30, "bc7": 0.004, "etc2": 0.004,
	}
	testenv.Captures(t, func(t *testing.T, dir string) {
		groups := errorsByGroup(t, dir, "gl", "nvidia", false)
		for _, group := range slices.Sorted(maps.Keys(groups)) {
			if share := within(groups[group], cmp.Or(tolerances[group], 0.008)); isExplicit(group) {
				if t.Logf("%s: %.2f%%", group, share); share < 99 {
					t.Errorf("%s: want 99%%", group)
				}
			}
		}
	})
}

func TestLLVMpipeProfile(t *testing.T) {
	testenv.Captures(t, func(t *testing.T, dir string) {
		groups := errorsByGroup(t, dir, "llvmpipe", "llvmpipe", false)
		for _, group := range slices.Sorted(maps.Keys(groups)) {
			if share := within(groups[group], 0.01); !strings.Contains(group, "aniso") {
				if t.Logf("%s: %.2f%%, worst %.2g", group, share, slices.Max(groups[group])); share < 99 {
					t.Errorf("%s: want 99%%", group)
				}
			}
		}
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
		for i := range 6 * 6 {
			vertex := slices.Concat(c.Triangles[i/18][i/6%3], c.UV[i/18][i/6%3])
			mesh.Attributes[i%6] = append(mesh.Attributes[i%6], vertex[i%6])
		}
		tex, state := testenv.Must(texture.Load(dir+"/"+c.Texture)), describe(t, string(c.Sampler))
		const tolerance = 0.01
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
					v.Varyings[copy(v.Varyings, v.Attributes[4:])].Set(0)
				},
				Fragment: func(f *raster.Fragments) { s.SampleQuads(f.Stack, f.Color, (*span.Vec3)(f.Varyings)) },
			}}))
			rows, worst := testenv.Table(dir+"/raster/floor."+driver+".csv"), 0.0
			for _, row := range rows {
				worst = max(worst, difference(vec.V4(row[6], row[7], row[8], row[9]), img.At(int(row[0]), int(row[1]))))
			}
			if t.Logf("%s: worst %.3f over %d pixels", driver, worst, len(rows)); worst > tolerance {
				t.Errorf("%s: want %g", driver, tolerance)
			}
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
			if total++; s.Sample(l) == vec.V4(row[6], row[7], row[8], row[9]) {
				exact++
			}
		}
	}
	if t.Logf("from its own coordinates: %d of %d", exact, total); exact*100 < total*99 {
		t.Error("want 99% bit-exact")
	}
}

func TestRenderTargetWritesMatchEachDriver(t *testing.T) {
	testenv.Captures(t, func(t *testing.T, dir string) {
		values := testenv.Table(dir + "/write/ramp.csv")
		for _, c := range []struct {
			profile, driver string
			tolerance       float64
		}{{"nvidia", "nvidia", 0}, {"llvmpipe", "llvmpipe", 1}, {"gl", "nvidia", 1}, {"gl", "llvmpipe", 1}} {
			for column, curve := range []texture.Curve{texture.SRGB, texture.NoCurve} {
				q, equal := quantize.New(profile(c.profile).WriteThresholds(curve)), 0
				for i, row := range testenv.Table(dir + "/write/ramp." + c.driver + ".csv") {
					if miss := math.Abs(float64(q.Code(values[i][0])) - float64(row[column])); miss > c.tolerance {
						t.Fatalf("%+v, %v: %g is off by %g codes", c, curve, values[i][0], miss)
					} else if miss == 0 {
						equal++
					}
				}
				t.Logf("%+v, %v: %d of %d equal", c, curve, equal, len(values))
			}
		}
	})
}

func TestGeneratedMipsMatchEachDriver(t *testing.T) {
	testenv.Captures(t, func(t *testing.T, dir string) {
		for _, name := range testenv.JSON[[]string](dir + "/mipgen/index.json") {
			for _, driver := range []string{"nvidia", "llvmpipe"} {
				want := testenv.Must(texture.Load(fmt.Sprintf("%s/mipgen/%s.%s.ktx2", dir, name, driver)))
				for level := 1; level < len(want.Levels); level++ {
					start := *want
					start.Levels = want.Levels[:level]
					for i, code := range testenv.Must(profile(driver).GenerateMips(&start)).Levels[level] {
						if miss := int(code) - int(want.Levels[level][i]); miss < -1 || miss > 1 {
							t.Fatalf("%s, %s, level %d, byte %d: off by %d", name, driver, level, i, miss)
						}
					}
				}
			}
		}
	})
}
