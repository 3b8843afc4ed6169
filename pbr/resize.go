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
	t, err := texture.New(texture.Format{Layout: texture.RGB32F}, cube)
	if err != nil {
		return err
	}
	s, err := sampler.Bind(t, sampler.State{Mip: sampler.MipNone}, sampler.Profile{})
	if err != nil {
		return err
	}
	parallel.With(len(cube), func(stack *span.Stack, face int) {
		stack.Release(0)
		img, direction, texel := texture.NewImage(size, size), stack.Vec3(), stack.Vec4()
		for first := 0; first < len(img.Pix); first += span.Width {
			run := img.Pix[first:min(first+span.Width, len(img.Pix))]
			for i := range run {
				for c, x := range texture.Face(face).Direction(float32((first+i)%size)+0.5, float32((first+i)/size)+0.5, size).Array() {
					direction[c].Resize(len(run))[i] = x
				}
			}
			s.SampleLevel(stack, texel, direction, new(span.Float))
			for i := range run {
				run[i] = texel.At(i)
			}
		}
		cube[face] = img
	})
	return nil
}
