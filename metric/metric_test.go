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
		"equal":              {grey, grey, Score{SSIM: 1}},
		"brighter":           {grey, color.NRGBA{110, 110, 110, 255}, Score{(2*100*110 + 6.5025) / (100*100 + 110*110 + 6.5025), 10, 10, 1600}},
		"black against none": {color.NRGBA{A: 255}, clear, Score{1, 255, 255, 1600}},
		"hidden colour":      {color.NRGBA{B: 1}, clear, Score{SSIM: 0.998}},
	} {
		got := compare(flat(c.a), flat(c.b)).Score
		if math.Abs(got.SSIM-c.want.SSIM) > 1e-4 || got.Color != c.want.Color || got.Mean != c.want.Mean || got.Pixels != c.want.Pixels {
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

func TestTinyPicturesAreScored(t *testing.T) {
	dot := func(v uint8) image.Image {
		return paint(1, 1, func(int, int) color.NRGBA { return color.NRGBA{v, v, v, 255} })
	}
	if got := compare(dot(0), dot(255)); got.SSIM > 0.01 || got.Color != 255 {
		t.Errorf("got %+v", got)
	}
}
