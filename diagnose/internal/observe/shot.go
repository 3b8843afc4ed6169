// Package observe finds the sweep in a screenshot, and reads a few hundred points inside each sphere.
// So silhouettes, anti-aliasing and the background play no part in a diagnosis.
package observe

import (
	"bytes"
	"image"
	"math"

	"github.com/regress/regress/scene"
	"github.com/regress/regress/vec"
)

const (
	reach     = 0.92 // how far out the points lie, in radii
	clearance = 1.5  // how many pixels from the outline a point must be to count
	// halfWeight is the step between pixels, in codes, at which a point counts for half.
	halfWeight = 8
)

// Normal returns the normal at point i of a sphere. Any run of points from the first covers the sphere's disc evenly.
// They follow Roberts's R2 sequence, whose two steps are 1/ρ and 1/ρ² for the plastic number ρ.
func Normal(i int) vec.Vec3 {
	fraction := func(step float64) float32 {
		x := float64(step*float64(i)) + 0.5
		return float32(x - vec.Floor(x))
	}
	radius := float32(reach * vec.Sqrt(fraction(0.7548776662)))
	sin, cos := vec.SinCos(2 * math.Pi * fraction(0.5698402910))
	return vec.V3(radius*cos, radius*sin, vec.Sqrt(1-float32(radius*radius)))
}

// A Shot is a screenshot in which the sweep has been found.
type Shot struct {
	picture picture
	grid    grid
}

// Find returns nil if the sweep is not in the picture.
func Find(img image.Image, sweep scene.Sweep) *Shot {
	p := newPicture(img)
	g, ok := p.locate(sweep)
	if !ok {
		return nil
	}
	return &Shot{p, g}
}

// FindLike is Find for a picture that may have its spheres just where s has them,
// though they are on a busy background, or too dark to find.
func (s *Shot) FindLike(img image.Image, sweep scene.Sweep) *Shot {
	const clearly = 0.7 // spheres found elsewhere must be this much nearer to those of s
	found, same := Find(img, sweep), &Shot{newPicture(img), s.grid}
	switch {
	case same.picture.width != s.picture.width || same.picture.height != s.picture.height:
		return found
	case found == nil && !same.picture.hasOnlySpheres(s.grid):
		return nil
	case found != nil && s.distance(found) < clearly*s.distance(same):
		return found
	}
	return same
}

// distance returns how many codes two shots' spheres differ by, summed over a few points.
func (s *Shot) distance(other *Shot) (sum float32) {
	for i := range 32 {
		normal := Normal(i)
		for k := range s.grid.columns * s.grid.rows {
			sum += distance(s.At(k, normal).Codes, other.At(k, normal).Codes)
		}
	}
	return sum
}

// FillsPicture reports, at a glance, whether a picture is the sweep with no margins.
func FillsPicture(img image.Image, sweep scene.Sweep) bool {
	g, noMargins := filling(img.Bounds().Size(), sweep)
	return noMargins && g.cell >= SmallestCell && newPicture(img).visible(g) > leastVisible
}

// Cell returns the side of a cell, in pixels.
func (s *Shot) Cell() float32 { return s.grid.cell }

// A Point is what a patch of about two pixels across shows.
type Point struct {
	Codes vec.Vec3
	// Weight is less where the picture changes quickly, since the codes then depend on just where they were read.
	Weight float32
	Step   float32 // how many codes the patch's corners differ by
	Black  [3]bool // in some of the patch, the channel is 0
}

// At returns the point of a sphere that has a normal. Spheres are numbered in reading order.
func (s *Shot) At(sphere int, normal vec.Vec3) Point {
	x, y := s.grid.point(sphere, vec.Vec2{X: normal.X, Y: -normal.Y}, s.grid.radius())
	half := max(0.5, float32(s.grid.cell/192)) // half a pixel at the standard size, and more in a larger picture
	p := s.picture
	a, b := p.at(x-half, y-half), p.at(x+half, y+half) // the ends of one diagonal
	c, d := p.at(x-half, y+half), p.at(x+half, y-half) // and of the other
	point := Point{Codes: a.Add(b).Add(c).Add(d).Scale(0.25), Step: max(distance(a, b), distance(c, d))}
	point.Weight = 1 / (1 + float32(point.Step/halfWeight))
	if inside := 1 - vec.Sqrt(1-float32(normal.Z*normal.Z)); inside*s.grid.radius() < clearance {
		point.Weight = 0
	}
	for corner := range 4 {
		dx, dy := float32(2*(corner%2)-1), float32(2*(corner/2)-1)
		for c, code := range p.pixel(int(x+dx), int(y+dy)).Array() {
			point.Black[c] = point.Black[c] || code <= black
		}
	}
	return point
}

// black is the highest code that counts as 0, which allows for dither.
const black = 1

// BlackPixels counts those of a sphere in which each channel is 0, away from its outline.
func (s *Shot) BlackPixels(sphere int) (count [3]int) {
	x, y := s.grid.point(sphere, vec.Vec2{}, 0)
	radius := min(float32(reach*s.grid.radius()), s.grid.radius()-2*clearance)
	for j := int(y - radius); j <= int(y+radius); j++ {
		for i := int(x - radius); i <= int(x+radius); i++ {
			dx, dy := float32(i)+0.5-x, float32(j)+0.5-y
			for c, code := range s.picture.pixel(i, j).Array() {
				if code <= black && float32(dx*dx)+float32(dy*dy) < radius*radius {
					count[c]++
				}
			}
		}
	}
	return count
}

// Equal reports whether two shots are of the same picture.
func (s *Shot) Equal(other *Shot) bool {
	return s.picture.width == other.picture.width && bytes.Equal(s.picture.pix, other.picture.pix)
}
