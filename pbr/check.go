package pbr

import (
	"errors"
	"fmt"

	"github.com/regress/regress/texture"
)

func checkFaces(cube faces) error {
	if len(cube) != texture.CubeFaces {
		return fmt.Errorf("a cube has %d faces, not %d", texture.CubeFaces, len(cube))
	}
	for i, face := range cube {
		switch {
		case face == nil:
			return fmt.Errorf("face %d is nil", i)
		case face.Width < 1 || face.Width != face.Height || face.Width != cube[0].Width:
			return fmt.Errorf("face %d is %d x %d, but all must be squares of one size", i, face.Width, face.Height)
		case len(face.Pix) < face.Width*face.Height:
			return fmt.Errorf("face %d has only %d of its %d x %d texels", i, len(face.Pix), face.Width, face.Height)
		}
	}
	return nil
}

func (u Upload) check() error {
	if face := max(u.SwapFaces[0], u.SwapFaces[1]); face >= texture.CubeFaces {
		return fmt.Errorf("swap_faces: %d is not a face of a cube", face)
	}
	return nil
}

// need panics with the cause, since the functions that shade cannot return it.
func need(has bool, owner, field string) {
	if !has {
		panic(errors.New("pbr: the " + owner + " has no " + field))
	}
}
