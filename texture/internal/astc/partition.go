package astc

// partition assigns each texel to one of count partitions ("Partition Pattern
// Generation"). Each has a sawtooth of random slope and phase, and the highest wins.
func partition(dst *[maxTexels]uint8, count, seed, width, height int) {
	shiftX, shiftY := 5, 5-field(seed, 1, 1)
	if count == 3 {
		shiftX = 6
	}
	if seed&1 == 1 {
		shiftX, shiftY = shiftY, shiftX
	}
	spacing := 1
	if width*height < 31 {
		spacing = 2
	}

	random := hash52(uint32(seed + 1024*(count-1)))
	var highest [maxTexels]uint8
	for i := range count {
		a, b := int(random>>(8*i)&15), int(random>>(8*i+4)&15)
		slopeX, slopeY := spacing*(a*a>>shiftX), spacing*(b*b>>shiftY)
		phase := int(random >> (14 - 4*i) & 63)
		for y := range height {
			for x := range width {
				at, tooth := y*width+x, uint8(slopeX*x+slopeY*y+phase)&63
				if tooth > highest[at] {
					highest[at], dst[at] = tooth, uint8(i)
				}
			}
		}
	}
}

func hash52(p uint32) uint32 {
	p ^= p >> 15
	p *= 0xEEDE0891 // the specification's three shifted sums: (1 - 2^17)(1 + 2^7)(1 + 2^4)
	p ^= p >> 5
	p += p << 16
	p ^= p >> 7
	p ^= p >> 3
	p ^= p << 6
	return p ^ p>>17
}
