package diagnose

import "github.com/regress/regress/vec"

// edgeSteps returns the mean step in stops across the 12 edges, and the mean step
// between the two rows beside an edge. In a seamless cube they are alike.
func (c greyCube) edgeSteps() (across, beside float32) {
	if c.size < 2 {
		return 0, 0
	}
	stops, last, count := c.stops(), c.size-1, float32(0)
	for _, p := range places(c.size) {
		if p.x > 0 && p.x < last && p.y > 0 && p.y < last {
			continue
		}
		for _, out := range [...][2]int{{-1, 0}, {1, 0}, {0, -1}, {0, 1}} {
			if x, y := p.x+out[0], p.y+out[1]; min(x, y) >= 0 && max(x, y) <= last {
				continue
			}
			// A little over half a texel from the centre lies on the next face.
			justPast := func(i, step int) float32 { return float32(i) + 0.5 + float32(0.51*float32(step)) }
			beyond := p.face.Direction(justPast(p.x, out[0]), justPast(p.y, out[1]), c.size)
			across += vec.Abs(stops.at(p) - stops.sample(beyond))
			beside += vec.Abs(stops.at(p) - stops.at(place{p.face, p.x - out[0], p.y - out[1]}))
			count++
		}
	}
	return across / count, beside / count
}

// seam returns by what fraction the light jumps at an edge beyond what the picture
// beside it explains, and whether that would show.
func (c greyCube) seam() (jump float32, shows bool) {
	across, beside := c.edgeSteps()
	jump = stopsToFraction(max(across-beside, 0))
	const leastJump, leastRatio = 0.03, 1.6
	return jump, jump > leastJump && across > leastRatio*beside
}

// A flip is how each face is stored, against the table that every API shares.
// No turn or mirror of the whole cube undoes one, so it shows in the seams.
type flip struct {
	x, y  bool
	words string
}

var flips = []flip{
	{false, false, "upright"},
	{false, true, "upside down"},
	{true, false, "mirrored left to right"},
	{true, true, "turned half round"},
}

func (f flip) undo(c greyCube) greyCube {
	return paintCube(c.size, func(p place) float32 {
		if f.x {
			p.x = c.size - 1 - p.x
		}
		if f.y {
			p.y = c.size - 1 - p.y
		}
		return c.at(p)
	})
}

// findFlip returns the flip that joins the faces far better than they join as stored, or else the first.
func findFlip(c greyCube) flip {
	c = c.shrink(64)
	if _, shows := c.seam(); !shows {
		return flips[0]
	}
	best := flips[0]
	least, _ := c.edgeSteps()
	least *= 0.65 // a flip must remove a third of the steps
	for _, f := range flips[1:] {
		if across, _ := f.undo(c).edgeSteps(); across < least {
			best, least = f, across
		}
	}
	return best
}
