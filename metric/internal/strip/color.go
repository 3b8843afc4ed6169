package strip

import "github.com/regress/regress/internal/simd"

// CellSize is the width of the pixels that a Cell sums.
const CellSize = 8

// Cells is how many cells lie across a strip.
const Cells = Width / CellSize

// A Cell holds, for each channel, sums of two kinds of difference between
// pictures. Neither sees an edge that moved by part of a pixel, or dither.
type Cell struct {
	// Excess is in sixteenths of a code: the size of the difference, less a share
	// of the contrast that both pictures have in 5 x 5 pixels. It is the greater
	// of two estimates: the difference blurred by 1 2 1, and what 2 x 2 pixels
	// share. The second sees thin lines on a texture. It counts again what 3 x 3
	// do not share, to make up for the pixel that it takes off a line's width.
	Excess [4]int32
	// Drift is in codes, with a sign: as much of the difference as all of 3 x 3 pixels share.
	Drift [4]int32
}

// Add adds the sums of another cell.
func (c *Cell) Add(d *Cell) {
	// Unrolled, because Go does not do so and every window adds up its cells.
	c.Excess[0] += d.Excess[0]
	c.Excess[1] += d.Excess[1]
	c.Excess[2] += d.Excess[2]
	c.Excess[3] += d.Excess[3]
	c.Drift[0] += d.Drift[0]
	c.Drift[1] += d.Drift[1]
	c.Drift[2] += d.Drift[2]
	c.Drift[3] += d.Drift[3]
}

// The shares of contrast, in sixteenths, that each estimate of Excess forgives. docs/verdict.md has the formulas.
const blurredShare, thinShare = 5, 8

// Columns is AddDifferences' scratch: each channel of a row, with those above and below it.
type Columns struct {
	low, high  [2]PixelRow       // of each picture, over five rows
	rise, fall [2]PixelRow       // the least, over three rows and over two
	difference [4 * Padded]int16 // weighted 1, 2, 1
}

// AddDifferences adds the middle one of five rows to the cells of a strip.
func (c *Columns) AddDifferences(cells *[Cells]Cell, want, got *[5]PixelRow) {
	if simd.Level >= simd.AVX2 {
		columnsAVX2(c, want, got, Padded)
		cellsAVX2(cells, c, Width)
		return
	}
	c.set(want, got)
	for i := 4 * Pad; i < 4*(Pad+Width); i++ {
		cell, channel := &cells[(i/4-Pad)/CellSize], i%4
		three := func(r *PixelRow) int32 { return min(int32(r[i-4]), int32(r[i]), int32(r[i+4])) }
		two := func(r *PixelRow) int32 { return min(int32(r[i]), int32(r[i+4])) }
		rise, fall := three(&c.rise[0]), three(&c.fall[0])
		cell.Drift[channel] += rise - fall
		thin := min(2*(two(&c.rise[1])+two(&c.fall[1]))-rise-fall, 255)
		blurred := int32(c.difference[i-4] + 2*c.difference[i] + c.difference[i+4]) // in sixteenths
		if thin != 0 || blurred != 0 {
			contrast := min(c.contrast(0, i), c.contrast(1, i))
			blurredExcess := max(blurred, -blurred) - blurredShare*contrast
			thinExcess := 16*thin - thinShare*contrast
			cell.Excess[channel] += max(blurredExcess, thinExcess, 0)
		}
	}
}

func (c *Columns) set(want, got *[5]PixelRow) {
	for k, r := range [2]*[5]PixelRow{want, got} {
		for i := range len(PixelRow{}) {
			p, q, s, t, u := int32(r[0][i]), int32(r[1][i]), int32(r[2][i]), int32(r[3][i]), int32(r[4][i])
			c.low[k][i], c.high[k][i] = uint8(min(p, q, s, t, u)), uint8(max(p, q, s, t, u))
		}
	}
	for i := range len(PixelRow{}) {
		above := int32(got[1][i]) - int32(want[1][i])
		middle := int32(got[2][i]) - int32(want[2][i])
		below := int32(got[3][i]) - int32(want[3][i])
		rise, fall := max(min(middle, below), 0), -min(max(middle, below), 0)
		c.rise[0][i], c.fall[0][i] = uint8(min(rise, max(above, 0))), uint8(min(fall, max(-above, 0)))
		c.rise[1][i], c.fall[1][i] = uint8(rise), uint8(fall)
		c.difference[i] = int16(above + 2*middle + below)
	}
}

// contrast returns the range of one channel over 5 x 5 pixels. A pixel is four bytes.
func (c *Columns) contrast(picture, i int) int32 {
	high, low := c.high[picture][i-8:][:17], c.low[picture][i-8:][:17]
	return max(int32(high[0]), int32(high[4]), int32(high[8]), int32(high[12]), int32(high[16])) -
		min(int32(low[0]), int32(low[4]), int32(low[8]), int32(low[12]), int32(low[16]))
}
