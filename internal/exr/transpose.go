package exr

// isHalfColour reports whether the file is just RGB or RGBA in halves, as most are, and all of it goes to one layer.
func (f *File) isHalfColour() bool {
	components := 0
	for _, c := range f.channels {
		if c.sample != halfSample || c.to == nil || c.to.sample != halfSample || c.to.step != 2*len(f.channels) {
			return false
		}
		components |= 1 << c.to.component
	}
	return components == 1<<len(f.channels)-1 && (len(f.channels) == 3 || len(f.channels) == 4)
}

// storeHalfColour is interleave and store for every channel at once. The
// bytes of a texel lie in up to eight planes, so eight texels are a transpose.
func (d *decoder) storeHalfColour(low, high []byte) {
	step := 2 * len(d.file.channels)
	for y := range d.height {
		var planes [8][]byte
		var out []byte
		for _, c := range d.file.channels {
			planes[2*c.to.component], low = low[:d.width], low[d.width:]
			planes[2*c.to.component+1], high = high[:d.width], high[d.width:]
			if c.to.component == 0 {
				out = c.to.pixels[((d.y+y)*d.file.Width+d.x)*step:][:d.width*step]
			}
		}
		if step < len(planes) { // what is written for these is overwritten by the next texel
			planes[6], planes[7] = planes[0], planes[0]
		}
		x := 0
		for ; x+8 < d.width; x += 8 {
			transpose(out[x*step:], step, &planes, x)
		}
		for ; x < d.width; x++ {
			for i, plane := range planes[:step] {
				out[x*step+i] = plane[x]
			}
		}
	}
}

// transpose writes eight bytes for each of the eight texels from x on (Hacker's Delight, section 7-3).
func transpose(out []byte, step int, planes *[8][]byte, x int) {
	const bytes, pairs, fours = 0x00ff00ff00ff00ff, 0x0000ffff0000ffff, 0x00000000ffffffff
	row := func(i int) uint64 { return le.Uint64(planes[i][x : x+8]) }
	a, b := swapBlocks(row(0), row(1), 8, bytes)
	c, d := swapBlocks(row(2), row(3), 8, bytes)
	e, f := swapBlocks(row(4), row(5), 8, bytes)
	g, h := swapBlocks(row(6), row(7), 8, bytes)
	a, c = swapBlocks(a, c, 16, pairs)
	b, d = swapBlocks(b, d, 16, pairs)
	e, g = swapBlocks(e, g, 16, pairs)
	f, h = swapBlocks(f, h, 16, pairs)
	a, e = swapBlocks(a, e, 32, fours)
	b, f = swapBlocks(b, f, 32, fours)
	c, g = swapBlocks(c, g, 32, fours)
	d, h = swapBlocks(d, h, 32, fours)
	for i, texel := range [...]uint64{a, b, c, d, e, f, g, h} {
		le.PutUint64(out[i*step:i*step+8], texel)
	}
}

// swapBlocks exchanges the upper half of each block of a with the lower half of b's.
func swapBlocks(a, b uint64, shift int, lower uint64) (uint64, uint64) {
	change := (a>>shift ^ b) & lower
	return a ^ change<<shift, b ^ change
}
