package golden

import (
	"image"
	"strings"
	"testing"

	"github.com/regress/regress/internal/testenv"
)

func TestASizeMismatchFailsAndNamesBoth(t *testing.T) {
	for _, size := range []image.Point{{64, 65}, {65, 64}} {
		v := testenv.Must(Judge(image.NewGray(image.Rect(0, 0, 64, 64)), image.NewGray(image.Rectangle{Max: size}), Rules{}))
		if v.Pass || !strings.Contains(v.Problem, "65") || !strings.Contains(v.Problem, "64 x 64") {
			t.Errorf("%v: %+v", size, v)
		}
	}
}

func TestOneCodeFailsOnlyTheExactLimits(t *testing.T) {
	want, got := image.NewGray(image.Rect(0, 0, 64, 64)), image.NewGray(image.Rect(0, 0, 64, 64))
	got.Pix[100] = 1
	if exact, lenient := testenv.Must(Judge(want, got, Rules{Limits: Exact.Limits()})), testenv.Must(Judge(want, got, Rules{})); exact.Pass || !lenient.Pass {
		t.Errorf("exact %v, default %v", exact.Pass, lenient.Pass)
	}
}

func TestDefaultLimitsSortRealEnginesScreenshots(t *testing.T) {
	dir, judged := testenv.Data(t, "engines")+"/", 0
	for _, shot := range testenv.JSON[[]struct {
		File, Engine, Env string
		Faults            []string
	}](dir + "labels.json") {
		harmless := strings.Contains(shot.File, "no-msaa") || strings.Contains(shot.File, "dither") || strings.Contains(shot.File, "mesh")
		if len(shot.Faults) == 0 && !harmless {
			continue
		}
		healthy := shot.File[:strings.LastIndex(shot.File, "/")] + "/healthy.png"
		v := testenv.Must(Judge(testenv.Must(Load(dir+healthy)), testenv.Must(Load(dir+shot.File)), Rules{}))
		if judged++; v.Pass != (len(shot.Faults) == 0) {
			t.Errorf("%s: pass = %v", shot.File, v.Pass)
		}
	}
	if judged < 40 {
		t.Errorf("only %d were judged", judged)
	}
}
