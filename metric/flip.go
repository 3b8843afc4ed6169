package metric

import (
	"image"
	"math"

	"github.com/regress/regress/internal/parallel"
	"github.com/regress/regress/metric/internal/strip"
	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

// FLIP returns the mean LDR FLIP error (Andersson et al. 2020), from 0 for no
// visible difference to 1, and a map of it. Transparent pixels are seen over
// black, and light beyond 1 is clipped. Areas to ignore are as for Compare.
func FLIP(want, got image.Image, ignore ...image.Rectangle) (mean float64, errorMap *image.Gray, err error) {
	p, err := newPair(want, got, ignore)
	if err != nil {
		return 0, nil, err
	}
	v, errorMap := p.plainView(), image.NewGray(p.bounds)
	tiles := v.tiles(flipWidth)
	sums := make([]float64, len(tiles))
	parallel.With(len(tiles), func(s *flipScratch, i int) {
		r := tiles[i]
		if v.same(r.Inset(-flipRadius)) {
			return
		}
		for k := range s.percepts {
			s.percepts[k].load(v, k, r)
		}
		for y := range r.Dy() {
			out, sum := errorMap.Pix[errorMap.PixOffset(r.Min.X, r.Min.Y+y):], 0.0
			for x, e := range s.errors(y).Values(r.Dx()) {
				out[x] = uint8(float32(255*e) + 0.5)
				sum += float64(e)
			}
			sums[i] += sum
		}
	})
	for _, sum := range sums {
		mean += sum
	}
	return mean / float64(area(p.bounds)), errorMap, nil
}

type flipScratch struct {
	percepts [2]percept
	stack    span.Stack
	result   span.Float
}

// errors returns row y of the tile.
func (s *flipScratch) errors(y int) *span.Float {
	st, a, b := &s.stack, &s.percepts[0], &s.percepts[1]
	defer st.Release(st.Mark())
	gap := func(f feature) *span.Float {
		d := st.Float().Sub(a.feature(st, y, f), b.feature(st, y, f))
		return d.Abs(d)
	}
	exponent := st.Float().Max(gap(edges), gap(points))
	exponent.Affine(exponent, 1/math.Sqrt2, 0).Sqrt(exponent).Affine(exponent, -1, 1).Clamp(exponent, 0, 1)

	// The smallest 40% of distances get 95% of the range.
	distance := colourDistance(st, a.colour(st, y), b.colour(st, y))
	distance.Affine(distance, 1/farthest, 0)
	distance.Min(st.Float().Affine(distance, 0.95/0.4, 0), st.Float().Affine(distance, 0.05/0.6, 0.95-0.4*0.05/0.6))
	return s.result.Clamp(strip.Power(st, distance, exponent), 0, 1)
}

// farthest is the distance between green and blue.
var farthest = func() float32 {
	st := new(span.Stack)
	return colourDistance(st, st.Vec3().Set(vec.V3(0, 1, 0)), st.Vec3().Set(vec.V3(0, 0, 1))).At(0)
}()

// colourDistance is HyAB to the power 0.7, for linear sRGB.
func colourDistance(st *span.Stack, a, b *span.Vec3) *span.Float {
	d := st.Vec3().Sub(huntLab(st, a), huntLab(st, b))
	distance := st.Float().Mul(&d[1], &d[1])
	distance.MulAdd(&d[2], &d[2], distance).Sqrt(distance).Add(distance, d[0].Abs(&d[0]))
	return strip.Power(st, distance, st.Uniform(0.7))
}

// huntLab is L*a*b* with the chroma scaled by lightness, for the Hunt effect.
func huntLab(st *span.Stack, rgb *span.Vec3) *span.Vec3 {
	const delta = 6.0 / 29
	f, lab := st.Vec3(), st.Vec3()
	for i, row := range toXYZ {
		t := st.Float().Plane(rgb, vec.V4(row.X, row.Y, row.Z, 0))
		root := strip.Power(st, t, st.Uniform(1.0/3))
		f[i].IfLess(st.Uniform(delta*delta*delta), t, root, st.Float().Affine(t, 1/(3*delta*delta), 4.0/29))
	}
	lab[0].Affine(&f[1], 116, -16)
	lab[1].Plane(f, vec.V4(5, -5, 0, 0)).Mul(&lab[1], &lab[0])
	lab[2].Plane(f, vec.V4(0, 2, -2, 0)).Mul(&lab[2], &lab[0])
	return lab
}
