package raster

import (
	"image"
	"slices"

	"github.com/regress/regress/internal/lane"
	"github.com/regress/regress/raster/internal/scan"
	"github.com/regress/regress/span"
)

const tilePixels = tileSize * tileSize

// A frame is what its tiles share.
type frame struct {
	Target
	view   viewport
	draws  []Draw
	shaded []geometry // for each draw

	// encodesEarly has tiles hold codes and not light, which takes a quarter of the stores and of the cache.
	// That is the same as encoding last, so long as no colours are mixed.
	encodesEarly bool
	clearCodes   [tileSize][4]byte // a row of Clear, for a Picture
}

func newFrame(target Target, view viewport, draws []Draw, shaded []geometry) *frame {
	f := &frame{Target: target, view: view, draws: draws, shaded: shaded}
	f.Samples = max(f.Samples, 1)
	if f.Picture == nil {
		return f
	}
	f.encodesEarly = f.Samples == 1 && !slices.ContainsFunc(draws, func(d Draw) bool { return d.Blend })
	clear := f.Clear.Array()
	f.Encode(f.clearCodes[0][:], clear[0:1], clear[1:2], clear[2:3], clear[3:4])
	for i := range f.clearCodes {
		f.clearCodes[i] = f.clearCodes[0]
	}
	return f
}

// A tile is a square of the picture, drawn from start to finish by one thread
// while it is in that core's cache.
type tile struct {
	stack              span.Stack
	depths             span.Float // of the batch
	weights, corrected scan.Weights
	encoded            [4 * span.Width]byte // the batch's colours
	codes              scan.Codes
	planes             [4]struct {
		depth  scan.Plane
		colour [4]scan.Plane
	}
	setup      scan.Setup
	scan.Batch // fragments of the present draw that await shading
	fragments  Fragments

	frame         *frame
	corner        image.Point
	width, height int
	triangles     int  // in all its bins
	hasDepth      bool // whether those planes have been cleared
	colours       int  // for each pixel: 1 until an edge crosses one

	pass
	inSetup  *triangle // the first triangle in setup
	current  *Draw
	geometry *geometry
}

func (t *tile) begin(f *frame, index, triangles int) {
	t.frame, t.triangles, t.hasDepth, t.inSetup = f, triangles, false, nil
	t.corner = image.Pt(index%f.view.across, index/f.view.across).Mul(tileSize)
	t.width, t.height = min(tileSize, f.Width-t.corner.X), min(tileSize, f.Height-t.corner.Y)
	if triangles > 0 || f.Picture == nil {
		t.clear()
	}
}

func (t *tile) clear() {
	t.colours = 1
	if t.frame.SampleShading {
		t.colours = t.frame.Samples
	}
	if t.frame.encodesEarly {
		t.codes.Fill(t.frame.clearCodes[0])
		return
	}
	for s := range t.colours {
		for c, value := range t.frame.Clear.Array() {
			t.planes[s].colour[c].Fill(value)
		}
	}
}

// farthest is the depth where nothing has been drawn.
const farthest = 1

func (t *tile) clearDepth() {
	t.hasDepth = true
	for s := range t.frame.Samples {
		t.planes[s].depth.Fill(farthest)
	}
}

// split gives each sample a colour of its own.
func (t *tile) split() {
	for ; t.colours < t.frame.Samples; t.colours++ {
		t.planes[t.colours].colour = t.planes[0].colour
	}
}

// finish hands the tile over.
func (t *tile) finish() {
	switch f := t.frame; {
	case f.Picture != nil && t.triangles == 0:
		for y := range t.height {
			copy(lane.Pixels(t.pictureRow(y)), f.clearCodes[:])
		}
	case f.encodesEarly:
		for y := range t.height {
			copy(lane.Pixels(t.pictureRow(y)), t.codes[y*tileSize:])
		}
	default:
		t.resolve()
	}
}

func (t *tile) pictureRow(y int) []byte {
	picture := t.frame.Picture
	return picture.Pix[(t.corner.Y+y)*picture.Stride+4*t.corner.X:][:4*t.width]
}

// resolve hands over the mean of each pixel's samples.
func (t *tile) resolve() {
	colour := &t.planes[0].colour
	if t.frame.Samples == 4 {
		of := func(s int) *[4]scan.Plane { return &t.planes[s%t.colours].colour }
		for c := range colour { // even of one colour, whose sum may overflow
			colour[c].Average(&of(1)[c], &of(2)[c], &of(3)[c])
		}
	}
	for y := range t.height {
		from, to := y*tileSize, y*tileSize+t.width
		r, g, b, a := colour[0][from:to], colour[1][from:to], colour[2][from:to], colour[3][from:to]
		if t.frame.Picture != nil {
			t.frame.Encode(t.pictureRow(y), r, g, b, a)
		} else {
			t.frame.Output(Row{t.corner.X, t.corner.Y + y, r, g, b, a})
		}
	}
}
