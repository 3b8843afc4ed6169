package metric

// Anti-aliasing and tessellation move an edge by part of a pixel, which changes
// the pixels on it by part of the edge's contrast. Dithering changes pixels in
// both directions. So the signed difference is blurred by a pixel, and a share
// of the contrast that both pictures have nearby is taken off its magnitude.
const contrastShare = 4 // one part in

// colourRows gives the colour error a row at a time.
type colourRows struct {
	pair *pair
	y    int
	ring [3][]neighbours
	pix  [2][]uint8 // premultiplied, with a pixel more at each end
	out  []float32
}

// neighbours summarises one channel of three pixels side by side.
type neighbours struct {
	difference int16 // weighted 1, 2, 1
	low, high  [2]uint8
}

func newColourError(p *pair, top int) *colourRows {
	c := &colourRows{pair: p, y: top - 1, out: make([]float32, p.width)}
	for i := range c.ring {
		c.ring[i] = make([]neighbours, 4*p.width)
	}
	for i := range c.pix {
		c.pix[i] = make([]uint8, 4*(p.width+2))
	}
	c.push()
	c.push()
	return c
}

// premultiply makes colour count as much as it shows.
func premultiply(padded, row []uint8) {
	inner := padded[4:]
	copy(inner, row)
	for i := 0; i < len(row); i += 4 {
		if alpha := int(row[i+3]); alpha != 255 {
			for c := range 3 {
				inner[i+c] = uint8((int(row[i+c])*alpha + 127) / 255)
			}
		}
	}
	copy(padded, inner[:4])
	copy(inner[len(row):], inner[len(row)-4:])
}

func (c *colourRows) push() {
	want, got := c.pair.row(c.y)
	a, b := c.pix[0], c.pix[1]
	premultiply(a, want)
	premultiply(b, got)
	c.ring, c.y = [3][]neighbours{c.ring[1], c.ring[2], c.ring[0]}, c.y+1
	for i := range c.ring[2] {
		a0, a1, a2, b0, b1, b2 := a[i], a[i+4], a[i+8], b[i], b[i+4], b[i+8]
		c.ring[2][i] = neighbours{
			int16(a0) - int16(b0) + 2*(int16(a1)-int16(b1)) + int16(a2) - int16(b2),
			[2]uint8{min(a0, a1, a2), min(b0, b1, b2)}, [2]uint8{max(a0, a1, a2), max(b0, b1, b2)},
		}
	}
}

func (c *colourRows) next() []float32 {
	c.push()
	for x := range c.out {
		worst := 0 // in sixteenths of a code
		for i := 4 * x; i < 4*x+4; i++ {
			p, q, r := &c.ring[0][i], &c.ring[1][i], &c.ring[2][i]
			contrast := func(k int) int { return int(max(p.high[k], q.high[k], r.high[k]) - min(p.low[k], q.low[k], r.low[k])) }
			difference := int(p.difference + 2*q.difference + r.difference)
			worst = max(worst, max(difference, -difference)-16/contrastShare*min(contrast(0), contrast(1)))
		}
		c.out[x] = float32(worst) / 16
	}
	return c.out
}
