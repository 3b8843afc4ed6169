package strip

import "github.com/regress/regress/internal/simd"

// Peaks hold the largest blurred difference in each channel of each column of a strip, over a cell's rows.
// Each is its size in sixteenths of a code, times CellSize, plus its row.
type Peaks [4 * Width]uint16

// RaisePeaks takes in the row that AddDifferences was last given, which is that row of its cells.
func (c *Columns) RaisePeaks(peaks *Peaks, row int) {
	if simd.Level >= simd.AVX2 {
		peaksAVX2(peaks, c, uint32(row<<16|row), len(peaks)/2)
		return
	}
	for i := range peaks {
		around := c.difference[4*(Pad-1)+i:][:9]
		blurred := around[0] + 2*around[4] + around[8]
		peaks[i] = max(peaks[i], uint16(max(blurred, -blurred))*CellSize+uint16(row))
	}
}

// A Peak is where in a cell the pictures differ most, after a blur by 1 2 1.
type Peak struct {
	Size          uint16 // in sixteenths of a code
	X, Y, Channel uint8
}

// Highest returns the peak of one of the strip's cells.
func (p *Peaks) Highest(cell int) Peak {
	const values = 4 * CellSize
	var best uint32 // with its index in the low bits, so that the loop needs no branch
	for i, value := range (*[values]uint16)(p[values*cell:]) {
		best = max(best, uint32(value)*values+uint32(i))
	}
	value, i := uint16(best/values), uint8(best%values)
	return Peak{Size: value / CellSize, X: i / 4, Y: uint8(value % CellSize), Channel: i % 4}
}
