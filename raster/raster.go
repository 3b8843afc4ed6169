// Package raster turns triangles into spans of fragments, and those into pixels.
//
// It follows Vulkan's conventions. In clip space x points right, y points down
// and depth runs from 0 to w; pixel centres are at half-integers. Vertices snap
// to 1/256 pixel, and a sample on an edge belongs to the triangle whose top or
// left edge that is. The result does not depend on the number of threads.
//
// Colours are linear float32 throughout: encoding them is the caller's job.
// There are no lines, points, stencil or blend modes other than "over".
package raster

import (
	"context"
	"errors"
	"fmt"
	"image"
	"runtime"

	"github.com/regress/regress/internal/parallel"
	"github.com/regress/regress/internal/progress"
	"github.com/regress/regress/vec"
)

const (
	// MaxSize is the greatest width or height of a Target.
	MaxSize = 16384
	// MaxAttributes limits a Mesh's attributes and a Draw's varyings.
	MaxAttributes = 24
)

// A Mesh is indexed triangles.
type Mesh struct {
	Attributes [][]float32 // one scalar attribute of every vertex in each
	Indices    []uint32    // three for each triangle
}

// Cull says which triangles are dropped. Front faces run anticlockwise in the picture.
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
}

// A Target is the picture that draws go into.
type Target struct {
	Width, Height int
	Samples       int  // 1 or 4 for each pixel; 0 means 1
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
	workers  []*worker
}

// A worker is what one thread needs for both stages.
type worker struct {
	tile   tile // first, so that its spans and planes are aligned
	binner binner
}

// Render draws in order. It stops early, with ctx's error, if ctx is cancelled.
func (r *Renderer) Render(ctx context.Context, target Target, draws []Draw) error {
	if err := target.check(); err != nil {
		return err
	}
	for i := range draws {
		if err := draws[i].check(); err != nil {
			return fmt.Errorf("draw %d: %w", i, err)
		}
	}
	workers, view := r.prepare(len(draws)), newViewport(target.Width, target.Height)

	// Each worker bins consecutive draws, so their bins in turn are in submission order.
	failures := make([]error, len(workers))
	parallel.Workers(len(workers), len(workers), func(_, w int) {
		b := &workers[w].binner
		b.reset(view)
		for i := w * len(draws) / len(workers); i < (w+1)*len(draws)/len(workers) && ctx.Err() == nil; i++ {
			if failures[w] = b.add(i, &draws[i], &r.geometry[i]); failures[w] != nil {
				return
			}
		}
	})
	for _, err := range failures {
		if err != nil {
			return err
		}
	}

	frame := newFrame(target, view, draws, r.geometry)
	task := progress.Begin(ctx, "drawing", view.tiles())
	parallel.Runs(len(workers), view.tiles(), func(w, index int) {
		if ctx.Err() != nil {
			return
		}
		t := &workers[w].tile
		triangles := 0
		for _, source := range workers {
			triangles += len(source.binner.bins[index])
		}
		t.begin(frame, index, triangles)
		for _, pass := range frame.passes() {
			for _, source := range workers {
				t.draw(source.binner.bins[index], pass)
			}
		}
		t.finish()
		task.Advance(1)
	})
	return ctx.Err()
}

func (r *Renderer) prepare(draws int) []*worker {
	threads := r.Threads
	if threads <= 0 {
		threads = runtime.GOMAXPROCS(0)
	}
	for len(r.workers) < threads {
		r.workers = append(r.workers, new(worker))
	}
	if missing := draws - len(r.geometry); missing > 0 {
		r.geometry = append(r.geometry, make([]geometry, missing)...)
	}
	return r.workers[:threads]
}

func (t *Target) check() error {
	switch {
	case t.Width < 1 || t.Height < 1 || t.Width > MaxSize || t.Height > MaxSize:
		return fmt.Errorf("a picture of %d x %d is outside the limits of 1 to %d a side", t.Width, t.Height, MaxSize)
	case t.Samples != 0 && t.Samples != 1 && t.Samples != 4:
		return fmt.Errorf("%d samples a pixel: only 1 and 4 are supported", t.Samples)
	case t.Picture == nil && t.Output == nil:
		return errors.New("the target has no Output")
	case t.Picture != nil && t.Encode == nil:
		return errors.New("the target has a Picture but no Encode")
	case t.Picture != nil && t.Picture.Rect.Size() != image.Pt(t.Width, t.Height):
		size := t.Picture.Rect.Size()
		return fmt.Errorf("the target is %d x %d, but its Picture is %d x %d", t.Width, t.Height, size.X, size.Y)
	}
	return nil
}

func (d *Draw) check() error {
	switch {
	case d.Mesh == nil || d.Vertex == nil || d.Fragment == nil:
		return errors.New("it needs a mesh, a vertex shader and a fragment shader")
	case len(d.Mesh.Attributes) == 0 || len(d.Mesh.Attributes) > MaxAttributes:
		return fmt.Errorf("%d attributes, where 1 to %d are allowed", len(d.Mesh.Attributes), MaxAttributes)
	case d.Varyings < 0 || d.Varyings > MaxAttributes:
		return fmt.Errorf("%d varyings, where 0 to %d are allowed", d.Varyings, MaxAttributes)
	case len(d.Mesh.Indices)%3 != 0:
		return fmt.Errorf("%d indices do not make whole triangles", len(d.Mesh.Indices))
	}
	for i, attribute := range d.Mesh.Attributes {
		if len(attribute) != len(d.Mesh.Attributes[0]) {
			return fmt.Errorf("attribute %d has %d vertices, but attribute 0 has %d", i, len(attribute), len(d.Mesh.Attributes[0]))
		}
	}
	return nil
}
