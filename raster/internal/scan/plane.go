package scan

import (
	"encoding/binary"
	"slices"

	"github.com/regress/regress/internal/lane"
	"github.com/regress/regress/internal/simd"
	"github.com/regress/regress/span"
)

// Pixel numbers are always below tilePixels. Taking them modulo that lets the compiler drop its checks of bounds.

// A Plane is one value for each pixel of a tile, and a spare cache line that
// keeps a pixel's values out of each other's cache sets.
type Plane [tilePixels + 16]float32

// Codes are the encoded colours of a tile.
type Codes [tilePixels + 16][4]byte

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

// Nearer reports whether every lane's depth is less than a limit.
func (b *Batch) Nearer(depth *span.Float, limit float32) bool {
	// The kernel takes whole groups of 16 lanes, and the rest are tested here.
	var beyond [16]int32
	depths := depth.Values(b.Lanes)
	findBeyond(&beyond, depths, b.Lanes/16, limit)
	isBeyond := func(z float32) bool { return !(z < limit) }
	return beyond == [16]int32{} && !slices.ContainsFunc(depths[b.Lanes&^15:], isBeyond)
}

// Channels returns a colour in each lane, and anything in those after it up to a whole vector.
func (b *Batch) Channels(colour *span.Vec4) (channels [4][]float32) {
	n := (b.Lanes + simd.Lanes - 1) &^ (simd.Lanes - 1)
	for c := range colour {
		if colour[c].Len() == 0 {
			value := colour[c].At(0)
			fill(colour[c].Resize(n), value)
		}
		channels[c] = colour[c].Resize(n)
	}
	return channels
}

// StoreCodes writes the encoded colours of the lanes that cover a sample.
func (b *Batch) StoreCodes(dst *Codes, encoded *[4 * span.Width]byte, sample uint8) {
	bit := uint8(1) << sample
	if simd.Level >= simd.AVX2 && b.Quads {
		storeQuadCodesAVX2(b, dst, encoded, uint32(bit))
		return
	}
	codes, masks, pixels := lane.Pixels(encoded[:])[:b.Lanes], b.Masks[:b.Lanes], b.Pixels[:b.Lanes]
	four := uint32(bit) * 0x01010101 // the sample's bit in the masks of four lanes
	for i := 0; i < len(pixels); i += 4 {
		if i+4 <= len(pixels) && binary.LittleEndian.Uint32(masks[i:])&four == four { // as nearly all are
			p, c := (*[4]uint16)(pixels[i:]), (*[4][4]byte)(codes[i:])
			dst[p[0]%tilePixels] = c[0]
			dst[p[1]%tilePixels] = c[1]
			dst[p[2]%tilePixels] = c[2]
			dst[p[3]%tilePixels] = c[3]
			continue
		}
		for k := i; k < min(i+4, len(pixels)); k++ {
			if masks[k]&bit != 0 {
				dst[pixels[k]%tilePixels] = codes[k]
			}
		}
	}
}

// Store writes the colours of the lanes that cover a sample.
func (b *Batch) Store(dst *[4]Plane, colour *span.Vec4, sample uint8) {
	channels, bit := b.Channels(colour), uint8(1)<<sample
	if simd.Level >= simd.AVX2 && b.Quads {
		storeQuadsAVX2(b, dst, colour, uint32(bit))
	} else if simd.Level >= simd.AVX2 {
		storeLanesAVX2(b, dst, colour, uint32(bit))
	} else {
		n := b.Lanes
		pixels, masks := b.Pixels[:n], b.Masks[:n]
		red, green, blue, alpha := channels[0][:n], channels[1][:n], channels[2][:n], channels[3][:n]
		for i, p := range pixels {
			if masks[i]&bit != 0 {
				p %= tilePixels
				dst[0][p], dst[1][p], dst[2][p], dst[3][p] = red[i], green[i], blue[i], alpha[i]
			}
		}
	}
}

// Fill sets every pixel.
func (p *Plane) Fill(value float32) { fill(p[:tilePixels], value) }

// Fill sets every pixel.
func (c *Codes) Fill(pixel [4]byte) { fillCodes(c, lane.LoadCodes(&pixel)) }

// Average sets p to the mean of itself and three more planes.
func (p *Plane) Average(q, r, s *Plane) { average(p, q, r, s) }
