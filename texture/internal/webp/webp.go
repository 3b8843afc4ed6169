// Package webp reads WebP's container (RFC 9649, section 2), and has package image decode the picture in it.
//
// It does not import the decoder, golang.org/x/image/webp, so that users of package golden do not gain its module.
// Package scene and the command register it.
package webp

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/draw"

	"github.com/regress/regress/texture/internal/bitmap"
)

var le = binary.LittleEndian

const riffHeaderSize, chunkHeaderSize = 12, 8

// Is reports whether a file starts as WebP does.
func Is(data []byte) bool {
	return len(data) >= riffHeaderSize && string(data[:4]) == "RIFF" && string(data[8:12]) == "WEBP"
}

type chunk struct {
	kind string
	data []byte
}

func eachChunk(data []byte, visit func(chunk) error) error {
	for len(data) >= chunkHeaderSize {
		length := int(le.Uint32(data[4:]))
		if length > len(data)-chunkHeaderSize {
			return bitmap.ErrTruncated
		}
		if err := visit(chunk{string(data[:4]), data[chunkHeaderSize:][:length]}); err != nil {
			return err
		}
		data = data[min(len(data), chunkHeaderSize+length+length%2):]
	}
	return nil
}

func (c chunk) appendTo(out []byte) []byte {
	out = le.AppendUint32(append(out, c.kind...), uint32(len(c.data)))
	out = append(out, c.data...)
	return append(out, make([]byte, len(c.data)%2)...)
}

// A frame is a still picture, or the first of an animation.
type frame struct {
	corner        image.Point
	alpha, colour chunk
}

func (f *frame) take(c chunk) error {
	switch c.kind {
	case "ALPH":
		f.alpha = c
	case "VP8 ", "VP8L":
		f.colour = c
	}
	return nil
}

func uint24(b []byte) int { return int(b[0]) | int(b[1])<<8 | int(b[2])<<16 }

const canvasHeaderSize, frameHeaderSize = 10, 16

// Parse reads the chunks of a file for which Is holds.
func Parse(data []byte) (*bitmap.File, error) {
	end := chunkHeaderSize + int(le.Uint32(data[4:]))
	if end > len(data) || end < riffHeaderSize {
		return nil, fmt.Errorf("%w: it has %d bytes, and declares %d", bitmap.ErrTruncated, len(data), end)
	}
	file := &bitmap.File{Sample: bitmap.Unorm8}
	var first frame
	err := eachChunk(data[riffHeaderSize:end], func(c chunk) error {
		switch {
		case c.kind == "VP8X" && len(c.data) >= canvasHeaderSize:
			file.Width, file.Height = uint24(c.data[4:])+1, uint24(c.data[7:])+1
		case c.kind == "ICCP":
			file.ICC = c.data
		case c.kind == "EXIF":
			file.Orientation = bitmap.EXIFOrientation(c.data)
		case c.kind == "ANMF" && first.colour.data != nil:
			file.Later++
		case c.kind == "ANMF" && len(c.data) >= frameHeaderSize:
			first.corner = image.Pt(uint24(c.data), uint24(c.data[3:])).Mul(2)
			return eachChunk(c.data[frameHeaderSize:], first.take)
		}
		return first.take(c)
	})
	if err != nil {
		return nil, err
	}
	size, err := first.size()
	if err != nil {
		return nil, err
	}
	if file.Width == 0 {
		file.Width, file.Height = size.X, size.Y
	}
	canvas, place := image.Rect(0, 0, file.Width, file.Height), image.Rectangle{Max: size}.Add(first.corner)
	if !place.In(canvas) || place != canvas && file.Later == 0 && first.corner == (image.Point{}) {
		return nil, fmt.Errorf("its picture of %d x %d does not fit its canvas of %d x %d",
			size.X, size.Y, file.Width, file.Height)
	}
	file.Decode = func() ([]byte, error) { return first.decode(canvas, place) }
	return file, bitmap.CheckSize(size.X, size.Y)
}

// size reads the header of the frame's bitstream (RFC 9649, section 3.4; RFC 6386, section 9.1).
func (f *frame) size() (image.Point, error) {
	const sideMask = 1<<14 - 1
	data := f.colour.data
	if f.colour.kind == "VP8L" && len(data) >= 5 {
		sides := int(le.Uint32(data[1:]))
		return image.Pt(sides&sideMask+1, sides>>14&sideMask+1), nil
	}
	if len(data) < 10 {
		return image.Point{}, errors.New("it holds no picture")
	}
	size := image.Pt(int(le.Uint16(data[6:])&sideMask), int(le.Uint16(data[8:])&sideMask))
	// Each macroblock's modes take over two bits of the first partition, since their probabilities are fixed.
	partition := min(uint24(data)>>5, len(data))
	if 2*(size.X/16)*(size.Y/16) > 8*partition {
		return size, fmt.Errorf("%d bytes of data cannot hold %d x %d pixels", len(data), size.X, size.Y)
	}
	return size, nil
}

// still returns the frame as a file of its own.
func (f *frame) still(size image.Point) []byte {
	body := []byte("WEBP")
	if f.alpha.data != nil && f.colour.kind != "VP8L" {
		const hasAlpha = 0x10
		header := le.AppendUint64([]byte{hasAlpha, 0, 0, 0}, uint64(size.X-1)|uint64(size.Y-1)<<24)
		body = chunk{"VP8X", header[:canvasHeaderSize]}.appendTo(body)
		body = f.alpha.appendTo(body)
	}
	return chunk{"RIFF", f.colour.appendTo(body)}.appendTo(nil)
}

// rehearse decodes the top of a huge lossy picture, since the decoder runs on to the end before it misses any data.
func (f *frame) rehearse(size image.Point) error {
	const huge, top = 40 << 20, 16 << 20 // pixels
	if f.colour.kind == "VP8L" || size.X*size.Y < huge {
		return nil
	}
	part := frame{colour: chunk{f.colour.kind, bytes.Clone(f.colour.data)}}
	size.Y = top / size.X
	le.PutUint16(part.colour.data[8:], uint16(size.Y))
	_, err := part.picture(size)
	return err
}

func (f *frame) picture(size image.Point) (image.Image, error) {
	decoded, _, err := image.Decode(bytes.NewReader(f.still(size)))
	if errors.Is(err, image.ErrFormat) {
		return nil, errors.New(`this program has no decoder for it; add: import _ "golang.org/x/image/webp"`)
	}
	if err != nil {
		return nil, fmt.Errorf("its picture is damaged: %w", err)
	}
	return decoded, nil
}

func (f *frame) decode(canvas, place image.Rectangle) ([]byte, error) {
	if err := f.rehearse(place.Size()); err != nil {
		return nil, err
	}
	decoded, err := f.picture(place.Size())
	if err != nil {
		return nil, err
	}
	picture := straight(decoded)
	if place == canvas {
		return picture.Pix, nil
	}
	whole := image.NewNRGBA(canvas)
	draw.Draw(whole, place, picture, image.Point{}, draw.Src)
	return whole.Pix, nil
}
