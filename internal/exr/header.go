// Package exr reads and writes OpenEXR pictures, after "OpenEXR File Layout".
// PIZ and DWA have no specification but the OpenEXR library's source.
//
// Parse reads the main layer of the first part, which is what a texture is made of,
// and Open reads every layer of every part. Deep data, subsampled and chroma
// channels, B44 and HTJ2K are not read.
package exr

import (
	"errors"
	"fmt"
	"image"
)

// Magic starts every file.
const Magic = "\x76\x2f\x31\x01"

// The version field is a number in its low byte, and flags.
const (
	version       = 2
	tiledFlag     = 1 << 9
	longNamesFlag = 1 << 10
	deepFlag      = 1 << 11
	multipartFlag = 1 << 12
)

// Limits on what a file may ask for.
const (
	maxSide     = 1 << 20 // keeps products of sizes within 64 bits; callers have their own limit
	maxParts    = 256
	maxChannels = 1024
	maxChunks   = 1 << 21   // twice the 16 x 16 tiles of 2^28 texels
	maxScratch  = 128 << 20 // bytes to unpack one chunk in: 256 rows of 32768 float RGBA texels
	maxUnpacked = 16 << 30  // bytes in level 0, skipped channels included
)

// A File is one part of a file, whose header has been read. Order and Float are those of its main layer.
type File struct {
	Width, Height int    // of the data window
	Order         string // "r", "rg", "rgb", "rgba", "l", "la" or "a"
	Float         bool   // components are float32, not float16

	origin                  image.Point // of the data window
	part                    int
	main                    Layer
	channels                []channel
	compression             compression
	tiled, multipart        bool
	chunkWidth, chunkHeight int
	levelMode               byte
	data, offsets           []byte // the file, and its tail from the offset table on
}

var (
	errTruncatedHeader = errors.New("truncated in the header")
	errDeep            = unsupported("deep data", "--flatten")
)

// unsupported names a feature, and the options with which oiiotool removes it.
func unsupported(feature, options string) error {
	return fmt.Errorf("%s is not supported; convert it with: oiiotool IN.exr %s -o OUT.exr", feature, options)
}

// Parse reads the header of the first part.
func Parse(data []byte) (*File, error) {
	h, err := readHeaders(data)
	if err != nil {
		return nil, err
	}
	f, err := h.part(0, h.tables)
	if err != nil {
		return nil, err
	}
	if err := f.chooseMainLayer(); err != nil {
		return nil, err
	}
	return f, nil
}

// headers are those of a file's parts.
type headers struct {
	flags        uint32
	parts        []attributes // no more than maxParts
	count        int          // of all the parts
	data, tables []byte       // the file, and its tail from the first offset table on
}

func readHeaders(data []byte) (*headers, error) {
	r := reader{rest: data}
	magic, flags := r.bytes(len(Magic)), r.uint32()
	switch {
	case r.short:
		return nil, errTruncatedHeader
	case string(magic) != Magic:
		return nil, errors.New("not an OpenEXR file")
	case flags&^(tiledFlag|longNamesFlag|deepFlag|multipartFlag) != version:
		return nil, unsupported(fmt.Sprintf("version %#x", flags), "--compression zip")
	case flags&(deepFlag|multipartFlag) == deepFlag:
		return nil, errDeep
	}
	h := &headers{flags: flags, parts: []attributes{readAttributes(&r)}, count: 1, data: data}
	for flags&multipartFlag != 0 {
		next := readAttributes(&r)
		if next.count == 0 { // an empty header ends the list
			break
		}
		h.count++
		if h.count <= maxParts {
			h.parts = append(h.parts, next)
		}
	}
	if r.short {
		return nil, errTruncatedHeader
	}
	h.tables = r.rest
	return h, nil
}

// part reads the header of a part whose offset table starts the given tail of the file.
func (h *headers) part(index int, offsets []byte) (*File, error) {
	f := &File{part: index, data: h.data, offsets: offsets}
	f.tiled, f.multipart = h.flags&tiledFlag != 0, h.flags&multipartFlag != 0
	steps := []func(attributes) error{f.setKind, f.setWindow, f.setCompression, f.setTiles, f.setChannels}
	for _, step := range steps {
		if err := step(h.parts[index]); err != nil {
			return nil, err
		}
	}
	return f, nil
}

// attributes holds the values that matter in one part's header.
type attributes struct {
	name, chunkCount                               []byte
	displayWindow, chromaticities, pixelAspect     []byte
	count                                          int
	kind, dataWindow, compression, tiles, channels []byte
}

func readAttributes(r *reader) (a attributes) {
	for name := r.name(); len(name) > 0; name = r.name() {
		r.name() // the type, which the name implies
		value := r.bytes(r.int32())
		a.count++
		switch string(name) {
		case "type":
			a.kind = value
		case "name":
			a.name = value
		case "chunkCount":
			a.chunkCount = value
		case "displayWindow":
			a.displayWindow = value
		case "chromaticities":
			a.chromaticities = value
		case "pixelAspectRatio":
			a.pixelAspect = value
		case "dataWindow":
			a.dataWindow = value
		case "compression":
			a.compression = value
		case "tiles":
			a.tiles = value
		case "channels":
			a.channels = value
		}
	}
	return a
}

func badAttribute(name string) error {
	return fmt.Errorf("the %s attribute is missing or malformed", name)
}

func (f *File) setKind(a attributes) error {
	if !f.multipart {
		return nil // a single part's kind is in the version field
	}
	switch string(a.kind) {
	case "scanlineimage", "tiledimage":
		f.tiled = string(a.kind) == "tiledimage"
		return nil
	case "deepscanline", "deeptile":
		return errDeep
	}
	return badAttribute("type")
}

func (f *File) setWindow(a attributes) error {
	r := reader{rest: a.dataWindow}
	left, top, right, bottom := r.int32(), r.int32(), r.int32(), r.int32()
	if r.short {
		return badAttribute("dataWindow")
	}
	width, height := int64(right)-int64(left)+1, int64(bottom)-int64(top)+1
	if min(width, height) < 1 || max(width, height) > maxSide {
		return fmt.Errorf("a data window of %d x %d is out of range", width, height)
	}
	f.Width, f.Height, f.origin = int(width), int(height), image.Pt(left, top)
	return nil
}

func (f *File) setCompression(a attributes) error {
	if len(a.compression) != 1 {
		return badAttribute("compression")
	}
	code := int(a.compression[0])
	f.compression = compression{name: fmt.Sprint("type ", code)}
	if code < len(compressions) {
		f.compression = compressions[code]
	}
	if f.compression.unpack == nil {
		return unsupported(f.compression.name+" compression", "--compression zip")
	}
	return nil
}

// setTiles treats a run of scanlines as a tile as wide as the picture.
func (f *File) setTiles(a attributes) error {
	if !f.tiled {
		f.chunkWidth, f.chunkHeight = f.Width, f.compression.rows
		return nil
	}
	r := reader{rest: a.tiles}
	f.chunkWidth, f.chunkHeight = min(r.int32(), f.Width), min(r.int32(), f.Height)
	f.levelMode = r.byte()
	if r.short || f.chunkWidth < 1 || f.chunkHeight < 1 || f.levelMode&^roundUp > ripLevels {
		return badAttribute("tiles")
	}
	return nil
}
