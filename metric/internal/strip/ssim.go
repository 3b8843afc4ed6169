package strip

import "github.com/regress/regress/internal/lane"

// Moments are rows of a, b, a² + b² and (a - b)², end to end, for lumas a and b.
// They are all that SSIM needs, and equal pictures give it exactly 1.
type Moments [4 * Padded]float32

// SSIMRadius is how far SSIM's window reaches from its centre.
const SSIMRadius = 5

const windowSide = 2*SSIMRadius + 1

// Weights are those of SSIM's window up to its centre, about which it is symmetric.
type Weights [SSIMRadius + 1]float32

// A Window slides down a strip.
type Window struct {
	ring  [windowSide]Moments
	down  [len(Moments{}) + 2*Pad]float32 // blurred down, but not yet across
	means Moments
	top   int // the oldest row of the ring
}

// Advance moves the window down to take in a row of each picture.
func (w *Window) Advance(want, got *PixelRow) {
	moments(&w.ring[w.top], lane.Pixels(want[:]), lane.Pixels(got[:]))
	w.top = (w.top + 1) % windowSide
}

// AddDissimilarity sets dst to sums plus 1 - SSIM, for the row at the window's centre.
func (w *Window) AddDissimilarity(dst, sums *[Width]float32, weights *Weights) {
	blurDown((*Moments)(w.down[:]), &w.ring, (*[windowSide]int32)(ringOrder[w.top:]), weights)
	blurAcross(&w.means, w.down[Pad-SSIMRadius:], weights)
	dissimilarity(dst, sums, &w.means)
}

// ringOrder goes twice round the ring.
var ringOrder = func() (rows [2 * windowSide]int32) {
	for i := range rows {
		rows[i] = int32(i % windowSide)
	}
	return rows
}()
