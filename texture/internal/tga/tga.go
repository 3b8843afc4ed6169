// Package tga reads Truevision TGA files, version 2.0 and earlier.
package tga

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/regress/regress/texture/internal/bitmap"
)

var le = binary.LittleEndian

type header struct {
	IDLength, HasPalette, Type uint8
	FirstEntry, Entries        uint16
	EntryBits                  uint8
	X, Y, Width, Height        uint16
	Bits, Descriptor           uint8
}

const headerSize = 18

// The values of Type.
const (
	mapped     = 1
	trueColour = 2
	grey       = 3
	runLength  = 8 // a flag, with one of those
)

// The parts of Descriptor.
const (
	alphaBits    = 0x0f
	fromRight    = 0x10
	fromTop      = 0x20
	interleaving = 0xc0
)

// Is reports whether a file starts with a header that makes sense, since TGA has no magic number.
func Is(data []byte) bool {
	var h header
	if _, err := binary.Decode(data, le, &h); err != nil {
		return false
	}
	if h.HasPalette > 1 || h.Width == 0 || h.Height == 0 || h.Descriptor&interleaving != 0 {
		return false
	}
	colourBits := []uint8{15, 16, 24, 32}
	switch h.Type &^ runLength {
	case mapped:
		return h.HasPalette == 1 && slices.Contains(colourBits, h.EntryBits) && (h.Bits == 8 || h.Bits == 16)
	case trueColour:
		return slices.Contains(colourBits, h.Bits)
	case grey:
		return h.Bits == 8 || h.Bits == 16
	}
	return false
}

type picture struct {
	header
	palette, pixels []byte
	alpha           alphaType
}

// An alphaType is field 24 of the extension area.
type alphaType uint8

const (
	unsaid        alphaType = 0
	ignored       alphaType = 1
	useful        alphaType = 3
	premultiplied alphaType = 4
)

func bytesOf(bits uint8) int { return (int(bits) + 7) / 8 }

// Parse reads the header of a file for which Is holds.
func Parse(data []byte) (*bitmap.File, error) {
	p := &picture{alpha: alphaTypeOf(data)}
	if _, err := binary.Decode(data, le, &p.header); err != nil {
		return nil, bitmap.ErrTruncated
	}
	start := headerSize + int(p.IDLength)
	end := start + int(p.HasPalette)*int(p.Entries)*bytesOf(p.EntryBits)
	if end > len(data) {
		return nil, bitmap.ErrTruncated
	}
	p.palette, p.pixels = data[start:end], data[end:]
	file := &bitmap.File{
		Width: int(p.Width), Height: int(p.Height), Sample: bitmap.Unorm8, Decode: p.decode,
		Premultiplied: p.alpha == premultiplied, Orientation: p.orientation(),
	}
	if err := bitmap.CheckSize(file.Width, file.Height); err != nil {
		return nil, err
	}
	return file, p.eachPacket(func([]byte, int) {})
}

func alphaTypeOf(data []byte) alphaType {
	const footerSize, fieldAt = 26, 494
	if len(data) < footerSize || !bytes.HasSuffix(data, []byte("TRUEVISION-XFILE.\x00")) {
		return unsaid
	}
	extension := int(le.Uint32(data[len(data)-footerSize:]))
	if extension == 0 || extension+fieldAt >= len(data) {
		return unsaid
	}
	return alphaType(data[extension+fieldAt])
}

func (h header) orientation() bitmap.Orientation {
	switch h.Descriptor & (fromRight | fromTop) {
	case fromTop:
		return bitmap.TopLeft
	case fromTop | fromRight:
		return bitmap.TopRight
	case fromRight:
		return bitmap.BottomRight
	}
	return bitmap.BottomLeft
}

// eachPacket gives stored pixels, and how many times they repeat. A packet may run from one row into the next.
func (p *picture) eachPacket(visit func(pixels []byte, repeats int)) error {
	const isRun = 0x80
	data, size, left := p.pixels, bytesOf(p.Bits), int(p.Width)*int(p.Height)
	if p.Type&runLength == 0 {
		err := bitmap.CheckLength(len(data), left*size)
		if err == nil {
			visit(data[:left*size], 1)
		}
		return err
	}
	for left > 0 {
		if len(data) == 0 {
			return bitmap.ErrTruncated
		}
		count, repeats := min(int(data[0]&^isRun)+1, left), 1
		if data[0]&isRun != 0 {
			count, repeats = 1, count
		}
		if len(data) < 1+count*size {
			return bitmap.ErrTruncated
		}
		visit(data[1:][:count*size], repeats)
		data, left = data[1+count*size:], left-count*repeats
	}
	return nil
}

func (p *picture) decode() ([]byte, error) {
	pix, size := make([]byte, 0, 4*int(p.Width)*int(p.Height)), bytesOf(p.Bits)
	var damage error
	err := p.eachPacket(func(pixels []byte, repeats int) {
		for stored := range slices.Chunk(pixels, size) {
			pixel, known := p.pixel(stored)
			if !known && damage == nil {
				damage = fmt.Errorf("a pixel is outside its palette of %d colours", p.Entries)
			}
			for range repeats {
				pix = append(pix, pixel[:]...)
			}
		}
	})
	if err != nil {
		return nil, err
	}
	if p.Descriptor&alphaBits == 0 && p.alpha < useful {
		bitmap.FillUnusedAlpha(pix)
	}
	return pix, damage
}

func (p *picture) pixel(stored []byte) (pixel [4]byte, known bool) {
	switch p.Type &^ runLength {
	case trueColour:
		pixel = p.colour(stored)
	case grey:
		pixel = [4]byte{stored[0], stored[0], stored[0], 0xff}
		copy(pixel[3:], stored[1:])
	case mapped:
		var index [2]byte
		copy(index[:], stored)
		entry, size := int(le.Uint16(index[:]))-int(p.FirstEntry), bytesOf(p.EntryBits)
		if entry < 0 || entry >= int(p.Entries) {
			return pixel, false
		}
		pixel = p.colour(p.palette[entry*size:][:size])
	}
	if p.alpha == ignored {
		pixel[3] = 0xff
	}
	return pixel, true
}

func (p *picture) colour(stored []byte) [4]byte {
	if len(stored) > 2 {
		pixel := [4]byte{stored[2], stored[1], stored[0], 0xff}
		copy(pixel[3:], stored[3:])
		return pixel
	}
	word := uint32(le.Uint16(stored))
	pixel := [4]byte{bitmap.Widen(word>>10&31, 5), bitmap.Widen(word>>5&31, 5), bitmap.Widen(word&31, 5), 0xff}
	if p.Descriptor&alphaBits != 0 {
		pixel[3] = bitmap.Widen(word>>15, 1)
	}
	return pixel
}
