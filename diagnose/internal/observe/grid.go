package observe

import (
	"image"
	"math"

	"github.com/regress/regress/scene"
	"github.com/regress/regress/vec"
)

// SmallestCell is the fewest pixels across a cell that tell anything.
const SmallestCell = 16

// A grid is where the sweep lies in a picture.
type grid struct {
	columns, rows int
	x, y, cell    float32 // its centre and the side of a cell, in pixels
}

// point returns a place on a sphere, given in radii from its centre.
func (g grid) point(sphere int, offset vec.Vec2, radius float32) (x, y float32) {
	across, down := float32(2*(sphere%g.columns)+1-g.columns), float32(2*(sphere/g.columns)+1-g.rows)
	x = g.x + float32(across*g.cell*0.5) + float32(offset.X*radius)
	y = g.y + float32(down*g.cell*0.5) + float32(offset.Y*radius)
	return x, y
}

func (g grid) radius() float32 { return float32(scene.SphereRadius * g.cell) }

// distance returns about how many pixels apart two grids have a sphere.
func (g grid) distance(other grid) float32 {
	return max(vec.Abs(g.x-other.x), vec.Abs(g.y-other.y), vec.Abs(g.cell-other.cell)*float32(g.columns)/2)
}

// compass returns that many directions, evenly spaced round a circle.
func compass(points int) []vec.Vec2 {
	all := make([]vec.Vec2, points)
	for i := range all {
		all[i].Y, all[i].X = vec.SinCos(2 * math.Pi * (float32(i) + 0.5) / float32(points))
	}
	return all
}

// outlines returns the mean of f over 16 points on the outline of every sphere. f is given a function that reads the
// colour some pixels outside that point, or inside if they are negative.
func (p picture) outlines(g grid, f func(beyond func(pixels float32) vec.Vec3) float32) (mean float32) {
	directions := compass(16)
	for sphere := range g.columns * g.rows {
		for _, direction := range directions {
			mean += f(func(pixels float32) vec.Vec3 { return p.at(g.point(sphere, direction, g.radius()+pixels)) })
		}
	}
	return mean / float32(g.columns*g.rows*len(directions))
}

// visible returns the share of the spheres' outlines that are edges in the picture.
func (p picture) visible(g grid) float32 {
	reach := max(0.8, float32(g.cell/96)) // a pixel, at the standard size
	return p.outlines(g, func(beyond func(float32) vec.Vec3) float32 {
		outside := beyond(reach)
		// The step across the outline must be three times the background's own, and above the noise of 2 codes.
		if distance(beyond(-reach), outside) > float32(3*distance(outside, beyond(float32(3*reach))))+2 {
			return 1
		}
		return 0
	})
}

// refine moves a grid onto the strongest edges near it, by coordinate descent in ever smaller steps.
func (p picture) refine(g grid) grid {
	for step := float32(g.cell / 24); step > 0.05; step = float32(step / 2) {
		reach, stretch := max(step, 0.7), step/float32(g.columns)
		strength := func(g grid) float32 {
			return p.outlines(g, func(beyond func(float32) vec.Vec3) float32 {
				return vec.Sqrt(distance(beyond(-reach), beyond(reach)))
			})
		}
		best := strength(g)
		for _, move := range [...]vec.Vec3{{X: step}, {X: -step}, {Y: step}, {Y: -step}, {Z: stretch}, {Z: -stretch}} {
			for range 8 {
				moved := grid{g.columns, g.rows, g.x + move.X, g.y + move.Y, g.cell + move.Z}
				s := strength(moved)
				if s <= best {
					break
				}
				g, best = moved, s
			}
		}
	}
	return g
}

// leastVisible is the share of the outlines that must be edges. It is low, since spheres may be as black as their
// background.
const leastVisible = 0.3

// filling returns the largest grid that fits, in the middle, and whether it leaves no margins.
func filling(size image.Point, sweep scene.Sweep) (g grid, noMargins bool) {
	wide, tall := float32(size.X)/float32(sweep.Columns), float32(size.Y)/float32(sweep.Rows)
	g = grid{sweep.Columns, sweep.Rows, float32(float32(size.X) / 2), float32(float32(size.Y) / 2), min(wide, tall)}
	return g, vec.Abs(wide-tall) < 0.02*tall
}

// locate finds the sweep.
func (p picture) locate(sweep scene.Sweep) (found grid, ok bool) {
	filling, noMargins := filling(image.Pt(p.width, p.height), sweep)
	if filling.cell < SmallestCell {
		return grid{}, false
	}
	settle := func(g grid) grid {
		g = p.refine(g)
		if g.distance(filling) < 0.3 { // so close that the exact grid is likelier
			return filling
		}
		return g
	}
	found = settle(filling)
	most := p.visible(found)
	if most < 0.5 && noMargins && p.hasOnlySpheres(filling) { // most of them are as black as the background
		return filling, true
	}
	// Unless the outlines are plain to see there, search the whole picture.
	if most < 0.9 && (most < 0.5 || !noMargins) {
		consider := func(g grid) {
			if visible := p.visible(g); visible > most+0.02 {
				found, most = g, visible
			}
		}
		for _, g := range p.lattices(filling) {
			consider(settle(g))
		}
		// Edges in the background can outvote a faint last row or column.
		for _, cells := range [...]vec.Vec2{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}} {
			moved := found
			moved.x += float32(cells.X * found.cell)
			moved.y += float32(cells.Y * found.cell)
			consider(moved)
		}
	}
	return found, most > leastVisible
}

// hasOnlySpheres reports whether all between a grid's spheres is one colour, and something in several of them is not.
func (p picture) hasOnlySpheres(g grid) bool {
	const plain, marked = 4, 3 // codes, and spheres
	background := p.at(g.point(0, vec.Vec2{X: -1, Y: -1}, g.radius()))
	standsOut := func(sphere int, offset vec.Vec2, radius float32) bool {
		return distance(p.at(g.point(sphere, offset, radius)), background) > plain
	}
	seen := 0
	for sphere := range g.columns * g.rows {
		for _, direction := range compass(16) {
			if standsOut(sphere, direction, float32(g.cell/2)) {
				return false
			}
		}
		for i := range 64 {
			if n := Normal(i); standsOut(sphere, vec.Vec2{X: n.X, Y: n.Y}, g.radius()) {
				seen++
				break
			}
		}
	}
	return seen >= marked
}
