//go:build formula

package scan

import (
	"github.com/regress/regress/internal/lane"
	"github.com/regress/regress/span"
)

// corners are an attribute at a triangle's vertices.
type corners struct{ a, b, c float32 }

func (s *Setup) corners(r *run, attribute []float32) corners {
	k := int(r.triangle)
	return corners{attribute[int(s.vertex[0][k])], attribute[int(s.vertex[1][k])], attribute[int(s.vertex[2][k])]}
}

func (c corners) at(u, v float32) float32 { return c.a + u*(c.b-c.a) + v*(c.c-c.a) }

//formula:kernel avx512
func locate(w *Weights, z *span.Float, s *Setup, runs []run, pixels []uint16, depths []float32, dx, dy float32) {
	for j := range runs {
		r := &runs[j]
		k, depth := int(r.triangle), s.corners(r, depths)
		x0, y0, ux, uy, vx, vy := s.x[k]-dx, s.y[k]-dy, s.ux[k], s.uy[k], s.vx[k], s.vy[k]
		for i := range lane.Between(int(r.start), int(r.end)) {
			p := int32(pixels[i])
			x, y := float32(p&(tileSize-1))-x0, float32(p>>TileShift)-y0
			u, v := x*ux+y*uy, x*vx+y*vy
			w[0][i], w[1][i] = u, v
			z.Put(i, depth.at(u, v))
		}
	}
}

// correct is OpenGL 4.6 equation 14.9.
//
//formula:kernel
func correct(w, screen *Weights, s *Setup, runs []run, inverseW []float32) {
	for j := range runs {
		r := &runs[j]
		q := s.corners(r, inverseW)
		for i := range lane.Between(int(r.start), int(r.end)) {
			u, v := screen[0][i], screen[1][i]
			scale := 1 / q.at(u, v)
			w[0][i], w[1][i] = u*q.b*scale, v*q.c*scale
		}
	}
}

//formula:kernel avx512
func interpolateOne(dst *span.Float, w *Weights, s *Setup, runs []run, first []float32) {
	for j := range runs {
		r := &runs[j]
		x := s.corners(r, first)
		for i := range lane.Between(int(r.start), int(r.end)) {
			dst.Put(i, x.at(w[0][i], w[1][i]))
		}
	}
}

//formula:kernel
func interpolateTwo(dst *[2]span.Float, w *Weights, s *Setup, runs []run, first, second []float32) {
	for j := range runs {
		r := &runs[j]
		x, y := s.corners(r, first), s.corners(r, second)
		for i := range lane.Between(int(r.start), int(r.end)) {
			u, v := w[0][i], w[1][i]
			dst[0].Put(i, x.at(u, v))
			dst[1].Put(i, y.at(u, v))
		}
	}
}

//formula:kernel avx512
func interpolateThree(dst *[3]span.Float, w *Weights, s *Setup, runs []run, first, second, third []float32) {
	for j := range runs {
		r := &runs[j]
		x, y, z := s.corners(r, first), s.corners(r, second), s.corners(r, third)
		for i := range lane.Between(int(r.start), int(r.end)) {
			u, v := w[0][i], w[1][i]
			dst[0].Put(i, x.at(u, v))
			dst[1].Put(i, y.at(u, v))
			dst[2].Put(i, z.at(u, v))
		}
	}
}
