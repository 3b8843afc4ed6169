package raster

import (
	"context"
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
	ctx     context.Context
	view    viewport
	passes  []pass
	draws   []Draw
	shaded  []geometry // for each draw
	workers []*worker
	failure failure

	piped bool // some draw has a Pipeline, or the target has attachments. Only then are the next fields used
	framebuffer
	plans  []plan       // for each draw
	budget int          // of the bytes that a binner may hold
	begun  bool         // a round has been drawn
	saved  []*savedTile // by the last round

	// encodesEarly has tiles hold codes and not light, which takes a quarter of the stores and of the cache.
	// That is the same as encoding last, so long as no colours are mixed.
	encodesEarly bool
	clearCodes   [tileSize][4]byte // a row of Clear, for a Picture
}

func newFrame(ctx context.Context, target Target, draws []Draw) *frame {
	f := &frame{Target: target, ctx: ctx, view: newViewport(target.Width, target.Height), draws: draws}
	f.Samples = max(f.Samples, 1)
	f.passes, f.framebuffer = passesOf(f.Samples, f.SampleShading), newFramebuffer(&f.Target)
	f.piped = f.attached() || slices.ContainsFunc(draws, func(d Draw) bool { return d.Pipeline != nil })
	if f.attached() {
		f.draws = make([]Draw, len(draws))
		for i, d := range draws {
			f.draws[i] = d.piped()
		}
	}
	if f.Picture == nil {
		return f
	}
	f.encodesEarly = f.Samples == 1 && !slices.ContainsFunc(draws, func(d Draw) bool { return d.mixes() })
	clear := f.Clear.Array()
	f.Encode(f.clearCodes[0][:], clear[0:1], clear[1:2], clear[2:3], clear[3:4])
	for i := range f.clearCodes {
		f.clearCodes[i] = f.clearCodes[0]
	}
	return f
}

type samplePlanes struct {
	depth  scan.Plane
	colour [4]scan.Plane
}

// A tile is a square of the picture, drawn from start to finish by one thread
// while it is in that core's cache.
type tile struct {
	stack              span.Stack
	depths             span.Float // of the batch
	weights, corrected scan.Weights
	encoded            [4 * span.Width]byte // the batch's colours
	codes              scan.Codes
	planes             [4]samplePlanes
	setup              scan.Setup
	scan.Batch         // fragments of the present draw that await shading
	fragments          Fragments

	back *backEnd // nil until a frame is piped

	frame         *frame
	index         int
	corner        image.Point
	width, height int
	triangles     int  // in all its bins
	lone          bool // the frame has one triangle here
	hasDepth      bool // whether those planes have been cleared
	colours       int  // for each pixel: 1 until an edge crosses one

	pass
	inSetup  *triangle // the first triangle in setup
	current  *Draw
	geometry *geometry
}

// render takes a tile through a round.
func (t *tile) render(f *frame, r *round, index int) {
	t.frame, t.index = f, index
	t.triangles, t.inSetup = 0, nil
	t.hasDepth = f.attached()
	t.corner = image.Pt(index%f.view.across, index/f.view.across).Mul(tileSize)
	t.width, t.height = min(tileSize, f.Width-t.corner.X), min(tileSize, f.Height-t.corner.Y)
	for _, source := range r.sources {
		t.triangles += len(source.binner.bins[index])
	}
	t.lone = t.triangles == 1 && r.first && r.last
	blank := t.triangles == 0
	switch {
	case f.attached():
		t.back.load(r)
	case blank && !r.last:
		return
	case f.saved != nil && f.saved[index] != nil:
		t.restore(f.saved[index])
		blank = false
	case !blank || f.Picture == nil:
		t.clear()
	}
	for _, t.pass = range f.passes {
		for _, source := range r.sources {
			t.draw(&source.binner)
		}
	}
	switch {
	case f.stopped(index):
	case f.attached():
		t.back.store(r)
	case !r.last:
		t.save()
	default:
		t.finish(blank)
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
		if t.frame.piped {
			clear(t.back.stencils[s][:])
		}
	}
}

// distinctColours returns how many of the pass's samples the batch must be stored in.
// It first gives each sample a colour of its own, if the batch would make them differ.
func (t *tile) distinctColours() uint8 {
	if all := t.frame.Samples; t.colours < all && (len(t.samples) < all || !t.Whole()) {
		for ; t.colours < all; t.colours++ {
			t.planes[t.colours].colour = t.planes[0].colour
		}
	}
	return uint8(min(len(t.samples), t.colours))
}

// finish hands the tile over.
func (t *tile) finish(blank bool) {
	switch f := t.frame; {
	case f.Picture != nil && blank:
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
