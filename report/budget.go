package report

import (
	"image"
	"math"
	"slices"

	"github.com/regress/regress/suite"
)

// A budget is the bytes of pictures that a page may hold at each detail. Cases
// draw on it worst first, and the last to get a detail may overdraw.
type budget struct{ exact, reduced int }

const (
	maxExactSide = 8192     // a browser's canvas has limits
	maxExactCase = 48 << 20 // bytes
	nearMisses   = 20       // how many passing cases are shown
)

// illustrated returns which cases get pictures: all that did not simply pass, and
// those that differ and came nearest to failing. A merge's are among its shards'.
func illustrated(cases []suite.CaseResult, order []int) (chosen []bool, count int) {
	chosen = make([]bool, len(cases))
	passing := 0
	for _, i := range order {
		c := cases[i]
		if chosen[i] = !c.Pass || c.Status != suite.Passed; !chosen[i] && passing < nearMisses {
			chosen[i] = slices.ContainsFunc(c.Judgements, func(j suite.Judgement) bool { return j.Pixels > 0 })
			if chosen[i] {
				passing++
			}
		}
		if chosen[i] {
			count++
		}
	}
	return chosen, count
}

// previewSide returns a size of preview at which so many cases are likely to fit.
func (b budget) previewSide(cases int) int {
	return min(max(int(1.6*math.Sqrt(float64(b.reduced/max(cases, 1)))), 160), 960)
}

// fit encodes a case's exhibit at the most detail that there is room for, unless it is so already.
func (b budget) fit(e *exhibit, c suite.CaseResult, side int) {
	whole := image.Rect(0, 0, maxExactSide, maxExactSide)
	if e.Detail == "" && b.exact > 0 && e.fits(whole) {
		e.encode(exact, whole, side)
	}
	switch {
	case e.Detail == exact && b.exact > 0 && e.size() <= maxExactCase:
	case b.reduced <= 0:
		e.encode(linked, image.Rectangle{}, side)
	case e.Detail != reduced:
		e.encode(reduced, worstSpot(c), side)
	}
}

func (b *budget) spend(e *exhibit) {
	if e.Detail == exact {
		b.exact -= e.size()
	} else {
		b.reduced -= e.size()
	}
}
