package kernel

import "github.com/regress/regress/internal/simd"

// CellSize is the width of the pixels that a Cell sums.
const CellSize = 8

// StripCells is how many cells lie across a strip.
const StripCells = Strip / CellSize

// A Cell holds, for each channel, sums of two kinds of difference between
// pictures. Neither sees an edge that moved by part of a pixel, or dither.
type Cell struct {
	// Excess is in sixteenths of a code: the size of the difference, blurred by
	// 1 2 1, less a share of the contrast that both pictures have in 5 x 5 pixels.
	Excess [4]int32
	// Drift is in codes, with a sign: as much of the difference as all of 3 x 3 pixels share.
	Drift [4]int32
}

// Add adds the sums of another cell.
func (c *Cell) Add(d *Cell) {
	c.Excess[0], c.Excess[1], c.Excess[2], c.Excess[3] = c.Excess[0]+d.Excess[0], c.Excess[1]+d.Excess[1], c.Excess[2]+d.Excess[2], c.Excess[3]+d.Excess[3]
	c.Drift[0], c.Drift[1], c.Drift[2], c.Drift[3] = c.Drift[0]+d.Drift[0], c.Drift[1]+d.Drift[1], c.Drift[2]+d.Drift[2], c.Drift[3]+d.Drift[3]
}

const contrastShare = 5 // sixteenths

// Columns is AddDifferences' scratch: each channel of a row, with those above and below it.
type Columns struct {
	low, high  [2]PixelRow       // of each picture, over five rows
	rise, fall PixelRow          // the least, over three
	difference [4 * Padded]int16 // weighted 1, 2, 1
}

// AddDifferences adds the middle one of five rows to the cells of a strip.
func (c *Columns) AddDifferences(cells *[StripCells]Cell, want, got *[5]PixelRow) {
	if simd.AVX2 {
		columnsAVX2(c, want, got, Padded)
		cellsAVX2(cells, c, Strip)
		return
	}
	c.set(want, got)
	for i := 4 * Pad; i < 4*(Pad+Strip); i++ {
		cell, channel := &cells[(i/4-Pad)/CellSize], i%4
		rise, fall := min(int32(c.rise[i-4]), int32(c.rise[i]), int32(c.rise[i+4])), min(int32(c.fall[i-4]), int32(c.fall[i]), int32(c.fall[i+4]))
		cell.Drift[channel] += rise - fall
		if blurred := int32(c.difference[i-4] + 2*c.difference[i] + c.difference[i+4]); blurred != 0 {
			cell.Excess[channel] += max(max(blurred, -blurred)-contrastShare*min(c.contrast(0, i), c.contrast(1, i)), 0)
		}
	}
}

func (c *Columns) set(want, got *[5]PixelRow) {
	for k, r := range [2]*[5]PixelRow{want, got} {
		for i := range c.rise {
			p, q, s, t, u := int32(r[0][i]), int32(r[1][i]), int32(r[2][i]), int32(r[3][i]), int32(r[4][i])
			c.low[k][i], c.high[k][i] = uint8(min(p, q, s, t, u)), uint8(max(p, q, s, t, u))
		}
	}
	for i := range c.rise {
		above, middle, below := int32(got[1][i])-int32(want[1][i]), int32(got[2][i])-int32(want[2][i]), int32(got[3][i])-int32(want[3][i])
		c.rise[i], c.fall[i] = uint8(max(min(above, middle, below), 0)), uint8(-min(max(above, middle, below), 0))
		c.difference[i] = int16(above + 2*middle + below)
	}
}

func (c *Columns) contrast(picture, i int) int32 {
	high, low := c.high[picture][i-8:][:17], c.low[picture][i-8:][:17]
	return max(int32(high[0]), int32(high[4]), int32(high[8]), int32(high[12]), int32(high[16])) -
		min(int32(low[0]), int32(low[4]), int32(low[8]), int32(low[12]), int32(low[16]))
}
