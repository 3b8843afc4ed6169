package cubemap

import (
	"fmt"

	"github.com/regress/regress/span"
	"github.com/regress/regress/texture"
)

// Resize returns level 0 of a cube at another size, which is a power of two.
func Resize(cube *texture.Texture, size int) (Faces, error) {
	source := make(Faces, texture.CubeFaces)
	for face := range source {
		source[face] = cube.Surface(0, face).Decode(texture.Rules{})
		for i, p := range source[face].Pix {
			if !isLight(p) {
				return nil, fmt.Errorf("face %v: %w", texture.Face(face), notLight(i%cube.Width, i/cube.Width, p))
			}
			source[face].Pix[i] = Positive(p)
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
		source = Halve(source)
	}
	return source, nil
}

// magnify replaces the faces with larger ones, filtered across their edges.
func magnify(cube Faces, size int) error {
	s, err := Bind(cube)
	if err != nil {
		return err
	}
	copy(cube, Paint(size, func(stack *span.Stack, dst *span.Vec3, _ texture.Face, direction *span.Vec3) {
		texel := stack.Vec4()
		s.SampleLevel(stack, texel, direction, stack.Uniform(0))
		*dst = *texel.XYZ()
	}))
	return nil
}
