package pvrtc

import (
	"encoding/binary"
	"math/bits"
)

const (
	wordSize    = 8
	blockHeight = 4
	minBlocks   = 2 // stored along each side
)

// A word is a block's data. From the lowest bit it has 32 bits of modulation, the
// modulation flag, colour A in 15 bits and colour B in 16.
type word uint64

func (w word) field(start, count int) int { return int(w >> start & (1<<count - 1)) }

// A surface finds the words of a picture.
type surface struct {
	data          []byte
	blockWidth    int
	columns, rows int // of blocks, padding included
	widthShift    int // log2 of blockWidth
	mortonBits    int // how many low bits of a column and of a row are interleaved
}

func newSurface(data []byte, width, height, bitsPerTexel int) surface {
	s := surface{data: data, widthShift: 2}
	if bitsPerTexel == 2 {
		s.widthShift = 3
	}
	s.blockWidth = 1 << s.widthShift
	s.columns, s.rows = max(width/s.blockWidth, minBlocks), max(height/blockHeight, minBlocks)
	s.mortonBits = bits.TrailingZeros(uint(min(s.columns, s.rows)))
	return s
}

// word returns the block of texel (x, y), wrapping round the edges.
//
// The blocks that pad a small surface take part, as in Imagination's software
// decoder. The specification says that newer decoders skip them, which is the same
// if they are copies, but real files have other colours there and count on them.
func (s *surface) word(x, y int) word {
	column, row := x>>s.widthShift&(s.columns-1), y>>2&(s.rows-1)
	// Squares in Morton order follow one another along the longer side.
	square, mask := (column|row)>>s.mortonBits, 1<<s.mortonBits-1
	index := square<<(2*s.mortonBits) | spread(column&mask)<<1 | spread(row&mask)
	return word(binary.LittleEndian.Uint64(s.data[wordSize*index:]))
}

// spread moves bit i of a 16-bit number to bit 2i.
func spread(n int) int {
	n = (n | n<<8) & 0x00FF00FF
	n = (n | n<<4) & 0x0F0F0F0F
	n = (n | n<<2) & 0x33333333
	return (n | n<<1) & 0x55555555
}
