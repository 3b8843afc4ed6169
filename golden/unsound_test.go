package golden_test

import (
	"image"
	"image/color"
	"path/filepath"
	"testing"

	"github.com/regress/regress/golden"
	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/metric"
	"github.com/regress/regress/texture"
)

func errorOf[T any](_ T, err error) error { return err }

func TestAPictureThatCannotBeReadGivesItsCause(t *testing.T) {
	bounds, path := image.Rect(0, 0, 4, 4), filepath.Join(t.TempDir(), "a.png")
	good, grid := image.NewNRGBA(bounds), metric.Tiles(bounds.Max, 4)
	beyond := image.NewPaletted(bounds, color.Palette{color.Black})
	beyond.Pix[5] = 3
	for _, c := range []struct {
		img   image.Image
		cause string
	}{
		{nil, "is nil"}, {(*image.NRGBA)(nil), "is nil"}, {(*texture.Texture)(nil).Picture(), "is nil"},
		{image.NewPaletted(bounds, nil), "is a palette image with no palette"},
		{beyond, "uses colour 3, which its palette of 1 lacks"},
		{&image.RGBA{Rect: bounds, Stride: 16}, "has 0 bytes"},
	} {
		pairs := map[string][2]image.Image{"the golden ": {c.img, good}, "the picture ": {good, c.img}}
		for called, pair := range pairs {
			want, got := pair[0], pair[1]
			_, _, flipErr := metric.FLIP(want, got)
			for _, err := range []error{
				errorOf(golden.Judge(want, got, golden.Rules{})), errorOf(golden.ErrorMap(want, got, golden.Rules{})),
				errorOf(metric.Compare(want, got, grid)), errorOf(metric.Map(want, got, grid, nil)),
				errorOf(metric.SSIM(want, got)), flipErr,
			} {
				testenv.WantError(t, err, called+c.cause)
			}
		}
		testenv.WantError(t, golden.Save(path, c.img), "a.png", c.cause)
		testenv.WantError(t, texture.Save(path, texture.FromImage(c.img)), "a.png", "the texture is nil", "palette")
	}
}

func TestANilTextureGivesItsCause(t *testing.T) {
	var none *texture.Texture
	format := texture.Format{Layout: texture.RGBA8}
	for _, err := range []error{
		none.Check(), errorOf(texture.Encode("a.png", none)), errorOf(none.As(true).Convert(format)),
		errorOf(none.Map(nil)), errorOf(none.Cube()), errorOf(none.WithMips(texture.MipOptions{})),
		errorOf(none.Encode(t.Context(), format, true, texture.MipOptions{})),
	} {
		testenv.WantError(t, err, "the texture is nil")
	}
	testenv.WantError(t, errorOf(texture.New(format, []*texture.Image{nil})), "image 0 of level 0 is nil")
	testenv.WantError(t, errorOf(texture.New(format, []*texture.Image{{Width: 2, Height: 2}})), "cannot fill 2 x 2")
}
