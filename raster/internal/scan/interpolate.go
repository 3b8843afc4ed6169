package scan

import (
	"github.com/regress/regress/span"
)

// Weights are the shares of vertices 1 and 2 in each lane.
type Weights [2][span.Width]float32

// Locate sets w to the screen-space weights at a sample of each pixel, and z to the depth there.
func (b *Batch) Locate(w *Weights, z *span.Float, s *Setup, sample Point, depths []float32) {
	z.Resize(b.Lanes)
	locate(w, z, s, b.runs[:b.runCount], b.Pixels[:], depths, float32(sample.X)/subpixels, float32(sample.Y)/subpixels)
}

// Correct sets w to the perspective-correct weights, given 1/w of each vertex.
func (b *Batch) Correct(w, screen *Weights, s *Setup, inverseW []float32) {
	correct(w, screen, s, b.runs[:b.runCount], inverseW)
}

// Interpolate sets each span to the weighted sum of an attribute at each lane's vertices.
// Up to three go together, as finding a small triangle's lanes takes longer than their sums.
func (b *Batch) Interpolate(dst []span.Float, w *Weights, s *Setup, attributes [][]float32) {
	for i := range dst {
		dst[i].Resize(b.Lanes)
	}
	runs := b.runs[:b.runCount]
	for ; len(dst) >= 3; dst, attributes = dst[3:], attributes[3:] {
		interpolateThree((*[3]span.Float)(dst), w, s, runs, attributes[0], attributes[1], attributes[2])
	}
	switch len(dst) {
	case 2:
		interpolateTwo((*[2]span.Float)(dst), w, s, runs, attributes[0], attributes[1])
	case 1:
		interpolateOne(&dst[0], w, s, runs, attributes[0])
	}
}
