package raster

import (
	"github.com/regress/regress/raster/internal/scan"
)

// A pass is samples that are shaded together. Each is a position in a pixel, in subpixels from its top left corner.
type pass struct {
	samples []point
	first   uint8 // the number of the first, and of its planes in the tile
}

var centre = point{X: 128, Y: 128}

// sampleLocations are Vulkan's standard ones, for each number of samples that it has.
var sampleLocations = [scan.MaxSamples + 1][]point{
	1: {centre},
	2: {{X: 192, Y: 192}, {X: 64, Y: 64}},
	4: {{X: 96, Y: 32}, {X: 224, Y: 96}, {X: 32, Y: 160}, {X: 160, Y: 224}},
	8: {
		{X: 144, Y: 80}, {X: 112, Y: 176}, {X: 208, Y: 144}, {X: 80, Y: 48},
		{X: 48, Y: 208}, {X: 16, Y: 112}, {X: 176, Y: 240}, {X: 240, Y: 16},
	},
}

func passesOf(samples int, apart bool) (passes []pass) {
	all := sampleLocations[samples]
	if !apart {
		return []pass{{all, 0}}
	}
	for i := range all {
		passes = append(passes, pass{all[i : i+1], uint8(i)})
	}
	return passes
}

// draw rasterizes and shades what a binner has for the tile.
func (t *tile) draw(source *binner) {
	bin, labelled := source.bins[t.index], 0
	for len(bin) > 0 {
		n, most := 1, min(len(bin), scan.MaxTriangles)
		for n < most && bin[n].Draw == bin[0].Draw {
			n++
		}
		t.setUp(bin[:n])
		if t.current.Pipeline == nil {
			t.list(t.flush)
		} else {
			t.back.scan(&t.frame.plans[bin[0].Draw], source.labels[t.index][labelled:][:n])
			labelled += n
		}
		bin = bin[n:]
	}
}

// setUp takes some triangles of one draw.
func (t *tile) setUp(triangles []triangle) {
	t.current, t.geometry = &t.frame.draws[triangles[0].Draw], &t.frame.shaded[triangles[0].Draw]
	t.Quads = t.current.Derivatives
	if t.inSetup != &triangles[0] { // a tile with several passes may have them set up already
		corner := point{X: int32(t.corner.X * subpixels), Y: int32(t.corner.Y * subpixels)}
		t.setup.Set(triangles, &t.geometry.Projected, corner, t.width, t.height)
		t.inSetup = &triangles[0]
	}
}

// list calls flush on each batch of the fragments of those triangles.
func (t *tile) list(flush func()) {
	next, more := 0, true
	for more {
		next, more = t.List(&t.setup, next, t.samples, t.first)
		t.Drain(more, flush)
	}
}
