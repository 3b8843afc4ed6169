// Package metric turns two pictures into numbers, for the whole and for each
// region of a grid. It passes no verdict: package golden does that.
//
// The numbers are the same on every machine. docs/verdict.md defines them.
package metric

import (
	"fmt"
	"image"

	"github.com/regress/regress/internal/parallel"
)

// A Score is how alike two pictures are over some area.
type Score struct {
	// SSIM is Wang et al. 2004 on unrounded Rec. 601 luma, with an 11-tap
	// Gaussian of sigma 1.5 and population covariance. 1 means identical.
	SSIM float64 `json:"ssim"`
	// Color is the error of the worst channel in the worst small window, in codes,
	// once what anti-aliasing and dithering could explain is taken off. Alpha counts.
	Color float64 `json:"color"`
	// Mean is the mean of that error, where Color is its worst.
	Mean float64 `json:"mean"`
	// Pixels is how many differ at all, at the pictures' full precision. Two that
	// are both wholly transparent do not.
	Pixels int `json:"pixels"`
	// Shape is how far the pictures show different things in the worst 7 x 7 pixels, beyond a small
	// shift and a small blur. Another digit scores about 1.
	Shape float64 `json:"shape"`
	// Ink is the share of their contrast that strokes lost or gained, in the worst 17 x 17 pixels.
	Ink float64 `json:"ink"`
	// Detail is the texture that the whole picture gained, or if negative lost, in stops. It is 0 if
	// the colours changed too. Every region that differs has the picture's.
	Detail float64 `json:"detail"`
}

// Scores are those of the whole picture and of each region.
type Scores struct {
	// The whole picture's SSIM is that of the function SSIM. A region's is of
	// premultiplied colour, and mirrors the picture at its edges.
	Score
	Regions []Score // row by row
	// NonFinite is how many of the pixels that differ do so by a NaN or an infinity.
	// Each gives its region a Color of 255.
	NonFinite int
}

// A SizeError says that two pictures cannot be compared.
type SizeError struct{ Want, Got image.Point }

func (e *SizeError) Error() string {
	return fmt.Sprintf("the size is %d x %d, but should be %d x %d", e.Got.X, e.Got.Y, e.Want.X, e.Want.Y)
}

// Compare scores got against want. The grid and the areas to ignore are measured
// from the pictures' top left corners. Nothing in those areas reaches any score.
//
// A picture that carries floats, as from texture.Texture.Picture, is scored at
// as many exposures as it takes to see all of its values, and the worst counts.
func Compare(want, got image.Image, grid Grid, ignore ...image.Rectangle) (Scores, error) {
	p, err := newPair(want, got, ignore)
	if err != nil {
		return Scores{}, err
	}
	c, err := p.compare(grid)
	return c.Scores, err
}

// Map draws where Compare finds a difference. Pixels that are the same are black.
// Shade is given each of the others as a Score: its region's SSIM, and the Color
// around it and the picture's Mean, but neither above the pixel's own difference.
// It also has the Shape and Ink around it and the picture's Detail, if it differs by more than dither does.
// It is called from several goroutines.
func Map(want, got image.Image, grid Grid, shade func(Score) uint8, ignore ...image.Rectangle) (*image.Gray, error) {
	p, err := newPair(want, got, ignore)
	if err != nil {
		return nil, err
	}
	c, err := p.compare(grid)
	if err != nil {
		return nil, err
	}
	places := newField[place](p.bounds.Max)
	for _, one := range c.places {
		*places.at(one.X, one.Y) = one
	}
	heat := image.NewGray(p.bounds)
	for v := range p.views() {
		v.largestDifferences(heat.Pix)
	}
	parallel.With(p.bounds.Dy(), func(differs *[]int32, y int) {
		*differs = append((*differs)[:0], make([]int32, p.bounds.Dx())...)
		p.countRow(*differs, y)
		for region, part := range grid.cut(image.Rect(0, y, p.bounds.Dx(), y+1)) {
			for x := part.Min.X; x < part.Max.X; x++ {
				pixel := heat.PixOffset(x, y)
				own := heat.Pix[pixel]
				heat.Pix[pixel] = 0
				if (*differs)[x] == 0 {
					continue
				}
				if p.nonFinite(pixel) {
					own = fullScale
				}
				color := float64(min(float32(own), *c.colors.at(x, y)))
				score := Score{SSIM: c.Regions[region].SSIM, Color: color, Mean: min(color, c.Mean), Pixels: 1}
				if own > dither {
					near := places.at(x, y)
					score.Shape, score.Ink, score.Detail = float64(near.shape), float64(near.ink), c.Detail
				}
				heat.Pix[pixel] = shade(score)
			}
		}
	})
	return heat, nil
}

// fullScale is the largest error, and dither is the most that dithering moves a pixel, in codes.
const fullScale, dither = 255, 2
