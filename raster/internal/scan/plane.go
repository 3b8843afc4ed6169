package scan

import (
	"github.com/regress/regress/internal/simd"
	"github.com/regress/regress/span"
)

const tilePixels = tileSize * tileSize

// A Plane is one value for each pixel of a tile, and a spare cache line that
// keeps a pixel's values out of each other's cache sets.
type Plane [tilePixels + 16]float32

// A Batch says where each lane of a span goes in a tile. Lanes take effect in
// order, because two of them may hit the same pixel.
type Batch struct {
	Pixels [span.Width]uint16
	_      [4 * shortRow]uint16 // for Outline.List to overrun
	Masks  [span.Width]uint8    // the samples that each lane covers, sample s in bit s
	Lanes  int
	Quads  bool // each four lanes are a block of 2 x 2 pixels at even coordinates, in reading order
}

// TestDepth takes a sample out of the lanes whose depth is not less than what is
// stored, and reports whether there were any. If write is set, the others replace it.
func (b *Batch) TestDepth(stored *Plane, depth *span.Float, sample uint8, write bool) (hidden bool) {
	depths, bit := depth.Values(b.Lanes), uint8(1)<<sample
	if simd.Level >= simd.AVX2 && b.Quads {
		var failed, written uint32
		if write {
			written = ^written
		}
		testQuadsAVX2(b, stored, depth, uint32(bit), written, &failed)
		return failed != 0
	} else if simd.Level >= simd.AVX2 && write {
		testLanesAVX2(b, stored, depth, uint32(bit), &hidden)
		return hidden
	}
	pixels, masks := b.Pixels[:len(depths)], b.Masks[:len(depths)]
	for i, z := range depths {
		if masks[i]&bit == 0 {
			continue
		}
		if p := pixels[i] % tilePixels; !(z < stored[p]) {
			masks[i] &^= bit
			hidden = true
		} else if write {
			stored[p] = z
		}
	}
	return hidden
}

// Store writes the colours of the lanes that cover a sample.
func (b *Batch) Store(dst *[4]Plane, colour *span.Vec4, sample uint8) {
	pixels, masks, bit := b.Pixels[:b.Lanes], b.Masks[:b.Lanes], uint8(1)<<sample
	for c := range colour {
		colour[c].Values(len(pixels))
	}
	if simd.Level >= simd.AVX2 && b.Quads {
		storeQuadsAVX2(b, dst, colour, uint32(bit))
	} else if simd.Level >= simd.AVX2 {
		storeLanesAVX2(b, dst, colour, uint32(bit))
	} else {
		n := len(pixels)
		red, green, blue, alpha := colour[0].Values(n)[:n], colour[1].Values(n)[:n], colour[2].Values(n)[:n], colour[3].Values(n)[:n]
		for i, p := range pixels {
			if p %= tilePixels; masks[i]&bit != 0 {
				dst[0][p], dst[1][p], dst[2][p], dst[3][p] = red[i], green[i], blue[i], alpha[i]
			}
		}
	}
}

// Fill sets every pixel.
func (p *Plane) Fill(value float32) { fill(p, value) }

// Average sets p to the mean of itself and three more planes.
func (p *Plane) Average(q, r, s *Plane) { average(p, q, r, s) }
