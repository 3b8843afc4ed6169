// Package stored moves attachments between their surfaces and a tile, and rounds values as their formats do.
// Whatever it does faster than a texture.Codec, it does with the same result.
package stored

import (
	"bytes"
	"image"
	"math"

	"github.com/regress/regress/raster/internal/scan"
	"github.com/regress/regress/span"
	"github.com/regress/regress/texture"
)

const (
	tileSize   = 1 << scan.TileShift
	tilePixels = tileSize * tileSize
)

// row returns the bytes of a surface in one row of an area.
func row(s *texture.Surface, size int, area image.Rectangle, y int) []byte {
	return s.Data[((area.Min.Y+y)*s.Width+area.Min.X)*size:][:area.Dx()*size]
}

// repeat fills dst with copies of its first n bytes.
func repeat(dst []byte, n int) {
	for ; n < len(dst); n *= 2 {
		copy(dst[n:], dst[:n])
	}
}

// Round sets z to the nearest of the values from 0 to 1 that that many equal steps make.
func Round(z, x *span.Float, steps float32) *span.Float {
	if x.Len() == 0 {
		return z.Set(rounded(x.At(0), steps))
	}
	round(z, x, steps, len(z.Resize(x.Len())))
	return z
}

// Resolve sets each texel in an area to the mean of its samples. If they cannot be mixed, it takes the first.
func Resolve(dst *texture.Surface, samples []texture.Surface, codec texture.Codec, area image.Rectangle) {
	mixes := !dst.Format.Integer() && !dst.Format.HasDepth()
	for y := range area.Dy() {
		var buffer [scan.MaxSamples][]byte
		rows, out := buffer[:len(samples)], row(dst, codec.Size, area, y)
		for s := range rows {
			rows[s] = row(&samples[s], codec.Size, area, y)
		}
		copy(out, rows[0])
		if !mixes || alike(rows, 0, len(out)) {
			continue
		}
		for at := 0; at < len(out); at += codec.Size {
			if !alike(rows, at, at+codec.Size) {
				codec.Write(out[at:], mean(rows, at, codec))
			}
		}
	}
}

func alike(rows [][]byte, from, to int) bool {
	for _, r := range rows[1:] {
		if !bytes.Equal(r[from:to], rows[0][from:to]) {
			return false
		}
	}
	return true
}

func mean(rows [][]byte, at int, codec texture.Codec) (texel [4]uint32) {
	var sums [4]float64
	for _, r := range rows {
		for c, bits := range codec.Read(r[at:]) {
			sums[c] += float64(math.Float32frombits(bits))
		}
	}
	for c, sum := range sums {
		texel[c] = math.Float32bits(float32(sum / float64(len(rows))))
	}
	return texel
}
