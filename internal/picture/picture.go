// Package picture reads files for comparison. Where a texture is one layer's data window,
// a picture is all that its file shows: every layer, in its place in the display window.
package picture

import (
	"bytes"
	"fmt"
	"image"
	"path/filepath"
	"slices"
	"strings"

	"github.com/regress/regress/internal/exr"
	"github.com/regress/regress/internal/files"
	"github.com/regress/regress/internal/sound"
	"github.com/regress/regress/texture"
)

// A file is a picture that keeps more of its file than its texture does.
type file struct {
	image.RGBA64Image // the main layer
	main              *texture.Texture
	path              string
	data              []byte        // the whole file, if the texture could not give it back
	layers            *exr.Contents // nil unless there is more to compare than main
	declares          []string      // metadata that bears on how it looks, and is not applied
}

// Texture is how texture.FromImage finds the floats.
func (f *file) Texture() *texture.Texture { return f.main }

// Load reads a picture.
func Load(path string) (image.Image, error) {
	if strings.Contains(path, "{face}") {
		cube, err := texture.Load(path)
		if err != nil {
			return nil, err
		}
		return cube.Picture(), nil
	}
	data, err := files.Read(path, texture.MaxBytes)
	if err != nil {
		return nil, err
	}
	img, _, err := Parse(path, data)
	return img, err
}

// LoadRegular is Load for a file that was found, and not named by the user. It never waits for a pipe.
func LoadRegular(path string) (image.Image, error) {
	if err := files.CheckRegular(path); err != nil {
		return nil, err
	}
	return Load(path)
}

// Parse is Load for a file in memory. The path is for messages. It also gives the texture's Container.
func Parse(path string, data []byte) (img image.Image, container string, err error) {
	f := &file{path: path}
	if err := f.read(data); err != nil {
		return nil, "", files.Error(path, err)
	}
	img = f.main.Picture()
	if f.data == nil && f.declares == nil {
		return img, f.main.Container, nil
	}
	f.RGBA64Image = img.(image.RGBA64Image)
	return f, f.main.Container, nil
}

const openEXR = "OpenEXR"

func (f *file) read(data []byte) (err error) {
	if bytes.HasPrefix(data, []byte(exr.Magic)) {
		contents, err := exr.Open(data)
		if err == nil && !isOneTexture(contents) {
			f.data, f.layers = data, contents
			f.main, err = mainLayer(contents, len(data))
		}
		if err != nil {
			return fmt.Errorf("%s: %w", openEXR, err)
		}
		f.declares = contents.Declares
	}
	if f.main == nil {
		if f.main, err = texture.Parse(data); err != nil {
			return err
		}
		if f.main.Format.Integer() { // limits that suit light would let an id of 1001 pass for 1000
			return fmt.Errorf("%v holds integers, which are compared only in OpenEXR files", f.main.Format)
		}
		f.declares = append(f.declares, declarations(f.main.Container, data)...)
	}
	if len(f.main.Unread) > 0 || f.main.Container == "JPEG" && f.main.Format.HighRange() {
		f.data = data
	}
	return nil
}

// isUnwritableHDR reports whether a texture has floats from a kind of file that we only read. A PNG would clip them.
func isUnwritableHDR(t *texture.Texture) bool {
	return t != nil && t.Format.HighRange() && slices.Contains([]string{"JPEG", "PFM", "TIFF"}, t.Container)
}

// isOneTexture reports whether a file is one colour layer that fills its display window.
func isOneTexture(c *exr.Contents) bool {
	main := c.Layers[0]
	isColour := main.Order == "rgb" || main.Order == "rgba"
	return len(c.Layers) == 1 && isColour && main.Window() == c.Display && !c.Mips && c.Unread == nil
}

// Extension returns that of the kind of file in which a picture is best stored.
func Extension(img image.Image) string {
	if isEXR(img) || isUnwritableHDR(carried(img)) {
		return ".exr"
	}
	return ".png"
}

// Save writes a picture atomically. If the path suits it, one that was read from a file keeps all of that file.
func Save(path string, img image.Image) error {
	if err := sound.Picture("the picture", img); err != nil {
		return files.Error(path, err)
	}
	if f, ok := img.(*file); ok && f.data != nil && f.suits(path) {
		return files.Write(path, f.data)
	}
	return texture.Save(path, texture.FromImage(img))
}

func (f *file) suits(path string) bool {
	extensions := map[string][]string{
		openEXR: {".exr"}, "PNG": {".png"}, "JPEG": {".jpg", ".jpeg"}, "GIF": {".gif"}, "WebP": {".webp"},
		"TIFF": {".tif", ".tiff"},
	}
	return slices.Contains(extensions[f.main.Container], strings.ToLower(filepath.Ext(path)))
}

func isEXR(img image.Image) bool {
	t := carried(img)
	return t != nil && t.Container == openEXR
}

// carried returns the texture that a picture carries, if any.
func carried(img image.Image) *texture.Texture {
	if carrier, ok := img.(interface{ Texture() *texture.Texture }); ok {
		return carrier.Texture()
	}
	return nil
}

// Unpacked returns 8-bit RGBA as the light that is packed in it. Any other picture stays as it is,
// so that a packed one can be compared with one of floats.
func Unpacked(img image.Image, packing texture.Packing) image.Image {
	if packing == texture.Unpacked || img.Bounds().Empty() {
		return img
	}
	t := texture.FromImage(img)
	if t.Format.Precision() != texture.Unorm8 || t.Format.Channels() != 4 {
		return img
	}
	t = t.As(false)
	t.Format.Packing, t.Premultiplied = packing, false
	return t.Picture()
}
