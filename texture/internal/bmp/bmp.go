// Package bmp reads Windows bitmaps.
//
// It stands in for golang.org/x/image/bmp, which refuses run-length coding, 16 bits and most bit masks.
// ImageMagick and SDL write those by default.
package bmp

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"slices"

	"github.com/regress/regress/texture/internal/bitmap"
)

var le = binary.LittleEndian

const fileHeaderSize, coreHeaderSize, infoHeaderSize = 14, 12, 40

// Is reports whether a file starts as a bitmap does.
func Is(data []byte) bool {
	headerSizes := []uint32{coreHeaderSize, infoHeaderSize, 52, 56, 64, 108, 124}
	return len(data) >= fileHeaderSize+4 && string(data[:2]) == "BM" &&
		slices.Contains(headerSizes, le.Uint32(data[fileHeaderSize:]))
}

type compression uint32

const (
	none           compression = 0
	rle8           compression = 1
	rle4           compression = 2
	bitFields      compression = 3
	alphaBitFields compression = 6
)

type picture struct {
	width, height, bits int
	topDown             bool
	compression         compression
	masks               [4]uint32
	palette             [256][4]byte
	pixels              []byte
}

// Parse reads the headers of a file for which Is holds.
func Parse(data []byte) (*bitmap.File, error) {
	offset, size := int(le.Uint32(data[10:])), int(le.Uint32(data[fileHeaderSize:]))
	if offset > len(data) {
		return nil, bitmap.ErrTruncated
	}
	if offset < fileHeaderSize+size {
		return nil, fmt.Errorf("its pixels start at byte %d, inside its header", offset)
	}
	p := &picture{pixels: data[offset:]}
	p.readHeader(data[fileHeaderSize:offset], size)
	file := &bitmap.File{Width: p.width, Height: p.height, Sample: bitmap.Unorm8, Decode: p.decode}
	if err := bitmap.CheckSize(p.width, p.height); err != nil {
		return nil, err
	}
	switch {
	case p.compression == rle8 && p.bits == 8, p.compression == rle4 && p.bits == 4:
		return file, p.eachRun(func(int, int, int, func(int) byte) {})
	case p.compression == none && slices.Contains([]int{1, 2, 4, 8, 16, 24, 32}, p.bits),
		p.hasMasks() && slices.Contains([]int{16, 24, 32}, p.bits):
		return file, bitmap.CheckLength(len(p.pixels), (p.height-1)*p.stride()+(p.width*p.bits+7)/8)
	}
	return nil, bitmap.Unsupported(fmt.Sprintf("compression %d at %d bits a pixel", p.compression, p.bits), ".bmp")
}

// readHeader is given the header, of a size that says its version, and all that follows it up to the pixels.
func (p *picture) readHeader(header []byte, size int) {
	entrySize := 4
	if size == coreHeaderSize {
		p.width, p.height = int(le.Uint16(header[4:])), int(le.Uint16(header[6:]))
		p.bits, entrySize = int(le.Uint16(header[10:])), 3
	} else {
		height := int(int32(le.Uint32(header[8:])))
		p.width, p.height, p.topDown = int(int32(le.Uint32(header[4:]))), max(height, -height), height < 0
		p.bits, p.compression = int(le.Uint16(header[14:])), compression(le.Uint32(header[16:]))
	}
	for i := range p.palette {
		p.palette[i][3] = 0xff
		if entry := header[min(size+i*entrySize, len(header)):]; len(entry) >= 3 {
			p.palette[i] = [4]byte{entry[2], entry[1], entry[0], 0xff}
		}
	}
	switch {
	case p.hasMasks(): // they are at the same place, whether in the header or after it
		count := 3
		if size >= infoHeaderSize+16 || p.compression == alphaBitFields {
			count = 4
		}
		for c := range min(count, (len(header)-infoHeaderSize)/4) {
			p.masks[c] = le.Uint32(header[infoHeaderSize+4*c:])
		}
	case p.bits == 16:
		p.masks = [4]uint32{0x7c00, 0x3e0, 0x1f}
	case p.bits == 24:
		p.masks = [4]uint32{0xff0000, 0xff00, 0xff}
	default:
		p.masks = [4]uint32{0xff0000, 0xff00, 0xff, 0xff000000}
	}
}

func (p *picture) hasMasks() bool {
	return p.compression == bitFields || p.compression == alphaBitFields
}

func (p *picture) stride() int { return (p.width*p.bits + 31) / 32 * 4 }

// row returns where the file's row y belongs.
func (p *picture) row(pix []byte, y int) []byte {
	if !p.topDown {
		y = p.height - 1 - y
	}
	return pix[4*p.width*y:][:4*p.width]
}

func (p *picture) decode() ([]byte, error) {
	pix := make([]byte, 4*p.width*p.height)
	if p.compression == rle8 || p.compression == rle4 {
		return pix, p.decodeRuns(pix)
	}
	for y := range p.height {
		dst, src := p.row(pix, y), p.pixels[y*p.stride():]
		if p.bits > 8 {
			p.unmask(dst, src)
			continue
		}
		for x := range p.width {
			copy(dst[4*x:], p.palette[bitmap.Field(src, x, p.bits)][:])
		}
	}
	if p.compression == none && p.bits == 32 {
		bitmap.FillUnusedAlpha(pix)
	}
	return pix, nil
}

func (p *picture) unmask(dst, src []byte) {
	size := p.bits / 8
	for x := range p.width {
		var word [4]byte
		copy(word[:], src[x*size:][:size])
		pixel := [4]byte{3: 0xff}
		for c, mask := range p.masks {
			if mask != 0 {
				value := le.Uint32(word[:]) & mask >> bits.TrailingZeros32(mask)
				pixel[c] = bitmap.Widen(value, bits.OnesCount32(mask))
			}
		}
		*(*[4]byte)(dst[4*x:]) = pixel
	}
}
