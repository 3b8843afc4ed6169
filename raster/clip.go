package raster

import (
	"github.com/regress/regress/raster/internal/scan"
	"github.com/regress/regress/vec"
)

// A planeSet has bit i set for clip plane i.
type planeSet uint8

const (
	planeCount          = 7
	notFinite  planeSet = 1 << planeCount
)

// distances are how far inside each clip plane p is: near, far, the guard
// band's four sides, and the eye.
func (v *viewport) distances(p vec.Vec4) [planeCount]float64 {
	x, y, z, w := float64(p.X), float64(p.Y), float64(p.Z), float64(p.W)
	gx, gy := float64(float64(v.guard.X)*w), float64(float64(v.guard.Y)*w)
	return [...]float64{z, w - z, gx + x, gx - x, gy + y, gy - y, w - scan.LeastW}
}

func (v *viewport) planesOutside(p vec.Vec4) planeSet {
	if scan.InPicture(p) {
		return 0
	}
	if !vec.Finite(p.X) || !vec.Finite(p.Y) || !vec.Finite(p.Z) || !vec.Finite(p.W) {
		return notFinite
	}
	var set planeSet
	for plane, d := range v.distances(p) {
		if d < 0 {
			set |= 1 << plane
		}
	}
	return set
}

// clipAndBin cuts a triangle by each plane in turn (Sutherland and Hodgman
// 1974), and bins what is left as a fan. A vertex that is not finite drops it.
func (b *binner) clipAndBin(t triangle, cull Cull, g *geometry) {
	p, q, r := b.outside[t.A], b.outside[t.B], b.outside[t.C]
	if p&q&r != 0 || (p|q|r)&notFinite != 0 {
		return
	}
	var buffers [2][3 + planeCount]uint32
	polygon, kept := append(buffers[0][:0], t.A, t.B, t.C), buffers[1][:0]
	for plane := range planeCount {
		for i, from := range polygon {
			to := polygon[(i+1)%len(polygon)]
			d0, d1 := b.view.distances(b.position(int(from)))[plane], b.view.distances(b.position(int(to)))[plane]
			if d0 >= 0 {
				kept = append(kept, from)
			}
			// Cutting from the inside end gives neighbouring triangles the same vertex.
			if d0 > 0 && d1 < 0 {
				kept = append(kept, b.split(g, from, to, d0/(d0-d1)))
			} else if d0 < 0 && d1 > 0 {
				kept = append(kept, b.split(g, to, from, d1/(d1-d0)))
			}
		}
		polygon, kept = kept, polygon[:0]
	}
	b.project(g)
	for i := 2; i < len(polygon); i++ {
		t.A, t.B, t.C = polygon[0], polygon[i-1], polygon[i]
		if p, q, r := g.Point(t.A), g.Point(t.B), g.Point(t.C); cull.keeps(area(p, q, r)) {
			b.bin(t, p, q, r)
		}
	}
}

// split adds the vertex that lies a share t of the way between two others.
func (b *binner) split(g *geometry, from, to uint32, t float64) uint32 {
	for _, attributes := range [...][][]float32{b.clip[:], g.varyings} {
		for i, values := range attributes {
			attributes[i] = append(values, float32(vec.Lerp(float64(values[from]), float64(values[to]), t)))
		}
	}
	return uint32(len(b.clip[0]) - 1)
}
