package exr

import (
	"math"
	"slices"
	"sync"

	"github.com/regress/regress/vec"
)

// A block is 8 x 8 samples or coefficients, row by row.
type block [64]float32

func (d *decoder) blockCount() int { return ceilDiv(d.width, 8) * ceilDiv(d.height, 8) }

// storeCosines reads a group of DWA's lossy channels. Their blocks take turns
// in the AC stream, while the DC stream holds one channel after another.
func (d *decoder) storeCosines(group []*channel, s *dwaStreams) error {
	dc, count := s.dc, d.blockCount()
	s.dc = s.dc[2*count*len(group):]
	wanted := slices.ContainsFunc(group, d.wants)
	var curve *[1 << 16]uint16
	if wanted && (len(group) == 3 || !group[0].perceptual) {
		curve = linearHalves()
	}
	columns := ceilDiv(d.width, 8)
	stride := 8 * columns
	strip := words(resize(&d.row, 2*8*stride*len(group))) // eight rows of each channel

	var blocks [3]block
	for index := range count {
		flat := true
		for i := range group {
			rows, ok := blocks[i].read(dc.at(i*count+index), &s.ac)
			if !ok {
				return errTooLittle
			}
			flat = flat && rows == 0
			if wanted {
				blocks[i].invert(rows)
			}
		}
		if !wanted {
			continue
		}
		if len(group) == 3 {
			toRGB(&blocks)
		}
		column, top := index%columns, index/columns*8
		for i, c := range group {
			rows := strip[2*8*stride*i:]
			blocks[i].write(rows[2*8*column:], stride, flat, curve)
			if column == columns-1 { // the strip is complete
				for y := top; y < min(top+8, d.height); y++ {
					d.store(c, y, halfSample, rows[2*stride*(y-top):])
				}
			}
		}
	}
	return nil
}

// zigzag is the order of the coefficients, as in JPEG.
var zigzag = [64]uint8{
	0, 1, 8, 16, 9, 2, 3, 10, 17, 24, 32, 25, 18, 11, 4, 5,
	12, 19, 26, 33, 40, 48, 41, 34, 27, 20, 13, 6, 7, 14, 21, 28,
	35, 42, 49, 56, 57, 50, 43, 36, 29, 22, 15, 23, 30, 37, 44, 51,
	58, 59, 52, 45, 38, 31, 39, 46, 53, 60, 61, 54, 47, 55, 62, 63,
}

// read takes coefficients off the AC stream, and returns how many rows they reach into.
func (b *block) read(dc uint16, ac *words) (rows int, ok bool) {
	const zeros = 0xff00 // plus a count, or alone for the rest of the block
	*b = block{widen(dc)}
	for i := 1; i < len(b); {
		if len(*ac) == 0 {
			return 0, false
		}
		word := ac.at(0)
		*ac = (*ac)[2:]
		switch {
		case word == zeros:
			return rows, true
		case word > zeros:
			i += int(word - zeros)
		default:
			b[zigzag[i]] = widen(word)
			rows = max(rows, int(zigzag[i]/8)+1)
			i++
		}
	}
	return rows, true
}

// cosN is cos(N π/16) / 2, with π as 3.14159 and to seven digits, as OpenEXR has it.
const (
	cos1 = 4.903927e-01
	cos2 = 4.619398e-01
	cos3 = 4.157349e-01
	cos4 = 3.535536e-01
	cos5 = 2.777855e-01
	cos6 = 1.913422e-01
	cos7 = 9.754573e-02
)

// invert is the inverse cosine transform of a block that has AC in its first rows only.
func (b *block) invert(rows int) {
	if rows == 0 {
		mean := float32(float32(b[0]*cos4) * cos4)
		for i := range b {
			b[i] = mean
		}
		return
	}
	for row := range rows {
		b.invertLine(8*row, 1)
	}
	for column := range 8 {
		b.invertLine(column, 8)
	}
}

// invertLine sums the even frequencies, which are symmetric about the middle, and
// the odd, which are antisymmetric.
func (b *block) invertLine(start, step int) {
	at := func(i int) *float32 { return &b[(start+i*step)&63] } // the mask spares a bounds check
	dot := func(p, x, q, y float32) float32 { return float32(p*x) + float32(q*y) }
	x0, x1, x2, x3, x4, x5, x6, x7 := *at(0), *at(1), *at(2), *at(3), *at(4), *at(5), *at(6), *at(7)
	outer, outerSwing := dot(cos4, x0, cos4, x4), dot(cos2, x2, cos6, x6)
	inner, innerSwing := dot(cos4, x0, -cos4, x4), dot(cos6, x2, -cos2, x6)
	mirror := func(i int, even, odd float32) { *at(i), *at(7 - i) = even+odd, even-odd }
	mirror(0, outer+outerSwing, dot(cos1, x1, cos3, x3)+dot(cos5, x5, cos7, x7))
	mirror(1, inner+innerSwing, dot(cos3, x1, -cos7, x3)+dot(-cos1, x5, -cos5, x7))
	mirror(2, inner-innerSwing, dot(cos5, x1, -cos1, x3)+dot(cos7, x5, cos3, x7))
	mirror(3, outer-outerSwing, dot(cos7, x1, -cos5, x3)+dot(cos3, x5, -cos1, x7))
}

// toRGB converts from Rec. 709 Y'CbCr, with OpenEXR's rounding of the weights.
func toRGB(b *[3]block) {
	for i, y := range &b[0] {
		cb, cr := b[1][i], b[2][i]
		b[0][i] = y + float32(1.5747*cr)
		b[1][i] = y - float32(0.1873*cb) - float32(0.4682*cr)
		b[2][i] = y + float32(1.8556*cb)
	}
}

// write rounds the block to halves, through a curve if there is one. A flat block is rounded only once.
func (b *block) write(out words, stride int, flat bool, curve *[1 << 16]uint16) {
	var half uint16
	for i, value := range b {
		if i == 0 || !flat {
			half = narrow(value)
			if math.IsNaN(float64(value)) {
				half = 0x7e00 // the sign of a computed NaN depends on the processor
			}
			if curve != nil {
				half = curve[half]
			}
		}
		row, column := i>>3, i&7
		out.set(row*stride+column, half)
	}
}

// linearHalves undoes DWA's perceptual curve: a gamma of 2.2 up to 1, and a
// logarithm of the same slope beyond. Infinities and NaNs become zero.
var linearHalves = sync.OnceValue(func() *[1 << 16]uint16 {
	const (
		infinity, sign = 0x7c00, 0x8000
		gamma          = float32(2.2)
		base           = float32(9.02501329156) // e^2.2
	)
	table := new([1 << 16]uint16)
	for half := uint16(1); half < infinity; half++ {
		if x := widen(half); x <= 1 {
			table[half] = narrow(vec.Pow(x, gamma))
		} else {
			table[half] = narrow(vec.Pow(base, min(x-1, 8))) // far past the largest half
		}
		table[sign|half] = sign | table[half]
	}
	return table
})
