package pvrtc

import "github.com/regress/regress/vec"

// rgba has four 16-bit lanes, red lowest, so that one product scales them all.
// They start as 5 bits of colour and 4 of alpha, and each blend adds fraction bits.
type rgba uint64

func pack(r, g, b, a int) rgba { return rgba(r) | rgba(g)<<16 | rgba(b)<<32 | rgba(a)<<48 }

// blend returns total times the colour that lies part/total of the way from a to b.
func blend(a, b rgba, part, total int) rgba { return a*rgba(total-part) + b*rgba(part) }

// codes converts a colour with 5 fraction bits to 8-bit codes. At 4 bits a texel
// the lowest is always zero, and this equals the specification's formula for the rest.
func (c rgba) codes() rgba {
	colour := c>>2&pack(255, 255, 255, 0) + c>>7&pack(7, 7, 7, 0)
	alpha := c>>1&pack(0, 0, 0, 255) + c>>5&pack(0, 0, 0, 15)
	return colour + alpha
}

// texel converts 8-bit codes with 3 fraction bits, which it drops.
func (c rgba) texel() vec.Vec4 {
	channel := func(lane int) float32 { return float32(uint8(c>>(16*lane+3))) / 255 }
	return vec.V4(channel(0), channel(1), channel(2), channel(3))
}

// colours is a point of images A and B.
type colours struct{ a, b rgba }

// coloursAt returns the images where row y crosses the centre of a column of
// blocks, with 2 fraction bits.
func (s *surface) coloursAt(column, y int) colours {
	x, y := column*s.blockWidth, y-blockHeight/2
	above, below := s.word(x, y).colours(), s.word(x, y+blockHeight).colours()
	part := y & (blockHeight - 1)
	return colours{blend(above.a, below.a, part, blockHeight), blend(above.b, below.b, part, blockHeight)}
}

// colours unpacks a block's colours. A has lent a bit of blue to the modulation flag.
func (w word) colours() colours { return colours{w.colour(32, 1), w.colour(48, 0)} }

// colour unpacks the 16 bits from start, less the lowest few that are lent.
func (w word) colour(start, lent int) rgba {
	channel := func(at, size int) int {
		value := w.field(start+at, size) << (5 - size)
		return value | value>>size
	}
	if opaque := w.field(start+15, 1) == 1; opaque {
		return pack(channel(10, 5), channel(5, 5), channel(lent, 5-lent), 15)
	}
	return pack(channel(8, 4), channel(4, 4), channel(lent, 4-lent), w.field(start+12, 3)<<1)
}
