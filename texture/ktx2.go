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
	supercompressionBasisLZ = 1
	supercompressionZstd    = 2
	supercompressionZlib    = 3
)

// The flags of the descriptor (Data Format Specification 1.3, section 5.8).
const dfdFlagsAt, dfdPremultiplied = 15, 1

func readKTX2(data []byte) (*Texture, error) {
	reader := bytes.NewReader(data[len(ktx2Magic):])
	var h ktx2Header
	if binary.Read(reader, le, &h) != nil {
		return nil, errTruncated
	}
	format, err := h.format(data)
	if err != nil {
		return nil, err
	}
	t := shaped(format, h.Width, h.Height, h.Depth, h.Faces, h.Layers)
	t.markOneD(h.Height == 0)
	t.Premultiplied = h.isPremultiplied(data)
	if err := t.checkShape(max(1, int(h.Levels))); err != nil {
		return nil, err
	}
	index := make([]ktx2Level, max(1, h.Levels))
	if binary.Read(reader, le, index) != nil {
		return nil, errTruncated
	}
	for level, entry := range index {
		if !holds(data, entry.Offset, entry.Length) {
			return nil, fmt.Errorf("truncated in level %d", level)
		}
		t.Levels = append(t.Levels, data[entry.Offset:][:entry.Length])
	}
	switch {
	case h.Supercompression == 0:
		return t, nil
	case h.Supercompression == supercompressionBasisLZ && h.Format == 0:
		if !holds(data, h.GlobalOffset, h.GlobalLength) {
			return nil, errors.New("truncated in its global data")
		}
		return t, t.expandBasisLZ(data[h.GlobalOffset:][:h.GlobalLength])
	}
	return t, t.inflateLevels(h.Supercompression)
}

// holds reports whether data has length bytes from offset.
func holds(data []byte, offset, length uint64) bool {
	return offset <= uint64(len(data)) && length <= uint64(len(data))-offset
}

func (h *ktx2Header) format(data []byte) (Format, error) {
	if h.Format == 0 {
		if !holds(data, uint64(h.DescriptorOffset), uint64(h.DescriptorLength)) {
			return Format{}, errTruncated
		}
		return basisFormat(data[h.DescriptorOffset:][:h.DescriptorLength], h.Supercompression)
	}
	format, known := vulkan.format(h.Format)
	if !known {
		return Format{}, fmt.Errorf("VkFormat %d is not supported "+
			"(scaled, 64-bit, video and 3D block formats are not); convert it with: ktx extract IN.ktx2 OUT.png",
			h.Format)
	}
	return format, nil
}

func (h *ktx2Header) isPremultiplied(data []byte) bool {
	flags := section(data, uint64(h.DescriptorOffset)+dfdFlagsAt, 1)
	return h.DescriptorLength > dfdFlagsAt && flags != nil && flags[0]&dfdPremultiplied != 0
}

// trustedBytes is the size of level 0 above which streams are proved sound before room is made for what they hold.
const trustedBytes = 64 << 20

func (t *Texture) inflateLevels(scheme uint32) error {
	if err := t.checkExpansion(len(t.Levels), len(t.Levels[0])+1); err != nil {
		return err
	}
	if t.levelBytes(0) > trustedBytes {
		for level, packed := range t.Levels {
			if err := inflate(io.Discard, scheme, packed, t.levelBytes(level)); err != nil {
				return fmt.Errorf("level %d: %w", level, err)
			}
		}
	}
	for level, packed := range t.Levels {
		size := t.levelBytes(level)
		out := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead)) // with less to spare, it would grow
		if err := inflate(out, scheme, packed, size); err != nil {
			return fmt.Errorf("level %d: %w", level, err)
		}
		t.Levels[level] = out.Bytes()
	}
	return nil
}

// inflate undoes supercompression, which must give exactly size bytes.
func inflate(dst io.Writer, scheme uint32, packed []byte, size int) (err error) {
	var stream io.Reader
	switch scheme {
	case supercompressionZstd:
		decoder, err := zstd.NewReader(bytes.NewReader(packed),
			zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(max(128<<20, uint64(size))))
		if err != nil {
			return err
		}
		defer decoder.Close()
		stream = decoder
	case supercompressionZlib:
		if stream, err = zlib.NewReader(bytes.NewReader(packed)); err != nil {
			return err
		}
	default:
		return fmt.Errorf("supercompression scheme %d is not supported", scheme)
	}
	n, err := io.CopyN(dst, stream, int64(size)+1)
	switch ended := err == io.EOF || err == io.ErrUnexpectedEOF; {
	case ended && n == int64(size):
		return nil
	case ended || err == nil:
		return fmt.Errorf("it does not expand to the %d bytes that its size calls for", size)
	}
	return err
}

func writeKTX2(t *Texture) ([]byte, error) {
	t, number, err := vulkan.storable(t)
	if err != nil {
		return nil, err
	}
	format, _ := vulkan.format(number) // Vulkan does not tell all of our layouts apart
	descriptor, typeSize := dataFormatDescriptor(format)
	if t.Premultiplied {
		descriptor[dfdFlagsAt] |= dfdPremultiplied
	}
	const writer = "KTXwriter\x00regress\x00"
	keys := padded(append(le.AppendUint32(nil, uint32(len(writer))), writer...), 4)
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
		Format: number, TypeSize: uint32(typeSize),
		Width: uint32(t.Width), Height: height, Depth: zeroForOne(t.Depth),
		Layers: zeroForOne(t.Layers), Faces: uint32(t.Faces), Levels: uint32(len(index)),
		DescriptorOffset: uint32(start), DescriptorLength: uint32(len(descriptor)),
		KeysOffset: uint32(start + len(descriptor)), KeysLength: uint32(len(keys)),
	})
	head, _ = binary.Append(head, le, index)
	copy(out, head)
	return out, nil
}

// zeroForOne is how a header says that a texture is not 3D, or not an array.
func zeroForOne(n int) uint32 {
	if n == 1 {
		return 0
	}
	return uint32(n)
}

func padded(data []byte, multiple int) []byte {
	return append(data, make([]byte, ceilDiv(len(data), multiple)*multiple-len(data))...)
}
