// Package scan has the rasterizer's inner loops: from vertices to covered pixels, and from those into a tile.
package scan

import (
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
	Start, End int32
	Vertex     [3]uint32
	X, Y       float32 // of vertex 0, in pixels from the tile's corner
	UX, UY     float32 // gradient of u, the weight of vertex 1
	VX, VY     float32 // gradient of v, the weight of vertex 2
}

// Weights are the shares of vertices 1 and 2 in each lane.
type Weights [2][span.Width]float32

// Locate sets w to the screen-space weights at offset (dx, dy) in each pixel.
func (w *Weights) Locate(runs []Run, pixels *[span.Width]uint16, dx, dy float32) {
	locate(w, runs, pixels, dx, dy)
}

// Correct sets w to the perspective-correct weights, given 1/w of each vertex.
func (w *Weights) Correct(runs []Run, screen *Weights, inverseW []float32) {
	correct(w, runs, screen, inverseW)
}

// Interpolate sets dst to the weighted sum of an attribute at each lane's vertices.
func (w *Weights) Interpolate(dst *span.Float, runs []Run, attribute []float32) {
	dst.Resize(int(runs[len(runs)-1].End))
	interpolate(dst, runs, w, attribute)
}
