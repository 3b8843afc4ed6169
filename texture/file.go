package texture

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"path/filepath"
	"slices"
	"strings"

	"github.com/regress/regress/internal/exr"
	"github.com/regress/regress/internal/files"
	"github.com/regress/regress/texture/internal/bmp"
	"github.com/regress/regress/texture/internal/gif"
	"github.com/regress/regress/texture/internal/ifd"
	"github.com/regress/regress/texture/internal/jfif"
	"github.com/regress/regress/texture/internal/netpbm"
	"github.com/regress/regress/texture/internal/radiance"
	"github.com/regress/regress/texture/internal/tga"
	"github.com/regress/regress/texture/internal/tiff"
	"github.com/regress/regress/texture/internal/webp"
)

// A container is a kind of file.
type container struct {
	name, extension string
	is              func([]byte) bool // by the start of a file
	measure         func([]byte) image.Point
	read            func([]byte, reading) (*Texture, error)
	write           func(*Texture) ([]byte, error) // nil if it is only read
}

var containers = []container{
	{"PNG", ".png", starts(pngMagic), measurePNG, readPNG, writePNG},
	{"Radiance HDR", ".hdr", starts(radiance.Magic), measureRadiance, oneWay(readRadiance), writeRadiance},
	{"OpenEXR", ".exr", starts(exr.Magic), measureEXR, oneWay(readEXR), writeEXR},
	{"KTX2", ".ktx2", starts(ktx2Magic), measureKTX2, oneWay(readKTX2), writeKTX2},
	{"DDS", ".dds", starts(ddsMagic), measureDDS, oneWay(readDDS), writeDDS},
	{"KTX", ".ktx", starts(ktxMagic), measureKTX, oneWay(readKTX), nil},
	{"PVR", ".pvr", starts(pvrMagic), measurePVR, oneWay(readPVR), nil},
	{"ASTC", ".astc", starts(astcMagic), measureASTC, oneWay(readASTC), nil},
	{"Babylon environment", ".env", starts(babylonMagic), measureBabylon, oneWay(readBabylon), nil},
	{"JPEG", ".jpg", starts(jfif.Magic), measureJPEG, readJPEG, nil},
	screenshots("WebP", webp.Is, webp.Parse),
	screenshots("BMP", bmp.Is, bmp.Parse),
	screenshots("TIFF", starts(ifd.Magics...), tiff.Parse),
	screenshots("GIF", starts(gif.Magics...), gif.Parse),
	screenshots("PPM", netpbm.Of("36"), netpbm.Parse),
	screenshots("PGM", netpbm.Of("25"), netpbm.Parse),
	screenshots("PBM", netpbm.Of("14"), netpbm.Parse),
	screenshots("PAM", netpbm.Of("7"), netpbm.Parse),
	screenshots("PFM", netpbm.Of("Ff"), netpbm.Parse),
	screenshots("TGA", tga.Is, tga.Parse), // last, since it has no magic number
}

// A reading says whether a picture's EXIF orientation and gain map are applied.
type reading uint8

const (
	asShown reading = iota
	asStored
)

// oneWay adapts the reader of a kind of file that has no EXIF orientation and no gain map.
func oneWay(read func([]byte) (*Texture, error)) func([]byte, reading) (*Texture, error) {
	return func(data []byte, _ reading) (*Texture, error) { return read(data) }
}

// starts returns a test for the files that start with one of some magic numbers.
func starts(magics ...string) func([]byte) bool {
	return func(data []byte) bool {
		return slices.ContainsFunc(magics, func(magic string) bool { return bytes.HasPrefix(data, []byte(magic)) })
	}
}

// refusals are for files that are often taken for one of the above, by how they start.
var refusals = []struct{ magic, message string }{
	{"version https://git-lfs", "this is a Git LFS pointer; fetch the file with: git lfs pull"},
	{"sB", "Basis Universal is not supported; convert it with: basisu -unpack IN.basis"},
	{"4\x00\x00\x00", "PVR version 2 is not supported; " + pvrAdvice},
}

var errTruncated = errors.New("truncated")

// shaped returns a texture with a header's dimensions, in which all but the width may be 0 for 1.
func shaped(format Format, width, height, depth, faces, layers uint32) *Texture {
	return &Texture{
		Format: format, Width: int(width), Height: max(1, int(height)), Depth: max(1, int(depth)),
		Faces: max(1, int(faces)), Layers: max(1, int(layers)),
	}
}

// markOneD takes a header's word that a texture is 1D, if its shape agrees.
func (t *Texture) markOneD(said bool) { t.OneD = said && t.Height*t.Depth*t.Faces == 1 }

// savesAsOneD leaves out block formats, which no API has in 1D.
func (t *Texture) savesAsOneD() bool { return t.OneD && !t.Format.Compressed() }

// Load reads a texture or a picture. It goes by the file's contents, not its name.
// A picture is turned as its EXIF says, and an Ultra HDR JPEG becomes floats by its gain map.
// WebP needs a decoder to be registered, by importing package scene or golang.org/x/image/webp.
// A path with "{face}" in it reads six files as a cube.
func Load(path string) (*Texture, error) {
	if strings.Contains(path, facePlaceholder) {
		return loadFaces(path)
	}
	data, err := files.Read(path, MaxBytes)
	if err != nil {
		return nil, err
	}
	t, err := Parse(data)
	return t, files.Error(path, err)
}

// Parse is Load for a file in memory. The texture may share data.
func Parse(data []byte) (*Texture, error) { return parse(data, asShown) }

// ParseMap is Parse for an image in a model's material. As in an engine, an EXIF orientation
// and a gain map are not applied. Its alpha is straight, as materials expect.
func ParseMap(data []byte) (*Texture, error) {
	t, err := parse(data, asStored)
	if err != nil {
		return nil, err
	}
	return t.WithAlpha(false), nil
}

func parse(data []byte, how reading) (*Texture, error) {
	var names []string
	for _, c := range containers {
		if c.is(data) {
			t, err := c.read(data, how)
			if err == nil {
				err = t.Check()
			}
			if err != nil {
				return nil, fmt.Errorf("%s: %w", c.name, err)
			}
			t.Container, t.Premultiplied = c.name, t.Premultiplied && t.Format.hasAlpha()
			return t, nil
		}
		names = append(names, c.name)
	}
	if len(data) == 0 {
		return nil, errors.New("the file is empty")
	}
	for _, r := range refusals {
		if bytes.HasPrefix(data, []byte(r.magic)) {
			return nil, errors.New(r.message)
		}
	}
	return nil, fmt.Errorf("not a known kind of picture (%s); oiiotool converts most others", strings.Join(names, ", "))
}

// HoldsAll reports whether Save would keep every face, layer and level of t.
func HoldsAll(path string, t *Texture) bool {
	extension := strings.ToLower(filepath.Ext(path))
	return extension == ".ktx2" || extension == ".dds" || t != nil && t.Surfaces(0) == 1 && len(t.Levels) == 1
}

// Save writes a texture, atomically, in the container that the path's extension
// names. One that holds a single picture gets the first surface, and one that
// lacks the format gets a plain one that holds the same texels. Alpha is made straight for PNG. It is
// premultiplied for OpenEXR, but for floats that came from no file, which are written as they are.
func Save(path string, t *Texture) error {
	data, err := Encode(path, t)
	if err != nil {
		return err
	}
	return files.Write(path, data)
}

// Encode returns what Save would write.
func Encode(path string, t *Texture) ([]byte, error) {
	if err := t.Check(); err != nil {
		return nil, files.Error(path, err)
	}
	var extensions []string
	for _, c := range containers {
		if c.write == nil {
			continue
		}
		if strings.EqualFold(filepath.Ext(path), c.extension) {
			data, err := c.write(t)
			return data, files.Error(path, err)
		}
		extensions = append(extensions, c.extension)
	}
	return nil, fmt.Errorf("%s: the name must end in one of %s", path, strings.Join(extensions, " "))
}
