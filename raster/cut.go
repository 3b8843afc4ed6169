package raster

import (
	"github.com/regress/regress/raster/internal/scan"
	"github.com/regress/regress/vec"
)

// Clipping for a Pipeline. Where clip.go makes a whole vertex at each cut, this carries only the weights of
// the primitive's own vertices. A Linear varying needs that, since it has no value where a cut has w = 0.

// The planes that cut a primitive. Those of its clip distances come last.
const (
	nearCut = iota
	farCut
	leftCut
	rightCut
	topCut
	bottomCut
	firstDistanceCut

	maxCuts    = firstDistanceCut + MaxClipDistances
	maxCorners = 3 + maxCuts
)

// A cutSet has bit i set for plane i.
type cutSet uint16

// unplaced marks a vertex that is not finite, or is in view with no w to divide by. It drops its primitives.
const unplaced cutSet = 1 << maxCuts

// viewVolume is the guard band of lines and points, which are cut before they are widened.
var viewVolume = vec.Vec2{X: 1, Y: 1}

// shares are the weights of a primitive's vertices.
type shares [3]float64

// of weighs a value of each vertex. One with no weight is left out, as it may not be finite.
func (s *shares) of(values []float32, v primitive) (sum float64) {
	for i, share := range s {
		if share != 0 {
			sum += float64(share * float64(values[v[i]]))
		}
	}
	return sum
}

// A clipVertex is a point of a primitive in clip space.
type clipVertex struct {
	x, y, z, w float64
	shares     shares
}

func (e *frontEnd) clipVertex(v primitive, which int) clipVertex {
	p := e.binner.position(int(v[which]))
	c := clipVertex{x: float64(p.X), y: float64(p.Y), z: float64(p.Z), w: float64(p.W)}
	c.shares[which] = 1
	return c
}

// cut returns where an edge meets a plane, given its ends' distances. Starting from the end
// that is inside gives neighbouring triangles the same point.
func cut(inside, outside *clipVertex, insideBy, outsideBy float64) clipVertex {
	t := insideBy / (insideBy - outsideBy)
	c := clipVertex{
		x: vec.Lerp(inside.x, outside.x, t), y: vec.Lerp(inside.y, outside.y, t),
		z: vec.Lerp(inside.z, outside.z, t), w: vec.Lerp(inside.w, outside.w, t),
	}
	for i := range c.shares {
		c.shares[i] = vec.Lerp(inside.shares[i], outside.shares[i], t)
	}
	return c
}

// distance is how far inside a plane a point is.
func (e *frontEnd) distance(v primitive, c *clipVertex, plane int, guard vec.Vec2) float64 {
	switch plane {
	case nearCut:
		return c.z
	case farCut:
		return c.w - c.z
	case leftCut:
		return float64(float64(guard.X)*c.w) + c.x
	case rightCut:
		return float64(float64(guard.X)*c.w) - c.x
	case topCut:
		return float64(float64(guard.Y)*c.w) + c.y
	case bottomCut:
		return float64(float64(guard.Y)*c.w) - c.y
	}
	return c.shares.of(e.clipDistances[plane-firstDistanceCut], v)
}

// cutsOf returns the planes that a vertex of the chunk is outside.
func (e *frontEnd) cutsOf(vertex uint32, guard vec.Vec2) (cuts cutSet) {
	first, p := nearCut, e.binner.position(int(vertex))
	switch {
	case scan.InPicture(p):
		first = firstDistanceCut
	case !vec.Finite(p.X) || !vec.Finite(p.Y) || !vec.Finite(p.Z) || !vec.Finite(p.W):
		return unplaced
	case e.plan.Depth.Clamp:
		first = leftCut
	}
	v := primitive{vertex}
	for plane := first; plane < firstDistanceCut+e.plan.ClipDistances; plane++ {
		if c := e.clipVertex(v, 0); e.distance(v, &c, plane, guard) < 0 {
			cuts |= 1 << plane
		}
	}
	if cuts == 0 && p.W < scan.LeastW {
		return unplaced
	}
	return cuts
}

// atEye reports whether a cut point's w is no more than the rounding error of cutting, which is taken as 2^-45
// of the largest w of its vertices. Its primitive is then seen edge on.
func (e *frontEnd) atEye(v primitive, c clipVertex) bool {
	ws := e.clip[3]
	return c.w < max(scan.LeastW, 0x1p-45*float64(max(vec.Abs(ws[v[0]]), vec.Abs(ws[v[1]]), vec.Abs(ws[v[2]]))))
}

// clipTriangle appends what is left of a triangle after each plane has cut it (Sutherland and Hodgman 1974).
func (e *frontEnd) clipTriangle(corners []corner, v primitive) []corner {
	guard := e.plan.guard
	if e.plan.PolygonMode != PolygonFill {
		guard = viewVolume
	}
	p, q, r := e.cutsOf(v[0], guard), e.cutsOf(v[1], guard), e.cutsOf(v[2], guard)
	if p&q&r != 0 || (p|q|r)&unplaced != 0 {
		return corners
	}
	var buffers [2][maxCorners]clipVertex
	polygon, kept := append(buffers[0][:0], e.clipVertex(v, 0), e.clipVertex(v, 1), e.clipVertex(v, 2)), buffers[1][:0]
	for plane := range maxCuts {
		if (p|q|r)>>plane&1 == 0 {
			continue
		}
		for i := range polygon {
			from, to := &polygon[i], &polygon[(i+1)%len(polygon)]
			d0, d1 := e.distance(v, from, plane, guard), e.distance(v, to, plane, guard)
			if d0 >= 0 {
				kept = append(kept, *from)
			}
			if d0 > 0 && d1 < 0 {
				kept = append(kept, cut(from, to, d0, d1))
			} else if d0 < 0 && d1 > 0 {
				kept = append(kept, cut(to, from, d1, d0))
			}
		}
		polygon, kept = kept, polygon[:0]
	}
	for _, c := range polygon {
		if e.atEye(v, c) {
			return nil
		}
		corners = append(corners, e.corner(v, c))
	}
	return corners
}

// clipLine returns what is in view of the line between two of a primitive's vertices.
func (e *frontEnd) clipLine(v primitive, from, to int) (a, b corner, visible bool) {
	cuts := e.cutsOf(v[from], viewVolume) | e.cutsOf(v[to], viewVolume)
	if cuts&unplaced != 0 {
		return a, b, false
	}
	start, end := e.clipVertex(v, from), e.clipVertex(v, to)
	for plane := range maxCuts {
		if cuts>>plane&1 == 0 {
			continue
		}
		switch d0, d1 := e.distance(v, &start, plane, viewVolume), e.distance(v, &end, plane, viewVolume); {
		case d0 < 0 && d1 < 0:
			return a, b, false
		case d1 < 0:
			end = cut(&start, &end, d0, d1)
		case d0 < 0:
			start = cut(&end, &start, d1, d0)
		}
	}
	if e.atEye(v, start) || e.atEye(v, end) {
		return a, b, false
	}
	return e.corner(v, start), e.corner(v, end), true
}

// A corner is a point of a primitive in the picture.
type corner struct {
	at              point
	depth, inverseW float32
	smooth, linear  shares
}

func (c corner) moved(x, y int32) corner {
	c.at = point{X: c.at.X + x, Y: c.at.Y + y}
	return c
}

// corner projects a point. For one of the primitive's own vertices it gives the same bits as the kernel.
func (e *frontEnd) corner(v primitive, c clipVertex) corner {
	w := c.w
	x, y := e.plan.window.Snap(c.x/w, c.y/w)
	out := corner{
		at: point{X: x, Y: y}, smooth: c.shares,
		depth: e.plan.Viewport.depth(float32(c.z / w)), inverseW: float32(1 / w),
	}
	for i, share := range c.shares {
		if share != 0 {
			out.linear[i] = share * float64(e.clip[3][v[i]]) / w
		}
	}
	return out
}
