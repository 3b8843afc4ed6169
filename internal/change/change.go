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
	if golden.Bounds().Size() != shot.Bounds().Size() {
		return []Cause{otherSize(golden, shot)}
	}
	return explain(golden, shot, Failure{Regions: discoloured(golden, shot)})
}

// A Failure is what a gate knows about a pair that it has failed.
type Failure struct {
	Regions []image.Rectangle // those that fail
	Ignore  []image.Rectangle
}

// Explain returns at least one cause. If no name fits that is cause.Unknown, with what was measured.
func (f Failure) Explain(golden, shot image.Image) []Cause {
	if golden.Bounds().Size() != shot.Bounds().Size() {
		return []Cause{otherSize(golden, shot)}
	}
	if causes := explain(golden, shot, f); causes != nil {
		return causes
	}
	return []Cause{{Name: cause.Unknown, Evidence: describe(golden, shot, f.Ignore)}}
}

func explain(golden, shot image.Image, f Failure) []Cause {
	if golden.Bounds().Empty() {
		return nil
	}
	failed := len(f.Regions) > 0
	views := viewsOf(golden, shot, f.Ignore)
	for _, p := range views {
		if found, ok := p.wholeSlip(failed); ok {
			return found.listed()
		}
	}
	for _, p := range views {
		if found, ok := p.detailChange(failed); ok {
			return []Cause{found}
		}
		if found, ok := p.localChange(f.Regions); ok {
			return []Cause{found}
		}
	}
	return nil
}
