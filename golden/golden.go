// Package golden judges a picture against a stored one.
//
// It imports no renderer, so it suits any program's pictures.
package golden

import (
	"errors"
	"fmt"
	"image"

	"github.com/regress/regress/metric"
	"github.com/regress/regress/texture"
)

// Limits say how far each region of a picture may stray. The zero value allows
// no pixel to differ.
type Limits struct {
	MinSSIM  float64 `key:"min_ssim" range:"0 1" json:"min_ssim"`     // 0 is no limit, if MaxColor is set
	MaxColor float64 `key:"max_color" range:"0 255" json:"max_color"` // 0 is no limit, if MinSSIM is set
}

// Exact returns limits that allow no pixel to differ.
func Exact() Limits { return Limits{} }

// Default returns limits for two pictures from one renderer, on tiles. They
// forgive anti-aliasing, dithering and tessellation.
func Default() Limits { return Limits{MinSSIM: 0.7, MaxColor: 2} }

// TileSize is the side of the regions of a picture that has no grid of its own.
const TileSize = 32

// Allow reports whether a region's score is within the limits.
func (l Limits) Allow(s metric.Score) bool {
	if l == Exact() {
		return s.Pixels == 0
	}
	return (l.MinSSIM == 0 || s.SSIM >= l.MinSSIM) && (l.MaxColor == 0 || s.Color <= l.MaxColor)
}

func (l Limits) String() string {
	switch {
	case l == Exact():
		return "exact"
	case l.MaxColor == 0:
		return fmt.Sprintf("ssim >= %g", l.MinSSIM)
	case l.MinSSIM == 0:
		return fmt.Sprintf("color <= %g", l.MaxColor)
	}
	return fmt.Sprintf("ssim >= %g, color <= %g", l.MinSSIM, l.MaxColor)
}

// A Verdict says whether a picture passed, and where it did not.
type Verdict struct {
	Pass bool `json:"pass"`
	// Problem says why there are no scores, such as a different size.
	Problem string `json:"problem,omitempty"`
	metric.Score
	// Margin is the largest share of a limit that any region uses. Above 1 the picture fails.
	Margin   float64  `json:"margin"`
	FLIP     *float64 `json:"flip,omitempty"` // the mean, if it was asked for
	Warnings []string `json:"warnings,omitempty"`
	Limits   Limits   `json:"limits"`
	Regions  []Region `json:"regions"` // row by row
}

// A Region is the verdict on one part of a picture.
type Region struct {
	X      int     `json:"x"`
	Y      int     `json:"y"`
	Width  int     `json:"width"`
	Height int     `json:"height"`
	Pass   bool    `json:"pass"`
	Margin float64 `json:"margin"`
	metric.Score
}

// Fail returns the verdict on a picture that could not be scored.
func Fail(problem string, limits Limits) Verdict {
	return Verdict{Problem: problem, Limits: limits, Regions: []Region{}}
}

// Rules say how a picture is judged.
type Rules struct {
	Limits
	Ignore []image.Rectangle // from the picture's top left corner
	Grid   metric.Grid       // the regions; tiles of about 32 pixels if it is zero
}

// Judge compares got with want.
func Judge(want, got image.Image, rules Rules) (Verdict, error) {
	limits, grid := rules.Limits, rules.Grid
	if grid.X == nil {
		grid = metric.Tiles(got.Bounds().Size(), TileSize)
	}
	scores, err := metric.Compare(want, got, grid)
	if mismatch, ok := errors.AsType[*metric.SizeError](err); ok {
		return Fail(mismatch.Error(), limits), nil
	} else if err != nil {
		return Verdict{}, err
	}
	v := Verdict{Pass: true, Score: scores.Score, Limits: limits}
	for i, score := range scores.Regions {
		r, pass := grid.Region(i), limits.Allow(score)
		v.Regions = append(v.Regions, Region{r.Min.X, r.Min.Y, r.Dx(), r.Dy(), pass, 0, score})
		v.Pass = v.Pass && pass
	}
	return v, nil
}

// Load reads a picture from any file that package texture reads.
func Load(path string) (image.Image, error) {
	t, err := texture.Load(path)
	if err != nil {
		return nil, err
	}
	return t.Surface(0, 0).Picture(), nil
}

// Save writes a picture atomically.
func Save(path string, img image.Image) error { return texture.Save(path, texture.FromImage(img)) }
