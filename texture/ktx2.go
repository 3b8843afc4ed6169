package texture

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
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

const (
	supercompressionZstd = 2
	supercompressionZlib = 3
)

func readKTX2(data []byte) (*Texture, error) {
	reader := bytes.NewReader(data[len(ktx2Magic):])
	var h ktx2Header
	if binary.Read(reader, le, &h) != nil {
		return nil, errTruncated
	}
	if h.Format == 0 {
		return nil, errors.New("the Basis Universal formats (ETC1S and UASTC) are not supported; convert it with: ktx transcode --target rgba8 IN.ktx2 OUT.ktx2")
	}
	format, known := vulkan.format(h.Format)
	if !known {
		return nil, fmt.Errorf("VkFormat %d is not supported (scaled, 64-bit, video and 3D block formats are not); convert it with: ktx extract IN.ktx2 OUT.png", h.Format)
	}
	t := shaped(format, h.Width, h.Height, h.Depth, h.Faces, h.Layers)
	t.markOneD(h.Height == 0)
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
	if h.Supercompression == 0 {
		return t, nil
	}
	err := t.checkExpansion(len(index), len(t.Levels[0])+1)
	for level := 0; level < len(index) && err == nil; level++ {
		if t.Levels[level], err = inflate(h.Supercompression, t.Levels[level], t.levelBytes(level)); err != nil {
			err = fmt.Errorf("level %d: %w", level, err)
		}
	}
	return t, err
}

// inflate undoes supercompression, which must give exactly size bytes.
func inflate(scheme uint32, packed []byte, size int) (out []byte, err error) {
	var stream io.Reader
	switch scheme {
	case supercompressionZstd:
		decoder, err := zstd.NewReader(bytes.NewReader(packed), zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(max(128<<20, uint64(size))))
		if err != nil {
			return nil, err
		}
		defer decoder.Close()
		stream = decoder
	case supercompressionZlib:
		if stream, err = zlib.NewReader(bytes.NewReader(packed)); err != nil {
			return nil, err
		}
	default:
		return nil, fmt.Errorf("supercompression scheme %d is not supported", scheme)
	}
	out = make([]byte, size+1)
	n, err := io.ReadFull(stream, out)
	switch {
	case n == size && err == io.ErrUnexpectedEOF:
		return out[:size], nil
	case err == nil || err == io.EOF || err == io.ErrUnexpectedEOF:
		return nil, fmt.Errorf("it does not expand to the %d bytes that its size calls for", size)
	}
	return nil, err
}

func writeKTX2(t *Texture) ([]byte, error) {
	t, number, err := vulkan.storable(t)
	if err != nil {
		return nil, err
	}
	format, _ := vulkan.format(number) // Vulkan does not tell all of our layouts apart
	descriptor, typeSize := dataFormatDescriptor(format)
	const writer = "KTXwriter\x00regress\x00"
	keys := padded(append(le.AppendUint32(nil, uint32(len(writer))), writer...), 4)
	unlessOne := func(n int) uint32 { return uint32(n) * uint32(min(n-1, 1)) }
	index := make([]ktx2Level, len(t.Levels))
	start := len(ktx2Magic) + binary.Size(ktx2Header{}) + binary.Size(index)

	out := slices.Concat(make([]byte, start), descriptor, keys)
	alignment := layouts[format.Layout].blockBytes
	for alignment%4 != 0 {
		alignment *= 2
	}
	for level, data := range slices.Backward(t.Levels) { // the smallest first
		out = padded(out, alignment)
		index[level] = ktx2Level{uint64(len(out)), uint64(len(data)), uint64(len(data))}
		out = append(out, data...)
	}
	height := uint32(t.Height)
	if t.savesAsOneD() {
		height = 0
	}
	head, _ := binary.Append([]byte(ktx2Magic), le, ktx2Header{
		number, uint32(typeSize), uint32(t.Width), height, unlessOne(t.Depth), unlessOne(t.Layers), uint32(t.Faces), uint32(len(index)), 0,
		uint32(start), uint32(len(descriptor)), uint32(start + len(descriptor)), uint32(len(keys)), 0, 0,
	})
	head, _ = binary.Append(head, le, index)
	copy(out, head)
	return out, nil
}

func padded(data []byte, multiple int) []byte {
	return append(data, make([]byte, ceilDiv(len(data), multiple)*multiple-len(data))...)
}
