package basis

import "fmt"

// maxHistory is the specification's MAX_SELECTOR_HISTORY_BUF_SIZE.
const maxHistory = 64

// A codebook is what all the slices of a file share.
type codebook struct {
	endpoints []uint32 // each is the first half of an ETC1 block: its colour and intensity
	selectors []uint32 // and the second half: its texels' modifiers

	predictionCodes, deltaCodes, selectorCodes, runCodes huffman
	historySize                                          int
}

// readEndpoints follows "ETC1S Endpoint Codebooks".
func (c *codebook) readEndpoints(data []byte, count int) error {
	r := bitReader{data: data}
	// A colour's difference is coded by one of three tables, according to the colour before it.
	dark, middle, bright := r.readHuffman(), r.readHuffman(), r.readHuffman()
	intensityCodes := r.readHuffman()
	grey := r.take(1) == 1
	colour, intensity := [3]int{16, 16, 16}, 0
	for range count {
		intensity = (intensity + r.decode(intensityCodes)) & 7
		for i, previous := range colour {
			switch {
			case grey && i > 0:
				colour[i] = colour[0]
			case previous <= 9:
				colour[i] = (previous + r.decode(dark)) & 31
			case previous <= 21:
				colour[i] = (previous + r.decode(middle)) & 31
			default:
				colour[i] = (previous + r.decode(bright)) & 31
			}
		}
		// ETC1's differential mode, with no difference between the halves.
		const differential = 2
		base := uint32(colour[0])<<27 | uint32(colour[1])<<19 | uint32(colour[2])<<11
		c.endpoints = append(c.endpoints, base|uint32(intensity<<5|intensity<<2|differential))
	}
	return within("the endpoint codebook", r.check())
}

// readSelectors follows "ETC1S Selector Codebooks".
func (c *codebook) readSelectors(data []byte, count int) error {
	r := bitReader{data: data}
	if r.take(2) != 0 {
		r.fail("it refers to the global codebook of early encoders, which KTX2 does not allow")
	}
	raw := r.take(1) == 1
	var changes huffman
	if !raw {
		changes = r.readHuffman()
	}
	var rows [4]int
	for i := range count {
		for y := range rows {
			if raw || i == 0 {
				rows[y] = r.take(8)
			} else {
				rows[y] ^= r.decode(changes)
			}
		}
		c.selectors = append(c.selectors, pixelIndices(rows))
	}
	return within("the selector codebook", r.check())
}

// pixelIndices turns rows of selectors, which count from the darkest, into ETC1's two planes of bits in columns.
func pixelIndices(rows [4]int) (planes uint32) {
	const high, low = 1 << 16, 1
	indices := [4]uint32{high | low, high, 0, low}
	for y, row := range rows {
		for x := range 4 {
			planes |= indices[row>>(2*x)&3] << (4*x + y)
		}
	}
	return planes
}

// readTables follows "ETC1S Slice Huffman Tables".
func (c *codebook) readTables(data []byte) error {
	r := bitReader{data: data}
	c.predictionCodes = r.readHuffman()
	c.deltaCodes = r.readHuffman()
	c.selectorCodes = r.readHuffman()
	c.runCodes = r.readHuffman()
	c.historySize = r.take(13)
	if c.historySize < 1 || c.historySize > maxHistory {
		r.fail(fmt.Sprintf("a history of %d selectors is outside the limits of 1 to %d", c.historySize, maxHistory))
	}
	return within("the slices' tables", r.check())
}

// within names the part of a file that an error is in.
func within(part string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", part, err)
}
