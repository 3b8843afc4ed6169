package pbr

import (
	"fmt"

	"github.com/regress/regress/internal/parallel"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/span"
	"github.com/regress/regress/texture"
)

// resize returns level 0 of a cube at another size, which is a power of two.
func resize(cube *texture.Texture, size int) (faces, error) {
	source := make(faces, texture.CubeFaces)
	for face := range source {
		source[face] = cube.Surface(0, face).Decode(texture.Rules{})
		for i, p := range source[face].Pix {
			if !isLight(p) {
				return nil, fmt.Errorf("face %v: %w", texture.Face(face), notLight(i%cube.Width, i/cube.Width, p))
			}
			source[face].Pix[i] = positive(p)
		}
	}
	fine := size
	for fine < cube.Width {
		fine *= 2
	}
	if fine != cube.Width {
		if err := magnify(source, fine); err != nil {
			return nil, err
		}
	}
	for source[0].Width > size {
		source = halve(source)
	}
	return source, nil
}

// magnify replaces the faces with larger ones, filtered across their edges.
func magnify(cube faces, size int) error {
	s, err := bindCube(cube)
	if err != nil {
		return err
	}
	copy(cube, paintCube(size, func(stack *span.Stack, dst *span.Vec3, _ texture.Face, direction *span.Vec3) {
		texel := stack.Vec4()
		s.SampleLevel(stack, texel, direction, stack.Uniform(0))
		*dst = *texel.XYZ()
	}))
	return nil
}

// paintCube makes a cube from a function of up to a span of texels of one face.
// It is given their unnormalised directions, whose major component is 1.
func paintCube(size int, paint func(stack *span.Stack, dst *span.Vec3, face texture.Face, direction *span.Vec3)) faces {
	cube := make(faces, texture.CubeFaces)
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

func bindCube(levels ...faces) (*sampler.Sampler, error) {
	t, err := texture.New(floats, levels...)
	if err != nil {
		return nil, err
	}
	return sampler.Bind(t, sampler.State{MaxLevel: sampler.AtMost(float32(len(levels) - 1))}, sampler.Profile{})
}
