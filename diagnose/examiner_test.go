package diagnose

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"

	xdraw "golang.org/x/image/draw"

	"github.com/regress/regress/golden"
	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/scene"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

func load(settings ...string) scene.Case {
	var overrides []scene.Override
	for _, setting := range settings {
		overrides = append(overrides, scene.Assign(setting))
	}
	return testenv.Must(scene.Load("", overrides...))
}

var (
	renderer scene.Renderer
	standard = sync.OnceValue(func() *Examiner { return testenv.Must(NewExaminer(scene.Default())) })
)

func render(t *testing.T, settings ...string) *image.NRGBA {
	return testenv.Must(testenv.Must(renderer.Prepare(t.Context(), load(settings...))).Picture(t.Context()))
}

// realShot returns one of the project's screenshots of real engines, under the built-in environment.
func realShot(name string) image.Image {
	return testenv.Must(golden.Load(testenv.Own("shots/" + name + ".png")))
}

func names(d *Diagnosis) (all []string) {
	for _, cause := range d.Faults {
		all = append(all, cause.Name)
	}
	return slices.Sorted(slices.Values(all))
}

func wantFaults(t *testing.T, label string, d *Diagnosis, want ...string) {
	t.Helper()
	if !slices.Equal(names(d), slices.Sorted(slices.Values(want))) {
		t.Errorf("%s: got %v, want %v: %+v", label, names(d), want, d.Faults)
	}
}

// framed puts a shot at (x, y) in a larger, black picture.
func framed(shot image.Image, width, height, x, y int) *image.NRGBA {
	frame := image.NewNRGBA(image.Rect(0, 0, width, height))
	draw.Draw(frame, frame.Rect, image.Black, image.Point{}, draw.Src)
	draw.Draw(frame, shot.Bounds().Add(image.Pt(x, y)), shot, image.Point{}, draw.Src)
	return frame
}

func scaled(shot image.Image, width, height int) image.Image {
	out := image.NewNRGBA(image.Rect(0, 0, width, height))
	xdraw.CatmullRom.Scale(out, out.Rect, shot, shot.Bounds(), draw.Src, nil)
	return out
}

func compressed(shot image.Image, quality int) image.Image {
	var file bytes.Buffer
	testenv.Must(0, jpeg.Encode(&file, shot, &jpeg.Options{Quality: quality}))
	return testenv.Must(jpeg.Decode(&file))
}

// behind paints over the black background, but for the outlines.
func behind(shot image.Image, paint func(x, y int) color.NRGBA) image.Image {
	out := framed(shot, 864, 288, 0, 0)
	for i := range 864 * 288 {
		if x, y := i%864, i/864; (2*(x%96)-95)*(2*(x%96)-95)+(2*(y%96)-95)*(2*(y%96)-95) > 87*87 {
			out.SetNRGBA(x, y, paint(x, y))
		}
	}
	return out
}

func TestRealShotsAreNamedAsTheyAreLabelled(t *testing.T) {
	run := func(t *testing.T, dir string, examiner *Examiner) {
		shots := testenv.JSON[[]struct {
			File   string
			Faults []string
		}](dir + "/labels.json")
		for i, s := range shots {
			if testing.Short() && i%8 != 0 {
				continue
			}
			shot := testenv.Must(golden.Load(dir + "/" + s.File))
			good := testenv.Must(golden.Load(dir + "/" + path.Dir(s.File) + "/healthy.png"))
			beside := testenv.Must(examiner.DiagnoseChange(t.Context(), good, shot))
			wantFaults(t, s.File+" beside its golden", beside, s.Faults...)
			if !slices.Contains(s.Faults, "mip-nearest") {
				wantFaults(t, s.File, testenv.Must(examiner.Diagnose(t.Context(), shot)), s.Faults...)
			}
		}
		if len(shots) < 8 {
			t.Errorf("there are only %d", len(shots))
		}
	}
	t.Run("own", func(t *testing.T) { run(t, testenv.Own("shots"), standard()) })
	t.Run("full", func(t *testing.T) {
		testenv.Slow(t)
		run(t, testenv.Data(t, "engines"), testenv.Must(NewExaminer(load("env="+testenv.Data(t, "env/courtyard.hdr")))))
	})
}

func TestPathTracersAndOtherRenderersAreHealthy(t *testing.T) {
	testenv.Slow(t)
	for _, name := range []string{"references/blender.png", "references/ue4.png"} {
		shot := testenv.Must(golden.Load(testenv.Own(name)))
		wantFaults(t, name, testenv.Must(standard().Diagnose(t.Context(), shot)))
	}
}

func TestParametersAreMeasured(t *testing.T) {
	testenv.Slow(t)
	for setting, want := range map[string]string{
		"engine=godot-4.0-beta7":     "baked squared, read linearly",
		"faults=env-rotated=90":      "turned +90 degrees",
		"faults=env-rotated=-37":     "turned -37 degrees",
		"faults=env-mirrored=z":      "along z",
		"faults=exposure=0.85":       "gain 0.85",
		"faults=tone-mapped=neutral": "the curve neutral",
		"faults=max-lod-zero":        "roughness 0.5 looks like a mirror",
		"sampler.max_lod=2":          "no level above 2 is read",
	} {
		shot := render(t, setting)
		d := testenv.Must(standard().Diagnose(t.Context(), shot))
		if len(d.Faults) != 1 || !strings.Contains(d.Faults[0].Detail, want) {
			t.Errorf("%s: got %+v, want one that says %q", setting, d.Faults, want)
		}
		if v := testenv.Must(golden.Judge(shot, render(t, d.Settings...), golden.Rules{})); v.SSIM < 0.98 {
			t.Errorf("%s: redrawn by %v, it has an SSIM of %.3f", setting, d.Settings, v.SSIM)
		}
	}
}

func TestTheRarerFaults(t *testing.T) {
	testenv.Slow(t)
	// A cube of floats that goes down to 1 x 1, where seams show most.
	engine := []string{
		"engine=galacean-1.6", "ibl.albedo=table", "ibl.packing=none", "ibl.radiance_clamp=0", "ibl.harmonics_clamp=0",
		"ibl.rim=none", "ibl.bottom_up=true",
	}
	good := render(t, engine...)
	for _, fault := range []string{"cube-seams", "dfg-flipped", "gamma-mips"} {
		shot := render(t, append(engine, "faults="+fault)...)
		examiner := testenv.Must(NewExaminer(load(engine...)))
		wantFaults(t, fault, testenv.Must(examiner.DiagnoseChange(t.Context(), good, shot)), fault)
	}
}

func TestDiagnosisGoesOnBehindWhatIsDeclared(t *testing.T) {
	testenv.Slow(t)
	meant := []string{"engine=filament", "environment.turn=-90", "color.exposure=1.5", "color.tone=aces"}
	examiner := testenv.Must(NewExaminer(load(meant...)))
	wantFaults(t, "as meant", testenv.Must(examiner.Diagnose(t.Context(), render(t, meant...))))
	faulty := render(t, append(meant, "faults=max-lod-zero")...)
	wantFaults(t, "and faulty", testenv.Must(examiner.Diagnose(t.Context(), faulty)), "max-lod-zero")
	wantFaults(t, "with no curve", testenv.Must(examiner.Diagnose(t.Context(), render(t, meant[:3]...))), "tone-mapped")
	// A golden declares all that it shows.
	good, stepped := render(t, meant...), render(t, append(meant, "faults=mip-nearest")...)
	wantFaults(t, "by a golden", testenv.Must(standard().DiagnoseChange(t.Context(), good, stepped)), "mip-nearest")
}

func TestSlipsThatNearlyCancelAreBothNamed(t *testing.T) {
	testenv.Slow(t)
	cancelling := render(t, "faults=srgb-decode-missing", "faults=srgb-encode-missing")
	d := testenv.Must(standard().Diagnose(t.Context(), cancelling))
	wantFaults(t, "no sRGB at either end", d, "srgb-decode-missing", "srgb-encode-missing")
}

func TestOtherSweeps(t *testing.T) {
	testenv.Slow(t)
	sweep := []string{
		"sweep.columns=5", "sweep.rows=2", "sweep.roughness=[1, 0.1]", "sweep.metallic=[0, 1]",
		"sweep.base_color=#80A0E0",
	}
	examiner := testenv.Must(NewExaminer(load(sweep...)))
	wantFaults(t, "healthy", testenv.Must(examiner.Diagnose(t.Context(), render(t, sweep...))))
	faulty := render(t, append(sweep, "faults=srgb-decode-twice")...)
	wantFaults(t, "faulty", testenv.Must(examiner.Diagnose(t.Context(), faulty)), "srgb-decode-twice")

	for _, sweep := range [][]string{
		{"sweep.rows=1"}, {"sweep.columns=1", "sweep.rows=1"},
		{"sweep.metallic=[0, 0]", "ibl.levels=1", "sweep.columns=1"},
	} {
		examiner = testenv.Must(NewExaminer(load(sweep...)))
		wantFaults(t, strings.Join(sweep, " "), testenv.Must(examiner.Diagnose(t.Context(), render(t, sweep...))))
	}

	rough := "sweep.roughness=[0.8, 1]"
	examiner = testenv.Must(NewExaminer(load(rough)))
	faulty = render(t, rough, "faults=max-lod-zero")
	wantFaults(t, "with no mirror ball", testenv.Must(examiner.Diagnose(t.Context(), faulty)), "max-lod-zero")
}

func TestShotsAsPeopleTakeThem(t *testing.T) {
	testenv.Slow(t)
	for name, take := range map[string]func(image.Image) image.Image{
		"small":      func(m image.Image) image.Image { return scaled(m, 288, 96) },
		"large":      func(m image.Image) image.Image { return scaled(m, 2000, 667) },
		"JPEG":       func(m image.Image) image.Image { return compressed(m, 70) },
		"off centre": func(m image.Image) image.Image { return framed(m, 1280, 720, 37, 400) },
		"a row down": func(m image.Image) image.Image { return framed(m, 864, 672, 0, 96) },
		"framed":     func(m image.Image) image.Image { return framed(m, 900, 300, 18, 6) },
		"in a page": func(m image.Image) image.Image {
			return compressed(framed(scaled(m, 600, 200), 1920, 1080, 1100, 90), 85)
		},
		"on white": func(m image.Image) image.Image {
			return behind(m, func(_, _ int) color.NRGBA { return color.NRGBA{255, 255, 255, 255} })
		},
		"on nothing": func(m image.Image) image.Image {
			return behind(m, func(_, _ int) color.NRGBA { return color.NRGBA{} })
		},
		"on a sky": func(m image.Image) image.Image {
			sky := func(x, y int) color.NRGBA { return color.NRGBA{uint8(x / 4), uint8(100 + y/2), 200, 255} }
			return behind(m, sky)
		},
	} {
		wantFaults(t, name, testenv.Must(standard().Diagnose(t.Context(), take(realShot("three/terrace/healthy")))))
		faulty := take(realShot("three/terrace/max-lod-zero"))
		wantFaults(t, name, testenv.Must(standard().Diagnose(t.Context(), faulty)), "max-lod-zero")
		good := realShot("three/terrace/healthy")
		var want []string
		if take(good).Bounds() != good.Bounds() {
			want = []string{"resized"}
		}
		d := testenv.Must(standard().DiagnoseChange(t.Context(), good, take(good)))
		wantFaults(t, name+", beside a plain golden", d, want...)
	}
}

func TestWhatCannotBeExplainedIsUnknown(t *testing.T) {
	testenv.Slow(t)
	good, random := realShot("three/terrace/healthy"), rand.New(rand.NewPCG(1, 2))
	edit := func(area image.Rectangle, change func(color.NRGBA) color.NRGBA) image.Image {
		out := framed(good, 864, 288, 0, 0)
		for i := range area.Dx() * area.Dy() {
			x, y := area.Min.X+i%area.Dx(), area.Min.Y+i/area.Dx()
			out.SetNRGBA(x, y, change(out.NRGBAAt(x, y)))
		}
		return out
	}
	green := func(color.NRGBA) color.NRGBA { return color.NRGBA{0, 255, 0, 255} }
	for name, shot := range map[string]image.Image{
		"noise": edit(good.Bounds(), func(color.NRGBA) color.NRGBA {
			return color.NRGBA{uint8(random.Int()), uint8(random.Int()), 0, 255}
		}),
		"black":             framed(image.NewGray(image.Rect(0, 0, 1, 1)), 864, 288, 0, 0),
		"one pixel":         image.NewGray(image.Rect(0, 0, 1, 1)),
		"a floor":           render(t, "scene=floor"),
		"a green sphere":    edit(image.Rect(384, 96, 480, 192), green),
		"a violet material": render(t, "sweep.base_color=#E010E0"),
		"another panorama":  render(t, "env=builtin:furnace"),
		"rows reversed":     render(t, "sweep.metallic=[0, 1]"),
	} {
		wantFaults(t, name, testenv.Must(standard().Diagnose(t.Context(), shot)), Unknown)
	}
	bluer := func(c color.NRGBA) color.NRGBA { return color.NRGBA{c.R, c.G, uint8(min(int(c.B)*9/8, 255)), 255} }
	for name, c := range map[string]struct {
		shot image.Image
		want string
	}{
		"a patch on a sphere": {edit(image.Rect(420, 130, 436, 146), green), "local-change"},
		"a patch between":     {edit(image.Rect(88, 88, 104, 104), green), "local-change"},
		"a tint":              {edit(good.Bounds(), bluer), "tint"},
		"nothing drawn":       {framed(image.NewGray(image.Rect(0, 0, 1, 1)), 864, 288, 0, 0), "blank"},
		"a pixel across":      {framed(good, 864, 288, 1, 0), "shifted"},
	} {
		wantFaults(t, name, testenv.Must(standard().DiagnoseChange(t.Context(), good, c.shot)), c.want)
	}
}

func TestEveryFaultThatIsInjectedIsNamed(t *testing.T) {
	testenv.Slow(t)
	engine := []string{"engine=khronos", "ibl.cube_size=32"} // small levels, so that seams show
	good := render(t, engine...)
	for _, fault := range scene.Faults() {
		if fault.Name == "dfg-8bit" { // it changes a code or two
			continue
		}
		shot := render(t, append(engine, "faults="+fault.Name)...)
		wantFaults(t, fault.Name, testenv.Must(standard().DiagnoseChange(t.Context(), good, shot)), fault.Name)
	}
}

func TestOtherRenderersBugsAreNamed(t *testing.T) {
	testenv.Slow(t)
	dir := testenv.Data(t, "shots/sweeps")
	right, total := 0, 0
	for _, s := range testenv.JSON[[]struct {
		File, Golden string
		Flags, Names []string
	}](dir + "/labels.json") {
		if len(s.Flags) > 0 {
			continue
		}
		got := names(testenv.Must(standard().Diagnose(t.Context(), testenv.Must(golden.Load(dir+"/"+s.File)))))
		switch {
		case len(s.Names) == 0 && len(got) > 0:
			t.Errorf("%s is healthy, and is accused of %v", s.File, got)
		case len(got) == 1 && slices.Contains(s.Names, got[0]):
			right++
		}
		total += min(len(s.Names), 1)
	}
	if right < 44 {
		t.Errorf("%d of %d are right with no golden", right, total)
	}
}

// The gains are the settings' own, which the description is not told.
func TestTheDescriptionMeasuresWhatWasChanged(t *testing.T) {
	testenv.Slow(t)
	good := render(t)
	d := testenv.Must(standard().DiagnoseChange(t.Context(), good, render(t, "faults=diffuse-gain=0.32")))
	if want := "only the diffuse term changed, by 0.32"; d.Measured.Departures != want {
		t.Errorf("got %q, want %q", d.Measured.Departures, want)
	}
	d = testenv.Must(standard().Diagnose(t.Context(), render(t, "material.max_roughness=0.5")))
	for _, column := range d.Roughness[2:] {
		if want := min(column.Intended, 0.5); vec.Abs(column.Apparent-want) > 0.05 {
			t.Errorf("roughness %g looks like %g, want %g", column.Intended, column.Apparent, want)
		}
	}
	d = testenv.Must(standard().Diagnose(t.Context(), render(t, "faults=cube-faces-swapped=+y,-y")))
	for _, face := range d.Measured.Faces {
		if isSwapped := strings.HasSuffix(face.Face, "Y"); isSwapped != (face.Correlation < 0.6) {
			t.Errorf("with +Y and -Y swapped, %s agrees by %g", face.Face, face.Correlation)
		}
	}
}

func TestWhatHasNoNameIsDescribed(t *testing.T) {
	testenv.Slow(t)
	d := testenv.Must(standard().DiagnoseChange(t.Context(), render(t), render(t, "sweep.metallic=[0.6, 0]")))
	wantFaults(t, "less metal", d, Unknown)
	if len(d.Faults) == 1 && !strings.Contains(d.Faults[0].Evidence, "codes from any blur of the panorama") {
		t.Errorf("got %q", d.Faults[0].Evidence)
	}
}

func TestACurveThatWeLackIsNoExposure(t *testing.T) {
	testenv.Slow(t)
	// Godot 3's Filmic, from its shader: Hable's curve with a bias of 2, and white at 1.
	hable := func(x float64) float64 { return (x*(0.88*x+0.06)+0.002)/(x*(0.88*x+0.6)+0.06) - 0.01/0.3 }
	light := testenv.Must(testenv.Must(renderer.Prepare(t.Context(), load())).Light(t.Context()))
	shot := image.NewNRGBA(image.Rect(0, 0, light.Width, light.Height))
	for i, p := range light.Pix {
		for c, x := range p.Array() {
			shot.Pix[4*i+c] = uint8(255*texture.SRGB.Encode(float32(min(hable(float64(x))/hable(1), 1))) + 0.5)
		}
	}
	wantFaults(t, "alone", testenv.Must(standard().Diagnose(t.Context(), shot)), "tone-mapped")
	wantFaults(t, "beside", testenv.Must(standard().DiagnoseChange(t.Context(), render(t), shot)), "tone-mapped")
}

func TestReproducedSaysWhetherThereIsAFit(t *testing.T) {
	if d := testenv.Must(standard().Diagnose(t.Context(), realShot("three/terrace/healthy"))); !d.Reproduced() {
		t.Errorf("a healthy sweep is not reproduced: %+v", d)
	}
	if d := testenv.Must(standard().Diagnose(t.Context(), render(t, "scene=floor"))); d.Reproduced() {
		t.Errorf("the floor is reproduced as a sweep: %+v", d)
	}
}
