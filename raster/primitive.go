package raster

import (
	"math"

	"github.com/regress/regress/raster/internal/scan"
	"github.com/regress/regress/vec"
)

// A label is what a triangle in a bin knows of the primitive that it came from.
type label struct {
	word uint32 // the primitive's number in its instance, and in the lowest bit whether it faces the back
	bias float32
}

func (l label) number() int32 { return int32(l.word >> 1) }
func (l label) back() int32   { return int32(l.word & 1) }

// entryBytes is the size of a triangle and its label.
const entryBytes = 24

// A primitive is three vertices of the chunk, of which the first provokes. A line or a point repeats its last.
type primitive [3]uint32

// assemble bins one instance. Its vertices start at index first of the chunk.
func (e *frontEnd) assemble(first uint32) {
	if e.plan.Topology.corners() == 3 {
		e.assembleTriangles(first)
		return
	}
	corners, step := e.selection.corners, e.plan.Topology.corners()
	for i := 0; i < len(corners) && e.proceeds(); i += step {
		from, to := first+corners[i], first+corners[i+step-1]
		v, l := primitive{from, to, to}, label{word: uint32(i / step << 1)}
		if step == 1 {
			e.drawPoint(v, 0, l)
		} else {
			e.drawLine(v, 0, 1, l)
		}
	}
}

// proceeds makes room for another primitive, and reports whether all is well.
func (e *frontEnd) proceeds() bool {
	if e.full() {
		e.spill(e.end)
	}
	return e.err == nil
}

func (e *frontEnd) assembleTriangles(first uint32) {
	p, cuts, base := e.plan, e.cuts, e.base+first
	xs, ys := e.geometry.X[base:e.end], e.geometry.Y[base:e.end] // clipping only appends to these
	filled, biased := p.PolygonMode == PolygonFill, p.biased()
	width, height := uint32(e.view.width*subpixels), uint32(e.view.height*subpixels)
	corners := e.selection.corners
	for number := uint32(0); len(corners) >= 3 && e.proceeds(); number, corners = number+1, corners[3:] {
		a, b, c := corners[0], corners[1], corners[2]
		if !filled || len(cuts) > 0 && cuts[first+a]|cuts[first+b]|cuts[first+c] != 0 {
			e.drawPolygon(primitive{first + a, first + b, first + c}, number)
			continue
		}
		pa, pb, pc := point{X: xs[a], Y: ys[a]}, point{X: xs[b], Y: ys[b]}, point{X: xs[c], Y: ys[c]}
		twice := area(pa, pb, pc)
		l, kept := p.face(number, twice)
		if !kept || twice == 0 {
			continue
		}
		if biased {
			z := e.geometry.Depth[base:]
			l.bias = e.bias([]corner{{at: pa, depth: z[a]}, {at: pb, depth: z[b]}, {at: pc, depth: z[c]}})
		}
		t := triangle{Draw: e.draw, A: base + a, B: base + b, C: base + c}
		if inOneTile(pa, pb, pc) && uint32(pa.X) < width && uint32(pa.Y) < height { // as most are
			e.enter(int(pa.X>>subpixelsToTile), int(pa.Y>>subpixelsToTile), t, l)
		} else {
			e.bin(t, l, pa, pb, pc)
		}
	}
}

// face labels a polygon of that area, and reports whether culling keeps it. One with no area faces the back.
func (p *plan) face(number uint32, area int64) (l label, kept bool) {
	if area < 0 && !p.Clockwise || area > 0 && p.Clockwise {
		return label{word: number << 1}, p.draw.Cull != CullFront
	}
	return label{word: number<<1 | 1}, p.draw.Cull != CullBack
}

// drawPolygon takes a triangle that must be clipped, or that is not filled.
func (e *frontEnd) drawPolygon(v primitive, number uint32) {
	var buffer [maxCorners]corner
	polygon := e.clipTriangle(buffer[:0], v)
	if len(polygon) < 3 {
		return
	}
	twice := int64(0)
	for i := 2; i < len(polygon); i++ {
		twice += area(polygon[0].at, polygon[i-1].at, polygon[i].at)
	}
	l, kept := e.plan.face(number, twice)
	if !kept {
		return
	}
	l.bias = e.bias(polygon)
	switch e.plan.PolygonMode {
	case PolygonFill:
		e.fill(v, polygon, twice, l)
	case PolygonLine:
		for i := range v {
			e.drawLine(v, i, (i+1)%len(v), l)
		}
	case PolygonPoint:
		for i := range v {
			e.drawPoint(v, i, l)
		}
	}
}

// bias follows the specification's "Depth Bias Computation". It takes the slope from the polygon's largest triangle.
func (e *frontEnd) bias(polygon []corner) float32 {
	if !e.plan.biased() {
		return 0
	}
	a := polygon[0]
	slope, largest, deepest := 0.0, 0.0, max(vec.Abs(a.depth), vec.Abs(polygon[1].depth))
	for i := 2; i < len(polygon); i++ {
		b, c := polygon[i-1], polygon[i]
		deepest = max(deepest, vec.Abs(c.depth))
		if twice := math.Abs(float64(area(a.at, b.at, c.at))); twice > largest {
			toB, toC := float64(b.depth)-float64(a.depth), float64(c.depth)-float64(a.depth)
			alongX := float64(toB*float64(c.at.Y-a.at.Y)) - float64(toC*float64(b.at.Y-a.at.Y))
			alongY := float64(toC*float64(b.at.X-a.at.X)) - float64(toB*float64(c.at.X-a.at.X))
			slope, largest = max(math.Abs(alongX), math.Abs(alongY))*subpixels/twice, twice
		}
	}
	// A float32 depth resolves the last of its 24 bits, and 2^-126 is its least normal value.
	_, exponent := math.Frexp(max(float64(deepest), 0x1p-126))
	step := math.Ldexp(1, exponent-24)
	if steps := e.frame.depth.Steps; steps != 0 {
		step = 2 / (float64(steps) + 1)
	}
	bias := e.plan.Depth.Bias
	sum := float32(float64(slope*float64(bias.Slope)) + float64(step*float64(bias.Constant)))
	switch {
	case bias.Clamp > 0:
		return min(sum, bias.Clamp)
	case bias.Clamp < 0:
		return max(sum, bias.Clamp)
	}
	return sum
}

// drawLine draws between two of a primitive's vertices. It is a rectangle, as in "Basic Line Segment Rasterization".
func (e *frontEnd) drawLine(v primitive, from, to int, l label) {
	a, b, visible := e.clipLine(v, from, to)
	if !visible || a.at == b.at {
		return
	}
	dx, dy := float64(b.at.X-a.at.X), float64(b.at.Y-a.at.Y)
	scale := float64(e.plan.LineWidth) * (subpixels / 2) / math.Sqrt(float64(dx*dx)+float64(dy*dy))
	x, y := int32(math.RoundToEven(-dy*scale)), int32(math.RoundToEven(dx*scale))
	e.fill(v, []corner{a.moved(-x, -y), b.moved(-x, -y), b.moved(x, y), a.moved(x, y)}, 1, l)
}

// drawPoint draws one of a primitive's vertices as a square, if its centre is in view.
func (e *frontEnd) drawPoint(v primitive, which int, l label) {
	if e.cutsOf(v[which], viewVolume) != 0 {
		return
	}
	c := e.corner(v, e.clipVertex(v, which))
	half := int32(math.RoundToEven(float64(e.pointSizes[v[which]]) * (subpixels / 2)))
	e.fill(v, []corner{c.moved(-half, -half), c.moved(half, -half), c.moved(half, half), c.moved(-half, half)}, 1, l)
	coordinates := e.geometry.varyings[len(e.plan.Varyings):]
	coordinates[0] = append(coordinates[0], 0, 1, 1, 0)
	coordinates[1] = append(coordinates[1], 0, 0, 1, 1)
}

// fill makes new vertices of a convex polygon, and bins it as a fan.
// It leaves out slivers that snapping has turned against the sign of its area.
func (e *frontEnd) fill(v primitive, polygon []corner, sign int64, l label) {
	first := uint32(len(e.geometry.X))
	for i := range polygon {
		e.addVertex(v, &polygon[i])
	}
	for i := uint32(2); int(i) < len(polygon); i++ {
		a, b, c := polygon[0].at, polygon[i-1].at, polygon[i].at
		if twice := area(a, b, c); twice > 0 && sign > 0 || twice < 0 && sign < 0 {
			e.bin(triangle{Draw: e.draw, A: first, B: first + i - 1, C: first + i}, l, a, b, c)
		}
	}
}

func (e *frontEnd) addVertex(v primitive, c *corner) {
	g := e.geometry
	g.Add(c.at, c.depth, c.inverseW)
	for i, how := range e.plan.Varyings {
		values := g.varyings[i][e.base:]
		value := values[v[0]]
		if how&Linear != 0 {
			value = float32(c.linear.of(values, v))
		} else if how&Flat == 0 {
			value = float32(c.smooth.of(values, v))
		}
		g.varyings[i] = append(g.varyings[i], value)
	}
	e.held += e.vertexBytes()
}

// bin adds a triangle to each tile that it may touch within the scissor.
func (e *frontEnd) bin(t triangle, l label, p, q, r point) {
	s := &e.plan.scissor
	left, right := int(min(p.X, q.X, r.X)>>subpixelBits), int(max(p.X, q.X, r.X)>>subpixelBits)
	top, bottom := int(min(p.Y, q.Y, r.Y)>>subpixelBits), int(max(p.Y, q.Y, r.Y)>>subpixelBits)
	left, right = max(left, s.Min.X), min(right, s.Max.X-1)
	top, bottom = max(top, s.Min.Y), min(bottom, s.Max.Y-1)
	if left > right || top > bottom {
		return
	}
	large := min(right-left, bottom-top) > tileSize
	for y := top >> scan.TileShift; y <= bottom>>scan.TileShift; y++ {
		for x := left >> scan.TileShift; x <= right>>scan.TileShift; x++ {
			if !large || reaches(p, q, r, int32(x), int32(y)) {
				e.enter(x, y, t, l)
			}
		}
	}
}

func (b *binner) enter(column, row int, t triangle, l label) {
	tile := row*b.view.across + column
	b.bins[tile] = append(b.bins[tile], t)
	b.labels[tile] = append(b.labels[tile], l)
	b.held += entryBytes
}
