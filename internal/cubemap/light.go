package cubemap

import (
	"context"
	"errors"
	"fmt"

	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// CheckSource says why an environment cannot be read, if it cannot.
func CheckSource(ctx context.Context, panorama *texture.Texture) error {
	if ctx == nil {
		return errors.New("the context is nil")
	}
	if panorama == nil {
		return errors.New("the panorama is nil")
	}
	if err := panorama.Check(); err != nil {
		return fmt.Errorf("the panorama: %w", err)
	}
	return nil
}

// maxRadiance keeps every sum of light finite. The sun is about 2e9 cd/m².
const maxRadiance = 1e15

func isLight(p vec.Vec4) bool { return vec.Abs(p.X)+vec.Abs(p.Y)+vec.Abs(p.Z) < maxRadiance }

func notLight(x, y int, p vec.Vec4) error {
	return fmt.Errorf("pixel (%d, %d) is (%g, %g, %g): light must be a number below %g",
		x, y, p.X, p.Y, p.Z, maxRadiance)
}

// Positive takes negative light for none, and sets alpha to 1.
func Positive(p vec.Vec4) vec.Vec4 {
	return vec.V4(vec.Clamp(p.X, 0, maxRadiance), vec.Clamp(p.Y, 0, maxRadiance), vec.Clamp(p.Z, 0, maxRadiance), 1)
}
