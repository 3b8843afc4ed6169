package scan

import (
	"math"
	"slices"

	"github.com/regress/regress/internal/simd"
	"github.com/regress/regress/vec"
)

const (
	// LeastW keeps 1/w finite.
	LeastW = 0x1p-60
)

// Projected is vertices after the division by w.
type Projected struct {
	X, Y            []int32 // in subpixels
	Depth, InverseW []float32
	Perspective     bool // some w is not 1
}

// InPicture reports whether a vertex in clip space is in view, as most are.
func InPicture(p vec.Vec4) bool {
	return p.Z >= 0 && p.Z <= p.W && p.W >= LeastW && p.W <= math.MaxFloat32 &&
		vec.Abs(p.X) <= p.W && vec.Abs(p.Y) <= p.W
}

// Point returns where a vertex is in the picture.
func (v *Projected) Point(vertex uint32) Point { return Point{v.X[vertex], v.Y[vertex]} }

// Project adds the vertices that v lacks, snapped with ties to even, for a picture of that
// many pixels. It reports whether they are all in the picture.
func (v *Projected) Project(clip *[4][]float32, width, height int) (inPicture bool) {
	first, n := len(v.X), len(clip[0])
	for c := range clip {
		clip[c] = withRoom(clip[c], n)
	}
	v.X, v.Y, v.Depth, v.InverseW = withRoom(v.X, n), withRoom(v.Y, n), withRoom(v.Depth, n), withRoom(v.InverseW, n)
	var seen summary
	project(v.X[first:], v.Y[first:], v.Depth[first:], v.InverseW[first:], &seen,
		clip[0][first:], clip[1][first:], clip[2][first:], clip[3][first:],
		float64(width*subpixels/2), float64(height*subpixels/2))
	v.Perspective = v.Perspective || seen.perspective != summary{}.perspective
	return seen.outside == summary{}.outside
}

// Reset forgets the vertices, and keeps their memory.
func (v *Projected) Reset() { *v = Projected{v.X[:0], v.Y[:0], v.Depth[:0], v.InverseW[:0], false} }

// A summary is not 0 in the lanes that met such a vertex.
type summary struct{ outside, perspective [16]int32 }

// withRoom returns s with length n, and room for a kernel to run past that.
func withRoom[T any](s []T, n int) []T { return slices.Grow(s, n+simd.Lanes-len(s))[:n] }
