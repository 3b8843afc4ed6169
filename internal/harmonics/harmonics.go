// Package harmonics reads the nine spherical harmonics that other tools bake, and audits them against a panorama.
//
// Bands above the second are left out, since diffuse light has next to nothing in them.
package harmonics

import (
	"github.com/regress/regress/pbr"
	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

const count = 9

// A Set is irradiance/π, as the colours of the weights 1, y, z, x, xy, yz, 3z² - 1, xz and x² - y².
type Set [count]vec.Vec3

var (
	bands = [count]int{0, 1, 1, 1, 2, 2, 2, 2, 2}
	// meanSquares are those of the weights, over the sphere.
	meanSquares = [count]float32{1, 1. / 3, 1. / 3, 1. / 3, 1. / 15, 1. / 15, 4. / 5, 1. / 15, 4. / 15}
)

func fromQuadrics(quadrics [3]span.Quadric) (s Set) {
	for i, colour := range pbr.Coefficients(quadrics) {
		s[i] = vec.V3(colour[0], colour[1], colour[2])
	}
	return s
}

// Quadrics returns red, green and blue as package pbr takes them.
func (s Set) Quadrics() (out [3]span.Quadric) {
	for c := range out {
		k := func(i int) float32 { return s[i].Array()[c] }
		out[c] = span.Quadric{
			One: k(0) - k(6),
			Y:   k(1), Z: k(2), X: k(3),
			XY: k(4), YZ: k(5), ZZ: 3 * k(6), XZ: k(7), XX: k(8), YY: -k(8),
		}
	}
	return out
}

// Axes say which direction of a panorama direction (x, y, z) shows: each of its parts is a row's dot product.
type Axes [3]vec.Vec3

var (
	plusX, plusY, plusZ = vec.Vec3{X: 1}, vec.Vec3{Y: 1}, vec.Vec3{Z: 1}
	unturned            = Axes{plusX, plusY, plusZ}
)

// String returns a name such as "(z, y, -x)".
func (a Axes) String() string {
	// A row is a signed axis, so its dot product with (1, 2, 3) numbers it from -3 to 3.
	name := func(row vec.Vec3) string {
		return [...]string{"-z", "-y", "-x", "", "x", "y", "z"}[int(row.Dot(vec.V3(1, 2, 3)))+3]
	}
	return "(" + name(a[0]) + ", " + name(a[1]) + ", " + name(a[2]) + ")"
}

// everyAxes returns the 48 symmetries of a cube.
func everyAxes() (all []Axes) {
	for _, order := range [...][3]int{{0, 1, 2}, {2, 1, 0}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}} {
		for signs := range 8 {
			var a Axes
			for i, axis := range order {
				a[i] = unturned[axis].Scale(float32(1 - 2*(signs>>i&1)))
			}
			all = append(all, a)
		}
	}
	return all
}

// InPanorama returns a set that is in some axes, in those of its panorama.
func (s Set) InPanorama(a Axes) Set {
	quadrics := s.Quadrics()
	for c, q := range quadrics {
		// twice is the quadric's symmetric bilinear form, doubled.
		twice := func(u, v vec.Vec3) float32 {
			rows := vec.V3(
				v.Dot(vec.V3(2*q.XX, q.XY, q.XZ)), v.Dot(vec.V3(q.XY, 2*q.YY, q.YZ)), v.Dot(vec.V3(q.XZ, q.YZ, 2*q.ZZ)))
			return u.Dot(rows)
		}
		x, y, z := a[0], a[1], a[2]
		linear := vec.V3(q.X, q.Y, q.Z)
		quadrics[c] = span.Quadric{
			XX: twice(x, x) / 2, YY: twice(y, y) / 2, ZZ: twice(z, z) / 2,
			XY: twice(x, y), XZ: twice(x, z), YZ: twice(y, z),
			X: linear.Dot(x), Y: linear.Dot(y), Z: linear.Dot(z), One: q.One,
		}
	}
	return fromQuadrics(quadrics)
}

// dot returns, for each band, the mean over the sphere of two sets' product, summed over the colours.
func (s Set) dot(other Set) (sums [3]float32) {
	for i, band := range bands {
		sums[band] += float32(meanSquares[i] * s[i].Dot(other[i]))
	}
	return sums
}

// size returns the root mean square over the sphere.
func (s Set) size() float32 {
	squares := s.dot(s)
	return vec.Sqrt(squares[0] + squares[1] + squares[2])
}

// plus returns s with each band of another set added, by its own factor.
func (s Set) plus(other Set, factors [3]float32) Set {
	for i, band := range bands {
		s[i] = s[i].Add(other[i].Scale(factors[band]))
	}
	return s
}

func every(factor float32) [3]float32 { return [3]float32{factor, factor, factor} }
