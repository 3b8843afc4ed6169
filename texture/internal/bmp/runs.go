package bmp

import "github.com/regress/regress/texture/internal/bitmap"

// decodeRuns gives the palette's first colour to the pixels that no run reaches.
func (p *picture) decodeRuns(pix []byte) error {
	for i := 0; i < len(pix); i += 4 {
		copy(pix[i:], p.palette[0][:])
	}
	return p.eachRun(func(x, y, count int, index func(int) byte) {
		for i := range min(count, p.width-x) { // some writers code a row's padding too
			copy(p.row(pix, y)[4*(x+i):], p.palette[index(i)][:])
		}
	})
}

// eachRun goes through the runs of BI_RLE8 or BI_RLE4, and fails if they end early.
func (p *picture) eachRun(visit func(x, y, count int, index func(int) byte)) error {
	const endOfRow, endOfPicture, move = 0, 1, 2
	var indices []byte
	repeated := func(i int) byte { return byte(bitmap.Field(indices, i%(8/p.bits), p.bits)) }
	literal := func(i int) byte { return byte(bitmap.Field(indices, i, p.bits)) }
	data, x, y := p.pixels, 0, 0
	for y < p.height && len(data) >= 2 {
		count, code, length := int(data[0]), int(data[1]), 2
		switch {
		case count > 0:
			indices = data[1:]
			visit(x, y, count, repeated)
			x += count
		case code == endOfPicture:
			return p.checkReach(x, y)
		case code == endOfRow:
			x, y = 0, y+1
		case code == move:
			length = 4
			if len(data) < length {
				return bitmap.ErrTruncated
			}
			x, y = x+int(data[2]), y+int(data[3])
		default:
			length += (code*p.bits + 15) / 16 * 2
			if len(data) < length {
				return bitmap.ErrTruncated
			}
			indices = data[2:]
			visit(x, y, code, literal)
			x += code
		}
		data = data[length:]
	}
	return p.checkReach(x, y)
}

// checkReach refuses runs that stop before the last pixel. The format allows it, but screenshots never do.
func (p *picture) checkReach(x, y int) error {
	if y < p.height-1 || y == p.height-1 && x < p.width {
		return bitmap.ErrTruncated
	}
	return nil
}
