package change

import (
	"cmp"
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/regress/regress/internal/parallel"
)

// cellSide is that of the squares in which local changes are sought.
const cellSide = 8

// A cell is a square of a pair.
type cell struct {
	largest uint8 // difference, in codes
	failed  bool  // it lies in a region that a gate failed
	marked  bool  // it holds a real change
}

type cells struct {
	*pair
	all           []cell
	columns, rows int
}

func (c *cells) bounds(i int) image.Rectangle {
	corner := image.Pt(i%c.columns, i/c.columns).Mul(cellSide)
	return image.Rectangle{corner, corner.Add(image.Pt(cellSide, cellSide))}.Intersect(c.golden.bounds())
}

// over returns the indices of the cells that an area touches.
func (c *cells) over(r image.Rectangle) (indices []int) {
	r = r.Intersect(c.golden.bounds())
	for row := r.Min.Y / cellSide; row*cellSide < r.Max.Y; row++ {
		for column := r.Min.X / cellSide; column*cellSide < r.Max.X; column++ {
			indices = append(indices, row*c.columns+column)
		}
	}
	return indices
}

// localChange finds changes that leave the rest of the picture alone: in the failing regions, and of shape anywhere.
func (s *survey) localChange(found findings) (Cause, bool) {
	p, failing := s.pair, found.failing
	whole, failed := area(p.golden.bounds()), 0
	for _, r := range failing {
		failed += area(r)
	}
	if share(failed, whole) > mostFailed && len(failing) > fewRegions && !found.isOnlyRedrawn() {
		return Cause{}, false
	}
	c := &cells{pair: p, columns: (p.golden.width-1)/cellSide + 1, rows: (p.golden.height-1)/cellSide + 1}
	c.all = make([]cell, c.columns*c.rows)
	c.markFailing(failing)
	c.markFailing(found.redrawn)
	if s.isOnePatch() {
		c.markFailing(found.disturbed)
	}
	marked := 0
	for i := range c.all {
		if c.all[i].marked {
			marked += area(c.bounds(i))
		}
	}
	boxes := c.boxes()
	covered := share(marked, whole)
	// Many boxes in a picture that has changed widely are only the worst of a change to all of it.
	isWorstOfMore := len(boxes) > fewBoxes && s.extent > max(wideExtent, 2*covered)
	if len(boxes) == 0 || len(boxes) > mostBoxes || covered > mostLocal || isWorstOfMore {
		return Cause{}, false
	}
	evidence := fmt.Sprintf("the change covers %.2g%% of the picture, and the rest is the same", 100*covered)
	return Cause{Name: LocalChange, Detail: listOf(boxes), Evidence: evidence, Boxes: boxes}, true
}

// isOnePatch reports whether all that changed lies close together in a picture that is full of other detail.
// A driver's noise would have touched that too.
func (s *survey) isOnePatch() bool {
	patch, changed := area(s.changedBounds()), weightOf(s.changed)
	return s.edgeExtent < patchExtent && share(patch, area(s.golden.bounds())) < patchExtent &&
		changed >= patchPixels && share(changed, patch) >= patchDensity
}

// markFailing marks the cells of each region that differ by over a third of the most that any of them does.
func (c *cells) markFailing(failing []image.Rectangle) {
	var failed []int
	for _, r := range failing {
		for _, i := range c.over(r) {
			if !c.all[i].failed {
				c.all[i].failed = true
				failed = append(failed, i)
			}
		}
	}
	parallel.For(len(failed), func(k int) {
		c.all[failed[k]].largest = uint8(c.largestIn(c.bounds(failed[k])))
	})
	for _, r := range failing {
		indices, most := c.over(r), uint8(0)
		for _, i := range indices {
			most = max(most, c.all[i].largest)
		}
		for _, i := range indices {
			c.all[i].marked = c.all[i].marked || c.all[i].largest > most/3
		}
	}
}

// largestIn returns the largest difference in an area.
func (p *pair) largestIn(r image.Rectangle) (largest int) {
	for y := r.Min.Y; y < r.Max.Y; y++ {
		golden, shot := p.golden.run(y, r.Min.X, r.Max.X), p.shot.run(y, r.Min.X, r.Max.X)
		for ; len(golden) >= 4 && len(shot) >= 4; golden, shot = golden[4:], shot[4:] {
			if a, b := pixelOf(golden), pixelOf(shot); a != b {
				largest = max(largest, distance(a.shown(), b.shown()))
			}
		}
	}
	return largest
}

// boxes joins marked cells that lie near each other, the largest box first.
func (c *cells) boxes() (boxes []Box) {
	const gap = 2 * cellSide
	seen := make([]bool, len(c.all))
	for first := range c.all {
		if seen[first] || !c.all[first].marked {
			continue
		}
		seen[first] = true
		group := []int{first}
		var bounds image.Rectangle
		for k := 0; k < len(group); k++ {
			bounds = bounds.Union(c.bounds(group[k]))
			for _, i := range c.over(c.bounds(group[k]).Inset(-gap)) {
				if c.all[i].marked && !seen[i] {
					seen[i] = true
					group = append(group, i)
				}
			}
		}
		boxes = append(boxes, Box{bounds, c.eventIn(group)})
	}
	slices.SortStableFunc(boxes, func(a, b Box) int { return cmp.Compare(area(b.Rectangle), area(a.Rectangle)) })
	return boxes
}

// eventIn tells what went from what came by their outline: at the rim of a change, only the picture that holds
// the thing has an edge.
func (c *cells) eventIn(group []int) Event {
	var largest uint8
	for _, i := range group {
		largest = max(largest, c.all[i].largest)
	}
	changed := func(x, y int) bool { return c.difference(x, y) > int(largest)/4 }
	step := func(p *picture, x, y int, to image.Point) int {
		return distance(p.at(x, y).shown(), p.at(to.X, to.Y).shown())
	}
	golden, shot := 0, 0
	for k := 0; k < len(group); k += 1 + len(group)/256 { // no more than 256 cells are read
		r := c.bounds(group[k])
		for y := r.Min.Y; y < r.Max.Y; y++ {
			for x := r.Min.X; x < r.Max.X; x++ {
				for _, to := range [...]image.Point{{x + 1, y}, {x, y + 1}} {
					if to.In(c.golden.bounds()) && changed(x, y) != changed(to.X, to.Y) {
						golden += step(c.golden, x, y, to)
						shot += step(c.shot, x, y, to)
					}
				}
			}
		}
	}
	switch {
	case golden > outlineRatio*shot:
		return Went
	case shot > outlineRatio*golden:
		return Came
	}
	return Changed
}

func listOf(boxes []Box) string {
	const shown = 3
	var parts []string
	for _, box := range boxes[:min(shown, len(boxes))] {
		parts = append(parts, fmt.Sprintf("something %s at %v", box.Event, box))
	}
	if len(boxes) > shown {
		parts = append(parts, fmt.Sprintf("%d more", len(boxes)-shown))
	}
	return strings.Join(parts, "; ")
}
