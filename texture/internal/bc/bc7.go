package bc

import (
	"math/bits"

	"github.com/regress/regress/texture/internal/unorm"
	"github.com/regress/regress/vec"
)

// A bc7Mode has a row of the table "Mode-dependent BPTC parameters": the number
// of subsets, then the widths of the fields in the order they are stored.
type bc7Mode struct {
	subsets                             int
	partition, rotation, indexSelection int
	colour, alpha, endpointP, sharedP   int
	index, secondaryIndex               int
}

var bc7Modes = [8]bc7Mode{
	{subsets: 3, partition: 4, colour: 4, endpointP: 1, index: 3},
	{subsets: 2, partition: 6, colour: 6, sharedP: 1, index: 3},
	{subsets: 3, partition: 6, colour: 5, index: 2},
	{subsets: 2, partition: 6, colour: 7, endpointP: 1, index: 2},
	{subsets: 1, rotation: 2, indexSelection: 1, colour: 5, alpha: 6, index: 2, secondaryIndex: 3},
	{subsets: 1, rotation: 2, colour: 7, alpha: 8, index: 2, secondaryIndex: 2},
	{subsets: 1, colour: 7, alpha: 7, endpointP: 1, index: 4},
	{subsets: 2, partition: 6, colour: 5, alpha: 5, endpointP: 1, index: 2},
}

// DecodeBC7 decodes a block. The reserved mode is transparent black.
func DecodeBC7(dst []vec.Vec4, block []byte) {
	if block[0] == 0 {
		clear(dst[:texels])
		return
	}
	s, number := loadBits(block), bits.TrailingZeros8(block[0])
	s.read(number + 1)
	mode := &bc7Modes[number]
	shape := &partitions[mode.subsets][s.read(mode.partition)]
	rotation, swapIndices := s.read(mode.rotation), s.read(mode.indexSelection) == 1
	ends := mode.readEndpoints(&s)

	colourWeights := shape.readWeights(&s, mode.index)
	alphaWeights := colourWeights
	if mode.secondaryIndex > 0 {
		alphaWeights = shape.readWeights(&s, mode.secondaryIndex)
	}
	if swapIndices {
		colourWeights, alphaWeights = alphaWeights, colourWeights
	}
	for i := range dst[:texels] {
		p, q := &ends[2*shape.subset(i)], &ends[2*shape.subset(i)+1]
		channel := func(c, weight int) float32 { return unorm8[uint8(interpolate(p[c], q[c], weight))] }
		w := colourWeights[i]
		dst[i] = rotate(vec.V4(channel(0, w), channel(1, w), channel(2, w), channel(3, alphaWeights[i])), rotation)
	}
}

// readEndpoints returns two endpoints for each subset, as 8-bit codes.
func (m *bc7Mode) readEndpoints(s *bitstream) (all [6][4]int) {
	ends, widths := all[:2*m.subsets], [4]int{m.colour, m.colour, m.colour, m.alpha}
	for c, width := range widths {
		for e := range ends {
			ends[e][c] = s.read(width)
		}
	}
	pBit, pWidth := 0, m.endpointP+m.sharedP
	for e := range ends {
		if e%2 == 0 || m.sharedP == 0 {
			pBit = s.read(pWidth)
		}
		for c, width := range widths {
			if width == 0 {
				ends[e][c] = 255
			} else {
				ends[e][c] = unorm.Widen(ends[e][c]<<pWidth|pBit, width+pWidth)
			}
		}
	}
	return all
}

// rotate swaps alpha with nothing, red, green or blue. It is its own inverse.
func rotate(v vec.Vec4, rotation int) vec.Vec4 {
	switch rotation {
	case 1:
		v.X, v.W = v.W, v.X
	case 2:
		v.Y, v.W = v.W, v.Y
	case 3:
		v.Z, v.W = v.W, v.Z
	}
	return v
}
