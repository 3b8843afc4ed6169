package change

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/regress/regress/internal/parallel"
	"github.com/regress/regress/metric"
)

// discoloured returns the regions whose colour the default gate would fail.
func discoloured(golden, shot image.Image) (regions []image.Rectangle) {
	grid := metric.Tiles(golden.Bounds().Size(), 32)
	scores, err := metric.Compare(golden, shot, grid)
	if err != nil {
		return nil // the pictures are empty, or not of one size
	}
	for i, score := range scores.Regions {
		if score.Color > harmlessColour {
			regions = append(regions, grid.Region(i))
		}
	}
	return regions
}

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
func (s *survey) localChange(failing []image.Rectangle) (Cause, bool) {
	p := s.pair
	whole, failed := area(p.golden.bounds()), 0
	for _, r := range failing {
		failed += area(r)
	}
	if share(failed, whole) > mostFailed && len(failing) > 4 {
		return Cause{}, false
	}
	c := &cells{pair: p, columns: (p.golden.width-1)/cellSide + 1, rows: (p.golden.height-1)/cellSide + 1}
	c.all = make([]cell, c.columns*c.rows)
	c.markFailing(failing)
	if s.isOnePatch() {
		c.markShapes(harmlessShapeAlone)
	} else {
		c.markShapes(harmlessShape)
	}
	marked := 0
	for i := range c.all {
		if c.all[i].marked {
			marked += area(c.bounds(i))
		}
	}
	boxes := c.boxes()
	covered := share(marked, whole)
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

// markFailing marks the cells of each failing region that differ most.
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
		largest, _ := c.largestIn(c.bounds(failed[k]))
		c.all[failed[k]].largest = uint8(largest)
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

// largestIn returns the largest difference in an area, and where it is.
func (p *pair) largestIn(r image.Rectangle) (largest int, at image.Point) {
	for y := r.Min.Y; y < r.Max.Y; y++ {
		golden, shot := p.golden.run(y, r.Min.X, r.Max.X), p.shot.run(y, r.Min.X, r.Max.X)
		for x := r.Min.X; len(golden) >= 4 && len(shot) >= 4; x, golden, shot = x+1, golden[4:], shot[4:] {
			a, b := pixelOf(golden), pixelOf(shot)
			if a == b {
				continue
			}
			if d := distance(a.shown(), b.shown()); d > largest {
				largest, at = d, image.Pt(x, y)
			}
		}
	}
	return largest, at
}

// markShapes marks the cells that show something else. It looks closely only at those that differ most.
func (c *cells) markShapes(harmless float32) {
	places := make([]image.Point, len(c.all))
	parallel.For(c.rows, func(row int) {
		for i := row * c.columns; i < (row+1)*c.columns; i++ {
			if r := c.bounds(i); !c.all[i].marked && c.differsBy(r, leastShapeChange) {
				largest, at := c.largestIn(r)
				c.all[i].largest, places[i] = uint8(largest), at
			}
		}
	})
	var suspects []int
	for i, one := range c.all {
		if !one.marked && one.largest >= leastShapeChange {
			suspects = append(suspects, i)
		}
	}
	slices.SortStableFunc(suspects, func(i, j int) int { return cmp.Compare(c.all[j].largest, c.all[i].largest) })
	suspects = suspects[:min(len(suspects), mostSuspects)]
	parallel.For(len(suspects), func(k int) {
		i := suspects[k]
		c.all[i].marked = c.shape(places[i].X, places[i].Y) > harmless
	})
}

// differsBy reports whether any byte in an area differs by about so much. It reads eight bytes at a time.
func (p *pair) differsBy(r image.Rectangle, codes int) bool {
	const tops, lows = 0x8080808080808080, 0x0101010101010101
	limit := uint64(codes/2) * lows
	for y := r.Min.Y; y < r.Max.Y; y++ {
		golden, shot := p.golden.run(y, r.Min.X, r.Max.X), p.shot.run(y, r.Min.X, r.Max.X)
		for ; len(golden) >= 8 && len(shot) >= 8; golden, shot = golden[8:], shot[8:] {
			// Halving frees the top bit of each byte. It stays set through a subtraction that needs no borrow.
			a, b := binary.LittleEndian.Uint64(golden)>>1&^tops, binary.LittleEndian.Uint64(shot)>>1&^tops
			up, down := (a|tops)-b, (b|tops)-a
			if (up&((up|tops)-limit)|down&((down|tops)-limit))&tops != 0 {
				return true
			}
		}
		if len(golden) > 0 && distance(pixelOf(golden), pixelOf(shot)) >= codes {
			return true
		}
	}
	return false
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
	for k := 0; k < len(group); k += 1 + len(group)/256 {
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
