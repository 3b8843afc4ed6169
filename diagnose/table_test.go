package diagnose

import (
	"math"
	"testing"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/pbr"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

func wantLayout(t *testing.T, table *texture.Texture, want TableLayout) {
	t.Helper()
	a := testenv.Must(AuditTable(table))
	if !CouldBeTable(table) || !a.Fits || *a.TableLayout != want || a.Error > 0.01 {
		t.Errorf("got %+v, off by %v; want %+v", a.TableLayout, a.Error, want)
	}
}

func TestAuditOfTables(t *testing.T) {
	for _, g := range []pbr.Geometry{pbr.Correlated, pbr.Separable, pbr.Schlick} {
		table := testenv.Must(pbr.Table{Geometry: g, Size: 48}.Bake())
		wantLayout(t, table, TableLayout{"n.v", "roughness", "(A, B)", g.String()})

		img := table.Surface(0, 0).Decode(texture.Rules{})
		turned := texture.Paint(48, 48, func(x, y int) vec.Vec4 {
			p := img.At(y, 47-x)
			return vec.V4(p.Y, p.X+p.Y, 0, 1)
		})
		table = testenv.Must(texture.New(floats, []*texture.Image{turned}))
		wantLayout(t, table, TableLayout{"1 - roughness", "n.v", "(B, E)", g.String()})
	}
}

func TestAuditOfCorpusTables(t *testing.T) {
	for file, down := range map[string]string{"bevy_dfg.ktx2": "roughness", "cmgen_dfg.dds": "1 - roughness"} {
		table := testenv.Must(texture.Load(testenv.Data(t, "corpus/ibl/"+file)))
		wantLayout(t, table, TableLayout{"n.v", down, "(A, B)", "correlated"})
	}
}

func TestOtherPicturesAreNotTables(t *testing.T) {
	for _, x := range []float64{0, 0.5, math.NaN(), math.Inf(1)} {
		img := texture.Paint(1, 1, func(int, int) vec.Vec4 { return grey(float32(x)) })
		a := testenv.Must(AuditTable(testenv.Must(texture.New(floats, []*texture.Image{img}))))
		if a.Fits || !vec.Finite(a.Error) {
			t.Errorf("%v: got %+v", x, a)
		}
	}
}

func TestAuditSeesThroughAnSRGBCurve(t *testing.T) {
	table := testenv.Must(pbr.Table{Size: 48}.Bake()).Surface(0, 0).Decode(texture.Rules{})
	store := func(layout texture.Layout, img *texture.Image) *texture.Texture {
		return testenv.Must(texture.New(texture.Format{Layout: layout}, []*texture.Image{img}))
	}
	encoded := store(texture.RGBA8, table.Map(texture.SRGB.EncodeColor))
	for name, c := range map[string]struct {
		table    *texture.Texture
		curve    string
		warnings int
	}{
		"linear":                    {store(texture.RGBA8, table), "", 0},
		"linear in an sRGB format":  {store(texture.RGBA8, table).As(true), "", 1},
		"encoded":                   {encoded, "srgb-encoded", 1},
		"encoded in an sRGB format": {encoded.As(true), "srgb-encoded", 0},
		"encoded with gamma 2.2":    {store(texture.RGBA8, table.Map(texture.Gamma22.EncodeColor)), "srgb-encoded", 1},
		"decoded":                   {store(texture.RGB32F, table.Map(texture.SRGB.DecodeColor)), "srgb-decoded", 1},
	} {
		a := testenv.Must(AuditTable(c.table))
		if !a.Fits || a.Curve != c.curve || a.Channels != "(A, B)" || len(a.curveFindings()) != c.warnings {
			t.Errorf("%s: got %+v, %+v and %v", name, a, a.TableLayout, a.Findings())
		}
	}
}

func TestAuditWarnsOfEightBits(t *testing.T) {
	table := testenv.Must(pbr.Table{Size: 48}.Bake())
	through := func(layouts ...texture.Layout) *texture.Texture {
		stored := table
		for _, layout := range layouts {
			stored = testenv.Must(stored.Convert(texture.Format{Layout: layout}))
		}
		return stored
	}
	for stored, want := range map[*texture.Texture]int{
		through("rg16f"): 0, through("rg16"): 0, through("rg8"): 1, through("rg8", "rg16f"): 1,
	} {
		got := testenv.Must(AuditTable(stored)).Findings()
		if !CouldBeTable(stored) || len(got) != want || want == 1 && got[0].Name != "dfg-8-bit" {
			t.Errorf("%v: got %v", stored.Format, got)
		}
	}
}
