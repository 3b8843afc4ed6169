// Package change names what was done to a picture, given its golden. It needs no renderer.
//
// A slip is one thing that was done to the whole picture, such as a flip, a move or a curve. Each slip gives a
// candidate: a function that should take the golden to the shot. The candidates are tried on a few thousand sampled
// pixels, and the simplest that fits is named. Failing that, the change is one of detail, or a local one.
// docs/causes.md describes the method.
package change

import (
	"cmp"
	"fmt"
	"image"
	"slices"

	"github.com/regress/regress/internal/cause"
	"github.com/regress/regress/internal/crop"
	pictures "github.com/regress/regress/internal/picture"
)

// A Cause is one thing that was done to a picture.
type Cause struct {
	Name     cause.Name
	Detail   string // its parameter, such as "+1 px in x"
	Evidence string
	Boxes    []Box // for a local change, the largest first
}

// A Box holds one local change, in pixels from the top left corner.
type Box struct {
	image.Rectangle
	Event Event
}

// An Event is what happened in a Box.
type Event string

const (
	Went    Event = "went"
	Came    Event = "came"
	Changed Event = "changed"
)

// String gives the box as X,Y,WxH, which is how an area to ignore is written.
func (b Box) String() string { return fmt.Sprintf("%d,%d,%dx%d", b.Min.X, b.Min.Y, b.Dx(), b.Dy()) }

// Explain returns the cause of the difference between two pictures, which no gate need have judged.
// It returns nothing if the difference is harmless, and also if no name fits.
func Explain(golden, shot image.Image) []Cause {
	f := Failure{Scores: measure(golden, shot, nil)}
	for region, score := range f.Scores {
		if score.Color > harmlessColour {
			f.Regions = append(f.Regions, region)
		}
	}
	return f.Subtle(golden, shot)
}

// Subtle is Explain for a pair that a gate has passed. It may return nothing.
func (f Failure) Subtle(golden, shot image.Image) []Cause {
	causes, _ := f.explain(pictures.Judged(golden, shot, f.Layer, f.Packing))
	return causes
}

// Explain returns at least one cause. If no name fits that is cause.Unknown, with what was measured.
func (f Failure) Explain(golden, shot image.Image) []Cause {
	if mismatch := pictures.Mismatch(golden, shot); mismatch != "" {
		return []Cause{{Name: cause.Unknown, Evidence: mismatch}}
	}
	golden, shot = pictures.Judged(golden, shot, f.Layer, f.Packing)
	causes, description := f.explain(golden, shot)
	if causes == nil {
		causes = []Cause{{Name: cause.Unknown, Evidence: description}}
	}
	if f.Layer != "" {
		for i := range causes {
			causes[i].Evidence = "in " + pictures.List([]string{f.Layer}) + ", " + causes[i].Evidence
		}
	}
	return causes
}

// explain returns the causes, or else what it has measured in the first view that shows a change.
func (f Failure) explain(golden, shot image.Image) (causes []Cause, description string) {
	if golden.Bounds().Size() != shot.Bounds().Size() {
		return []Cause{otherSize(golden, shot)}, ""
	}
	if f.Shift != (image.Point{}) {
		moved, empty := crop.Unshift(shot, f.Shift)
		shot, f.Ignore = moved, slices.Concat(f.Ignore, empty)
	}
	if golden.Bounds().Empty() {
		return nil, noDifference
	}
	found := f.findings(golden, shot)
	for p := range viewsOf(golden, shot, f.Ignore) {
		s := p.survey()
		if causes := s.explain(found); causes != nil {
			return causes, ""
		}
		if description == "" && len(s.changed) > 0 {
			description = s.describe()
		}
	}
	return nil, cmp.Or(description, noDifference)
}

// explain tries each kind of cause in turn, and returns nil if none fits.
func (s *survey) explain(found findings) []Cause {
	if blank, ok := s.blank(); ok {
		return []Cause{blank}
	}
	slip, slipped := s.wholeSlip(len(found.failing) > 0)
	// On a plain page, some curve always takes the old colour of the text to the new one. So where only the
	// ink has changed, a local change is preferred to a free curve, or to any loose fit.
	isLoose := slip.freedom == anyCurve || slip.left > looseCurve
	if slipped && isLoose && !slip.isMove() && found.isReinked && found.isOnlyRedrawn() {
		if local, ok := s.localChange(found); ok {
			return []Cause{local}
		}
	}
	// Resampling blurs, and a blur takes contrast from noise. So a move or a curve that fits loosely may be just that.
	mayBeBlur := slip.isMove() && slip.left > looseMove || slip.freedom == anyCurve && slip.left > looseCurve
	if slipped && !mayBeBlur {
		return slip.causes()
	}
	if detail, ok := found.detailChange(HarmlessDetail); ok {
		return []Cause{detail}
	}
	if slipped {
		return slip.causes()
	}
	if mask, ok := s.sharpening(); ok {
		return mask.causes()
	}
	// A slighter change of detail can fail a picture by its colour, or at a strict level.
	// It comes before a local change only if it fails many regions.
	slight, isSlight := found.detailChange(slightDetail)
	if isSlight && len(found.failing) > manyRegions && s.edgeExtent > wideEdges && !found.isOnlyRedrawn() {
		return []Cause{slight}
	}
	if local, ok := s.localChange(found); ok {
		return []Cause{local}
	}
	if isSlight && len(found.failing) > 0 {
		return []Cause{slight}
	}
	return nil
}
