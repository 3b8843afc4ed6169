package change

import (
	"image"
	"iter"

	"github.com/regress/regress/metric"
	"github.com/regress/regress/texture"
)

// A Failure is what a gate knows about a pair that it has judged. Only Subtle is for one that passed.
type Failure struct {
	Regions []image.Rectangle // those that fail
	Ignore  []image.Rectangle
	Shift   image.Point // that the gate has forgiven
	// Layer and Packing are those of the verdict.
	Layer   string
	Packing texture.Packing
	// Scores are those of every region. If they are nil, they are measured.
	Scores iter.Seq2[image.Rectangle, metric.Score]
}

// findings are what the causes need of a gate's scores.
type findings struct {
	failing []image.Rectangle
	// Redrawn regions have another shape or ink. Disturbed ones have a slighter change of shape.
	redrawn, disturbed []image.Rectangle
	detail             float64
	isReinked          bool // some region has another ink
	isDiscoloured      bool // some region's colour has changed by more than the default level allows
}

func (f Failure) findings(golden, shot image.Image) findings {
	if f.Scores == nil {
		f.Scores = measure(golden, shot, f.Ignore)
	}
	found := findings{failing: f.Regions}
	for region, score := range f.Scores {
		if score.Shape > HarmlessShape || score.Ink > HarmlessInk {
			found.redrawn = append(found.redrawn, region)
		} else if score.Shape > slightShape {
			found.disturbed = append(found.disturbed, region)
		}
		found.isReinked = found.isReinked || score.Ink > HarmlessInk
		found.isDiscoloured = found.isDiscoloured || score.Color > harmlessColour
		if score.Pixels > 0 {
			found.detail = score.Detail
		}
	}
	return found
}

// isOnlyRedrawn reports whether strokes have changed, while the colours of areas have not.
func (f findings) isOnlyRedrawn() bool { return len(f.redrawn) > 0 && !f.isDiscoloured }

// measure scores a pair as the gate would. There are no scores if the pictures are empty, or not of one size.
func measure(golden, shot image.Image, ignore []image.Rectangle) iter.Seq2[image.Rectangle, metric.Score] {
	grid := metric.Tiles(golden.Bounds().Size(), regionSide)
	scores, _ := metric.Compare(golden, shot, grid, ignore...)
	return func(yield func(image.Rectangle, metric.Score) bool) {
		for i, score := range scores.Regions {
			if !yield(grid.Region(i), score) {
				return
			}
		}
	}
}
