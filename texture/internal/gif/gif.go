// Package gif reads the first frame of a GIF with package image/gif, and places it on the file's screen.
package gif

import (
	"bytes"
	"fmt"
	"image"
	"image/draw"
	"image/gif"

	"github.com/regress/regress/texture/internal/bitmap"
)

// Magics are the starts of the two versions.
var Magics = []string{"GIF87a", "GIF89a"}

// Parse reads a file's header, and counts its frames.
func Parse(data []byte) (*bitmap.File, error) {
	frames, err := countFrames(data)
	if err != nil {
		return nil, err
	}
	screen, err := gif.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	decode := func() ([]byte, error) {
		frame, err := gif.Decode(bytes.NewReader(data))
		if err != nil {
			return nil, err
		}
		whole := image.NewRGBA(image.Rect(0, 0, screen.Width, screen.Height)) // an alpha is either 0 or 1
		draw.Draw(whole, frame.Bounds(), frame, frame.Bounds().Min, draw.Src)
		return whole.Pix, nil
	}
	file := &bitmap.File{Width: screen.Width, Height: screen.Height, Sample: bitmap.Unorm8, Decode: decode}
	file.Later = max(0, frames-1)
	return file, bitmap.CheckSize(file.Width, file.Height)
}

// countFrames steps over the blocks (GIF89a, appendix B). Like browsers, it does without the trailer.
func countFrames(data []byte) (frames int, err error) {
	const (
		screenSize, screenFlagsAt = 13, 10
		frameSize, frameFlagsAt   = 10, 9
		extension, frame, trailer = 0x21, 0x2c, 0x3b
	)
	if len(data) < screenSize {
		return 0, bitmap.ErrTruncated
	}
	at := screenSize + paletteSize(data[screenFlagsAt])
	for at < len(data) && data[at] != trailer {
		switch {
		case data[at] == extension:
			at += 2
		case data[at] != frame && frames > 0: // what follows the last frame is of no concern
			return frames, nil
		case data[at] != frame:
			return 0, fmt.Errorf("a block of the unknown kind %#x", data[at])
		case at+frameSize > len(data):
			return 0, bitmap.ErrTruncated
		default:
			frames++
			at += frameSize + paletteSize(data[at+frameFlagsAt]) + 1
		}
		for at < len(data) && data[at] != 0 {
			at += 1 + int(data[at])
		}
		at++
	}
	if at > len(data) || frames == 0 {
		return 0, bitmap.ErrTruncated
	}
	return frames, nil
}

func paletteSize(flags byte) int {
	const hasPalette, sizeBits = 0x80, 0x07
	if flags&hasPalette == 0 {
		return 0
	}
	return 3 << (flags&sizeBits + 1)
}
