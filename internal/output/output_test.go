package output

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/texture"
)

func TestEveryPictureThatWeWriteIsKnownAgain(t *testing.T) {
	dir := t.TempDir()
	for _, layout := range []texture.Layout{texture.RGBA8, texture.RGBA16, texture.RGBA16F, texture.RGB32F} {
		for _, srgb := range []bool{false, true} {
			images := []*texture.Image{texture.NewImage(9, 5)}
			source := testenv.Must(texture.New(texture.Format{Layout: layout}, images))
			for _, extension := range []string{".png", ".hdr", ".exr", ".ktx2", ".dds"} {
				path := filepath.Join(dir, "a"+extension)
				testenv.Must(0, texture.Save(path, source.As(srgb)))
				if err := Check(nil, File{path, Picture}); err != nil {
					t.Errorf("%s, sRGB %v: %v", layout, srgb, err)
				}
			}
		}
	}
}

func TestWhatTheFirstReleaseWroteIsKnownAgain(t *testing.T) {
	own := append(Report("testdata/v1"), File{"testdata/v1/junit.xml", JUnit},
		File{"../../cmd/regress/testdata/frozen/v1/suite/sweep.golden.png", Picture})
	for _, f := range own {
		if head := testenv.Must(os.ReadFile(f.Path)); !f.Kind.starts(head) {
			t.Errorf("%s is not known", f.Path)
		}
	}
}

func TestAHardLinkIsTheSameFile(t *testing.T) {
	input := testenv.File(t, "a.png", "")
	link := filepath.Join(t.TempDir(), "b.png")
	if err := os.Link(input, link); err != nil {
		testenv.Missing(t, err.Error())
	}
	testenv.WantError(t, Check([]string{input}, File{link, Picture}), "this input would be replaced")
}
