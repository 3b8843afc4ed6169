package report

import (
	"cmp"
	"image"
	"slices"

	"github.com/regress/regress/golden"
	"github.com/regress/regress/suite"
)

// An exhibit is the pictures of one case as the page holds them.
type exhibit struct {
	Detail  detail    `json:"detail"`
	Actual  *figure   `json:"actual"`
	Redrawn *figure   `json:"redrawn"`
	Stored  []*figure `json:"stored"` // one for each judgement
	Heat    []*figure `json:"heat"`   // likewise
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
}

// newExhibit returns a case's pictures, not yet encoded.
func newExhibit(c suite.CaseResult, all sources) *exhibit {
	e := &exhibit{Actual: newFigure(all.actual), Redrawn: newFigure(all.redrawn)}
	for i, j := range c.Judgements {
		e.Stored, e.Heat = append(e.Stored, newFigure(all.stored[i])), append(e.Heat, heatFigure(all.stored[i], all.actual, j))
	}
	return e
}

func newFigure(s source) *figure {
	switch {
	case s.problem != nil:
		return &figure{Problem: oneLine(s.problem.Error())}
	case s.texture != nil:
		return &figure{bitmap: newBitmap(s.texture), File: s.file}
	}
	return nil
}

func heatFigure(want, got source, j suite.Judgement) *figure {
	if want.texture == nil || got.texture == nil || j.Problem != "" {
		return nil
	}
	heat, err := golden.ErrorMap(want.texture.Picture(), got.texture.Picture(), j.Rules())
	if err != nil { // a picture has been replaced since it was judged
		return &figure{Problem: err.Error()}
	}
	return &figure{bitmap: &bitmap{Width: heat.Rect.Dx(), Height: heat.Rect.Dy(), Channels: 1, Depth: 1, pix: heat.Pix}}
}

// figures returns those that have a picture.
func (e *exhibit) figures() []*figure {
	all := slices.Concat([]*figure{e.Actual, e.Redrawn}, e.Stored, e.Heat)
	return slices.DeleteFunc(all, func(f *figure) bool { return f == nil || f.bitmap == nil })
}

// encode gives every picture its exact values within area, and a preview of the given side if that leaves some out.
func (e *exhibit) encode(d detail, area image.Rectangle, side int) {
	e.Detail = d
	for _, f := range e.figures() {
		if f.Patch, f.Preview = nil, nil; d == linked {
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
			f.Preview = f.preview(side)
		}
	}
}

func (e *exhibit) size() (bytes int) {
	for _, f := range e.figures() {
		if bytes += len(f.Preview); f.Patch != nil {
			bytes += len(f.Patch.Data)
		}
	}
	return bytes
}

// fits reports whether every picture lies within area.
func (e *exhibit) fits(area image.Rectangle) bool {
	return !slices.ContainsFunc(e.figures(), func(f *figure) bool { return !f.bounds().In(area) })
}

// worstSpot returns a small square in the middle of a case's worst region.
func worstSpot(c suite.CaseResult) image.Rectangle {
	const half = 24
	regions := decisive(c).Regions
	if len(regions) == 0 {
		return image.Rectangle{}
	}
	r := slices.MaxFunc(regions, func(a, b golden.Region) int { return cmp.Compare(a.Margin, b.Margin) })
	x, y := r.X+r.Width/2, r.Y+r.Height/2
	return image.Rect(x-half, y-half, x+half, y+half)
}
