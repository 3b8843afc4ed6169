package diagnose

import (
	"iter"
	"math"
	"slices"

	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// A greyCube is the luminance of one level of a cube, face after face.
type greyCube struct {
	size   int
	texels []float32
}

// A place is a texel of a cube.
type place struct {
	face texture.Face
	x, y int
}

func (p place) direction(size int) vec.Vec3 {
	return p.face.Direction(float32(p.x)+0.5, float32(p.y)+0.5, size)
}

// solidAngle is that of the texel, up to a constant.
func (p place) solidAngle(size int) float64 {
	s, t := float64(2*p.x+1-size)/float64(size), float64(2*p.y+1-size)/float64(size)
	squared := 1 + float64(s*s) + float64(t*t)
	return 1 / (squared * vec.Sqrt(squared))
}

// places yields the texels of a cube in the order that they are stored.
func places(size int) iter.Seq2[int, place] {
	return func(yield func(int, place) bool) {
		for i := range texture.CubeFaces * size * size {
			if !yield(i, place{texture.Face(i / (size * size)), i % size, i / size % size}) {
				return
			}
		}
	}
}

func paintCube(size int, texel func(place) float32) greyCube {
	c := greyCube{size, make([]float32, texture.CubeFaces*size*size)}
	for i, p := range places(size) {
		c.texels[i] = texel(p)
	}
	return c
}

// luminance takes NaN and negative light as none, and infinity as the half that overflowed.
func luminance(p vec.Vec4) float32 {
	const brightest = 1e15
	y := p.XYZ().Dot(vec.V3(0.2126, 0.7152, 0.0722)) // Rec. 709
	if y > brightest {
		return largestHalf
	}
	return vec.Clamp(y, 0, brightest)
}

// readLevel returns a level of the first layer, averaged down if it is larger than most.
func readLevel(t *texture.Texture, level, most int) greyCube {
	size, _, _ := t.Size(level)
	return average(size, min(size, most), func(yield func(place, float32) bool) {
		for face := range texture.CubeFaces {
			for y, row := range t.Surface(level, face).Rows(texture.Rules{}) {
				for x, texel := range row {
					if !yield(place{texture.Face(face), x, y}, luminance(texel)) {
						return
					}
				}
			}
		}
	})
}

// shrink averages the cube down, if it is larger than size.
func (c greyCube) shrink(size int) greyCube {
	if size >= c.size {
		return c
	}
	return average(c.size, size, func(yield func(place, float32) bool) {
		for i, p := range places(c.size) {
			if !yield(p, c.texels[i]) {
				return
			}
		}
	})
}

// average gathers the texels of a cube of size from into one of size to, by solid angle.
func average(from, to int, texels iter.Seq2[place, float32]) greyCube {
	out := greyCube{size: to}
	sums := make([]struct{ light, weight float64 }, texture.CubeFaces*to*to)
	for p, light := range texels {
		sum := &sums[out.index(place{p.face, p.x * to / from, p.y * to / from})]
		weight := p.solidAngle(from)
		sum.light += float64(weight * float64(light))
		sum.weight += weight
	}
	return paintCube(to, func(p place) float32 { return float32(sums[out.index(p)].light / sums[out.index(p)].weight) })
}

func (c greyCube) index(p place) int  { return (int(p.face)*c.size+p.y)*c.size + p.x }
func (c greyCube) at(p place) float32 { return c.texels[c.index(p)] }
func (c greyCube) peak() float32      { return slices.Max(c.texels) }

func (c greyCube) mean() (mean float32) {
	for _, face := range c.shrink(1).texels {
		mean += face / texture.CubeFaces
	}
	return mean
}

// panoramaMean returns the mean luminance of an equirectangular picture. It is
// taken from the pixels themselves, since a cube may miss some of a small sun.
func panoramaMean(s texture.Surface) float32 {
	var light, solidAngle float64
	for y, row := range s.Rows(texture.Rules{}) {
		sin, _ := vec.SinCos(math.Pi * (float32(y) + 0.5) / float32(s.Height))
		for _, p := range row {
			light += float64(float64(sin) * float64(luminance(p)))
			solidAngle += float64(sin)
		}
	}
	return float32(light / solidAngle)
}

// faceTowards returns the face that a direction meets.
func faceTowards(d vec.Vec3) texture.Face {
	axis, parts := 0, d.Array()
	for i := range parts {
		if vec.Abs(parts[i]) > vec.Abs(parts[axis]) {
			axis = i
		}
	}
	faces := [3][2]texture.Face{{0, 1}, {2, 3}, {4, 5}} // of each axis, the positive one first
	if parts[axis] < 0 {
		return faces[axis][1]
	}
	return faces[axis][0]
}

// sample filters bilinearly within the face that a direction meets.
func (c greyCube) sample(d vec.Vec3) float32 {
	face := faceTowards(d)
	s, t, major := face.Axes()
	between := func(along vec.Vec3) (first, second int, share float32) {
		return neighbours(float32((d.Dot(along)/d.Dot(major)+1)/2), c.size)
	}
	left, right, across := between(s)
	top, bottom, down := between(t)
	row := func(y int) float32 { return vec.Lerp(c.at(place{face, left, y}), c.at(place{face, right, y}), across) }
	return vec.Lerp(row(top), row(bottom), down)
}

// neighbours returns the texels either side of u, which runs from 0 to 1, and the second one's weight.
func neighbours(u float32, size int) (first, second int, share float32) {
	x := vec.Clamp(float32(u*float32(size))-0.5, 0, float32(size-1))
	return int(x), min(int(x)+1, size-1), x - vec.Floor(x)
}

// darkest is the share of the mean light below which quantization outweighs a texel's value.
const darkest = 0.02

// stops returns the cube as logarithms, so that a sun counts for no more than its surroundings.
func (c greyCube) stops() greyCube {
	floor := float32(darkest*c.mean()) + 1e-30 // which keeps the logarithm of a black cube finite
	return paintCube(c.size, func(p place) float32 { return vec.Log2(c.at(p) + floor) })
}

// medianAndDeviation returns the median of some values, and their mean distance from it. It reorders them.
func medianAndDeviation(values []float32) (median, distance float32) {
	slices.Sort(values)
	median = values[len(values)/2]
	for _, value := range values {
		distance += vec.Abs(value - median)
	}
	return median, distance / float32(len(values))
}

// contrast returns how far a cube is from flat, in stops.
func (c greyCube) contrast() float32 {
	_, distance := medianAndDeviation(c.shrink(32).stops().texels)
	return distance
}

// stopsToFraction turns a difference in stops into a relative difference.
func stopsToFraction(stops float32) float32 { return vec.Exp2(stops) - 1 }
