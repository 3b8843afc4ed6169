package texture

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
)

const ktx2Magic = "\xabKTX 20\xbb\r\n\x1a\n"

// ktx2Header is §3 of the KTX 2.0 specification, after the identifier.
type ktx2Header struct {
	Format, TypeSize                   uint32
	Width, Height, Depth               uint32
	Layers, Faces, Levels              uint32
	Supercompression                   uint32
	DescriptorOffset, DescriptorLength uint32
	KeysOffset, KeysLength             uint32
	GlobalOffset, GlobalLength         uint64
}

type ktx2Level struct{ Offset, Length, Uncompressed uint64 }

var errTruncated = errors.New("truncated")

// vulkanFormats are by VkFormat.
var vulkanFormats = map[uint32]Format{
	37: {RGBA8, false}, 43: {RGBA8, true}, 97: {RGBA16F, false}, 109: {RGBA32F, false}, 122: {R11G11B10F, false}, 123: {RGB9E5, false},
}

func readKTX2(data []byte) (*Texture, error) {
	reader := bytes.NewReader(data[len(ktx2Magic):])
	var h ktx2Header
	if binary.Read(reader, le, &h) != nil {
		return nil, errTruncated
	}
	format, known := vulkanFormats[h.Format]
	if !known || h.Supercompression != 0 {
		return nil, fmt.Errorf("VkFormat %d with supercompression %d is not supported", h.Format, h.Supercompression)
	}
	t := &Texture{Format: format, Width: int(h.Width), Height: max(1, int(h.Height)), Depth: max(1, int(h.Depth)), Faces: int(h.Faces), Layers: max(1, int(h.Layers))}
	if err := t.checkShape(max(1, int(h.Levels))); err != nil {
		return nil, err
	}
	index := make([]ktx2Level, max(1, h.Levels))
	if binary.Read(reader, le, index) != nil {
		return nil, errTruncated
	}
	for level, entry := range index {
		if entry.Offset > uint64(len(data)) || entry.Length > uint64(len(data))-entry.Offset {
			return nil, fmt.Errorf("truncated in level %d", level)
		}
		t.Levels = append(t.Levels, data[entry.Offset:][:entry.Length])
	}
	return t, nil
}
