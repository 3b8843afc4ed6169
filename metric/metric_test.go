package metric

import (
	"image"
	"image/color"
	"math"
	"runtime"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/regress/regress/internal/testenv"
)

func paint(width, height int, f func(x, y int) color.NRGBA) *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, width, height))
	for i := range width * height {
		img.SetNRGBA(i%width, i/width, f(i%width, i/width))
	}
	return img
}

func flat(c color.NRGBA) *image.NRGBA { return paint(40, 40, func(int, int) color.NRGBA { return c }) }

func compare(a, b image.Image) Scores {
	return testenv.Must(Compare(a, b, Tiles(a.Bounds().Size(), 32)))
}

func pattern(k int) *image.NRGBA {
	return paint(150, 110, func(x, y int) color.NRGBA {
		return color.NRGBA{uint8(x * y / 9), uint8(200 + (x*k+y*y)%(20+k)), uint8(x / (8 + k) % 2 * 255), 255}
	})
}

// The values are scikit-image 0.19's structural_similarity on the lumas, with
// gaussian_weights=True, use_sample_covariance=False and data_range=255.
func TestSSIMEqualsScikitImage(t *testing.T) {
	for k, want := range map[int]float64{1: 0.490741, 3: 0.498523, 30: 0.508133} {
		if got := compare(pattern(0), pattern(k)).SSIM; math.Abs(got-want) > 1e-5 {
			t.Errorf("pattern %d: got %.6f, want %.6f", k, got, want)
		}
	}
}

func TestScoresOfFlatPictures(t *testing.T) {
	grey, clear := color.NRGBA{100, 100, 100, 255}, color.NRGBA{}
	for name, c := range map[string]struct {
		a, b color.NRGBA
		want Score
	}{
		"equal": {grey, grey, Score{SSIM: 1}},
		"brighter": {grey, color.NRGBA{110, 110, 110, 255}, Score{
			SSIM: (2*100*110 + 6.5025) / (100*100 + 110*110 + 6.5025), Color: 10, Mean: 10, Pixels: 1600,
		}},
		"black against none": {color.NRGBA{A: 255}, clear, Score{SSIM: 1, Color: 255, Mean: 255, Pixels: 1600}},
		"hidden colour":      {color.NRGBA{B: 1}, clear, Score{SSIM: 0.998}},
	} {
		got := compare(flat(c.a), flat(c.b)).Score
		sameColour := got.Color == c.want.Color && got.Mean == c.want.Mean
		if math.Abs(got.SSIM-c.want.SSIM) > 1e-4 || !sameColour || got.Pixels != c.want.Pixels {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestADifferenceStaysInItsRegion(t *testing.T) {
	spoilt := pattern(0)
	spoilt.SetNRGBA(75, 18, color.NRGBA{A: 255})
	for i, region := range compare(pattern(0), spoilt).Regions {
		if (i == 2) == (region == Score{SSIM: 1}) {
			t.Errorf("region %d: %+v", i, region)
		}
	}
}

// Wide enough for several tiles, with one that is skipped for being the same.
func TestTilesAndAssemblyChangeNoScore(t *testing.T) {
	a := paint(301, 139, func(x, y int) color.NRGBA {
		return color.NRGBA{uint8(x * y), uint8(x), uint8(y * y / 7), uint8(255 - x/290*y)}
	})
	b := paint(301, 139, func(x, y int) color.NRGBA { return a.NRGBAAt(x, max(y-x/133, 0)) })
	run := func() (Scores, float64) {
		flip, _, _ := FLIP(a, b)
		return compare(a, b), flip
	}
	want, wantFLIP := run()
	testenv.Portable(func() {
		if got, flip := run(); !cmp.Equal(want, got) || flip != wantFLIP {
			t.Errorf("FLIP %v, want %v\n%s", flip, wantFLIP, cmp.Diff(want, got))
		}
	})
	transposed := func(m *image.NRGBA) image.Image {
		return paint(139, 301, func(x, y int) color.NRGBA { return m.NRGBAAt(y, x) })
	}
	flip, _, _ := FLIP(transposed(a), transposed(b))
	ssim := testenv.Must(SSIM(transposed(a), transposed(b)))
	if math.Abs(ssim-want.SSIM) > 1e-5 || math.Abs(flip-wantFLIP) > 1e-5 {
		t.Errorf("transposed, SSIM is %v and FLIP %v; want %v and %v", ssim, flip, want.SSIM, wantFLIP)
	}
}

func TestEverySmallSizeIsScored(t *testing.T) {
	for _, width := range []int{1, 2, 7, 9, 11, 127, 129, 237} {
		for _, height := range []int{1, 3, 10, 65} {
			level := func(v uint8) image.Image {
				return paint(width, height, func(int, int) color.NRGBA { return color.NRGBA{v, v, v, 255} })
			}
			got := compare(level(0), level(255))
			flip, _, _ := FLIP(level(0), level(255))
			if got.SSIM > 0.01 || got.Color != 255 || got.Mean != 255 || got.Pixels != width*height || flip < 0.9 {
				t.Errorf("%d x %d: %+v, FLIP %v", width, height, got.Score, flip)
			}
		}
	}
}

func TestThreadsAndPixelFormatsChangeNothing(t *testing.T) {
	want := compare(pattern(0), pattern(3))
	wide, source := image.NewNRGBA64(image.Rect(7, 9, 157, 119)), pattern(3)
	for i := range 150 * 110 {
		wide.Set(7+i%150, 9+i/150, source.At(i%150, i/150))
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	if diff := cmp.Diff(want, compare(pattern(0), wide)); diff != "" {
		t.Error(diff)
	}
}

// These are the cases of "A worked edge" in docs/verdict.md.
func TestTheWorkedEdge(t *testing.T) {
	const column = 29
	edge := func(atColumn, beyond uint8) *image.NRGBA {
		return paint(64, 64, func(x, _ int) color.NRGBA {
			var code uint8
			if x == column {
				code = atColumn
			} else if x > column {
				code = beyond
			}
			return color.NRGBA{code, code, code, 255}
		})
	}
	for name, c := range map[string]struct {
		want, got *image.NRGBA
		color     float64
	}{
		"a quarter of a pixel": {edge(0, 200), edge(50, 200), 0},
		"a whole pixel":        {edge(0, 200), edge(200, 200), 37.5 / 16},
		"a line on black":      {edge(0, 0), edge(50, 0), 50.0 / 16},
	} {
		if got := compare(c.want, c.got).Color; got != c.color {
			t.Errorf("%s: the colour error is %g, want %g", name, got, c.color)
		}
	}
}
