// Package bitmap is what the readers of screenshots have in common: BMP, GIF, Netpbm, TGA, TIFF and WebP.
package bitmap

import (
	"errors"
	"fmt"
)

// A Sample is the kind of number that a channel is decoded to. Its value is the end of a layout's name.
type Sample string

const (
	Unorm8  Sample = "8"
	Unorm16 Sample = "16"
	Half    Sample = "16f"
	Float   Sample = "32f"
)

// A File is a picture whose header has been read. Nothing as large as the picture has been allocated yet.
type File struct {
	Width, Height int
	Sample        Sample
	NoAlpha       bool // Decode gives three channels, and not four
	Premultiplied bool
	Orientation   Orientation
	ICC           []byte
	Later         int // how many frames or pages follow the first
	// Decode returns red, green, blue and alpha for each pixel, little-endian, from the top row down.
	Decode func() ([]byte, error)
}

// ErrTruncated is for a file that ends early.
var ErrTruncated = errors.New("truncated")

// MaxSide is the longest side of a picture. It keeps every product of sizes far from overflow.
const MaxSide = 32768

// CheckSize refuses a size that no picture has.
func CheckSize(width, height int) error {
	if min(width, height) < 1 || max(width, height) > MaxSide {
		return fmt.Errorf("a size of %d x %d is outside the limits of 1 to %d a side", width, height, MaxSide)
	}
	return nil
}

// CheckLength refuses a file that has fewer bytes of pixels than it needs.
func CheckLength(has, needs int) error {
	if has < needs {
		return fmt.Errorf("%w: %d bytes of pixels, where its size calls for %d", ErrTruncated, max(0, has), needs)
	}
	return nil
}

// Unsupported names a feature, and a command that does without it.
func Unsupported(feature, extension string) error {
	return fmt.Errorf("%s is not supported; convert it with: oiiotool IN%s -o OUT.png", feature, extension)
}

// Widen returns a value of some bits in 8, by repeating them as display hardware does, or dropping the lowest.
func Widen(value uint32, bits int) byte {
	for ; bits < 8; bits *= 2 {
		value |= value << bits
	}
	return byte(value >> (bits - 8))
}

// Field returns one of the fields of up to 16 bits that are packed in a row, from the highest bit of each byte down.
func Field(row []byte, index, bits int) uint32 {
	start, end := index*bits, (index+1)*bits
	var window uint32
	for _, b := range row[start/8 : (end+7)/8] {
		window = window<<8 | uint32(b)
	}
	return window >> (-end & 7) & (1<<bits - 1)
}

// FillUnusedAlpha makes 8-bit pixels opaque if every alpha is zero.
// It is for a fourth byte that some writers fill with alpha, and others leave empty.
func FillUnusedAlpha(pix []byte) {
	for i := 3; i < len(pix); i += 4 {
		if pix[i] != 0 {
			return
		}
	}
	for i := 3; i < len(pix); i += 4 {
		pix[i] = 0xff
	}
}

// Opaque is the source of an alpha that is not stored.
const Opaque = -1

// Sources returns which of a pixel's samples gives each of red, green, blue and alpha.
// One sample is grey, and two are grey and alpha.
func Sources(samples int) [4]int {
	return [...][4]int{{0, 0, 0, Opaque}, {0, 0, 0, 1}, {0, 1, 2, Opaque}, {0, 1, 2, 3}}[samples-1]
}
