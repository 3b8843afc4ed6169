package scene

import (
	"context"
	"image"
	"testing"

	"github.com/regress/regress/internal/testenv"
)

func errorOf[T any](_ T, err error) error { return err }

func TestBadArgumentsAreNamed(t *testing.T) {
	ctx := t.Context()
	var noContext context.Context
	var noFrame *Frame
	var noRenderer *Renderer
	for _, c := range []struct {
		err   error
		cause string
	}{
		{errorOf(Render(noContext, Default())), "context is nil"},
		{errorOf(new(Renderer).Bake(noContext, Default())), "context is nil"},
		{errorOf(Render(ctx, Case{})), "samples"},
		{errorOf(noRenderer.Prepare(ctx, Default())), "Renderer is nil"},
		{errorOf(noRenderer.Trace(ctx, Default(), image.Point{})), "Renderer is nil"},
		{errorOf(noFrame.Picture(ctx)), "did not come from"},
		{errorOf(new(Frame).Light(ctx)), "did not come from"},
		{new(Frame).Save(ctx, "unwritten.exr"), "did not come from"},
		{errorOf(Load("", Override{})), "Override did not come from"},
		{errorOf(Reading{}.Apply(nil)), "texture is nil"},
		{errorOf(Reading{Space: 9}.Apply(testenv.Must(LoadTexture(checker)))), "color_space"},
	} {
		testenv.WantError(t, c.err, c.cause)
	}
}
