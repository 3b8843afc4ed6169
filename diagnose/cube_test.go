package diagnose

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/pbr"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

var floats = texture.Format{Layout: texture.RGB32F}

func grey(x float32) vec.Vec4 { return vec.V4(x, x, x, 1) }

// blotches is a panorama of random patches and one sun, shifted right by some pixels of its 256.
func blotches(seed uint64, shift int) *texture.Texture {
	random := rand.New(rand.NewPCG(seed, 0))
	patches := texture.Paint(16, 8, func(int, int) vec.Vec4 { return grey(vec.Exp2(5*random.Float32() - 3)) })
	return testenv.Must(texture.New(floats, []*texture.Image{texture.Paint(256, 128, func(x, y int) vec.Vec4 {
		if x = (x + 256 - shift) % 256; x/2 == 45 && y/2 == 20 {
			return grey(2000)
		}
		return patches.At((x+y/3)%256/16, y/16)
	})}))
}

func bake(t *testing.T, panorama *texture.Texture, c pbr.Cube) *texture.Texture {
	return testenv.Must(pbr.Bake(t.Context(), panorama, c)).Radiance
}

// repaint returns a cube of the same shape, each texel of which is made from its level.
func repaint(cube *texture.Texture, texel func(level greyCube, p place) float32) *texture.Texture {
	levels := make([][]*texture.Image, len(cube.Levels))
	for i := range levels {
		level := readLevel(cube, i, cube.Width)
		for face := range texture.Face(texture.CubeFaces) {
			at := func(x, y int) vec.Vec4 { return grey(texel(level, place{face, x, y})) }
			levels[i] = append(levels[i], texture.Paint(level.size, level.size, at))
		}
	}
	return testenv.Must(texture.New(floats, levels...))
}

func audit(t *testing.T, cube, panorama *texture.Texture) *CubeAudit {
	t.Helper()
	a := testenv.Must(AuditCube(cube, panorama))
	if _, err := json.Marshal(a); err != nil {
		t.Fatal(err)
	}
	return a
}

func warns(a *CubeAudit, name string) bool {
	return slices.ContainsFunc(a.Findings, func(f sampler.Finding) bool { return f.Name == name })
}

func wantBaked(t *testing.T, a *CubeAudit, c pbr.Cube) {
	t.Helper()
	if a.Mapping == nil {
		t.Fatalf("%v: %s", c.Bake, a.Untold)
	}
	if a.Name != c.Bake.String() {
		t.Errorf("mapping is %+v, want %v", *a.Mapping, c.Bake)
	}
	for level, got := range a.Roughness {
		want, tolerance := c.Roughness(level), float32(0.05)
		if want > 0.9 {
			tolerance = 0.1
		}
		if lobeInTexels(want, c.Size>>level) < 1.0/tapsAcross { // lost in the averaging of a texel
			tolerance = max(tolerance, want)
		}
		if vec.Abs(*got-want) > tolerance {
			t.Errorf("%v: level %d has roughness %v, want %v", c.Bake, level, *got, want)
		}
	}
}

var filament = pbr.Cube{Size: 32, Levels: 4, Bake: pbr.MapFilament}

func TestAuditNamesEachMapping(t *testing.T) {
	testenv.Slow(t)
	panorama := blotches(1, 0)
	for _, m := range pbr.Mappings() {
		c := pbr.Cube{Size: 64, Levels: 5, Bake: m}
		a := audit(t, bake(t, panorama, c), panorama)
		wantBaked(t, a, c)
		if len(a.Findings) > 0 || a.Orientation.Axes != "(x, y, z)" {
			t.Errorf("%v: %v, %v", m, a.Findings, a.Orientation)
		}
	}
}

func TestAuditFindsUnusedLevels(t *testing.T) {
	c := pbr.Cube{Size: 32, Levels: 6, Bake: testenv.Must(pbr.MapTable(0, 1./3, 2./3, 1, 1, 1))}
	a := audit(t, bake(t, blotches(2, 0), c), nil)
	if a.Name != "linear" || a.LevelsUsed != 4 || a.Expression != "3.0 * roughness" {
		t.Errorf("got %+v", a.Mapping)
	}
}

func TestAuditFindsOrientation(t *testing.T) {
	testenv.Slow(t)
	panorama := blotches(3, 0)
	cube := bake(t, panorama, filament)
	for axes, moved := range map[string]func(vec.Vec3) vec.Vec3{
		"(-x, y, z)":  func(d vec.Vec3) vec.Vec3 { return vec.V3(-d.X, d.Y, d.Z) },
		"(x, z, -y)":  func(d vec.Vec3) vec.Vec3 { return vec.V3(d.X, d.Z, -d.Y) },
		"(-z, -x, y)": func(d vec.Vec3) vec.Vec3 { return vec.V3(-d.Z, -d.X, d.Y) },
	} {
		turned := repaint(cube, func(c greyCube, p place) float32 { return c.sample(moved(p.direction(c.size))) })
		a := audit(t, turned, panorama)
		wantBaked(t, a, filament)
		if a.Orientation.Axes != axes || a.Orientation.Turn != 0 || a.FacesStored != "upright" {
			t.Errorf("got %+v and %s faces, want %s", a.Orientation, a.FacesStored, axes)
		}
	}

	flipped := repaint(cube, func(c greyCube, p place) float32 { return c.at(place{p.face, p.x, c.size - 1 - p.y}) })
	a := audit(t, flipped, panorama)
	wantBaked(t, a, filament)
	if a.Orientation.Axes != "(x, y, z)" || a.FacesStored != "upside down" {
		t.Errorf("got %+v and %s faces", a.Orientation, a.FacesStored)
	}

	a = audit(t, bake(t, blotches(3, 16), filament), panorama)
	wantBaked(t, a, filament)
	if vec.Abs(a.Orientation.Turn-22.5) > 0.5 {
		t.Errorf("got %+v, want a turn of 22.5 degrees", a.Orientation)
	}

	a = audit(t, cube, blotches(4, 0))
	wantBaked(t, a, filament)
	if a.Orientation != nil || !warns(a, "other-panorama") {
		t.Errorf("another panorama gives %+v and %v", a.Orientation, a.Findings)
	}
}

func TestAuditToleratesGainAndClipping(t *testing.T) {
	testenv.Slow(t)
	panorama := blotches(5, 0)
	clip := func(c greyCube, p place) float32 { return 3 * min(c.at(p), 40) }
	cube := bake(t, panorama, filament)
	for _, clipped := range []*texture.Texture{repaint(cube, clip), bake(t, repaint(cube, clip), filament)} {
		wantBaked(t, audit(t, clipped, nil), filament)
		a := audit(t, clipped, panorama)
		wantBaked(t, a, filament)
		if !warns(a, "gain") {
			t.Errorf("no warning of gain in %v", a.Findings)
		}
	}
}

func TestAuditWarns(t *testing.T) {
	testenv.Slow(t)
	cube := bake(t, blotches(6, 0), filament)
	oneLevel := bake(t, blotches(6, 0), pbr.Cube{Size: 32, Levels: 1})
	for name, faulty := range map[string]*texture.Texture{
		"plain-mips": testenv.Must(oneLevel.WithMips(texture.MipOptions{})),
		"energy":     repaint(cube, func(c greyCube, p place) float32 { return c.at(p) * float32(c.size) }),
		"seams":      repaint(cube, func(c greyCube, p place) float32 { return c.at(p) * float32(1+p.face) }),
	} {
		if a := audit(t, faulty, nil); !warns(a, name) || name == "plain-mips" && (a.Name != "none" || a.Table == "") {
			t.Errorf("%s: got %v and %+v", name, a.Findings, a.Mapping)
		}
	}
}

func TestAuditDoesNotGuess(t *testing.T) {
	testenv.Slow(t)
	panorama, random := blotches(7, 0), rand.New(rand.NewPCG(7, 0))
	cube := bake(t, panorama, filament)
	filled := func(x float64) *texture.Texture {
		return repaint(cube, func(greyCube, place) float32 { return float32(x) })
	}
	for name, hopeless := range map[string]*texture.Texture{
		"black": filled(0), "flat": filled(1),
		"NaN": filled(math.NaN()), "infinite": filled(math.Inf(1)), "negative": filled(-1),
		"noise":     repaint(cube, func(greyCube, place) float32 { return random.Float32() }),
		"one texel": bake(t, panorama, pbr.Cube{Size: 1, Levels: 1}),
		"tiny":      bake(t, panorama, pbr.Cube{Size: 2, Levels: 2}),
	} {
		for _, env := range []*texture.Texture{nil, panorama, filled(0)} {
			if a := audit(t, hopeless, env); a.Untold == "" || a.Roughness != nil || a.Mapping != nil {
				t.Errorf("%s: got %+v", name, a.Mapping)
			}
		}
	}
}

func TestAuditOfCorpusCubes(t *testing.T) {
	testenv.Slow(t)
	const garden, courtyard = "corpus/hdr/symmetrical_garden_1k.hdr", "env/courtyard.hdr"
	for _, c := range []struct {
		file, panorama, axes, faces string
		mapping                     pbr.Mapping
	}{
		{"symmetrical_garden_ibl.ktx", garden, "(z, y, -x)", "upright", pbr.MapFilament},
		{"cmgen_courtyard_ibl.ktx", courtyard, "(z, y, -x)", "upright", pbr.MapFilament},
		{"courtyard_ggx_rgba16f.ktx2", courtyard, "(z, y, -x)", "upright", pbr.MapFilament},
		{"symmetrical_garden.env", garden, "(z, y, x)", "upright", pbr.MapBabylon},
		// Babylon.js loads this one, but its levels are evenly spaced.
		{"babylon_environment.dds", "", "", "upright", pbr.MapLinear},
	} {
		t.Run(c.file, func(t *testing.T) {
			cube := testenv.Must(texture.Load(testenv.Data(t, "corpus/ibl/"+c.file)))
			want := pbr.Cube{Size: cube.Width, Levels: len(cube.Levels), Bake: c.mapping}
			wantBaked(t, audit(t, cube, nil), want)
			if c.panorama == "" {
				return
			}
			a := audit(t, cube, testenv.Must(texture.Load(testenv.Data(t, c.panorama))))
			wantBaked(t, a, want)
			if a.Orientation.Axes != c.axes || a.FacesStored != c.faces {
				t.Errorf("got %+v and %s faces", a.Orientation, a.FacesStored)
			}
		})
	}
}

func TestAuditOfCmgen(t *testing.T) {
	testenv.Slow(t)
	testenv.Tools(t, "cmgen") // from Debian's libfilament-tools
	dir, panorama := t.TempDir(), blotches(8, 0)
	if err := texture.Save(filepath.Join(dir, "in.hdr"), panorama); err != nil {
		t.Fatal(err)
	}
	cmgen := exec.Command("cmgen", "-q", "-f", "ktx", "-s", "64",
		"-x", filepath.Join(dir, "out"), filepath.Join(dir, "in.hdr"))
	if out, err := cmgen.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	cube := testenv.Must(texture.Load(filepath.Join(dir, "out", "out_ibl.ktx")))
	for _, env := range []*texture.Texture{nil, panorama} {
		wantBaked(t, audit(t, cube, env), pbr.Cube{Size: 64, Levels: len(cube.Levels), Bake: pbr.MapFilament})
	}
}

// room is dim, with a few small lamps.
func room() *texture.Texture {
	img := texture.Paint(256, 128, func(x, y int) vec.Vec4 { return grey(0.1 + float32(y/32)*0.02) })
	for _, lamp := range [][2]int{{20, 30}, {75, 52}, {110, 24}} {
		for i := range 9 {
			img.Row(lamp[1] + i/3)[lamp[0]+i%3] = grey(600)
		}
	}
	return testenv.Must(texture.New(floats, []*texture.Image{img}))
}

func TestAuditOfSmallCmgenCubes(t *testing.T) {
	testenv.Slow(t)
	testenv.Tools(t, "cmgen")
	panorama, dir := room(), t.TempDir()
	testenv.Must(0, texture.Save(filepath.Join(dir, "in.hdr"), panorama))
	for _, size := range []string{"16", "32"} {
		cmgen := exec.Command("cmgen", "-q", "-f", "ktx", "-s", size, "-x", "out", "in.hdr")
		cmgen.Dir = dir
		testenv.Must(cmgen.Output())
		cube := testenv.Must(texture.Load(filepath.Join(dir, "out", "out_ibl.ktx")))
		for _, env := range []*texture.Texture{nil, panorama} {
			a := audit(t, cube, env)
			if a.Untold != "" {
				t.Fatalf("size %s: %s", size, a.Untold)
			}
			if roughest := *a.Roughness[len(cube.Levels)-1]; roughest < 0.9 || warns(a, "plain-mips") {
				t.Errorf("size %s: the roughest level is %v, with %v", size, roughest, a.Findings)
			}
		}
	}
}

func TestAuditWeighsASmallSunByItsPixels(t *testing.T) {
	const width, height, row, sky, sun = 512, 256, 113, 0.1, 33536
	img := texture.Paint(width, height, func(int, int) vec.Vec4 { return grey(sky) })
	img.Row(row)[384] = grey(sky + sun)
	share := (math.Cos(math.Pi*row/height) - math.Cos(math.Pi*(row+1)/height)) / 2 / width // of the sphere
	panorama := testenv.Must(texture.New(floats, []*texture.Image{img}))
	cube := bake(t, panorama, pbr.Cube{Size: 64, Levels: 3, KeepEnergy: true})
	for i, level := range audit(t, cube, panorama).Levels {
		want := float64(readLevel(cube, i, 64).mean()) / (sky + sun*share)
		if math.Abs(float64(level.Energy)-want) > 0.002 || math.Abs(want-1) > 0.02 {
			t.Errorf("level %d has %.3f of the light, and the audit says %.3f", i, want, level.Energy)
		}
	}
}
