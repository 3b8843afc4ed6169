package page

import (
	"image"
	"math"

	"github.com/regress/regress/suite"
)

// A Budget is the bytes of pictures that a page may hold at each detail. Cases
// draw on it worst first, and the last to get a detail may overdraw.
type Budget struct{ Exact, Reduced int }

const (
	maxExactSide = 8192     // a browser's canvas has limits
	maxExactCase = 48 << 20 // bytes
)

// PreviewSide returns a size of preview at which so many cases are likely to fit.
func (b Budget) PreviewSide(cases int) int {
	return min(max(int(1.6*math.Sqrt(float64(b.Reduced/max(cases, 1)))), 160), 960)
}

// Fit encodes a case's exhibit at the most detail that there is room for, unless it is so already.
func (b Budget) Fit(e *Exhibit, c suite.CaseResult, side int) {
	whole := image.Rect(0, 0, maxExactSide, maxExactSide)
	if e.Detail == "" && b.Exact > 0 && e.fits(whole) {
		e.encode(exact, whole, side)
	}
	switch {
	case e.Detail == exact && b.Exact > 0 && e.size() <= maxExactCase:
	case b.Reduced <= 0:
		e.encode(linked, image.Rectangle{}, side)
	case e.Detail != reduced:
		e.encode(reduced, worstSpot(c), side)
	}
}

// FitAlone encodes an exhibit that has a page to itself.
func (e *Exhibit) FitAlone(c suite.CaseResult) {
	const side = 2048
	Budget{Exact: maxExactCase, Reduced: maxExactCase}.Fit(e, c, side)
}

// Spend takes an exhibit out of the budget.
func (b *Budget) Spend(e *Exhibit) {
	if e.Detail == exact {
		b.Exact -= e.size()
	} else {
		b.Reduced -= e.size()
	}
}
