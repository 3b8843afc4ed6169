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
	scores, _, err := p.compare(grid)
	return scores, err
}

// Map draws where Compare finds a difference. Pixels that are the same are black.
// Shade is given each of the others as a Score: its region's SSIM, and the Color
// around it and the picture's Mean, but neither above the pixel's own difference.
// It is called from several goroutines.
func Map(want, got image.Image, grid Grid, shade func(Score) uint8, ignore ...image.Rectangle) (*image.Gray, error) {
	p, err := newPair(want, got, ignore)
	if err != nil {
		return nil, err
	}
	scores, colors, err := p.compare(grid)
	if err != nil {
		return nil, err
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
				if heat.Pix[pixel] = 0; (*differs)[x] == 0 {
					continue
				} else if p.nonFinite(pixel) {
					own = fullScale
				}
				color := float64(min(float32(own), *colors.at(x, y)))
				heat.Pix[pixel] = shade(Score{scores.Regions[region].SSIM, color, min(color, scores.Mean), 1})
			}
		}
	})
	return heat, nil
}

// fullScale is the largest error, in codes.
const fullScale = 255

func (p *pair) compare(grid Grid) (Scores, colorField, error) {
	if size := p.bounds.Max; !divides(grid.X, size.X) || !divides(grid.Y, size.Y) {
		return Scores{}, colorField{}, fmt.Errorf("the grid does not divide a picture of %d x %d", size.X, size.Y)
	}
	scores, colors := Scores{Score: Score{SSIM: 1}, Regions: make([]Score, grid.Len())}, newColorField(p.bounds.Max)
	if p.identical() {
		for i := range scores.Regions {
			scores.Regions[i].SSIM = 1
		}
		return scores, colors, nil
	}
	for i, count := range p.count(grid) {
		scores.Regions[i] = Score{SSIM: 1, Pixels: count}
		scores.Pixels += count
	}
	for v := range p.views() {
		m := v.measure(grid, true)
		if m.translucent {
			m.ssim = v.ssim()
		}
		scores.SSIM = min(scores.SSIM, m.ssim)
		for i, ssim := range m.regions {
			scores.Regions[i].SSIM = min(scores.Regions[i].SSIM, ssim)
		}
		colors.raise(m.cells)
	}
	for pixel := range p.nonFinites() {
		*colors.at(pixel%p.bounds.Dx(), pixel/p.bounds.Dx()) = fullScale
		scores.NonFinite++
	}
	for i := range scores.Regions {
		if region := &scores.Regions[i]; region.Pixels > 0 {
			worst, sum := colors.over(grid.Region(i))
			region.Color, region.Mean = worst, sum/float64(area(grid.Region(i)))
			scores.Color, scores.Mean = max(scores.Color, worst), scores.Mean+sum
		}
	}
	scores.Mean /= float64(area(p.bounds))
	return scores, colors, nil
}
