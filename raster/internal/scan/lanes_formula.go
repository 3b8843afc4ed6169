//go:build formula

package scan

import (
	"github.com/regress/regress/internal/lane"
	"github.com/regress/regress/span"
)

//formula:kernel
func locateEach(w *Weights, s *Setup, runs []run, pixels []uint16, dx, dy *span.Float) {
	for j := range runs {
		r := &runs[j]
		k := int(r.triangle)
		x0, y0, ux, uy, vx, vy := s.x[k]-0.5, s.y[k]-0.5, s.ux[k], s.uy[k], s.vx[k], s.vy[k]
		for i := range lane.Between(int(r.start), int(r.end)) {
			p := int32(pixels[i])
			x, y := float32(p&(tileSize-1))-x0+dx.At(i), float32(p>>TileShift)-y0+dy.At(i)
			w[0][i], w[1][i] = x*ux+y*uy, x*vx+y*vy
		}
	}
}

//formula:kernel
func coordinates(x, y *span.Float, pixels []uint16, left, top float32) {
	for i := range lane.Each(len(pixels)) {
		p := int32(pixels[i])
		x.Put(i, float32(p&(tileSize-1))+left)
		y.Put(i, float32(p>>TileShift)+top)
	}
}
