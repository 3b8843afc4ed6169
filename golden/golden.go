// Package golden judges a picture against a stored one.
//
// In a test, [Assert] does all of it: it finds the golden, keeps a failing picture
// for approval, and updates on request. [Judge] is the verdict alone.
//
// It registers no flag and imports no renderer, so it suits any program's pictures.
package golden

import (
	"errors"
	"image"

	"github.com/regress/regress/metric"
	"github.com/regress/regress/texture"
)

// TileSize is the side of the regions of a picture that has no grid of its own.
const TileSize = 32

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
	return Verdict{Problem: problem, Limits: limits.filled(), Regions: []Region{}}
}

// Rules say how a picture is judged.
type Rules struct {
	Limits
	Ignore []image.Rectangle // from the picture's top left corner
	Grid   metric.Grid       // the regions; tiles of about 32 pixels if it is zero
}

// Judge compares got with want.
func Judge(want, got image.Image, rules Rules) (Verdict, error) {
	limits, grid := rules.filled(), rules.Grid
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
		r, margin := grid.Region(i), limits.margin(score)
		v.Regions = append(v.Regions, Region{r.Min.X, r.Min.Y, r.Dx(), r.Dy(), margin <= 1, margin, score})
		v.Pass, v.Margin = v.Pass && margin <= 1, max(v.Margin, margin)
	}
	return v, nil
}

// ErrorMap returns what Judge sees at each pixel, as a share of the limits: black
// where the pictures agree or are ignored, 128 at a limit, and white at twice that.
func ErrorMap(want, got image.Image, rules Rules) (*image.Gray, error) {
	size, limits := got.Bounds().Size(), rules.filled()
	scores, err := metric.Compare(want, got, metric.Tiles(size, 1))
	if err != nil {
		return nil, err
	}
	heat := image.NewGray(image.Rectangle{Max: size})
	for i, score := range scores.Regions {
		heat.Pix[i] = uint8(min(128*limits.margin(score), 255))
	}
	return heat, nil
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
