// Package cubemap turns panoramas into cubes of light, and resizes those. It does no prefiltering.
package cubemap

import (
	"slices"

	"github.com/regress/regress/internal/parallel"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/span"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// Faces are the six sides of one level of a cube.
type Faces = []*texture.Image

// New returns black faces.
func New(size int) (cube Faces) {
	for pix := range slices.Chunk(texture.NewImage(size, texture.CubeFaces*size).Pix, size*size) {
		cube = append(cube, &texture.Image{Width: size, Height: size, Pix: pix})
	}
	return cube
}

// RelativeSolidAngle is that of a texel of any face, over that of one at its centre: the cube of the cosine.
func RelativeSolidAngle(x, y, size int) float32 {
	cos := texture.Face(0).Direction(float32(x)+0.5, float32(y)+0.5, size).X
	return cos * cos * cos
}

// Halve averages each 2 x 2 texels by their solid angles.
func Halve(cube Faces) Faces {
	size := cube[0].Width
	weights := make([]float32, size*size)
	parallel.For(size, func(y int) {
		for x := range size {
			weights[y*size+x] = RelativeSolidAngle(x, y, size)
		}
	})
	out := make(Faces, len(cube))
	parallel.For(len(cube), func(face int) {
		out[face] = texture.Paint(size/2, size/2, func(x, y int) (sum vec.Vec4) {
			for k := range 4 {
				i, j := 2*x+k%2, 2*y+k/2
				sum = sum.Add(cube[face].At(i, j).Scale(weights[j*size+i]))
			}
			return sum.XYZ().Scale(1 / sum.W).Vec4(1)
		})
	})
	return out
}

// Paint makes a cube from a function of up to a span of texels of one face.
// It is given their unnormalised directions, whose major component is 1.
func Paint(size int, paint func(stack *span.Stack, dst *span.Vec3, face texture.Face, direction *span.Vec3)) Faces {
	cube := make(Faces, texture.CubeFaces)
	parallel.With(len(cube), func(stack *span.Stack, face int) {
		cube[face] = texture.NewImage(size, size)
		across, down, major := texture.Face(face).Axes()
		for first := 0; first < size*size; first += span.Width {
			stack.Release(0)
			run := cube[face].Pix[first:min(first+span.Width, size*size)]
			direction, colour := stack.Vec3(), stack.Vec3()
			centre := func(i int) float32 { return float32(2*i+1-size) / float32(size) } // from -1 to 1
			for i := range run {
				s, t := centre((first+i)%size), centre((first+i)/size)
				for c, x := range major.Add(across.Scale(s)).Add(down.Scale(t)).Array() {
					direction[c].Resize(len(run))[i] = x
				}
			}
			paint(stack, colour, texture.Face(face), direction)
			for i := range run {
				run[i] = colour.At(i).Vec4(1)
			}
		}
	})
	return cube
}

// Bind returns a trilinear sampler of some levels, which filters across the edges of faces.
func Bind(levels ...Faces) (*sampler.Sampler, error) {
	t, err := texture.New(texture.Format{Layout: texture.RGB32F}, levels...)
	if err != nil {
		return nil, err
	}
	return sampler.Bind(t, sampler.State{MaxLevel: sampler.AtMost(float32(len(levels) - 1))}, sampler.Profile{})
}
