package raster

import (
	"image"

	"github.com/regress/regress/raster/internal/scan"
	"github.com/regress/regress/span"
)

const tilePixels = tileSize * tileSize

// A tile is a square of the picture, drawn from start to finish by one thread
// while it is in that core's cache.
type tile struct {
	stack              span.Stack
	weights, corrected scan.Weights
	planes             [4]struct {
		colour [4]scan.Plane
		depth  scan.Plane
	}

	// The batch: fragments of the present draw that await shading.
	scan.Batch
	runs      [scan.MaxRunEnd + 1]scan.Run
	runCount  int
	fragments Fragments

	outline  scan.Outline     // of the present triangle
	coverage [4]scan.Coverage // for each of samples

	corner        image.Point
	origin        point // the corner in subpixels
	width, height int
	sampleCount   int

	current   *Draw
	geometry  *geometry
	samples   []sample
	blockSide int  // 2 for quads, else 1
	masked    bool // whether a lane may miss a sample
}

func (t *tile) begin(target *Target, view viewport, index int) {
	t.corner = image.Pt(index%view.across, index/view.across).Mul(tileSize)
	t.origin = point{X: int32(t.corner.X * subpixels), Y: int32(t.corner.Y * subpixels)}
	t.width, t.height = min(tileSize, view.width-t.corner.X), min(tileSize, view.height-t.corner.Y)
	t.sampleCount = max(target.Samples, 1)
	for s := range t.sampleCount {
		for c, value := range target.Clear.Array() {
			t.planes[s].colour[c].Fill(value)
		}
		t.planes[s].depth.Fill(1)
	}
}

// draw rasterizes and shades a bin at the given samples.
func (t *tile) draw(bin []triangle, draws []Draw, shaded []geometry, samples []sample) {
	t.samples, t.current = samples, nil
	for i := range bin {
		if d := &draws[bin[i].draw]; d != t.current {
			t.flush()
			t.current, t.geometry, t.blockSide = d, &shaded[bin[i].draw], 1
			if d.Derivatives {
				t.blockSide = 2
			}
			t.Quads, t.masked = d.Derivatives, d.Derivatives || len(samples) > 1
		}
		t.scan(bin[i])
	}
	t.flush()
}

// resolve averages each pixel's samples and hands the tile over.
func (t *tile) resolve(output func(Row)) {
	colour := &t.planes[0].colour
	if t.sampleCount == 4 {
		for c := range colour {
			colour[c].Average(&t.planes[1].colour[c], &t.planes[2].colour[c], &t.planes[3].colour[c])
		}
	}
	for y := range t.height {
		from, to := y*tileSize, y*tileSize+t.width
		output(Row{t.corner.X, t.corner.Y + y, colour[0][from:to], colour[1][from:to], colour[2][from:to], colour[3][from:to]})
	}
}
