package raster

import (
	"github.com/regress/regress/raster/internal/scan"
)

// A pass is samples that are shaded together. Each is a position in a pixel, in subpixels from its top left corner.
type pass struct {
	samples []point
	first   uint8 // the number of the first, and of its planes in the tile
}

// Vulkan's standard sample locations.
var (
	centre      = point{X: 128, Y: 128}
	fourSamples = []point{{X: 96, Y: 32}, {X: 224, Y: 96}, {X: 32, Y: 160}, {X: 160, Y: 224}}

	singlePass = []pass{{[]point{centre}, 0}}
	sharedPass = []pass{{fourSamples, 0}}
	fourPasses = []pass{{fourSamples[0:1], 0}, {fourSamples[1:2], 1}, {fourSamples[2:3], 2}, {fourSamples[3:4], 3}}
)

func (t *Target) passes() []pass {
	switch {
	case t.Samples != 4:
		return singlePass
	case t.SampleShading:
		return fourPasses
	}
	return sharedPass
}

// draw rasterizes and shades a bin.
func (t *tile) draw(bin []triangle, p pass) {
	t.pass = p
	for len(bin) > 0 {
		n, most := 1, min(len(bin), scan.MaxTriangles)
		for n < most && bin[n].Draw == bin[0].Draw {
			n++
		}
		t.scan(bin[:n])
		bin = bin[n:]
	}
}

// scan takes some triangles of one draw.
func (t *tile) scan(triangles []triangle) {
	t.current, t.geometry = &t.frame.draws[triangles[0].Draw], &t.frame.shaded[triangles[0].Draw]
	t.Quads = t.current.Derivatives
	if t.inSetup != &triangles[0] { // as they may be from the last pass
		corner := point{X: int32(t.corner.X * subpixels), Y: int32(t.corner.Y * subpixels)}
		t.setup.Set(triangles, &t.geometry.Projected, corner, t.width, t.height)
		t.inSetup = &triangles[0]
	}
	for next, more := 0, true; more; {
		next, more = t.List(&t.setup, next, t.samples, t.first)
		t.Drain(more, t.flush)
	}
}
