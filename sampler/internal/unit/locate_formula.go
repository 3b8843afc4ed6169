//go:build formula

package unit

import (
	"math"

	"github.com/regress/regress/internal/lane"
	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

// A triple is a position, a step or a size along u, v and w.
type triple = [3]float64

func widen(v vec.Vec3) triple { return triple{float64(v.X), float64(v.Y), float64(v.Z)} }

func load(planes *[3]doubles, i int) triple { return triple{planes[0][i], planes[1][i], planes[2][i]} }

func store(planes *[3]doubles, i int, v triple) {
	for k := range v {
		planes[k][i] = v[k]
	}
}

// byAxes has one loop for volumes, and one that does no work along w.
func byAxes(r *Rules, n int, body func(i, axes int)) {
	if r.Volume {
		for i := range lane.Each(n) {
			body(i, 3)
		}
		return
	}
	for i := range lane.Each(n) {
		body(i, 2)
	}
}

func storeAxes(planes *[3]doubles, axes, i int, v triple) {
	for k := range axes {
		planes[k][i] = v[k]
	}
}

// tame makes a coordinate safe to turn into an index.
func tame[F vec.Float](x F) F { return lane.If(x == x, lane.Clamp(x, -0x1p24, 0x1p24), 0) }

// received returns coordinates as they reach the unit.
func received(r *Rules, v vec.Vec3) vec.Vec3 {
	if r.Half {
		return vec.V3(lane.RoundToHalf(v.X), lane.RoundToHalf(v.Y), lane.RoundToHalf(v.Z))
	}
	return v
}

func round[F vec.Float](x F, rule Rounding) F {
	switch rule {
	case Unrounded:
		return x
	case HalfUp:
		return vec.Floor(x + 0.5)
	case HalfDown:
		return F(math.Ceil(float64(x - 0.5)))
	case HalfEven:
		return F(math.RoundToEven(float64(x)))
	case Down:
		return vec.Floor(x)
	}
	return 0
}

func layerOf(r *Rules, layer float32) float32 {
	if r.Arrayed {
		return lane.Clamp(round(layer, r.Layers), 0, r.LastLayer)
	}
	return 0
}

// onAxes leaves nothing along the axes that the texture lacks, but for a row of a 1D texture.
func onAxes(r *Rules, v vec.Vec3, row float32) vec.Vec3 {
	return vec.V3(v.X, lane.Pick(r.OneD, row, v.Y), lane.Pick(r.Volume, v.Z, 0))
}

//formula:kernel avx512
func locateFlat(b *batch, r *Rules, coord *span.Vec3, layer *span.Float, first, n int) {
	byAxes(r, n, func(i, axes int) {
		at := onAxes(r, received(r, coord.At(first+i)), 0.5)
		storeAxes(&b.at, axes, i, widen(vec.V3(tame(at.X), tame(at.Y), tame(at.Z))))
		b.surface[i] = 0
	})
	if r.Arrayed {
		for i := range lane.Each(n) {
			b.surface[i] = int32(layerOf(r, layer.At(first+i)))
		}
	}
}

//formula:kernel avx512
func takeFlatGradients(b *batch, r *Rules, dx, dy *span.Vec3, first, n int) {
	for i := range lane.Each(n) {
		store(&b.dx, i, widen(onAxes(r, dx.At(first+i), 0)))
		store(&b.dy, i, widen(onAxes(r, dy.At(first+i), 0)))
		b.diagonals[i] = 1
	}
}

// A face of a cube is named by its major axis, which is z if it is neither x nor y.
type face struct{ isX, isY, negative bool }

// faceOf returns the face that a direction hits. Ties go to z, then y, as Direct3D requires.
func faceOf(d vec.Vec3, tiesToX bool) face {
	x, y, z := vec.Abs(d.X), vec.Abs(d.Y), vec.Abs(d.Z)
	f := face{isX: x > y && x > z || tiesToX && x >= y && x >= z}
	f.isY = !f.isX && (y > z || tiesToX && y >= z)
	f.negative = f.pick(d.X, d.Y, d.Z) < 0
	return f
}

func (f face) pick(x, y, z float32) float32 { return lane.If(f.isX, x, lane.If(f.isY, y, z)) }

func (f face) number() float32 { return f.pick(0, 2, 4) + lane.If[float32](f.negative, 1, 0) }

// components returns a vector along the face's s, t and major axes, by the table in OpenGL 4.6 §8.13.
func (f face) components(d vec.Vec3) vec.Vec3 {
	sign := lane.If[uint32](f.negative, 1<<31, 0)
	flip := func(x float32) float32 { return math.Float32frombits(math.Float32bits(x) ^ sign) }
	s, t := f.pick(flip(-d.Z), d.X, flip(d.X)), lane.If(f.isY, flip(d.Z), -d.Y)
	return vec.V3(s, t, flip(f.pick(d.X, d.Y, d.Z)))
}

func (f face) surface(r *Rules, layer float32) float32 { return 6*layerOf(r, layer) + f.number() }

//formula:kernel
func locateOnCube(b *batch, r *Rules, coord, dx, dy *span.Vec3, layer *span.Float, first, n int) {
	for i := range lane.Each(n) {
		direction := received(r, coord.At(first+i))
		f := faceOf(direction, r.TiesToX)
		p := widen(f.components(direction))
		major := p[2]
		store(&b.at, i, triple{lane.Clamp((p[0]/major+1)*0.5, 0, 1), lane.Clamp((p[1]/major+1)*0.5, 0, 1)})
		b.surface[i] = int32(f.surface(r, layer.At(first+i)))
		project := func(gradient vec.Vec3) (step triple) {
			d := widen(f.components(gradient))
			for k := range 2 { // the quotient rule
				step[k] = (d[k]*major - p[k]*d[2]) / (2 * major * major)
			}
			return step
		}
		if b.byGradients {
			store(&b.dx, i, project(dx.At(first+i)))
			store(&b.dy, i, project(dy.At(first+i)))
		}
	}
}
