package exr

import "math/bits"

// unpackPIZ reads 16-bit words that were replaced by their index in a palette,
// wavelet transformed a channel at a time, and Huffman coded.
func (d *decoder) unpackPIZ(packed []byte) error {
	r := reader{rest: packed}
	first, last := r.uint16(), r.uint16()
	bitmap := r.bytes(max(last-first+1, 0))
	coded := r.bytes(r.int32())
	if r.short || last >= 1<<16/8 {
		return errCorrupt
	}
	d.readPalette(first, bitmap)
	planes, err := d.reserve(d.size())
	if err != nil {
		return err
	}
	if err := d.huffman.decode(planes, coded); err != nil {
		return err
	}
	for i := range d.file.channels {
		c := &d.file.channels[i]
		size := d.rowSize(c) * d.height
		if d.wants(c) {
			d.storeWavelets(c, planes[:size])
		}
		planes = planes[size:]
	}
	return nil
}

// readPalette lists zero and the words that have a bit set, from a bitmap without its first bytes.
func (d *decoder) readPalette(first int, bitmap []byte) {
	d.palette = append(d.palette[:0], 0)
	for i, set := range bitmap {
		for ; set != 0; set &= set - 1 {
			if word := 8*(first+i) + bits.TrailingZeros8(set); word != 0 {
				d.palette = append(d.palette, uint16(word))
			}
		}
	}
}

func (d *decoder) storeWavelets(c *channel, plane words) {
	// The two words of a 32-bit sample are transformed apart.
	step := c.sample.size() / 2
	for word := range step {
		invertHaar(plane[2*word:], d.width, d.height, step, len(d.palette) > 1<<14)
	}
	for i := range plane.len() {
		var word uint16
		if index := int(plane.at(i)); index < len(d.palette) {
			word = d.palette[index]
		}
		plane.set(i, word)
	}
	for y := range d.height {
		d.store(c, y, c.sample, plane[y*d.rowSize(c):])
	}
}

// invertHaar undoes the transform in place, from the coarsest level to the
// finest. Samples are step words apart.
func invertHaar(plane words, width, height, step int, modular bool) {
	coarsest := 1 << bits.Len(uint(min(width, height))) / 4 // half the greatest power of two that fits
	for gap := coarsest; gap > 0; gap /= 2 {
		right, down := gap*step, gap*step*width
		// A cell that is cut short by an edge is transformed along the other axis only.
		for y := 0; y+gap <= height; y += 2 * gap {
			tall := y+2*gap <= height
			for x := 0; x+gap <= width; x += 2 * gap {
				at, wide := (y*width+x)*step, x+2*gap <= width
				switch {
				case wide && tall:
					a, c := unpair(plane.at(at), plane.at(at+down), modular)
					b, d := unpair(plane.at(at+right), plane.at(at+down+right), modular)
					a, b = unpair(a, b, modular)
					c, d = unpair(c, d, modular)
					plane.set(at, a)
					plane.set(at+right, b)
					plane.set(at+down, c)
					plane.set(at+down+right, d)
				case wide || tall:
					other := at + right
					if tall {
						other = at + down
					}
					a, b := unpair(plane.at(at), plane.at(other), modular)
					plane.set(at, a)
					plane.set(other, b)
				}
			}
		}
	}
}

// unpair recovers two values from their mean and difference. These are signed if
// the values fit in 14 bits, and otherwise offset and modulo 2^16.
func unpair(mean, difference uint16, modular bool) (a, b uint16) {
	if modular {
		b = mean - difference>>1
		return b + difference - 1<<15, b
	}
	b = mean - uint16(int16(difference)>>1)
	return b + difference, b
}
