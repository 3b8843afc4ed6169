package metric

import (
	"bytes"
	"image"

	"github.com/regress/regress/internal/parallel"
	"github.com/regress/regress/metric/internal/strip"
)

// A view is a pair as 8-bit RGBA codes.
type view struct {
	pix    [2][]byte
	bounds image.Rectangle
	light  bool   // colour shows in full whatever its alpha
	isLit  []bool // for each run of pixels of a pair of floats: the last exposure left codes other than 0
}

func (v *view) row(k, y int) []byte { return v.pix[k][4*y*v.bounds.Dx():][:4*v.bounds.Dx()] }

// A view is worked on in tiles that fit the cache. They depend only on its
// size, so sums do not depend on the threads.
const tileHeight = 64

func (v *view) tiles(width int) (tiles []image.Rectangle) {
	for y := 0; y < v.bounds.Dy(); y += tileHeight {
		for x := 0; x < v.bounds.Dx(); x += width {
			tiles = append(tiles, image.Rect(x, y, x+width, y+tileHeight).Intersect(v.bounds))
		}
	}
	return tiles
}

// same reports whether the pictures are the same throughout an area.
func (v *view) same(r image.Rectangle) bool {
	r = r.Intersect(v.bounds)
	for y := r.Min.Y; y < r.Max.Y; y++ {
		if !bytes.Equal(v.row(0, y)[4*r.Min.X:4*r.Max.X], v.row(1, y)[4*r.Min.X:4*r.Max.X]) {
			return false
		}
	}
	return true
}

// largestDifferences raises each pixel of dst to the difference in its worst channel.
func (v *view) largestDifferences(dst []uint8) {
	parallel.With(v.bounds.Dy(), func(rows *[2][]byte, y int) {
		for k := range rows {
			rows[k] = append(rows[k][:0], v.row(k, y)...)
			if !v.light {
				premultiply(rows[k])
			}
		}
		out := dst[y*v.bounds.Dx():]
		for i, a := range rows[0] {
			out[i/4] = max(out[i/4], max(a, rows[1][i])-min(a, rows[1][i]))
		}
	})
}

// premultiply makes colour count as much as it shows, and reports whether any of it was not opaque.
func premultiply(pix []byte) (translucent bool) {
	// Most pictures are opaque, so eight pixels at a time are skipped while all their alphas are 255.
	const alphas = 0xff000000ff000000
	for len(pix) >= 32 && le.Uint64(pix)&le.Uint64(pix[8:])&le.Uint64(pix[16:])&le.Uint64(pix[24:])&alphas == alphas {
		pix = pix[32:]
	}
	for ; len(pix) >= 4; pix = pix[4:] {
		if alpha := uint32(pix[3]); alpha != 255 {
			translucent = true
			for c := range 3 {
				pix[c] = uint8((uint32(pix[c])*alpha + 127) / 255)
			}
		}
	}
	return translucent
}

// A tile is a copy of part of a view, and of as much around it as the filters read.
type tile [2][tileHeight + 2*ssimRadius]strip.PixelRow

// load copies an area, mirroring the view beyond its edges.
func (t *tile) load(v *view, r image.Rectangle) {
	left, width := r.Min.X-strip.Pad, v.bounds.Dx()
	from, to := max(-left, 0), min(width-left, strip.Padded)
	for k := range t {
		for y := range t[k] {
			dst, src := &t[k][y], v.row(k, mirror(r.Min.Y-ssimRadius+y, v.bounds.Dy()))
			copy(dst[4*from:], src[4*(left+from):])
			for x := range from {
				le.PutUint32(dst[4*x:], le.Uint32(src[4*mirror(left+x, width):]))
			}
			for x := to; x < strip.Padded; x++ {
				le.PutUint32(dst[4*x:], le.Uint32(src[4*mirror(left+x, width):]))
			}
		}
	}
}

func (t *tile) premultiply() (translucent bool) {
	for k := range t {
		for y := range t[k] {
			translucent = premultiply(t[k][y][:]) || translucent
		}
	}
	return translucent
}

// mirror reflects an index into a length, repeating the pixel at each edge.
func mirror(i, length int) int {
	if i < -length || i >= 2*length {
		i %= 2 * length
	}
	i = max(i, -1-i)
	return min(i, 2*length-1-i)
}
