// Package golden judges a picture against a stored one.
//
// In a test, [Assert] does all of it: it finds the golden, keeps a failing picture
// for approval, and updates on request. [Judge] is the verdict alone.
//
// It registers no flag and imports no renderer, so it suits any program's pictures.
package golden

import (
	"image"
	"os"

	"github.com/regress/regress/internal/picture"
)

// Load reads a picture from any file that package texture reads. It keeps the file's floats
// and colour profile for Judge, and an OpenEXR file's other layers. That is placed in its display window.
func Load(path string) (image.Image, error) { return picture.Load(path) }

// Save writes a picture atomically. One from Load keeps all its layers or frames, in a file of the same kind.
func Save(path string, img image.Image) error { return picture.Save(path, img) }

// goldenExtension returns that of the golden whose path starts with stem. A golden that is
// there keeps its kind. A new one is OpenEXR if the picture is, since PNG has no floats or layers.
func goldenExtension(stem string, img image.Image) string {
	if _, err := os.Lstat(stem + ".png"); err == nil {
		return ".png"
	}
	return picture.Extension(img)
}
