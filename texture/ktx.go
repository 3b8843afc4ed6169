package texture

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
)

const ktxMagic = "\xabKTX 11\xbb\r\n\x1a\n"

// ktxHeader is §2 of the KTX 1.0 specification, after the identifier.
type ktxHeader struct {
	Endianness                   uint32
	Type, TypeSize               uint32
	Format, Internal, BaseFormat uint32
	Width, Height, Depth         uint32
	Layers, Faces, Levels        uint32
	KeysLength                   uint32
}

var (
	glChannels = map[uint32]Layout{
		0x1903: "r", 0x1906: "a", 0x1907: "rgb", 0x1908: "rgba", 0x1909: "l", 0x190A: "la", 0x8227: "rg",
		0x80E0: "bgr", 0x80E1: "bgra", 0x8C40: "rgb", 0x8C42: "rgba",
	}
	glTypes = map[uint32]Layout{
		0x1400: "8s", 0x1401: "8", 0x1402: "16s", 0x1403: "16",
		0x1406: "32f", 0x140B: "16f", 0x8D61: "16f", 0x8367: "8",
	}
	// glPacked is by channels, then type.
	glPacked = map[Layout]map[uint32]Layout{
		"rgb": {0x8363: "b5g6r5", 0x8364: "r5g6b5", 0x8032: "b2g3r3", 0x8C3B: R11G11B10F, 0x8C3E: RGB9E5},
		"rgba": {
			0x8033: "a4b4g4r4", 0x8034: "a1b5g5r5", 0x8365: "r4g4b4a4", 0x8366: "r5g5b5a1",
			0x8368: "r10g10b10a2", 0x8035: "abgr8",
		},
		"bgra": {
			0x8033: "a4r4g4b4", 0x8034: "a1r5g5b5", 0x8365: "b4g4r4a4", 0x8366: "b5g5r5a1",
			0x8368: "b10g10r10a2", 0x8035: "argb8",
		},
	}
)

// format goes by the channels and type, which describe the bytes. Where they do
// not (compressed data, or Filament's files), it goes by the internal format.
func (h *ktxHeader) format() (Format, error) {
	format, known := openGL.format(h.Internal)
	channels := glChannels[h.Format]
	if packed, ok := glPacked[channels][h.Type]; ok {
		format.Layout, known = packed, true
	} else if channels != "" && glTypes[h.Type] != "" {
		format.Layout, known = channels+glTypes[h.Type], true
	}
	if !known {
		return format, fmt.Errorf("the OpenGL format %#x is not supported; "+
			"convert it with: PVRTexToolCLI -i IN.ktx -f r8g8b8a8 -o OUT.ktx", h.Internal)
	}
	const unsizedSRGB, unsizedSRGBAlpha = 0x8C40, 0x8C42
	saysSRGB := format.SRGB || h.Internal == unsizedSRGB || h.Internal == unsizedSRGBAlpha
	format.SRGB = saysSRGB && format.CanBeSRGB()
	return format, nil
}

// ktxOrder takes what follows the magic.
func ktxOrder(data []byte) binary.ByteOrder {
	if bytes.HasPrefix(data, []byte{4, 3, 2, 1}) {
		return binary.BigEndian
	}
	return le
}

func readKTX(data []byte) (*Texture, error) {
	data = data[len(ktxMagic):]
	order := ktxOrder(data)
	var h ktxHeader
	read, err := binary.Decode(data, order, &h)
	if err != nil || read+int(h.KeysLength) > len(data) {
		return nil, errTruncated
	}
	format, err := h.format()
	if err != nil {
		return nil, err
	}
	t := shaped(format, h.Width, h.Height, h.Depth, h.Faces, h.Layers)
	t.markOneD(h.Height == 0)
	if err := t.checkShape(max(1, int(h.Levels))); err != nil {
		return nil, err
	}
	data = data[read+int(h.KeysLength):]
	for level := range max(1, int(h.Levels)) {
		var texels []byte
		if texels, data = t.ktxLevel(level, data, order); texels == nil {
			return nil, fmt.Errorf("truncated in level %d", level)
		}
		if order != le && (h.TypeSize == 2 || h.TypeSize == 4) {
			swapBytes(texels, int(h.TypeSize))
		}
		t.Levels = append(t.Levels, texels)
	}
	t.detectHDR()
	return t, nil
}

// swapBytes reverses each whole word of that size.
func swapBytes(data []byte, size int) {
	for ; len(data) >= size; data = data[size:] {
		slices.Reverse(data[:size])
	}
}

// ktxLevel returns a copy of a level without its padding, or nil, and what follows it.
func (t *Texture) ktxLevel(level int, data []byte, order binary.ByteOrder) (texels, rest []byte) {
	if len(data) < 4+t.levelBytes(level) {
		return nil, nil
	}
	width, _, _ := t.Size(level)
	stated, size := int(order.Uint32(data)), t.levelBytes(level)
	row := t.Format.Bytes(width, 1)
	stride := ceilDiv(row, 4) * 4
	if t.Format.Compressed() || stated == size || stated*t.Faces == size { // some writers do not pad rows
		row, stride = size, size
	}
	texels, data = make([]byte, 0, size), data[4:]
	for len(texels) < size {
		if len(data) < row {
			return nil, nil
		}
		texels = append(texels, data[:row]...)
		data = data[min(len(data), ceilDiv(stride, 4)*4):]
	}
	return texels, data
}
