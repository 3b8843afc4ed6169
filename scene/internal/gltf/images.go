package gltf

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/regress/regress/internal/enum"
	"github.com/regress/regress/internal/files"
	"github.com/regress/regress/internal/parallel"
	"github.com/regress/regress/texture"
)

// TexelsAtOnce bounds the textures that are worked on together, and so the memory that this takes on many cores.
const TexelsAtOnce = 1 << 25

// A usedImage is one that the scene uses. Its texture stays empty until all have been measured.
type usedImage struct {
	index   int // the first in the document that has these contents
	path    string
	data    []byte // if it has no path
	texture *texture.Texture
}

// An imageKey is equal for images that name the same contents.
type imageKey struct {
	pathOrURI string
	view      int
}

// findImage returns the texture that an image will be decoded into.
func (r *reader) findImage(index int) (*texture.Texture, error) {
	return once(r.images, r.Images, "images", index, func(source *imageSource) (_ *texture.Texture, err error) {
		found, key := usedImage{index: index, texture: new(texture.Texture)}, imageKey{view: -1}
		switch {
		case source.BufferView != nil:
			key.view = *source.BufferView
			found.data, _, err = r.view(key.view)
		case source.isEmbedded():
			key.pathOrURI = source.URI
			found.data, err = r.dir.read(source.URI)
		default:
			found.path, err = r.dir.locate(source.URI)
			key.pathOrURI = found.path
		}
		if err == nil && r.contents[key] == nil {
			r.contents[key] = found.texture
			r.undecoded = append(r.undecoded, found)
		}
		return r.contents[key], err
	})
}

// decodeImages first applies the limit to what the headers say.
func (r *reader) decodeImages() error {
	sizes, total := make([]int, len(r.undecoded)), 0
	for i, m := range r.undecoded {
		texels := m.measure()
		sizes[i] = cmp.Or(texels, TexelsAtOnce) // one of unknown size is decoded alone
		total += texels
	}
	if total > MaxTexels {
		return fmt.Errorf("its %d images have %d texels, over the limit of %d (%d images of 2048 x 2048)",
			len(sizes), total, MaxTexels, MaxTexels/(2048*2048))
	}
	return parallel.Batches(sizes, TexelsAtOnce, func(i int) error {
		m := r.undecoded[i]
		if err := m.decode(r.Images[m.index].name("embedded")); err != nil {
			return fmt.Errorf("images[%d]: %w", m.index, err)
		}
		return nil
	})
}

func (m usedImage) read() ([]byte, error) {
	if m.path == "" {
		return m.data, nil
	}
	return files.ReadRegular(m.path, MaxBytes)
}

// measure returns the texels that the header declares, or 0 if decoding is going to fail, and say why.
func (m usedImage) measure() int {
	width, height := texture.Measure(m.head())
	if width == 0 {
		data, _ := m.read()
		width, height = texture.Measure(data)
	}
	return width * height
}

// head returns enough of a file for nearly any header, or nothing.
func (m usedImage) head() []byte {
	const enough = 64 << 10
	if m.path == "" || files.CheckRegular(m.path) != nil {
		return nil
	}
	file, err := os.Open(m.path)
	if err != nil {
		return nil
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, enough))
	return head
}

func (m usedImage) decode(name string) error {
	data, err := m.read()
	if err != nil {
		return err
	}
	t, err := texture.ParseMap(data)
	switch {
	case err != nil:
		return files.Error(name, err)
	case t.Surfaces(0) != 1:
		return errors.New("it is not a 2D picture")
	}
	*m.texture = *t
	return nil
}

func (i *imageSource) isEmbedded() bool { return strings.HasPrefix(i.URI, "data:") }

func (i *imageSource) name(otherwise string) string {
	if i.URI == "" || i.isEmbedded() {
		return otherwise
	}
	return enum.Quote(i.URI)
}
