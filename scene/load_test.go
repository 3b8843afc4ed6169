package scene

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/pbr"
	"github.com/regress/regress/sampler"
)

const tidy = `version = 1
size = "64x32"
engine = "ue4"
[ibl]
levels = 5
[sweep]
base_color = "#FF8800"
[sampler]
max_lod = 2.5
`

func TestEveryWayOfWritingACaseMeansTheSame(t *testing.T) {
	want := Default()
	want.Engine = testenv.Must(pbr.EngineNamed("ue4"))
	want.Size = Size{64, 32}
	want.Engine.Levels = 5
	want.Sweep.BaseColor = Color{255, 136, 0}
	want.Samplers.Env.MaxLOD = sampler.AtMost(2.5)
	utf16 := testenv.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(tidy))
	for name, text := range map[string]string{
		"tidy.toml": tidy, "utf16.toml": utf16,
		"notepad.toml": "\ufeff" + strings.ReplaceAll(tidy, "\n", "\r\n"),
		"shouted.toml": strings.ToUpper(tidy),
		"dotted.toml": "ibl.levels = 5.0\nengine = 'ue4' # after its override\nversion = 1\nsize = [64, 32]\n" +
			"sweep = {base-color = 'f80'}\nsampler.env.maxLod = '2.5'",
		"case.json": `{"version": 1, "size": "64 X 32", "engine": "ue4", "ibl": {"levels": 5},
			"sweep": {"base_color": "#ff8800"}, "sampler": {"max_lod": 2.5, "mip": null}}`,
	} {
		got, err := Load(testenv.File(t, name, text))
		diff := cmp.Diff(want, got, cmp.AllowUnexported(Case{}, pbr.Mapping{}, sampler.Limit{}, sampler.Profile{}))
		if err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestOverridesAndFaultsComeAfterTheFile(t *testing.T) {
	path := testenv.File(t, "a.toml", "env = 'sky.hdr'\nfaults = ['mip-nearest']\n"+tidy)
	c := testenv.Must(Load(path, Inject("max-lod-zero"), Assign("sampler.max_lod=7"), Set("engine", "standard"),
		Assign("sweep.roughness=[0.25, 0.5]"), Inject("roughness-mip-too-sharp=3")))
	if c.Samplers.Env.MaxLOD != sampler.AtMost(0) || c.Samplers.Env.Mip != sampler.MipNearest ||
		c.Engine.ReadPower != 3 || c.Engine.Name != "standard" || c.Engine.Levels != 5 ||
		c.Sweep.Roughness[0] != 0.25 || c.Env != filepath.Join(filepath.Dir(path), "sky.hdr") {
		t.Errorf("got %+v", c)
	}
}

func TestMistakesAreNamedWithTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"\n[sweep]\ncolums = 3":       `a.toml:4: unknown key "sweep.colums"; the nearest is "sweep.columns"`,
		"max_lod = 0":                 `the nearest is "sampler.env.max_lod"`,
		"[sampler]\nmip = 'linaer'":   `a.toml:3: sampler.env.mip: "linaer" is not one of linear, nearest, none`,
		"sweep.rows = 0":              "a.toml:2: sweep.rows: 0 is outside the range 1 to 64",
		"sweep.rows = 2.5":            "want a whole number",
		"sweep.metallic = [0, 2]":     "2 is outside the range 0 to 1",
		"sweep.metallic = 1":          "want a list of 2",
		"sampler.lod_bias = nan":      "want a number",
		"size = '99999x1'":            "outside the limits",
		"samples = 2":                 "a.toml: samples: want 1 or 4",
		"ibl.cube_size = 100":         "not a power of two",
		"engine = 'unreal'":           `a.toml:2: engine: "unreal"`,
		"faults = ['max-lod-zero=1']": "takes no value",
		"Samples = 1\nsamples = 4":    "a.toml:3: samples: already set at",
		"[reference.a]\nmin_ssim = 1": "reference.a has no file",
		"[[reference]]\nfile = 'a'":   "single brackets",
		"size = 64x32":                "a.toml:2: not valid TOML",

		strings.Repeat("a.", 40) + "a = 1":         "nested more than 32 deep",
		"a = " + strings.Repeat("[", 500_000):      "a.toml",
		"# " + strings.Repeat("padding ", 200_000): "larger than the limit",
	} {
		_, err := Load(testenv.File(t, "a.toml", "version = 1\n"+text))
		testenv.WantError(t, err, want)
	}
	for text, want := range map[string]string{
		"":                     "must start with version = 1",
		"version = 2\nnew = 1": "reads version 1, not 2",
	} {
		_, err := Load(testenv.File(t, "a.toml", text))
		testenv.WantError(t, err, want)
	}
}
