package harmonics

import (
	"math"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// sky has a coloured lamp and a brighter top, so that no two orders of axes look alike.
func sky(lampAt int) *texture.Texture {
	return testenv.Must(texture.New(texture.Format{Layout: texture.RGB32F}, []*texture.Image{
		texture.Paint(1024, 512, func(x, y int) vec.Vec4 {
			if x/64 == lampAt && y/64 == 2 {
				return vec.V4(20, 12, 5, 1)
			}
			return vec.V4(0.3, 0.4, 0.9-float32(y)/800, 1)
		}),
	}))
}

func warnings(a *Audit) string {
	var names []string
	for _, f := range a.Findings {
		names = append(names, f.Name)
	}
	return strings.Join(names, " ")
}

func TestCmgensFilesFitTheirPanorama(t *testing.T) {
	testenv.Tools(t, "cmgen")
	panorama, dir := sky(2), t.TempDir()
	testenv.Must(0, texture.Save(filepath.Join(dir, "in.hdr"), panorama))
	for _, c := range []struct {
		flags, file string
		convention  Convention
		warnings    string
	}{
		{"-f ktx -x out", "out/out_ibl.ktx", Cmgen, ""},
		{"--sh=3 --sh-shader --sh-output=sh.txt", "sh.txt", Cmgen, ""},
		{"--sh=3 --sh-output=sh.txt", "sh.txt", CmgenRadiance, ""},
		{"--sh=4 -i --sh-output=sh.txt", "sh.txt", CmgenIrradiance, ""},
		{"--sh=3 --sh-shader --no-mirror --sh-output=sh.txt", "sh.txt", Cmgen, "sh-axes"},
	} {
		cmgen := exec.Command("cmgen", strings.Fields("-q -s 32 --sh-window=no "+c.flags+" in.hdr")...)
		cmgen.Dir = dir
		testenv.Must(cmgen.Output())
		a := testenv.Must(testenv.Must(Load(filepath.Join(dir, c.file), AsFileSays)).Audit(t.Context(), panorama))
		if a.Convention != c.convention || warnings(a) != c.warnings || c.warnings == "" && a.Error > 0.02 {
			t.Errorf("%s: got %+v", c.flags, a)
		}
	}
}

func TestCorpusCubesHoldTheirHarmonics(t *testing.T) {
	garden := testenv.Must(texture.Load(testenv.Data(t, "corpus/hdr/symmetrical_garden_1k.hdr")))
	// Babylon.js clips the sun before it takes the harmonics, and applies no window.
	for file, want := range map[string]string{"symmetrical_garden_ibl.ktx": "", "symmetrical_garden.env": "sh-gain"} {
		f := testenv.Must(Load(testenv.Data(t, "corpus/ibl/"+file), AsFileSays))
		a := testenv.Must(f.Audit(t.Context(), garden))
		if warnings(a) != want || a.Residual > closeResidual || a.Window[1] < 0.8 {
			t.Errorf("%s: got %+v", file, a)
		}
	}
}

// The constants are those of three.js's SphericalHarmonics3.getIrradianceAt.
func TestThreesConvention(t *testing.T) {
	n := vec.V3(0.48, 0.6, 0.64)
	for i, want := range [count]float32{
		0.886227, 1.023328 * n.Y, 1.023328 * n.Z, 1.023328 * n.X, 0.858086 * n.X * n.Y, 0.858086 * n.Y * n.Z,
		0.743125*n.Z*n.Z - 0.247708, 0.858086 * n.X * n.Z, 0.429043 * (n.X*n.X - n.Y*n.Y),
	} {
		var numbers [count]vec.Vec3
		numbers[i].Y = 1
		green := Three.Set(numbers).Quadrics()[1]
		if got := math.Pi * green.At(n); vec.Abs(got-want) > 1e-5 {
			t.Errorf("harmonic %d gives %v, want %v", i, got, want)
		}
	}
}

func TestAuditNamesWhatIsWrong(t *testing.T) {
	panorama := sky(2)
	whole := func(panorama *texture.Texture) Set {
		truth := testenv.Must(bakeTruth(t.Context(), panorama))
		return truth.body.plus(truth.sun, every(1))
	}
	right := whole(panorama)
	for name, c := range map[string]struct {
		file File
		want string
	}{
		"right":        {File{right, Regress}, ""},
		"windowed":     {File{Set{}.plus(right, [3]float32{1, 0.9, 0.6}), Regress}, ""},
		"times pi":     {File{Set{}.plus(right, every(math.Pi)), Regress}, "sh-gain"},
		"as radiance":  {File{right, Three}, "sh-convention"},
		"z up":         {File{right.InPanorama(Axes{plusX, plusZ, plusY}), Regress}, "sh-axes"},
		"another lamp": {File{whole(sky(11)), Regress}, "sh-other-panorama"},
		"zeros":        {File{Set{}, Regress}, "sh-other-panorama"},
	} {
		if a := testenv.Must(c.file.Audit(t.Context(), panorama)); warnings(a) != c.want {
			t.Errorf("%s: got %+v", name, a)
		}
	}
}

func spellings() []string {
	rows := func(row string) string { return strings.Repeat(row, count) }
	nested := strings.TrimSuffix(rows("[1, -0.5, 2e-1],"), ",")
	return []string{
		rows("1 -0.5 0.2\n"),
		"\ufeffR,G,B\r\n" + rows("1.0,−0.5,.2\r\n"),
		"# 9 rows\n" + rows("( 1.0, -0.5,  0.2); // L00\n"),
		"const vec3 sh[9] = vec3[9]( /* 3 bands */\n" + rows("vec3(1.f, -0.5f, 2E-1f),\n") + ");",
		"[" + nested + "]",
		`{"output": "2.ktx2", "roughness": [0, 1], "sh": [` + nested + "]}",
		`{"metadata": {"version": 4.6}, "object": {"sh": [` + strings.TrimSuffix(rows("1,-0.5,0.2,"), ",") + "]}}",
	}
}

func TestSpellings(t *testing.T) {
	for _, text := range spellings() {
		f, err := Parse([]byte(text), Three)
		if want := vec.V3(1, -0.5, 0.2); err != nil || f.Numbers[0] != want || f.Numbers[count-1] != want {
			t.Errorf("%q: got %v, %v", text, f.Numbers, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	for cause, text := range map[string]string{
		"name the convention": strings.Repeat("1 ", 27),
		"it has 54 numbers":   strings.Repeat("0,5;", 27),
		"it has 0 numbers":    "",
		"number 27 is NaN":    strings.Repeat("1 ", 26) + "nan",
		`"-" is not`:          strings.Repeat("- 1 ", 27),
		"its JSON":            `{"sh": [1,`,
		"over the limit":      strings.Repeat("1 ", maxTextBytes),
		ErrNone.Error():       ktxMagic + strings.Repeat("\xff", 60),
	} {
		_, err := Parse([]byte(text), AsFileSays)
		testenv.WantError(t, err, cause)
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range spellings() {
		f.Add([]byte(text))
	}
	keys := "\x40\x00\x00\x00\x39\x00\x00\x00sh\x00" + strings.Repeat("1 ", 29)
	f.Add([]byte(ktxMagic + strings.Repeat("\x00", 48) + keys))
	f.Add([]byte(babylonMagic + `{"irradiance": {"x": [1, 2, 3]}}` + "\x00"))
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := Parse(data, Babylon)
		if err == nil && !vec.Finite(file.Set().size()) {
			t.Errorf("%v is not finite", file.Numbers)
		}
	})
}
