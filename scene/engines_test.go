package scene

import (
	"image"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/regress/regress/golden"
	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/pbr"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

func ssim(a, b image.Image) float64 { return testenv.Must(golden.Judge(a, b, golden.Rules{})).SSIM }

func stored(path string) image.Image { return testenv.Must(golden.Load(path)) }

func TestPresetsMatchTheirRealEnginesBest(t *testing.T) {
	testenv.Slow(t)
	env, drawn := "env="+testenv.Data(t, "env/courtyard.hdr"), map[string]image.Image{}
	for _, e := range pbr.Engines() {
		if e.Integral == pbr.SplitSum {
			drawn[e.Name] = picture(t, env, "engine="+e.Name)
		}
	}
	for preset, engine := range map[string]string{
		"three-r188": "three", "babylon-9": "babylon", "filament": "filament", "playcanvas-2": "playcanvas",
	} {
		shot, rival := stored(testenv.Data(t, "engines/"+engine+"/courtyard/healthy.png")), 0.0
		for name, img := range drawn {
			if name != preset {
				rival = max(rival, ssim(shot, img))
			}
		}
		own := ssim(shot, drawn[preset])
		t.Logf("%s: %.4f; the next best preset %.4f", preset, own, rival)
		if own < 0.985 || own <= rival {
			t.Errorf("%s: want 0.985, and the best", preset)
		}
	}
}

// asFirstReleased are the settings that docs/engines.md gives for a corrected preset's earlier pictures.
var asFirstReleased = map[string][]string{
	"godot-3":   {"ibl.cascade_from=0", "ibl.rim=none"},
	"eevee-3.4": {"ibl.diffuse=harmonics"},
	"galacean-1.6": {
		"ibl.packing=none", "ibl.radiance_clamp=0", "ibl.harmonics_clamp=0", "ibl.rim=none", "ibl.bottom_up=true",
	},
}

// meanError returns by how many codes two opaque pictures differ, on average over pixels and colour channels.
func meanError(a, b image.Image) float64 {
	sum := 0.0
	for y := range a.Bounds().Dy() {
		for x := range a.Bounds().Dx() {
			r0, g0, b0, _ := a.At(x, y).RGBA()
			r1, g1, b1, _ := b.At(x, y).RGBA()
			sum += math.Abs(float64(r0)-float64(r1)) + math.Abs(float64(g0)-float64(g1)) +
				math.Abs(float64(b0)-float64(b1))
		}
	}
	return sum / (3 * 0x101 * float64(a.Bounds().Dx()*a.Bounds().Dy()))
}

// With REGRESS_SHOTS set to a folder of sets from tools/shots, this takes each of their panoramas too.
func TestPresetsMatchEnginesThatRunHere(t *testing.T) {
	testenv.Slow(t)
	for _, c := range []struct {
		preset, engine string
		ssim, codes    float64
	}{
		{"godot-3", "godot", 0.98, 2.5},
		{"eevee-3.4", "eevee", 0.985, 1.5},
		{"galacean-1.6", "galacean", 0.99, 1.2},
	} {
		score := func(path, env string, settings ...string) (similarity, codes float64) {
			shot, ours := stored(path), picture(t, append([]string{"engine=" + c.preset, "env=" + env}, settings...)...)
			return ssim(shot, ours), meanError(shot, ours)
		}
		similarity, codes := score(testenv.Own("references/"+c.engine+".png"), Terrace)
		t.Logf("%s: ssim %.3f, %.1f codes", c.preset, similarity, codes)
		if similarity < c.ssim || codes > c.codes {
			t.Errorf("%s: want an ssim of %g, and at most %g codes", c.preset, c.ssim, c.codes)
		}
		root := os.Getenv("REGRESS_SHOTS")
		if root == "" {
			continue
		}
		for _, path := range testenv.Must(filepath.Glob(filepath.Join(root, c.engine, c.engine, "*", "healthy.png"))) {
			name := filepath.Base(filepath.Dir(path))
			env := filepath.Join(root, c.engine, "env", name+".hdr")
			similarity, codes := score(path, env)
			_, before := score(path, env, asFirstReleased[c.preset]...)
			t.Logf("%s under %s: ssim %.3f, %.1f codes; as first released, %.1f",
				c.preset, name, similarity, codes, before)
			if codes >= before {
				t.Errorf("%s under %s: want it nearer than as first released", c.preset, name)
			}
		}
	}
}

// The turns were found by drawing the sweep in each engine as it comes.
func TestPresetsHaveTheirEnginesOwnTurns(t *testing.T) {
	turns := map[string]string{"godot-3": "-90", "galacean-1.6": "180", "khronos": "-90", "eevee-3.4": "0"}
	for engine, turn := range turns {
		small := func(setting string) []uint8 {
			return picture(t, "engine="+engine, "size=144x48", "ibl.cube_size=32", "ibl.levels=5", setting).Pix
		}
		if !slices.Equal(small("environment.own_turn=true"), small("environment.turn="+turn)) {
			t.Errorf("%s: its own turn is not %s degrees", engine, turn)
		}
	}
}

func TestFaultsMatchRealEnginesFaults(t *testing.T) {
	testenv.Slow(t)
	env := testenv.Data(t, "env/courtyard.hdr")
	for _, fault := range []string{
		"max-lod-zero", "roughness-mip-too-blurry", "mip-nearest",
		"srgb-decode-missing", "srgb-decode-twice", "srgb-encode-missing", "srgb-encode-twice",
		"env-flipped-y", "env-mirrored", "env-rotated", "exposure", "tone-mapped", "diffuse-missing", "env-clamped-ldr",
	} {
		c := testenv.Must(Load("", Set("env", env), Set("engine", "three-r188"), Inject(fault)))
		ours := testenv.Must(testenv.Must(shared.Prepare(t.Context(), c)).Picture(t.Context()))
		shot := stored(testenv.Data(t, "engines/three/courtyard/"+fault+".png"))
		if v := testenv.Must(golden.Judge(shot, ours, golden.Rules{})); v.SSIM < 0.98 || v.Mean > 0.25 {
			t.Errorf("%s: ssim %.4f, mean %.2f", fault, v.SSIM, v.Mean)
		}
	}
}

func TestEveryFaultChangesThePicture(t *testing.T) {
	small := []string{"size=144x48", "ibl.cube_size=32"}
	healthy := picture(t, small...)
	for _, fault := range Faults() {
		if slices.Equal(picture(t, append(small, "faults="+fault.Name)...).Pix, healthy.Pix) {
			t.Errorf("%s changes nothing", fault.Name)
		}
	}
}

func TestGodotsStory(t *testing.T) {
	testenv.Slow(t)
	// The ruler is the same shader on a cube that is baked as it is read, at one roughness after another.
	ruler := picture(t, "engine=godot-4.0", "ibl.bake=filament", "ibl.read=filament", "ibl.levels=6", "ibl.bend=none",
		"sweep.rows=1", "sweep.columns=21")
	apparent := func(engine string) (roughness float32) {
		middle := picture(t, "engine="+engine, "ibl.bend=none",
			"sweep.rows=1", "sweep.columns=1", "sweep.roughness=[0.5,0.5]")
		best := -1.0
		for column := range 21 {
			if score := ssim(ruler.SubImage(image.Rect(96*column, 0, 96*column+96, 96)), middle); score > best {
				best, roughness = score, float32(column)/20
			}
		}
		return roughness
	}
	for engine, want := range map[string]float32{"godot-4.0-beta7": 0.25, "godot-4.0": 0.5, "godot-4.0-fast": 0.5} {
		if got := apparent(engine); vec.Abs(got-want) > 0.051 {
			t.Errorf("%s: roughness 0.5 looks like %g, want %g", engine, got, want)
		} else {
			t.Logf("%s: %g", engine, got)
		}
	}
	blender, fixed := stored(testenv.Own("references/blender.png")), picture(t, "engine=godot-4.0")
	after := ssim(blender, fixed)
	before := ssim(blender, picture(t, "engine=godot-4.0-beta7"))
	fast := ssim(fixed, picture(t, "engine=godot-4.0-fast"))
	t.Logf("against Blender %.4f, before the fix %.4f; the fast filter against the fix %.4f", after, before, fast)
	if after <= before || fast < 0.985 {
		t.Error("want the fix ahead, and the fast filter close")
	}
}

// paintedSky writes a panorama of 64 x 32, and returns its path.
func paintedSky(t *testing.T, texel func(x, y int) vec.Vec4) string {
	path := filepath.Join(t.TempDir(), "sky.exr")
	images := []*texture.Image{texture.Paint(64, 32, texel)}
	testenv.Must(0, texture.Save(path, testenv.Must(texture.New(texture.Format{Layout: texture.RGB32F}, images))))
	return path
}

// linearSky writes the environment 1 + direction, whose averages have closed forms.
func linearSky(t *testing.T) string {
	return paintedSky(t, func(x, y int) vec.Vec4 {
		return towards((float32(x)+0.5)*360/64-180, 90-(float32(y)+0.5)*180/32).Add(vec.V3(1, 1, 1)).Vec4(1)
	})
}

func TestLightingBugsShowTheirSymptoms(t *testing.T) {
	both := func(name string, overrides ...Override) (broken, fixed *texture.Image) {
		return light(t, name+".broken", overrides...), light(t, name+".fixed", overrides...)
	}
	expect := func(name string, ok bool, values ...float32) {
		if !ok {
			t.Errorf("%s: %v", name, values)
		}
	}
	cellError := func(a, b *texture.Image, column int) (sum float32) {
		for i := range 96 * 96 {
			sum += vec.Abs(a.At(96*column+i%96, i/96).Y-b.At(96*column+i%96, i/96).Y) / (96 * 96)
		}
		return sum
	}
	a, b := both("baked-squared")
	smooth, middle, rough := cellError(a, b, 0), cellError(a, b, 1), cellError(a, b, 2)
	expect("baked-squared", smooth == 0 && rough == 0 && middle > 0.03, middle)

	a, b = both("roughest-level-1x1", Set("env", linearSky(t)))
	want := 1 + float32(2./3*21.5/43.2) // irradiance/π at that normal
	broken, fixed := a.At(69, 48).X, b.At(69, 48).X
	expect("roughest-level-1x1", vec.Abs(broken-want) > 0.05 && vec.Abs(fixed-want) < 0.005, broken, fixed, want)

	// The minus of "-Z" is the only stroke that runs level through the middle. It must be on the left.
	a, b = both("mirrored-sky")
	expect("mirrored-sky", a.At(95, 48).Z < 0.1 && b.At(110, 48).Z > 0.5 && a.At(209, 48).Z > 0.5,
		a.At(95, 48).Z, b.At(110, 48).Z, a.At(209, 48).Z)
	other := light(t, "mirrored-sky.fixed", Assign("environment.mirror=z"), Assign("environment.turn=180"))
	expect("mirroring z is half a turn from mirroring x", cellError(other, b, 1) < 1e-4, cellError(other, b, 1))

	a, b = both("dfg-wraps")
	broken, fixed = a.At(48, 48).X, b.At(48, 48).X
	expect("dfg-wraps", broken > 0.3 && vec.Abs(fixed-0.04) < 0.001 && a.At(70, 48) == b.At(70, 48), broken, fixed)

	a, b = both("half-metals", Assign("color.exposure=1"))
	for row := range 3 {
		x, y := a.At(48, 96*row+48).X, b.At(48, 96*row+48).X
		expect("half-metals", vec.Abs(y-1) < 0.001 && (x < 0.9) == (row == 1), x, y)
	}

	a, b = both("half-precision")
	overflows := func(m *texture.Image) bool {
		return slices.ContainsFunc(m.Pix, func(p vec.Vec4) bool { return !vec.Finite(p.X) })
	}
	expect("half-precision", overflows(a) && !overflows(b))
}

func TestDirectionalLightHasItsClosedForm(t *testing.T) {
	// Head on, at roughness 1: D = 1/π and V = 1/4.
	img := testenv.Must(prepare(t, "env="+Furnace, "ibl.cube_size=32", "environment.intensity=0",
		"light={intensity=2, azimuth=0, elevation=0}",
		"sweep={columns=1, rows=2, roughness=[1,1], base_color='#fff'}").Light(t.Context()))
	for row, want := range []float32{2 / (4 * math.Pi), 2 * (0.96/math.Pi + 0.04/(4*math.Pi))} {
		if got := img.At(48, 96*row+48).X; vec.Abs(got-want) > 0.002 {
			t.Errorf("row %d: got %g, want %g", row, got, want)
		}
	}
}

func TestCyclesPresetMatchesBlender(t *testing.T) {
	testenv.Slow(t)
	ours := picture(t, "engine=cycles-3.4", "env="+testenv.Data(t, "env/courtyard.hdr"))
	score := ssim(stored(testenv.Data(t, "cycles/courtyard.png")), ours)
	t.Logf("ssim %.4f", score)
	if score < 0.99 {
		t.Error("want 0.99")
	}
}
