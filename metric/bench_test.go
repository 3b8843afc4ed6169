//go:build unix

package metric

import (
	"image"
	"image/color"
	"math/rand/v2"
	"testing"

	"github.com/regress/regress/internal/stopwatch"
	"github.com/regress/regress/internal/testenv"
)

// Benchmark1080p times pictures that differ everywhere, so that nothing is skipped.
func Benchmark1080p(b *testing.B) {
	r := rand.New(rand.NewPCG(1, 1))
	noisy := func(x, y int) color.NRGBA {
		return color.NRGBA{uint8(x/9 + r.IntN(9)), uint8(y/5 + r.IntN(9)), uint8(r.IntN(256)), 255}
	}
	want, got := paint(1920, 1080, noisy), paint(1920, 1080, noisy)
	copied := &image.NRGBA{Pix: append([]byte(nil), want.Pix...), Stride: want.Stride, Rect: want.Rect}
	for _, c := range []struct {
		name string
		run  func()
	}{
		{"SSIM", func() { testenv.Must(SSIM(want, got)) }},
		{"Compare", func() { compare(want, got) }},
		{"CompareIdentical", func() { compare(want, copied) }},
		{"FLIP", func() { _, _, _ = FLIP(want, got) }},
		{"FLIPIdentical", func() { _, _, _ = FLIP(want, copied) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			var best stopwatch.Best
			for b.Loop() {
				best.Time(c.run)
			}
			best.Report(b)
		})
	}
}
