// Package raster turns triangles, lines and points into spans of fragments, and those into pixels.
//
// It follows Vulkan's conventions. In clip space x points right, y points down
// and depth runs from 0 to w; pixel centres are at half-integers. Vertices snap
// to 1/256 pixel, and a sample on an edge belongs to the triangle whose top or
// left edge that is. The result does not depend on the number of threads.
//
// A plain Draw is indexed triangles, tested by "less" and perhaps laid over what is there. A Draw with a
// Pipeline has the rest of Vulkan's state: topologies, instances, clip distances, viewports, depth, stencil
// and blending. Either goes into either kind of Target. One kind keeps linear float32 colours, a float32
// depth and a stencil for the length of a frame, and hands over the colours. The other draws on attachments
// in their own formats, which later frames can draw on again, or sample.
//
// Lines are rectangles, and points are squares that are dropped if their centre is out of view. There are no
// geometry or tessellation stages, primitive restart, logic operations, advanced blend equations or alpha to coverage.
package raster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"runtime"
	"slices"
	"sync"

	"github.com/regress/regress/vec"
)

const (
	// MaxSize is the greatest width or height of a Target.
	MaxSize = 16384
	// MaxAttributes limits a Mesh's attributes and a Draw's varyings, if it has no Pipeline.
	MaxAttributes = 24
)

// A Mesh is vertices and the order in which they make primitives. With no Pipeline, those are indexed triangles.
type Mesh struct {
	Attributes [][]float32 // one scalar attribute of every vertex in each; it may hold an integer's bits
	Indices    []uint32    // three for each triangle of a list

	// The rest need a Pipeline, with which there may also be no Attributes. Only vertices that are drawn are shaded.
	PerInstance [][]float32 // one scalar attribute of every instance in each, from instance 0
	First       int         // is added to each index
	Count       int         // stands for the indices from 0 to Count-1, if Indices is nil
}

// Cull says which triangles are dropped. Front faces run anticlockwise in the picture, unless a Pipeline says.
type Cull uint8

const (
	CullNone Cull = iota
	CullBack
	CullFront
)

// Depth says how a draw uses the depth buffer. Nearer fragments pass; equal ones fail.
type Depth uint8

const (
	DepthTestAndWrite Depth = iota
	DepthTestOnly
	DepthOff
)

// A Draw is a mesh with the shaders and state to draw it. Shaders are called
// from several goroutines at once.
type Draw struct {
	Mesh     *Mesh
	Vertex   VertexShader
	Fragment FragmentShader
	Varyings int // how many values Vertex passes to Fragment

	// Derivatives has fragments come in whole 2 x 2 quads, padded with helper
	// lanes, which span.Float.DDX and implicit levels of detail need.
	Derivatives bool
	Cull        Cull
	Depth       Depth
	Blend       bool // lay the colour over what is there, by its straight alpha
	Discards    bool // a fragment whose alpha is not above 0 writes nothing, not even depth

	// Pipeline, if it is set, replaces Varyings, Depth, Blend and Discards. With it, a nil Fragment writes no colours.
	Pipeline *Pipeline
}

// A Target is the picture that draws go into.
type Target struct {
	Width, Height int
	Samples       int  // 1 or 4 for each pixel, or with attachments 2 or 8 too; 0 means 1
	SampleShading bool // shade at each sample, not once at the pixel's centre
	Clear         vec.Vec4
	// Output receives every pixel once, the mean of its samples. It is called
	// from several goroutines at once, and must not keep the row.
	Output func(Row)

	// Picture, if it is set, receives the pixels in place of Output, and sooner. It must be of the target's size.
	Picture *image.NRGBA
	// Encode turns each colour into four bytes for Picture, by nothing but that colour. It is called
	// from several goroutines at once, and also on colours that are never shown.
	Encode func(dst []byte, r, g, b, a []float32)

	// Attachments, if there are any, take the place of Clear, Output and Picture. Output i of a fragment shader
	// goes to Colors[i]. A test always passes if DepthStencil has nothing for it.
	Colors       []Attachment
	DepthStencil *Attachment
}

// A Row is finished pixels, from (X, Y) to the right.
type Row struct {
	X, Y       int
	R, G, B, A []float32
}

// A Renderer keeps its buffers from one frame to the next. The zero value is
// ready to use, by one goroutine at a time.
type Renderer struct {
	Threads int // 0 means GOMAXPROCS

	geometry []geometry // for each draw
	plans    []plan
	workers  []*worker
}

// A worker is what one thread needs for both stages.
type worker struct {
	tile   tile // first, so that its spans and planes are aligned
	binner binner

	binning sync.WaitGroup // is done when the binner has finished its share of the frame
	failure error          // of the binner
}

// Render draws in order. It stops early, with ctx's error, if ctx is cancelled.
// After an error, attachments may have been partly drawn on.
// A panic in a shader, or in the target's functions, is raised again in the caller's goroutine.
func (r *Renderer) Render(ctx context.Context, target Target, draws []Draw) error {
	if r == nil {
		return errors.New("the Renderer is nil; the zero value, new(Renderer), is ready to use")
	}
	if ctx == nil {
		return errors.New("the context is nil")
	}
	if err := target.check(); err != nil {
		return err
	}
	for i := range draws {
		if err := draws[i].check(); err != nil {
			return fmt.Errorf("draw %d: %w", i, err)
		}
	}
	f := newFrame(ctx, target, draws)
	r.equip(f)
	// A panic leaves the workers in the middle of a frame, so they are kept only if there is none.
	workers := r.workers
	r.workers = nil
	err := f.bin()
	if err == nil {
		err = f.draw(f.workers, true)
	}
	r.workers = workers
	return err
}

// equip lends a frame the renderer's memory.
func (r *Renderer) equip(f *frame) {
	threads := r.Threads
	if threads <= 0 {
		threads = runtime.GOMAXPROCS(0)
	}
	if slices.ContainsFunc(f.draws, func(d Draw) bool { return d.Pipeline != nil && d.Pipeline.SideEffects }) {
		threads = 1
	}
	for len(r.workers) < threads {
		r.workers = append(r.workers, new(worker))
	}
	r.geometry = resized(r.geometry, len(f.draws))
	f.workers, f.shaded = r.workers[:threads], r.geometry
	if !f.piped {
		return
	}
	for _, w := range f.workers {
		if w.tile.back == nil {
			w.tile.back, w.binner.front = &backEnd{tile: &w.tile}, &frontEnd{binner: &w.binner}
		}
		w.binner.front.forget()
	}
	r.plans = resized(r.plans, len(f.draws))
	f.plans = r.plans
	for i := range f.draws {
		f.plans[i].set(&f.draws[i], f)
	}
	f.budget = heldBytes / threads
	// With no attachments a second round saves every tile, so a binner may first hold as much as that takes.
	if !f.attached() {
		f.budget += f.Width * f.Height * f.Samples * savedBytes / threads
	}
}

func (t *Target) check() error {
	switch {
	case t.Width < 1 || t.Height < 1 || t.Width > MaxSize || t.Height > MaxSize:
		return fmt.Errorf("a picture of %d x %d is outside the limits of 1 to %d a side", t.Width, t.Height, MaxSize)
	case t.attached():
		return t.checkAttachments()
	case t.Samples != 0 && t.Samples != 1 && t.Samples != 4:
		return fmt.Errorf("%d samples a pixel: only 1 and 4 are supported", t.Samples)
	case t.Picture == nil && t.Output == nil:
		return errors.New("the target has no Output")
	case t.Picture != nil && t.Encode == nil:
		return errors.New("the target has a Picture but no Encode")
	case t.Picture != nil && t.Picture.Rect.Size() != image.Pt(t.Width, t.Height):
		size := t.Picture.Rect.Size()
		return fmt.Errorf("the target is %d x %d, but its Picture is %d x %d", t.Width, t.Height, size.X, size.Y)
	case t.Picture != nil && t.Picture.Stride < 4*t.Width:
		return fmt.Errorf("the target's Picture has a Stride of %d, but a row takes %d bytes",
			t.Picture.Stride, 4*t.Width)
	case t.Picture != nil && len(t.Picture.Pix) < (t.Height-1)*t.Picture.Stride+4*t.Width:
		return fmt.Errorf("the target's Picture has only %d bytes for %d x %d pixels",
			len(t.Picture.Pix), t.Width, t.Height)
	}
	return nil
}

func (d *Draw) check() error {
	if err := cmp.Or(known(CullFront, d.Cull), known(DepthOff, d.Depth)); err != nil {
		return err
	}
	switch {
	case d.Pipeline != nil:
		return d.checkPiped()
	case d.Mesh == nil || d.Vertex == nil || d.Fragment == nil:
		return errors.New("it needs a mesh, a vertex shader and a fragment shader")
	case len(d.Mesh.Attributes) == 0 || len(d.Mesh.Attributes) > MaxAttributes:
		return fmt.Errorf("%d attributes, where 1 to %d are allowed", len(d.Mesh.Attributes), MaxAttributes)
	case d.Varyings < 0 || d.Varyings > MaxAttributes:
		return fmt.Errorf("%d varyings, where 0 to %d are allowed", d.Varyings, MaxAttributes)
	case len(d.Mesh.Indices)%3 != 0:
		return fmt.Errorf("%d indices do not make whole triangles", len(d.Mesh.Indices))
	case len(d.Mesh.PerInstance) > 0 || d.Mesh.First != 0 || d.Mesh.Count != 0:
		return errors.New("a mesh's PerInstance, First and Count need a Pipeline")
	}
	return d.Mesh.checkLengths()
}
