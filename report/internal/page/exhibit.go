package page

import (
	"image"
	"slices"

	"github.com/regress/regress/internal/plaintext"
	"github.com/regress/regress/report/internal/outcome"
	"github.com/regress/regress/suite"
	"github.com/regress/regress/texture"
)

// An Exhibit is the pictures of one case as the page holds them.
type Exhibit struct {
	Detail  detail  `json:"detail"`
	Actual  *figure `json:"actual"`
	Redrawn *figure `json:"redrawn"`
	// These have an item for each judgement.
	Stored []*figure `json:"stored"`
	Heat   []*figure `json:"heat"`
	Tiles  []*tiles  `json:"tiles"`
}

// A detail is how much of its pictures a case gets.
type detail string

const (
	exact   detail = "exact"   // every value
	reduced detail = "reduced" // previews, and every value round the worst region
	linked  detail = "linked"  // only the names of the files
)

// A figure is one picture of an exhibit, or why it is not there.
type figure struct {
	*bitmap
	File    string `json:"file,omitempty"`
	Problem string `json:"problem,omitempty"`
	Patch   *patch `json:"patch,omitempty"`
	Preview []byte `json:"preview,omitempty"`
	Curve   *curve `json:"curve,omitempty"` // of the preview, if the picture is light
	texture *texture.Texture
}

// A Source is a picture that a case names, or why it cannot be shown.
type Source struct {
	Picture image.Image
	File    string // a link to it, from the page
	Problem error
}

// Sources are the pictures of one case.
type Sources struct {
	Actual, Redrawn Source
	Stored          []Source // one for each judgement
}

// NewExhibit returns a case's pictures, not yet encoded.
func NewExhibit(c suite.CaseResult, all Sources) *Exhibit {
	all = all.asJudged(c.Judgements)
	e := &Exhibit{Actual: newFigure(all.Actual), Redrawn: newFigure(all.Redrawn)}
	for i, j := range c.Judgements {
		stored := newFigure(all.Stored[i])
		heat, failing := locate(j, stored, e.Actual)
		e.Stored, e.Heat, e.Tiles = append(e.Stored, stored), append(e.Heat, heat), append(e.Tiles, failing)
	}
	return e
}

func newFigure(s Source) *figure {
	switch {
	case s.Problem != nil:
		return &figure{Problem: plaintext.OneLine(s.Problem.Error())}
	case s.Picture != nil:
		t := texture.FromImage(s.Picture)
		return &figure{bitmap: newBitmap(t), File: s.File, texture: t}
	}
	return nil
}

func (f *figure) hasPicture() bool { return f != nil && f.bitmap != nil }

// figures returns those that have a picture.
func (e *Exhibit) figures() []*figure {
	all := slices.Concat([]*figure{e.Actual, e.Redrawn}, e.Stored, e.Heat)
	return slices.DeleteFunc(all, func(f *figure) bool { return !f.hasPicture() })
}

// encode gives every picture its exact values within area, and a preview of the given side if that leaves some out.
func (e *Exhibit) encode(d detail, area image.Rectangle, side int) {
	e.Detail = d
	for _, f := range e.figures() {
		f.Patch, f.Preview, f.Curve = nil, nil, nil
		if d == linked {
			continue
		}
		var base *bitmap
		if e.Actual != nil && f != e.Actual && f != e.Redrawn {
			base = e.Actual.bitmap
		}
		if area.Overlaps(f.bounds()) {
			f.Patch = f.pack(area, base)
		}
		if !f.bounds().In(area) {
			f.Preview, f.Curve = f.preview(side)
		}
	}
}

func (e *Exhibit) size() (bytes int) {
	for _, f := range e.figures() {
		bytes += len(f.Preview)
		if f.Patch != nil {
			bytes += len(f.Patch.Data)
		}
	}
	return bytes
}

// fits reports whether every picture lies within area.
func (e *Exhibit) fits(area image.Rectangle) bool {
	return !slices.ContainsFunc(e.figures(), func(f *figure) bool { return !f.bounds().In(area) })
}

// worstSpot returns a small square in the middle of a case's worst region.
func worstSpot(c suite.CaseResult) image.Rectangle {
	const half = 24
	for _, r := range outcome.Decisive(c).Worst(1) {
		x, y := r.X+r.Width/2, r.Y+r.Height/2
		return image.Rect(x-half, y-half, x+half, y+half)
	}
	return image.Rectangle{}
}
