package kernel

import (
	"math"

	"github.com/regress/regress/internal/simd"
	"github.com/regress/regress/vec"
)

const (
	// LeastW keeps 1/w finite.
	LeastW = 0x1p-60
	// farthest is the limit on a projected coordinate, in subpixels.
	farthest = 1 << 23
)

// Projected is vertices after the division by w.
type Projected struct {
	// The assembly knows this layout; see internal/kernelgen.
	Points          []Point
	Depth, InverseW []float32
	Perspective     bool // some w is not 1
}

// InPicture reports whether a vertex in clip space is in view, as most are.
func InPicture(p vec.Vec4) bool {
	return p.Z >= 0 && p.Z <= p.W && p.W >= LeastW && p.W <= math.MaxFloat32 && vec.Abs(p.X) <= p.W && vec.Abs(p.Y) <= p.W
}

// Project fills in the vertices from first on, snapped with ties to even, for a picture of that
// many pixels. It reports whether they are all in the picture.
func (v *Projected) Project(clip *[4][]float32, first, width, height int) (inPicture bool) {
	n := len(v.Points)
	xs, ys, zs, ws, depth, inverseW := clip[0][:n], clip[1][:n], clip[2][:n], clip[3][:n], v.Depth[:n], v.InverseW[:n]
	halfWidth, halfHeight := float64(width*subpixels/2), float64(height*subpixels/2)
	inPicture = true
	if end := first + (n-first)&^3; simd.Level >= simd.AVX2 && end > first {
		projectAVX2(v, clip, first, end, halfWidth, halfHeight, &inPicture)
		first = end
	}
	for i := first; i < n; i++ {
		x, y, w := float64(xs[i]), float64(ys[i]), ws[i]
		inPicture = inPicture && InPicture(vec.V4(xs[i], ys[i], zs[i], w))
		if depth[i], inverseW[i] = zs[i], 1; w != 1 {
			x, y = x/float64(w), y/float64(w)
			depth[i], inverseW[i], v.Perspective = zs[i]/w, 1/w, true
		}
		v.Points[i] = Point{snap((x + 1) * halfWidth), snap((y + 1) * halfHeight)}
	}
	return inPicture
}

func snap(x float64) int32 { return int32(math.RoundToEven(vec.Clamp(x, -farthest, farthest))) }
