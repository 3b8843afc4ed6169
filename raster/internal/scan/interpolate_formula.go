//go:build formula

package scan

import (
	"github.com/regress/regress/internal/lane"
	"github.com/regress/regress/span"
)

//formula:kernel avx512
func locate(w *Weights, runs []Run, pixels *[span.Width]uint16, dx, dy float32) {
	for k := range runs {
		r := runs[k]
		for i := range lane.Between(int(r.Start), int(r.End)) {
			p := int32(pixels[i])
			x, y := float32(p&(tileSize-1))-(r.X-dx), float32(p>>TileShift)-(r.Y-dy)
			w[0][i], w[1][i] = x*r.UX+y*r.UY, x*r.VX+y*r.VY
		}
	}
}

func (r *Run) corners(attribute []float32) (a, b, c float32) {
	return attribute[int(r.Vertex[0])], attribute[int(r.Vertex[1])], attribute[int(r.Vertex[2])]
}

// correct is OpenGL 4.6 equation 14.9.
//
//formula:kernel avx512
func correct(w *Weights, runs []Run, screen *Weights, inverseW []float32) {
	for k := range runs {
		a, b, c := runs[k].corners(inverseW)
		for i := range lane.Between(int(runs[k].Start), int(runs[k].End)) {
			u, v := screen[0][i], screen[1][i]
			scale := 1 / (a + u*(b-a) + v*(c-a))
			w[0][i], w[1][i] = u*b*scale, v*c*scale
		}
	}
}

//formula:kernel avx512
func interpolate(dst *span.Float, runs []Run, w *Weights, attribute []float32) {
	for k := range runs {
		a, b, c := runs[k].corners(attribute)
		for i := range lane.Between(int(runs[k].Start), int(runs[k].End)) {
			dst.Put(i, a+w[0][i]*(b-a)+w[1][i]*(c-a))
		}
	}
}
