package golden

import (
	"image"
	"iter"

	"github.com/regress/regress/metric"
	"github.com/regress/regress/texture"
)

// A Verdict says whether a picture passed, and where it did not.
type Verdict struct {
	Pass bool `json:"pass"`
	// Problem says why the picture fails whatever it scores. After a different size the scores
	// are of the area that the pictures share, and after any other there are none.
	Problem string `json:"problem,omitempty"`
	metric.Score
	// LowestSSIM is that of the least alike region, which MinSSIM is held against.
	LowestSSIM float64 `json:"lowest_ssim,omitzero"`
	// Margin is the largest share of a limit that any region uses. Above 1 the picture fails.
	// It is at most 1000, which is also that of a Problem.
	Margin   float64  `json:"margin"`
	Shift    Shift    `json:"shift,omitzero"` // that was forgiven before the scores were taken
	FLIP     *float64 `json:"flip,omitempty"` // the mean, if it was asked for
	Warnings []string `json:"warnings,omitempty"`
	Limits   Limits   `json:"limits"`
	Regions  []Region `json:"regions"` // row by row
	// Layer is the one that the scores are of, if the pictures have several. FailingLayers names all that fail.
	Layer         string          `json:"layer,omitempty"`
	FailingLayers []string        `json:"failing_layers,omitempty"`
	Packing       texture.Packing `json:"packing,omitempty"` // that of the rules
}

// A Shift is how many pixels a picture has moved, to the right and down.
type Shift struct {
	X int `json:"x"`
	Y int `json:"y"`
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

func (r Region) bounds() image.Rectangle { return image.Rect(r.X, r.Y, r.X+r.Width, r.Y+r.Height) }

// Areas returns the bounds and the scores of each region.
func (v Verdict) Areas() iter.Seq2[image.Rectangle, metric.Score] {
	return func(yield func(image.Rectangle, metric.Score) bool) {
		for _, r := range v.Regions {
			if !yield(r.bounds(), r.Score) {
				return
			}
		}
	}
}

// FailingAreas returns the bounds of the regions that fail.
func (v Verdict) FailingAreas() (areas []image.Rectangle) {
	for _, r := range v.Regions {
		if !r.Pass {
			areas = append(areas, r.bounds())
		}
	}
	return areas
}

// Fail returns the verdict on a picture that could not be scored.
func Fail(problem string, limits Limits) Verdict {
	return Verdict{Problem: problem, Margin: maxMargin, Limits: limits.filled(), Regions: []Region{}}
}
