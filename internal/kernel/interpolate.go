package kernel

import (
	"github.com/regress/regress/internal/simd"
	"github.com/regress/regress/span"
)

const (
	// TileShift is log2 of the side of a tile. A pixel in a tile is numbered y<<TileShift | x.
	TileShift = 6
	// MaxRunEnd is the last lane at which a Run may end. The assembly works 16
	// lanes at a time and lets the next run overwrite the excess.
	MaxRunEnd = span.Width - 16
)

// A Run is consecutive lanes that belong to one triangle. Runs come in order
// with no gaps, and the caller has checked their vertex numbers.
type Run struct {
	// The assembly knows this layout; see internal/kernelgen.
	Start, End int32
	Vertex     [3]uint32
	X, Y       float32 // of vertex 0, in pixels from the tile's corner
	UX, UY     float32 // gradient of u, the weight of vertex 1
	VX, VY     float32 // gradient of v, the weight of vertex 2
}

// Weights are the shares of vertices 1 and 2 in each lane.
type Weights [2]span.Float

func (w *Weights) resize(runs []Run) (u, v []float32) {
	n := int(runs[len(runs)-1].End)
	return w[0].Resize(n), w[1].Resize(n)
}

// Locate sets w to the screen-space weights at offset (dx, dy) in each pixel.
func (w *Weights) Locate(runs []Run, pixels *[span.Width]uint16, dx, dy float32) {
	u, v := w.resize(runs)
	if simd.Level >= simd.AVX2 {
		locateAVX2(w, runs, pixels, dx, dy)
		return
	}
	for k := range runs {
		r := &runs[k]
		x0, y0 := r.X-dx, r.Y-dy
		for i := r.Start; i < r.End; i++ {
			p := pixels[uint8(i)]
			x, y := float32(p%(1<<TileShift))-x0, float32(p>>TileShift)-y0
			u[i], v[i] = float32(x*r.UX)+float32(y*r.UY), float32(x*r.VX)+float32(y*r.VY)
		}
	}
}

// Correct sets w to the perspective-correct weights, given 1/w of each vertex
// (OpenGL 4.6 equation 14.9).
func (w *Weights) Correct(runs []Run, screen *Weights, inverseW []float32) {
	u, v := w.resize(runs)
	if simd.Level >= simd.AVX2 {
		correctAVX2(w, runs, screen, inverseW)
		return
	}
	us, vs := screen.resize(runs)
	for k := range runs {
		r := &runs[k]
		a, b, c := inverseW[r.Vertex[0]], inverseW[r.Vertex[1]], inverseW[r.Vertex[2]]
		for i := r.Start; i < r.End; i++ {
			scale := 1 / (a + float32(us[i]*(b-a)) + float32(vs[i]*(c-a)))
			u[i], v[i] = us[i]*b*scale, vs[i]*c*scale
		}
	}
}

// Interpolate sets dst to the weighted sum of an attribute at each lane's vertices.
func (w *Weights) Interpolate(dst *span.Float, runs []Run, attribute []float32) {
	us, vs := w.resize(runs)
	out := dst.Resize(len(us))
	if simd.Level >= simd.AVX2 {
		interpolateAVX2(dst, runs, w, attribute)
		return
	}
	out, vs = out[:len(us)], vs[:len(us)]
	for k := range runs {
		r := &runs[k]
		a := attribute[r.Vertex[0]]
		b, c := attribute[r.Vertex[1]]-a, attribute[r.Vertex[2]]-a
		for i := uint(r.Start); i < uint(r.End); i++ {
			out[i] = a + float32(us[i]*b) + float32(vs[i]*c)
		}
	}
}
