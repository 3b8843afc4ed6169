package scan

import (
	"math"

	"github.com/regress/regress/internal/simd"
)

const (
	// SubpixelBits is the number of fraction bits in a Point.
	SubpixelBits = 8
	subpixels    = 1 << SubpixelBits
	tileSize     = 1 << TileShift
)

// A Point is a position in subpixels, at most 2^24 from the origin.
type Point struct{ X, Y int32 }

// An edge gives x in pixels as a function of y in subpixels.
type edge struct{ x, slope, y float64 }

func (e *edge) set(from, to Point) {
	e.x, e.y = float64(float64(from.X)/subpixels), float64(from.Y)
	e.slope = float64(to.X-from.X) / float64(int64(to.Y-from.Y)*subpixels)
}

// at returns the first pixel whose sample is on or right of the edge. That is
// exact: the true crossing is a whole number or at least 2^-32 above one, and
// its rounding error is below the 2^-34 that lead takes off.
func (e *edge) at(y, lead float64) int {
	return int(math.Ceil(e.x + float64((y-e.y)*e.slope) - lead))
}

// An Outline is a triangle, relative to a tile, ready to be cut into rows.
// Samples with Top <= y < Bottom and left <= x < right are covered, which is
// the top-left rule.
type Outline struct {
	edges       [3]edge // from top to bottom, from top to middle, and from middle to bottom
	Top, Bottom int32
}

// Set takes the vertices in any order.
func (o *Outline) Set(a, b, c Point) {
	// Sorting packed keys needs no branch, and these would not be predicted.
	pack := func(p Point) int64 { return int64(p.Y)<<32 | int64(uint32(p.X)) }
	unpack := func(key int64) Point { return Point{int32(key), int32(key >> 32)} }
	p, q, r := pack(a), pack(b), pack(c)
	first, last := min(p, q, r), max(p, q, r)
	a, b, c = unpack(first), unpack(p^q^r^first^last), unpack(last)
	o.Top, o.Bottom = a.Y, c.Y
	o.edges[0].set(a, c)
	o.edges[1].set(a, b)
	o.edges[2].set(b, c)
}

// Coverage has a word for each row of a tile, with pixel x in bit x. The assembly may spoil three rows more.
type Coverage [tileSize + 3]uint64

// Cover sets the first rows of dst to the pixels left of width whose sample the triangle
// covers. at is where that sample lies in the first pixel of the first row.
func (o *Outline) Cover(dst *Coverage, rows int, at Point, width int) {
	if _ = dst[:tileSize:tileSize][:rows]; simd.Level >= simd.AVX2 {
		coverAVX2(dst, o, float64(at.Y), at.lead(), float64(width), rows)
		return
	}
	for row := range rows {
		left, right := o.row(at.Y+int32(row*subpixels), at.lead(), width)
		dst[row] = ^uint64(0)<<left ^ ^uint64(0)<<right
	}
}

func (p Point) lead() float64 { return float64(float64(p.X)/subpixels) + 0x1p-34 }

// row returns the pixels, left of width, whose samples at that height are covered.
func (o *Outline) row(y int32, lead float64, width int) (left, right uint) {
	if y < o.Top || y >= o.Bottom {
		return 0, 0
	}
	p, q := o.edges[0].at(float64(y), lead), o.edges[1+uint32(int32(o.edges[2].y)-1-y)>>31].at(float64(y), lead)
	return uint(max(min(p, q, width), 0)), uint(max(min(max(p, q), width), 0))
}

// shortRow is the most pixels that List takes from a row.
const shortRow = 16

// List is the quick way with a small triangle. It appends the covered pixels to a batch, from
// the row first on, for a sample at that place in each. They must end by the tile's last row, and
// by that many rows. If a row is long, or the batch too full, it reports false and appends nothing.
func (o *Outline) List(b *Batch, first, rows int, sample Point, width int) (fitted bool) {
	y, lanes := sample.Y+int32(first*subpixels), uint(b.Lanes)
	if _ = b.Pixels[lanes:MaxRunEnd]; simd.Level >= simd.AVX2 {
		listAVX2(b, o, float64(y), sample.lead(), float64(width), rows, uint32(first*tileSize), &fitted)
		return fitted
	}
	for row := range rows {
		left, right := o.row(y+int32(row*subpixels), sample.lead(), width)
		if right-left > shortRow || lanes+right-left > MaxRunEnd {
			return false
		}
		start := uint((first+row)*tileSize) + left
		to, from := (*[shortRow]uint16)(b.Pixels[lanes:lanes+shortRow]), (*[shortRow]uint16)(pixelNumbers[start:start+shortRow])
		*(*[8]uint16)(to[:]) = [8]uint16(from[:]) // in halves, which need no call
		*(*[8]uint16)(to[8:]) = [8]uint16(from[8:])
		lanes += right - left
	}
	b.Lanes = int(lanes)
	return true
}

// pixelNumbers counts from 0, to be copied from.
var pixelNumbers = func() (numbers [tilePixels + shortRow]uint16) {
	for i := range numbers {
		numbers[i] = uint16(i)
	}
	return numbers
}()

// AppendPixels adds count pixels of a row, from first on.
func (b *Batch) AppendPixels(first, count int) {
	b.Lanes += copy(b.Pixels[b.Lanes:], pixelNumbers[first:first+count])
}
