package scan

import (
	"math"
	"slices"

	"github.com/regress/regress/internal/lane"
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

// A Viewport takes device coordinates to subpixels.
type Viewport struct{ left, top, halfWidth, halfHeight float64 }

// NewViewport takes a rectangle in pixels.
func NewViewport(x, y, width, height float32) Viewport {
	const half = subpixels / 2
	return Viewport{float64(x * subpixels), float64(y * subpixels), float64(width * half), float64(height * half)}
}

// Snap returns the nearest subpixel, with ties to even.
func (v *Viewport) Snap(x, y float64) (int32, int32) {
	return snap(float64((x+1)*v.halfWidth) + v.left), snap(float64((y+1)*v.halfHeight) + v.top)
}

func snap(x float64) int32 {
	const farthest = 1 << 23
	return int32(math.RoundToEven(lane.Clamp(x, -farthest, farthest)))
}

// Append adds vertices in clip space, from that one on. It reports whether they are all in view.
func (v *Projected) Append(clip *[4][]float32, from int, view Viewport) (inPicture bool) {
	first, n := len(v.X), len(v.X)+len(clip[0])-from
	for c := range clip {
		clip[c] = withRoom(clip[c], len(clip[c]))
	}
	v.X, v.Y, v.Depth, v.InverseW = withRoom(v.X, n), withRoom(v.Y, n), withRoom(v.Depth, n), withRoom(v.InverseW, n)
	var seen summary
	project(v.X[first:], v.Y[first:], v.Depth[first:], v.InverseW[first:], &seen,
		clip[0][from:], clip[1][from:], clip[2][from:], clip[3][from:], &view)
	v.Perspective = v.Perspective || seen.perspective != summary{}.perspective
	return seen.outside == summary{}.outside
}

// Add adds a vertex that lies among those that v has.
func (v *Projected) Add(p Point, depth, inverseW float32) {
	v.X, v.Y = append(v.X, p.X), append(v.Y, p.Y)
	v.Depth, v.InverseW = append(v.Depth, depth), append(v.InverseW, inverseW)
}

// Truncate forgets all but that many vertices, and keeps their memory.
func (v *Projected) Truncate(n int) {
	*v = Projected{v.X[:n], v.Y[:n], v.Depth[:n], v.InverseW[:n], v.Perspective && n > 0}
}

// A summary is not 0 in the lanes that met such a vertex.
type summary struct{ outside, perspective [16]int32 }

// withRoom returns s with length n, and room for a kernel to run past that.
func withRoom[T any](s []T, n int) []T { return slices.Grow(s, n+simd.Lanes-len(s))[:n] }
