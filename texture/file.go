package texture

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/regress/regress/internal/files"
	"github.com/regress/regress/texture/internal/radiance"
)

// A container is a kind of file.
type container struct {
	name, extension, magic string
	read                   func([]byte) (*Texture, error)
	write                  func(*Texture) ([]byte, error) // nil if it is only read
}

var containers = []container{
	{"PNG", ".png", pngMagic, readPNG, writePNG},
	{"Radiance HDR", ".hdr", radiance.Magic, readRadiance, writeRadiance},
	{"KTX2", ".ktx2", ktx2Magic, readKTX2, nil},
}

// Load reads a texture or a picture. It goes by the file's contents, not its name.
func Load(path string) (*Texture, error) {
	data, err := files.Read(path, MaxBytes)
	if err != nil {
		return nil, err
	}
	t, err := Parse(data)
	return t, files.Error(path, err)
}

// Parse is Load for a file in memory. The texture may share data.
func Parse(data []byte) (*Texture, error) {
	var names []string
	for _, c := range containers {
		if bytes.HasPrefix(data, []byte(c.magic)) {
			t, err := c.read(data)
			if err == nil {
				err = t.Check()
			}
			if err != nil {
				return nil, fmt.Errorf("%s: %w", c.name, err)
			}
			return t, nil
		}
		names = append(names, c.name)
	}
	switch {
	case len(data) == 0:
		return nil, errors.New("the file is empty")
	case bytes.HasPrefix(data, []byte("version https://git-lfs")):
		return nil, errors.New("this is a Git LFS pointer; fetch the file with git lfs pull")
	}
	return nil, fmt.Errorf("not a known kind of picture (%s)", strings.Join(slices.Compact(names), ", "))
}

// Save writes a texture, atomically, in the container that the path's extension
// names. One that holds a single picture gets the first surface.
func Save(path string, t *Texture) error {
	if err := t.Check(); err != nil {
		return files.Error(path, err)
	}
	var extensions []string
	for _, c := range containers {
		if c.write == nil {
			continue
		}
		if strings.EqualFold(filepath.Ext(path), c.extension) {
			data, err := c.write(t)
			if err != nil {
				return files.Error(path, err)
			}
			return files.Write(path, data)
		}
		extensions = append(extensions, c.extension)
	}
	return fmt.Errorf("%s: the name must end in one of %s", path, strings.Join(extensions, " "))
}

// in returns the surface in another format.
func (s Surface) in(format Format) (Surface, error) {
	if s.Format == format {
		return s, nil
	}
	data, err := format.encode([]*Image{s.Decode(Rules{})})
	return Surface{format, s.Width, s.Height, data}, err
}

func readRadiance(data []byte) (*Texture, error) {
	file, err := radiance.Parse(data)
	if err != nil {
		return nil, err
	}
	t := flat(Format{Layout: RGBE}, file.Width, file.Height)
	if err := t.checkShape(1); err != nil {
		return nil, err
	}
	pixels, err := file.Decode()
	t.Levels = [][]byte{pixels}
	return t, err
}

func writeRadiance(t *Texture) ([]byte, error) {
	s, err := t.Surface(0, 0).in(Format{Layout: RGBE})
	if err != nil {
		return nil, err
	}
	return radiance.Encode(s.Width, s.Height, s.Data), nil
}
