package raster

import (
	"errors"
	"fmt"
	"image"

	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

// A VertexShader sets Position and Varyings from Attributes.
type VertexShader func(*Vertices)

// Vertices is a span of vertices on their way through a VertexShader.
type Vertices struct {
	Attributes []span.Float // the mesh's, and then those of the instance
	Position   *span.Vec4   // in clip space
	Varyings   []span.Float
	Stack      *span.Stack

	// These are nil unless the draw has a Pipeline. With one, outputs start as 0, and the Stack starts empty.
	Index, Instance *span.Int    // with Mesh.First and Pipeline.FirstInstance added
	PointSize       *span.Float  // in pixels; it starts as 1
	ClipDistances   []span.Float // a primitive is cut away where any is negative

	lanes int
	err   error
}

// A FragmentShader sets Color from Varyings, which it may overwrite.
type FragmentShader func(*Fragments)

// Fragments is a span of fragments, from any primitives of one draw, on their
// way through a FragmentShader.
type Fragments struct {
	Varyings []span.Float // perspective-correct, unless a Pipeline says
	Color    *span.Vec4
	Stack    *span.Stack

	// These are nil unless the draw has a Pipeline. With one, colours start as 0, and the Stack starts empty.
	Outputs    []span.Vec4 // the first is Color; an integer attachment takes their bits
	Depth      *span.Float // counts if the Pipeline has WritesDepth, and then starts as the primitive's
	SampleMask *span.Int   // counts if it has WritesSampleMask, and starts with every bit set

	tile   *tile
	corner image.Point
	pixels []uint16
	masks  []uint8
}

// Len returns the number of lanes.
func (f *Fragments) Len() int { return len(f.pixels) }

// Pixel returns where a lane is in the picture.
func (f *Fragments) Pixel(lane int) image.Point {
	return f.corner.Add(image.Pt(int(f.pixels[lane]%tileSize), int(f.pixels[lane]/tileSize)))
}

// Coverage returns the samples that a lane will write, sample s in bit s. It is
// 0 for a helper lane.
func (f *Fragments) Coverage(lane int) uint8 { return f.masks[lane] }

// Transform returns a shader that takes the first three attributes as a point
// and multiplies it by m. Later attributes become the varyings.
// Render returns an error if there are too few for that, or if m is not finite.
func Transform(m vec.Mat4) VertexShader {
	for _, row := range m {
		if !vec.Finite(row.X) || !vec.Finite(row.Y) || !vec.Finite(row.Z) || !vec.Finite(row.W) {
			return func(v *Vertices) { v.Fail(fmt.Errorf("raster.Transform: the matrix %v is not finite", m)) }
		}
	}
	return func(v *Vertices) {
		if need := 3 + len(v.Varyings); len(v.Attributes) < need {
			v.Fail(fmt.Errorf("raster.Transform needs %d attributes, 3 for the position and %d for the varyings, "+
				"but the mesh has %d", need, len(v.Varyings), len(v.Attributes)))
			return
		}
		v.Position.Transform(m, (*span.Vec3)(v.Attributes))
		for i := range v.Varyings {
			v.Varyings[i].Copy(&v.Attributes[3+i])
		}
	}
}

// PerPixel makes a shader of a function of one fragment's varyings. It is
// simpler to write than span operations, and several times slower.
func PerPixel(shade func(varyings []float32) vec.Vec4) FragmentShader {
	if shade == nil {
		return func(f *Fragments) { f.Fail(errors.New("raster.PerPixel was given no function")) }
	}
	return func(f *Fragments) {
		n := f.Len()
		r, g, b, a := f.Color[0].Resize(n), f.Color[1].Resize(n), f.Color[2].Resize(n), f.Color[3].Resize(n)
		varyings := f.Stack.Float().Resize(MaxVaryings)[:len(f.Varyings)]
		for lane := range n {
			for i := range varyings {
				varyings[i] = f.Varyings[i].At(lane)
			}
			colour := shade(varyings)
			r[lane], g[lane], b[lane], a[lane] = colour.X, colour.Y, colour.Z, colour.W
		}
	}
}
