package netpbm

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/regress/regress/texture/internal/bitmap"
)

var le, be = binary.LittleEndian, binary.BigEndian

// Parse reads the header of a file for which a test from Of holds.
func Parse(data []byte) (*bitmap.File, error) {
	s := &scanner{rest: data[2:]}
	h := s.header(data[1])
	switch {
	case s.err != nil:
		return nil, s.err
	case h.maximum < 1 || h.maximum > math.MaxUint16:
		return nil, fmt.Errorf("a maximum value of %d is outside the limits of 1 to %d", h.maximum, math.MaxUint16)
	case h.channels < 1 || h.channels > 4:
		return nil, fmt.Errorf("%d channels are outside the limits of 1 to 4", h.channels)
	}
	if err := bitmap.CheckSize(h.width, h.height); err != nil {
		return nil, err
	}
	file := &bitmap.File{Width: h.width, Height: h.height, Sample: bitmap.Unorm8}
	if h.maximum > math.MaxUint8 {
		file.Sample = bitmap.Unorm16
	}
	if h.isPlain() {
		file.Decode = func() ([]byte, error) { return h.decodePlain(s) }
		least := h.width * h.height * h.channels
		if !h.isBilevel() {
			least *= 2 // a space and a digit
		}
		return file, bitmap.CheckLength(len(s.rest), least)
	}
	size := h.height * h.stride()
	raster := s.raster(size)
	if err := bitmap.CheckLength(len(raster), size); err != nil {
		return nil, err
	}
	if wasWrittenAsText(data, raster, size) {
		return nil, errors.New(`every LF in its pixels has become CR LF; write it in binary mode, such as "wb"`)
	}
	file.Later = laterPictures(data[:len(data)-len(raster)], raster[size:], size)
	file.Decode = func() ([]byte, error) { return h.decodeRaw(raster) }
	if h.isFloat() {
		file.Sample, file.NoAlpha = bitmap.Float, true
		file.Decode = func() ([]byte, error) { return h.decodeFloats(raster), nil }
	}
	return file, nil
}

// wasWrittenAsText knows a file that Windows has changed by its extra bytes, which are one for each line.
func wasWrittenAsText(file, raster []byte, size int) bool {
	lines := bytes.Count(raster, []byte("\n"))
	return lines > 1 && len(raster) == size+lines &&
		bytes.Count(file, []byte("\n")) == bytes.Count(file, []byte("\r\n"))
}

// laterPictures counts those that follow the first under the same header, as a stream of frames has them.
func laterPictures(header, rest []byte, size int) (count int) {
	for ; bytes.HasPrefix(rest, header); count++ {
		rest = rest[min(len(rest), len(header)+size):]
	}
	return count
}

func (h *header) bits() int {
	switch {
	case h.isFloat():
		return 32
	case h.isBilevel():
		return 1
	case h.maximum > math.MaxUint8:
		return 16
	}
	return 8
}

func (h *header) stride() int { return (h.width*h.channels*h.bits() + 7) / 8 }

func (h *header) decodeRaw(raster []byte) ([]byte, error) {
	stride, bits := h.stride(), h.bits()
	return h.decodeRows(func(row []int, y int) error {
		for i := range row {
			row[i] = int(bitmap.Field(raster[y*stride:], i, bits))
		}
		return nil
	})
}

func (h *header) decodePlain(s *scanner) ([]byte, error) {
	longest := longestWord
	if h.isBilevel() { // its digits need no spaces
		longest = 1
	}
	return h.decodeRows(func(row []int, _ int) error {
		for i := 0; i < len(row) && s.err == nil; i++ {
			row[i] = s.wholeNumber(s.word(longest))
		}
		return s.err
	})
}

// decodeRows scales the samples that read gives for each row.
func (h *header) decodeRows(read func(row []int, y int) error) ([]byte, error) {
	size := max(1, h.bits()/8)
	top := 1<<(8*size) - 1
	codes := make([]uint16, h.maximum+1)
	for value := range codes {
		codes[value] = uint16((value*top + h.maximum/2) / h.maximum)
	}
	if h.isBilevel() { // 1 is ink
		codes[0], codes[1] = codes[1], codes[0]
	}
	pix, row := make([]byte, 0, 4*size*h.width*h.height), make([]int, h.width*h.channels)
	sources := bitmap.Sources(h.channels)
	for y := range h.height {
		if err := read(row, y); err != nil {
			return nil, err
		}
		for x := range h.width {
			for _, source := range sources {
				code := uint16(top)
				if source != bitmap.Opaque {
					value := row[x*h.channels+source]
					if value > h.maximum {
						return nil, fmt.Errorf("a value of %d is over its maximum of %d", value, h.maximum)
					}
					code = codes[value]
				}
				pix = append(pix, []byte{byte(code), byte(code >> 8)}[:size]...)
			}
		}
	}
	return pix, nil
}

// decodeFloats takes only the scale's sign, since its size is a unit for the values. Rows run from the bottom.
func (h *header) decodeFloats(raster []byte) []byte {
	var order binary.ByteOrder = be
	if h.scale < 0 {
		order = le
	}
	pix, sources := make([]byte, 0, 12*h.width*h.height), bitmap.Sources(h.channels)
	for y := h.height - 1; y >= 0; y-- {
		row := raster[y*h.stride():]
		for x := range h.width {
			for _, source := range sources[:3] {
				pix = le.AppendUint32(pix, order.Uint32(row[4*(x*h.channels+source):]))
			}
		}
	}
	return pix
}
