//go:build formula

package scan

import (
	"github.com/regress/regress/internal/lane"
)

//formula:kernel avx512
func setUp(s *Setup, triangles []Triangle, xs, ys []int32, cornerX, cornerY, floor int32) {
	const pixel = 1.0 / subpixels
	local := func(vertex uint32) Point { return Point{xs[vertex] - cornerX, ys[vertex] - cornerY} }
	for i := range lane.Each(len(triangles)) {
		t := triangles[int32(i)]
		a, b, c := local(t.A), local(t.B), local(t.C)
		s.vertex[0][i], s.vertex[1][i], s.vertex[2][i] = t.A, t.B, t.C
		s.x[i], s.y[i] = float32(a.X)*pixel, float32(a.Y)*pixel
		area := float64(b.X-a.X)*float64(c.Y-a.Y) - float64(b.Y-a.Y)*float64(c.X-a.X) // exactly twice it
		scale := subpixels / float32(area)
		s.ux[i], s.uy[i] = float32(c.Y-a.Y)*scale, float32(a.X-c.X)*scale
		s.vx[i], s.vy[i] = float32(a.Y-b.Y)*scale, float32(b.X-a.X)*scale

		a, b = downwards(a, b)
		b, c = downwards(b, c)
		a, b = downwards(a, b)
		s.top[i], s.bottom[i] = a.Y, min(c.Y, floor)
		s.topX[i], s.topY[i] = float64(a.X)*pixel, float64(a.Y)
		s.middleX[i], s.middleY[i] = float64(b.X)*pixel, float64(b.Y)
		s.bottomY[i] = float64(min(c.Y, floor))
		s.long[i], s.upper[i], s.lower[i] = slope(a, c), slope(a, b), slope(b, c)
	}
}

func downwards(p, q Point) (upper, lower Point) {
	x := lane.If(q.Y < p.Y, q.X, p.X)
	return Point{x, min(p.Y, q.Y)}, Point{p.X ^ q.X ^ x, max(p.Y, q.Y)}
}

func slope(from, to Point) float64 { return float64(to.X-from.X) / (float64(to.Y-from.Y) * subpixels) }
