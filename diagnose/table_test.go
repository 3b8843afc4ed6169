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
	if a := testenv.Must(AuditTable(table)); !CouldBeTable(table) || !a.Fits || *a.TableLayout != want || a.Error > 0.01 {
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
		wantLayout(t, testenv.Must(texture.New(floats, []*texture.Image{turned})), TableLayout{"1 - roughness", "n.v", "(B, E)", g.String()})
	}
}

func TestAuditOfCorpusTables(t *testing.T) {
	for file, down := range map[string]string{"bevy_dfg.ktx2": "roughness", "cmgen_dfg.dds": "1 - roughness"} {
		wantLayout(t, testenv.Must(texture.Load(testenv.Data(t, "corpus/ibl/"+file))), TableLayout{"n.v", down, "(A, B)", "correlated"})
	}
}

func TestOtherPicturesAreNotTables(t *testing.T) {
	for _, x := range []float64{0, 0.5, math.NaN(), math.Inf(1)} {
		img := texture.Paint(1, 1, func(int, int) vec.Vec4 { return grey(float32(x)) })
		if a := testenv.Must(AuditTable(testenv.Must(texture.New(floats, []*texture.Image{img})))); a.Fits || !vec.Finite(a.Error) {
			t.Errorf("%v: got %+v", x, a)
		}
	}
}
