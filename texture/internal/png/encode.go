package png

import (
	"bytes"
	"hash/adler32"
	"image"
	"slices"

	"github.com/klauspost/compress/flate"

	"github.com/regress/regress/internal/parallel"
)

const (
	bandBytes = 1 << 19 // of pixels; bands are compressed apart, so threads can share them and change nothing
	level     = 4
)

// A band is some rows, filtered and deflated.
type band struct {
	deflated bytes.Buffer
	length   int // before deflating
	sum      uint32
}

// A compressor is one thread's memory.
type compressor struct {
	writer   *flate.Writer
	filtered []byte
}

// Encode returns a file of img, which must not be empty. It is RGB if img is opaque.
func Encode(img *image.NRGBA) []byte {
	width, height, step := img.Rect.Dx(), img.Rect.Dy(), 4
	if img.Opaque() {
		step = 3
	}
	rows := max(1, bandBytes/(4*width))
	bands := make([]band, (height+rows-1)/rows)
	parallel.With(len(bands), func(c *compressor, i int) {
		c.compress(&bands[i], img, i*rows, min((i+1)*rows, height), step)
	})

	const zlibHeader, lastBlock = "\x78\x5e", "\x03\x00"
	size := be.AppendUint32(be.AppendUint32(nil, uint32(width)), uint32(height))
	file := AppendChunk([]byte(Magic), "IHDR", append(size, formats[step]...))
	file = AppendChunk(file, "IDAT", []byte(zlibHeader))
	sum := adler32.Checksum(nil)
	for _, b := range bands {
		file, sum = AppendChunk(file, "IDAT", b.deflated.Bytes()), joinSums(sum, b.sum, b.length)
	}
	return AppendChunk(AppendChunk(file, "IDAT", be.AppendUint32([]byte(lastBlock), sum)), "IEND", nil)
}

func (c *compressor) compress(b *band, img *image.NRGBA, top, bottom, step int) {
	width := img.Rect.Dx()
	length := 1 + step*width
	b.length = length * (bottom - top)
	c.filtered = slices.Grow(c.filtered[:0], b.length+1)[:b.length+1]
	above := make([]byte, 4*width)
	for y := top; y < bottom; y++ {
		if y > 0 {
			above = img.Pix[(y-1)*img.Stride:]
		}
		filterUp(c.filtered[(y-top)*length:], img.Pix[y*img.Stride:][:4*width], above, step)
	}
	b.sum = adler32.Checksum(c.filtered[:b.length])
	// The level is valid and a buffer takes any write, so nothing here can fail.
	if c.writer == nil {
		c.writer, _ = flate.NewWriter(nil, level)
	}
	c.writer.Reset(&b.deflated)
	c.writer.Write(c.filtered[:b.length])
	c.writer.Flush()
}

// filterUp needs a byte to spare in line. On rendered pictures this one filter
// comes within a few percent of the best, and is the quickest to undo.
func filterUp(line, row, above []byte, step int) {
	line[0] = byte(up)
	for i, j := 0, 1; i+4 <= len(row); i, j = i+4, j+step {
		le.PutUint32(line[j:j+4], subtractBytes(pixelAt(row, i), pixelAt(above, i)))
	}
}

// joinSums returns the Adler-32 of two runs of bytes, from the sum of each (RFC 1950, section 8.2).
func joinSums(first, second uint32, secondLength int) uint32 {
	const modulus = 65521
	carried := uint64(first&0xffff) + modulus - 1 // what the first run adds to each of the second's running totals
	low, high := carried+uint64(second&0xffff), uint64(first>>16)+uint64(second>>16)+carried*uint64(secondLength)
	return uint32(high%modulus<<16 | low%modulus)
}
