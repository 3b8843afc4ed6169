// Package fit explains a screenshot of the sweep: it searches for the engine's
// conventions and the faults under which our own shader gives the same codes.
//
// It shades a few hundred points inside each sphere and never draws a picture,
// so silhouettes, anti-aliasing and the background play no part.
package fit

import (
	"image"
	"math"

	"github.com/regress/regress/scene"
	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

// Each sphere is seen at allPoints, and at the first fewPoints while the search is wide.
const allPoints, fewPoints = 192, 40

// normal returns point i. Any run of them from the first covers the sphere evenly (Roberts's R2 sequence).
func normal(i int) vec.Vec3 {
	const reach = 0.88 // of the radius, to keep clear of the outline
	fraction := func(step float64) float32 {
		x := float64(step*float64(i)) + 0.5
		return float32(x - vec.Floor(x))
	}
	radius := float32(reach * vec.Sqrt(fraction(0.7548776662)))
	sin, cos := vec.SinCos(2 * math.Pi * fraction(0.5698402910))
	return vec.V3(radius*cos, radius*sin, vec.Sqrt(1-float32(radius*radius)))
}

// A Shot is what a screenshot shows of each sphere.
type Shot struct {
	Cell    float32 // its side, in pixels
	spheres []sphere
}

type sphere struct {
	codes [3][allPoints]float32
	// A point where the picture changes quickly counts for less, since it depends on just where it was sampled.
	weights [allPoints]float32
}

// halfWeight is the step between pixels, in codes, at which a point counts for half.
const halfWeight = 8

// grain returns the weighted mean step.
func (s *sphere) grain() float32 {
	var sum float32
	for _, weight := range s.weights {
		sum += weight
	}
	return float32(halfWeight * (allPoints/sum - 1))
}

// Observe finds the sweep in a picture. It returns nil if it is not there.
func Observe(img image.Image, sweep scene.Sweep) *Shot {
	p := newPicture(img)
	g, ok := p.locate(sweep)
	if !ok {
		return nil
	}
	shot, reach := &Shot{g.cell, make([]sphere, g.columns*g.rows)}, max(0.5, float32(g.cell/192))
	for i := range allPoints {
		n := normal(i)
		for k := range shot.spheres {
			x, y := g.point(k, vec.Vec2{X: n.X, Y: -n.Y}, g.radius())
			a, b, c, d := p.at(x-reach, y-reach), p.at(x+reach, y+reach), p.at(x-reach, y+reach), p.at(x+reach, y-reach)
			for channel, code := range a.Add(b).Add(c).Add(d).Scale(0.25).Array() {
				shot.spheres[k].codes[channel][i] = code
			}
			shot.spheres[k].weights[i] = 1 / (1 + float32(max(distance(a, b), distance(c, d))/halfWeight))
		}
	}
	return shot
}

// FillsPicture reports, at a glance, whether a picture is the sweep with no margins.
func FillsPicture(img image.Image, sweep scene.Sweep) bool {
	size := img.Bounds().Size()
	g, snug := filling(size, sweep)
	return snug && g.cell >= SmallestCell && newPicture(img).visible(g) > leastVisible
}

// A view is a shot at its first points, as spans.
type view struct {
	points  int
	taps    int       // how many normals are shaded for each point
	normals span.Vec3 // a point's are side by side
	codes   []span.Vec3
	weights []span.Float // those of a sphere's three channels add up to 1
}

// isSmall reports whether a point's patch covers so much of a sphere that one normal cannot stand for it.
func (s *Shot) isSmall() bool { return s.Cell < 72 }

func (s *Shot) view(points int) *view {
	taps := []vec.Vec2{{}}
	if s.isSmall() { // they have the patch's variance, in pixels
		taps = []vec.Vec2{{X: 0.92, Y: 0.38}, {X: -0.38, Y: 0.92}, {X: -0.92, Y: -0.38}, {X: 0.38, Y: -0.92}}
	}
	points = min(points, span.Width/len(taps))
	v := &view{points: points, taps: len(taps), codes: make([]span.Vec3, len(s.spheres)), weights: make([]span.Float, len(s.spheres))}
	for i := range points * len(taps) {
		tap := taps[i%len(taps)]
		n := normal(i / len(taps)).Add(vec.V3(tap.X, tap.Y, 0).Scale(1 / (scene.SphereRadius * s.Cell)))
		n.Z = vec.Sqrt(max(1-float32(n.X*n.X)-float32(n.Y*n.Y), 0.01))
		for c, component := range n.Normalize().Array() {
			v.normals[c].Resize(points * len(taps))[i] = component
		}
	}
	for k := range s.spheres {
		for c := range 3 {
			v.codes[k][c].Load(s.spheres[k].codes[c][:points])
		}
		w := v.weights[k].Load(s.spheres[k].weights[:points])
		w.Affine(w, 1/(3*w.Sum(points)), 0)
	}
	return v
}

// dot returns the weighted mean of a b over sphere k.
func (v *view) dot(stack *span.Stack, k int, a, b *span.Vec3) float32 {
	defer stack.Release(stack.Mark())
	sum := stack.Float().Dot(a, b)
	return sum.Mul(sum, &v.weights[k]).Sum(v.points)
}

// size returns the weighted mean of |a| over sphere k.
func (v *view) size(stack *span.Stack, k int, a *span.Vec3) float32 {
	defer stack.Release(stack.Mark())
	sum, next := stack.Float().Abs(&a[0]), stack.Float()
	sum.Add(sum, next.Abs(&a[1]))
	sum.Add(sum, next.Abs(&a[2]))
	return sum.Mul(sum, &v.weights[k]).Sum(v.points)
}
