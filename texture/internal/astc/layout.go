package astc

const (
	maxWeights      = 64
	minWeightBits   = 24
	maxWeightBits   = 96
	maxColourValues = 18
)

// voidExtent returns the colour of a legal block of one colour ("Void-Extent
// Blocks"), as float16 bits if hdr and as 16-bit codes if not. An illegal one has
// a block mode that parseLayout refuses.
func voidExtent(b bitString) (colour rgba, hdr, ok bool) {
	if b.field(0, 9) != 0b111111100 || b.field(10, 2) != 0b11 {
		return colour, false, false
	}
	minS, maxS, minT, maxT := b.field(12, 13), b.field(25, 13), b.field(38, 13), b.field(51, 13)
	noExtent := minS&maxS&minT&maxT == 1<<13-1
	for c := range colour {
		colour[c] = b.field(64+16*c, 16)
	}
	return colour, b.field(9, 1) == 1, noExtent || minS < maxS && minT < maxT
}

// A layout is a block's configuration: what it holds, and where ("Block Layout").
type layout struct {
	grid        grid
	secondPlane int // the channel that takes the second weight, if there is one
	partitions  int
	seed        int // of the partition pattern
	modes       [maxPartitions]endpointMode

	colourStart, colourCount int // the first bit of the endpoints' values, and how many values
	colourRange              valueRange
}

// parseLayout reads the configuration, and refuses the "Illegal Encodings".
func parseLayout(b bitString, width, height int) (l layout, ok bool) {
	l.grid, ok = parseGrid(b.field(0, 11))
	l.partitions = b.field(11, 2) + 1
	if !ok || !l.grid.fits(width, height) || l.grid.planes == 2 && l.partitions == 4 {
		return l, false
	}

	// Configuration that does not fit at the bottom hangs below the weights.
	colourEnd := blockBits - l.grid.bits()
	if l.partitions == 1 {
		l.modes[0], l.colourStart = endpointMode(b.field(13, 4)), 17
	} else {
		l.seed, l.colourStart = b.field(13, 10), 29
		selector, code := b.field(23, 2), b.field(25, 4)
		if selector != 0 {
			extra := 3*l.partitions - 4
			colourEnd -= extra
			code |= b.field(colourEnd, extra) << 4
		}
		l.modes = parseModes(selector, code, l.partitions)
	}
	if l.grid.planes == 2 {
		colourEnd -= 2
		l.secondPlane = b.field(colourEnd, 2)
	}

	// "Data Size Determination": the endpoints take the finest range that fits.
	for _, mode := range l.modes[:l.partitions] {
		l.colourCount += mode.values()
	}
	for l.colourRange = finestColourRange; l.colourRange >= coarsestColourRange; l.colourRange-- {
		if l.colourStart+l.colourRange.bits(l.colourCount) <= colourEnd {
			return l, l.colourCount <= maxColourValues
		}
	}
	return l, false
}

// parseModes returns the modes of several partitions ("Color Endpoint Mode").
// Unless they share one, code has a class bit for each, then two low bits for each.
func parseModes(selector, code, partitions int) (modes [maxPartitions]endpointMode) {
	for i := range partitions {
		if selector == 0 {
			modes[i] = endpointMode(code)
		} else {
			class := selector - 1 + field(code, i, 1)
			modes[i] = endpointMode(class<<2 | field(code, partitions+2*i, 2))
		}
	}
	return modes
}

// A grid describes the stored weights, which may be fewer than the texels.
type grid struct {
	width, height, planes int
	weightRange           valueRange
}

func (g grid) count() int { return g.width * g.height * g.planes }
func (g grid) bits() int  { return g.weightRange.bits(g.count()) }

func (g grid) fits(width, height int) bool {
	bits := g.bits()
	return g.width <= width && g.height <= height &&
		g.count() <= maxWeights && minWeightBits <= bits && bits <= maxWeightBits
}

// parseGrid reads the 11 bits of the "Block Mode", and refuses the reserved ones.
func parseGrid(mode int) (g grid, ok bool) {
	a, b := field(mode, 5, 2), field(mode, 7, 2)
	precise, dual := field(mode, 9, 1), field(mode, 10, 1)
	rho, shape := field(mode, 0, 2), field(mode, 2, 2)
	if rho != 0 {
		switch {
		case shape == 0:
			g.width, g.height = b+4, a+2
		case shape == 1:
			g.width, g.height = b+8, a+2
		case shape == 2:
			g.width, g.height = a+2, b+8
		case b < 2:
			g.width, g.height = a+2, b+6
		default:
			g.width, g.height = b, a+2
		}
	} else {
		rho = shape
		switch {
		case b == 0:
			g.width, g.height = 12, a+2
		case b == 1:
			g.width, g.height = a+2, 12
		case b == 2:
			g.width, g.height = a+6, field(mode, 9, 2)+6
			precise, dual = 0, 0
		case a == 0:
			g.width, g.height = 6, 10
		case a == 1:
			g.width, g.height = 10, 6
		default:
			return g, false
		}
	}
	rho = rho<<1 | field(mode, 4, 1)
	g.planes, g.weightRange = 1+dual, valueRange(6*precise+rho-2)
	return g, rho >= 2
}
