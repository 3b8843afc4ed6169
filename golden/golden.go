// Package golden judges a picture against a stored one.
//
// In a test, [Assert] does all of it: it finds the golden, keeps a failing picture
// for approval, and updates on request. [Judge] is the verdict alone.
//
// It registers no flag and imports no renderer, so it suits any program's pictures.
package golden

import (
	"image"

	"github.com/regress/regress/texture"
)

// Load reads a picture from any file that package texture reads. It keeps the
// file's floats and colour profile for Judge, as texture.Texture.Picture does.
func Load(path string) (image.Image, error) {
	t, err := texture.Load(path)
	if err != nil {
		return nil, err
	}
	return t.Picture(), nil
}

// Save writes a picture atomically.
func Save(path string, img image.Image) error { return texture.Save(path, texture.FromImage(img)) }
