// Package change names what was done to a picture, given its golden. It needs no renderer.
//
// A slip of the whole picture (a flip, a move, a curve) is an account: a function that should take
// the golden to the shot. Each is tried on a few thousand sampled pixels, and the simplest that fits
// is named. Failing that, the change is one of detail, or a local one. docs/causes.md has the figures.
package change

import (
	"fmt"
	"image"

	"github.com/regress/regress/internal/cause"
	pictures "github.com/regress/regress/internal/picture"
	"github.com/regress/regress/texture"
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
	causes, _ := explain(golden, shot, Failure{Regions: discoloured(golden, shot)})
	return causes
}

// Subtle is Explain for a pair that a gate has passed.
func Subtle(golden, shot image.Image, ignore []image.Rectangle) []Cause {
	causes, _ := explain(golden, shot, Failure{Ignore: ignore})
	return causes
}

// A Failure is what a gate knows about a pair that it has failed.
type Failure struct {
	Regions []image.Rectangle // those that fail
	Ignore  []image.Rectangle
	// Layer and Packing are those of the verdict.
	Layer   string
	Packing texture.Packing
}

// Explain returns at least one cause. If no name fits that is cause.Unknown, with what was measured.
func (f Failure) Explain(golden, shot image.Image) []Cause {
	if mismatch := pictures.Mismatch(golden, shot); mismatch != "" {
		return []Cause{{Name: cause.Unknown, Evidence: mismatch}}
	}
	golden, shot = pictures.Judged(golden, shot, f.Layer, f.Packing)
	causes, describe := explain(golden, shot, f)
	if causes == nil {
		causes = []Cause{{Name: cause.Unknown, Evidence: describe()}}
	}
	if f.Layer != "" {
		for i := range causes {
			causes[i].Evidence = "in " + pictures.List([]string{f.Layer}) + ", " + causes[i].Evidence
		}
	}
	return causes
}

// explain returns the causes, or else a function that words what it has measured.
func explain(golden, shot image.Image, f Failure) (causes []Cause, describe func() string) {
	if golden.Bounds().Size() != shot.Bounds().Size() {
		return []Cause{otherSize(golden, shot)}, nil
	}
	var surveys []*survey
	if !golden.Bounds().Empty() {
		for _, p := range viewsOf(golden, shot, f.Ignore) {
			s := p.survey()
			if causes := s.explain(f.Regions); causes != nil {
				return causes, nil
			}
			surveys = append(surveys, s)
		}
	}
	return nil, func() string { return describeFirst(surveys) }
}

func (s *survey) explain(failing []image.Rectangle) []Cause {
	failed := len(failing) > 0
	if blank, ok := s.blank(); ok {
		return []Cause{blank}
	}
	slip, slipped := s.wholeSlip(failed)
	// Resampling blurs, so a move that fits loosely may be no more than a blur.
	if slipped && !(slip.isMove() && slip.left > looseMove) {
		return slip.causes()
	}
	if detail, ok := s.detailChange(failed && !slipped); ok {
		return []Cause{detail}
	}
	if slipped {
		return slip.causes()
	}
	if local, ok := s.localChange(failing); ok {
		return []Cause{local}
	}
	return nil
}
