package crosscheck

import (
	"image"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"gocv.io/x/gocv"

	"github.com/regress/regress/golden"
	"github.com/regress/regress/metric"
)

// An arena makes matrices, and frees them when its test ends.
type arena struct{ *testing.T }

func (a arena) keep(m gocv.Mat) gocv.Mat {
	a.Cleanup(func() { m.Close() })
	return m
}

func (a arena) apply(op func(x, y gocv.Mat, dst *gocv.Mat), x, y gocv.Mat) gocv.Mat {
	dst := a.keep(gocv.NewMat())
	op(x, y, &dst)
	return dst
}

// sum returns k x + l y + c.
func (a arena) sum(k float64, x gocv.Mat, l float64, y gocv.Mat, c float64) gocv.Mat {
	return a.apply(func(x, y gocv.Mat, dst *gocv.Mat) { gocv.AddWeighted(x, k, y, l, c, dst) }, x, y)
}

func (a arena) blur(m gocv.Mat) gocv.Mat {
	dst := a.keep(gocv.NewMat())
	gocv.GaussianBlur(m, &dst, image.Pt(11, 11), 1.5, 1.5, gocv.BorderReflect)
	return dst
}

// luma decodes a file with OpenCV, and returns its unrounded Rec. 601 luma in doubles.
func (a arena) luma(path string) gocv.Mat {
	codes, doubles := a.keep(gocv.IMRead(path, gocv.IMReadColor)), a.keep(gocv.NewMat())
	if codes.Empty() {
		a.Fatalf("OpenCV cannot read %s", path)
	}
	codes.ConvertTo(&doubles, gocv.MatTypeCV64F)
	bgr := gocv.Split(doubles)
	return a.sum(1, a.sum(0.299, a.keep(bgr[2]), 0.587, a.keep(bgr[1]), 0), 0.114, a.keep(bgr[0]), 0)
}

// ssim is equation 13 of Wang et al. 2004, averaged within a border of 5 pixels.
func (a arena) ssim(x, y gocv.Mat) float64 {
	const c1, c2 = (0.01 * 255) * (0.01 * 255), (0.03 * 255) * (0.03 * 255)
	times := func(p, q gocv.Mat) gocv.Mat { return a.apply(gocv.Multiply, p, q) }
	meanX, meanY := a.blur(x), a.blur(y)
	xx, yy, xy := times(meanX, meanX), times(meanY, meanY), times(meanX, meanY)
	varianceX := a.apply(gocv.Subtract, a.blur(times(x, x)), xx)
	varianceY := a.apply(gocv.Subtract, a.blur(times(y, y)), yy)
	numerator := times(a.sum(1, xy, 1, xy, c1), a.sum(2, a.blur(times(x, y)), -2, xy, c2))
	denominator := times(a.sum(1, xx, 1, yy, c1), a.sum(1, varianceX, 1, varianceY, c2))
	ratio := a.apply(gocv.Divide, numerator, denominator)
	inner := a.keep(ratio.Region(image.Rect(0, 0, x.Cols(), x.Rows()).Inset(5)))
	return inner.Mean().Val1
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestSSIMEqualsOpenCVs(t *testing.T) {
	pairs := map[string]string{"../testdata/standard.golden.png": "../testdata/references/blender.png"}
	for _, broken := range must(filepath.Glob("../testdata/bugs/*.broken.golden.png")) {
		pairs[broken] = strings.Replace(broken, ".broken.", ".fixed.", 1)
	}
	checked, furthest := 0, 0.0
	for first, second := range pairs {
		want, got := must(golden.Load(first)), must(golden.Load(second))
		if want.Bounds().Inset(5).Empty() {
			continue
		}
		a := arena{t}
		ours, theirs := must(metric.SSIM(want, got)), a.ssim(a.luma(first), a.luma(second))
		judged := must(golden.Judge(want, got, golden.Rules{})).SSIM
		if judged != ours || !(math.Abs(ours-theirs) <= 0.0001) {
			t.Errorf("%s: got %.6f, and %.6f in the verdict; OpenCV has %.6f", first, ours, judged, theirs)
		}
		checked, furthest = checked+1, max(furthest, math.Abs(ours-theirs))
	}
	t.Logf("%d pairs, at most %.1e apart", checked, furthest)
	if checked < 10 {
		t.Error("too few pairs were checked")
	}
}
