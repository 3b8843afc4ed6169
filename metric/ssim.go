package metric

import (
	"image"

	"github.com/regress/regress/metric/internal/strip"
)

// SSIM returns the structural similarity of the pictures' stored 8-bit codes, as
// Score describes it. It takes no notice of alpha, and leaves out a border of 5
// pixels, as scikit-image does, unless that is all of the picture.
func SSIM(want, got image.Image) (float64, error) {
	p, err := newPair(want, got, nil)
	if err != nil {
		return 0, err
	}
	ssim := 1.0
	for v := range p.views() {
		ssim = min(ssim, v.ssim())
	}
	return ssim, nil
}

func (v *view) ssim() float64 {
	return v.measure(Grid{X: []int{0, v.bounds.Dx()}, Y: []int{0, v.bounds.Dy()}}, nil).ssim
}

const ssimRadius = strip.SSIMRadius

var ssimWeights = (*strip.Weights)(gaussianTaps(1.5, ssimRadius, level))

// A structure is the SSIM of each pixel of a tile.
type structure struct {
	window strip.Window
	above  [tileHeight + 1][strip.Width]float32 // sums of 1 - SSIM, from the tile's top
	origin image.Point
}

func (s *structure) measure(t *tile, r image.Rectangle) {
	s.origin = r.Min
	for y := range r.Dy() + 2*ssimRadius {
		s.window.Advance(&t[0][y], &t[1][y])
		if top := y - 2*ssimRadius; top >= 0 {
			s.window.AddDissimilarity(&s.above[top+1], &s.above[top], ssimWeights)
		}
	}
}

// dissimilarity returns the sum of 1 - SSIM over a part of the tile.
func (s *structure) dissimilarity(r image.Rectangle) (sum float64) {
	r = r.Sub(s.origin)
	for x := r.Min.X; x < r.Max.X; x++ {
		sum += float64(s.above[r.Max.Y][x] - s.above[r.Min.Y][x])
	}
	return sum
}
