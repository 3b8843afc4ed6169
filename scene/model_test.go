package scene

import (
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/regress/regress/golden"
	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

func TestMaterialsFollowTheSpecification(t *testing.T) {
	// Light that is linear in the direction lets a mirror's colour give its normal away.
	c := testenv.Must(Load(testenv.Own("models/swatches.toml"), Set("env", linearSky(t)), Assign("ibl.cube_size=32")))
	img := testenv.Must(testenv.Must(shared.Prepare(t.Context(), c)).Light(t.Context()))
	check := func(what string, x, y int, want vec.Vec3, tolerance float32) {
		if got := img.At(x, y).XYZ(); !(got.Sub(want).Length() < tolerance) {
			t.Errorf("%s: got %v, want %v", what, got, want)
		}
	}
	// Up and to the right on the dome, whose radius is 28 pixels and whose slope is 0.9.
	n := vec.V3(10.5*0.9/28, 13.5*0.9/28, 0)
	n.Z = vec.Sqrt(1 - n.Dot(n))
	mirrored := n.Scale(2 * n.Z).Add(vec.V3(1, 1, 0))
	domes := []string{"tangents", "no tangents", "no normals", "mirrored, with tangents", "mirrored, with none"}
	for i, what := range domes {
		check(what, 64*i+42, 18, mirrored, 0.05)
	}
	check("blend over emissive, through the mask", 1, 65, vec.V3(0.5, 0.2, 0.4), 0.01)
	check("blend over what the mask keeps", 32, 96, vec.V3(0.5+0.22/2, 0.2/2, 0.5), 0.02)
	check("a vertex colour", 128, 64, vec.V3(1, 0, 0), 0.03)
	check("the back of a single side", 224, 96, vec.Vec3{}, 1e-9)
	dented := vec.V3(2-mirrored.X, 2-mirrored.Y, mirrored.Z)
	check("the back of a double side, which is a dent", 4*64+42, 64+18, dented, 0.05)
}

func TestALabelAgainstItsSlotIsReported(t *testing.T) {
	dir := t.TempDir()
	swatches := string(testenv.Must(os.ReadFile(testenv.Own("models/swatches.gltf"))))
	model := strings.NewReplacer("checker.png", "a.ktx2", "dome.png", "b.png").Replace(swatches)
	testenv.Must(0, os.WriteFile(dir+"/m.gltf", []byte(model), 0o666))
	testenv.Must(0, texture.Save(dir+"/a.ktx2", testenv.Must(LoadTexture(checker)).As(false)))
	testenv.Must(0, texture.Save(dir+"/b.png", testenv.Must(LoadTexture(checker))))
	var messages string
	for _, f := range prepare(t, "model="+dir+"/m.gltf", "ibl.cube_size=32", "sampler.material.mip=none").Findings {
		messages += f.Message + "\n"
	}
	for _, want := range []string{
		`"a.ktx2" is labelled linear, but base colour is sRGB; it is read as labelled`,
		`"b.png" is labelled sRGB, but normal is linear; the label is ignored`,
	} {
		if !strings.Contains(messages, want) {
			t.Errorf("no %q in:\n%s", want, messages)
		}
	}
}

func TestCorpusModelsShowTheirPassMarks(t *testing.T) {
	testenv.Slow(t)
	dir, drawn := testenv.Data(t, "corpus"), map[string]*image.NRGBA{}
	for _, entry := range testenv.JSON[[]struct{ File string }](dir + "/manifest.json") {
		if !strings.HasPrefix(entry.File, "gltf/") {
			continue
		}
		img := picture(t, "model="+filepath.Join(dir, entry.File), "size=240x180", "env="+Furnace, "ibl.cube_size=32")
		lit := 0
		for i := 0; i < len(img.Pix); i += 4 {
			lit += min(1, int(img.Pix[i])+int(img.Pix[i+1])+int(img.Pix[i+2]))
		}
		drawn[strings.TrimSuffix(filepath.Base(entry.File), filepath.Ext(entry.File))] = img
		if lit < 240*180/10 {
			t.Errorf("%s: only %d pixels are lit", entry.File, lit)
		}
	}
	// In these models a swatch passes if it matches the one beside it.
	for name, groups := range map[string][][]image.Point{
		"TextureEncodingTest": {
			{{80, 60}, {120, 60}, {163, 60}, {205, 60}},
			{{80, 103}, {120, 103}, {163, 103}, {205, 103}},
			{{80, 147}, {120, 147}, {163, 147}, {205, 147}},
		},
		"TextureLinearInterpolationTest": {{{75, 134}, {165, 134}}},
	} {
		for _, group := range groups {
			for _, p := range group {
				a, b := drawn[name].NRGBAAt(group[0].X, group[0].Y), drawn[name].NRGBAAt(p.X, p.Y)
				if a.G < 60 || max(a.G, b.G)-min(a.G, b.G) > 2 {
					t.Errorf("%s: %v is %v, but should match %v", name, p, b, a)
				}
			}
		}
	}
	for i, pix := 0, drawn["TextureSettingsTest"].Pix; i < len(pix); i += 4 {
		if int(pix[i]) > int(pix[i+1])+60 {
			t.Fatalf("TextureSettingsTest shows a red cross at pixel %d", i/4)
		}
	}
}

func TestACubeLightsAsItsPanoramaDoes(t *testing.T) {
	testenv.Slow(t)
	settings := []string{"size=180x60", "ibl.cube_size=32", "samples=1"}
	c := testenv.Must(Load("", Assign("ibl.cube_size=64")))
	cube := testenv.Must(shared.Environment(t.Context(), c)).Radiance
	path := filepath.Join(t.TempDir(), "cube.dds")
	testenv.Must(0, texture.Save(path, cube))
	want, got := picture(t, settings...), picture(t, append(settings, "env="+path)...)
	if v := testenv.Must(golden.Judge(want, got, golden.Rules{})); v.SSIM < 0.998 {
		t.Errorf("ssim %g", v.SSIM)
	}
}
