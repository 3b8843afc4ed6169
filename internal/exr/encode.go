package exr

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/klauspost/compress/zlib"

	"github.com/regress/regress/internal/parallel"
)

// Encode returns a file of ZIP-compressed scanlines, from pixels as Decode returns them.
func Encode(width, height int, order string, float bool, pixels []byte) []byte {
	var channels []channel
	for component, name := range strings.ReplaceAll(strings.ToUpper(order), "L", "Y") {
		channels = append(channels, channel{name: string(name), sample: componentType(float), component: component})
	}
	slices.SortFunc(channels, func(a, b channel) int { return cmp.Compare(a.name, b.name) })

	rows, lineSize := compressions[zipCode].rows, width*len(order)*componentType(float).size()
	chunks := make([][]byte, ceilDiv(height, rows))
	parallel.With(len(chunks), func(e *encoder, i int) {
		packed := e.pack(channels, lineSize, pixels[i*rows*lineSize:min((i+1)*rows, height)*lineSize])
		chunks[i] = slices.Concat(int32s(i*rows, len(packed)), packed)
	})

	head := encodeHeader(width, height, channels)
	offset := len(head) + 8*len(chunks)
	for _, chunk := range chunks {
		head = le.AppendUint64(head, uint64(offset))
		offset += len(chunk)
	}
	return slices.Concat(slices.Insert(chunks, 0, head)...)
}

func encodeHeader(width, height int, channels []channel) []byte {
	var list []byte
	for _, c := range channels {
		list = slices.Concat(list, []byte(c.name+"\x00"), int32s(int(c.sample), 0, 1, 1))
	}
	window, one := int32s(0, 0, width-1, height-1), le.AppendUint32(nil, math.Float32bits(1))
	return slices.Concat(
		[]byte(Magic), int32s(version),
		attribute("channels", "chlist", append(list, 0)),
		attribute("compression", "compression", []byte{zipCode}),
		attribute("dataWindow", "box2i", window),
		attribute("displayWindow", "box2i", window),
		attribute("lineOrder", "lineOrder", []byte{0}),
		attribute("pixelAspectRatio", "float", one),
		attribute("screenWindowCenter", "v2f", int32s(0, 0)),
		attribute("screenWindowWidth", "float", one),
		[]byte{0},
	)
}

func attribute(name, kind string, value []byte) []byte {
	return slices.Concat([]byte(name+"\x00"+kind+"\x00"), int32s(len(value)), value)
}

func int32s(values ...int) (out []byte) {
	for _, value := range values {
		out = le.AppendUint32(out, uint32(value))
	}
	return out
}

// An encoder is one thread's memory.
type encoder struct {
	raw, differences []byte
	deflated         bytes.Buffer
	deflater         *zlib.Writer
}

// pack returns a chunk's data, which is good until the next call.
func (e *encoder) pack(channels []channel, lineSize int, pixels []byte) []byte {
	raw, size := e.raw[:0], channels[0].sample.size()
	for line := range slices.Chunk(pixels, lineSize) {
		for _, c := range channels {
			for at := c.component * size; at < len(line); at += len(channels) * size {
				raw = append(raw, line[at:at+size]...)
			}
		}
	}
	differences, previous := e.differences[:0], byte(128)
	for start := range 2 {
		for at := start; at < len(raw); at += 2 {
			differences = append(differences, raw[at]-previous+128)
			previous = raw[at]
		}
	}
	e.raw, e.differences = raw, differences

	if e.deflater == nil {
		e.deflater = zlib.NewWriter(nil)
	}
	e.deflated.Reset()
	e.deflater.Reset(&e.deflated)
	e.deflater.Write(differences) // writing to a Buffer cannot fail
	e.deflater.Close()
	if e.deflated.Len() >= len(raw) {
		return raw
	}
	return e.deflated.Bytes()
}

// LooksEncoded reports whether a file starts with the very header that Encode would give it.
func LooksEncoded(head []byte) bool {
	f, err := Parse(head)
	return err == nil && bytes.HasPrefix(head, encodeHeader(f.Width, f.Height, f.channels))
}
