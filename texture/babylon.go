package texture

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image/png"
)

const babylonMagic = "\x86\x16\x87\x96\xf6\xd6\x96\x36"

type babylonHeader struct {
	Width     uint32
	ImageType string
	Specular  struct {
		Mipmaps []struct{ Position, Length uint32 }
	}
}

func readBabylonHeader(data []byte) (header babylonHeader, body []byte, err error) {
	text, body, found := bytes.Cut(data[len(babylonMagic):], []byte{0})
	if !found {
		return header, nil, errTruncated
	}
	if len(text) > 1<<20 {
		return header, nil, fmt.Errorf("a header of %d bytes is over the limit of 1 MiB", len(text))
	}
	if err := json.Unmarshal(text, &header); err != nil {
		return header, nil, fmt.Errorf("its header: %w", err)
	}
	return header, body, nil
}

// readBabylon reads a Babylon.js environment: a JSON header, a zero byte, and an
// RGBD picture for each face of each level, bottom row first.
func readBabylon(data []byte) (*Texture, error) {
	header, body, err := readBabylonHeader(data)
	if err != nil {
		return nil, err
	}
	if header.ImageType != "" && header.ImageType != "image/png" {
		return nil, fmt.Errorf("faces of type %q are not supported; export it again from the Babylon.js sandbox as PNG",
			header.ImageType)
	}
	t := shaped(Format{Layout: RGBA8, Packing: RGBD}, header.Width, header.Width, 1, CubeFaces, 1)
	t.Label = Unlabelled
	faces := header.Specular.Mipmaps
	if err := t.checkExpansion(len(faces)/CubeFaces, len(data)); err != nil {
		return nil, err
	}
	t.Levels = make([][]byte, len(faces)/CubeFaces)
	for i, face := range faces[:len(t.Levels)*CubeFaces] {
		level := i / CubeFaces
		if int(face.Position)+int(face.Length) > len(body) {
			return nil, fmt.Errorf("truncated in level %d", level)
		}
		size, _, _ := t.Size(level)
		picture, err := readSquarePNG(body[face.Position:][:face.Length], size)
		if err != nil {
			return nil, fmt.Errorf("level %d, face %v: %w", level, Face(i%CubeFaces), err)
		}
		for y := size - 1; y >= 0; y-- {
			stride := picture.Format.Bytes(size, 1)
			t.Levels[level] = append(t.Levels[level], picture.Levels[0][y*stride:][:stride]...)
		}
	}
	return t, nil
}

func readSquarePNG(data []byte, size int) (*Texture, error) {
	config, err := png.DecodeConfig(bytes.NewReader(data))
	if err == nil && (config.Width != size || config.Height != size) {
		return nil, fmt.Errorf("it is %d x %d, not %d x %d", config.Width, config.Height, size, size)
	}
	return readPNG(data, asStored)
}
