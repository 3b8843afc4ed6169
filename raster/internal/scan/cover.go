package scan

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/regress/regress/internal/simd"
)

// lead is how far a sample is from the left of its pixel, in pixels, plus 2^-34 for the reason that crossing gives.
func (p Point) lead() float64 { return float64(float64(p.X)/subpixels) + 0x1p-34 }

// firstRow returns the first row in which a sample is at or below y.
func (p Point) firstRow(y int32) int { return max(int(y-p.Y+subpixels-1)>>SubpixelBits, 0) }

// crossing returns the first pixel whose sample is on or right of an edge. That is
// exact: the true crossing is a whole number or at least 2^-32 above one, and
// its rounding error is below the 2^-34 that lead takes off.
func crossing(x, dy, slope, lead float64) int { return int(math.Ceil(x + float64(dy*slope) - lead)) }

// row returns the pixels whose samples triangle k covers, at a height from its top to before its bottom.
func (s *Setup) row(k int, y, lead float64) (left, right int) {
	k &= MaxTriangles - 1 // which spares the checks of bounds
	long, short := crossing(s.topX[k], y-s.topY[k], s.long[k], lead), 0
	if y < s.middleY[k] {
		short = crossing(s.topX[k], y-s.topY[k], s.upper[k], lead)
	} else {
		short = crossing(s.middleX[k], y-s.middleY[k], s.lower[k], lead)
	}
	return max(min(long, short, int(s.width)), 0), max(min(max(long, short), int(s.width)), 0)
}

// List adds the fragments of triangles, from that one on, until the batch is full. It returns the
// next triangle, and whether there is one. The first of the samples has that number.
func (b *Batch) List(s *Setup, from int, samples []Point, number uint8) (next int, more bool) {
	switch {
	case b.Quads || len(samples) > 1:
		next = b.listBlocks(s, from, samples, number)
	case simd.Level >= simd.AVX2:
		next = from
		listPixelsAVX2(b, s, &next, int(samples[0].Y), samples[0].lead(), float64(s.width))
		b.coverAll(number)
	default:
		next = b.listPixels(s, from, samples[0])
		b.coverAll(number)
	}
	return next, next < int(s.count)
}

// shortRow is how many pixels of a row are written at once. The next row overwrites the excess.
const shortRow = 16

// pixelNumbers counts from 0, to be copied from.
var pixelNumbers = func() (numbers [tilePixels + shortRow]uint16) {
	for i := range numbers {
		numbers[i] = uint16(i)
	}
	return numbers
}()

// listPixels is for one sample and no quads, where every lane is covered.
func (b *Batch) listPixels(s *Setup, k int, sample Point) int {
	const half = shortRow / 2
	lead := sample.lead()
	for ; k < int(s.count) && !b.full(); k++ {
		lanes, end := b.Lanes, sample.firstRow(s.bottom[k])
		for y := sample.firstRow(s.top[k]); y < end; y++ {
			left, right := s.row(k, float64(y*subpixels+int(sample.Y)), lead)
			to, from := b.Pixels[lanes:], pixelNumbers[y*tileSize+left:]
			if right-left > half {
				copy(to, from[:right-left])
			} else {
				*(*[half]uint16)(to) = [half]uint16(from) // a fixed size is one move, where copy is a call
			}
			lanes += right - left
		}
		b.addRun(b.Lanes, lanes, k)
	}
	return k
}

// coverage has a word for each row of a tile, with pixel x in bit x. The assembly may spoil three rows more.
type coverage [tileSize + 3]uint64

// listBlocks works on blocks of one pixel, or of 2 x 2, and keeps those in which any sample is covered.
func (b *Batch) listBlocks(s *Setup, k int, samples []Point, number uint8) int {
	side := 1
	if b.Quads {
		side = 2
	}
	highest, lowest := samples[0], samples[0]
	for _, sample := range samples {
		highest.Y, lowest.Y = min(highest.Y, sample.Y), max(lowest.Y, sample.Y)
	}
	for ; k < int(s.count) && !b.full(); k++ {
		// The rows are widened to whole blocks: &-side rounds down to a multiple of side.
		first, end := lowest.firstRow(s.top[k])&-side, (highest.firstRow(s.bottom[k])+side-1)&-side
		if first >= end {
			continue
		}
		for i, sample := range samples {
			s.cover(&b.coverage[i], k, first, end-first, sample)
		}
		start := b.Lanes
		rows, pixel, bit := end-first, uint32(first*tileSize), uint32(1)<<number
		switch {
		case simd.Level < simd.AVX2 || len(samples) != 1 && len(samples) != 4:
			b.appendBlocks(b.coverage[:len(samples)], first, rows, side, bit)
		case len(samples) == 1:
			appendQuadsAVX2(b, rows, pixel, bit)
		case b.Quads:
			appendSampledQuadsAVX2(b, rows, pixel, bit)
		default:
			appendSampledPixelsAVX2(b, rows, pixel, bit)
		}
		b.addRun(start, b.Lanes, k)
	}
	return k
}

// cover sets dst to the pixels whose sample triangle k covers, in that many rows from first on.
func (s *Setup) cover(dst *coverage, k, first, rows int, sample Point) {
	y := sample.Y + int32(first*subpixels)
	if simd.Level >= simd.AVX2 {
		coverAVX2(dst, s, k, rows, float64(y), sample.lead(), float64(s.width))
		return
	}
	for row := range dst[:rows] {
		dst[row] = 0
		if y >= s.top[k] && y < s.bottom[k] {
			left, right := s.row(k, float64(y), sample.lead())
			dst[row] = ^uint64(0)<<uint(left) ^ ^uint64(0)<<uint(right) // the bits from left to before right
		}
		y += subpixels
	}
}

// appendBlocks writes four lanes for each block, of which a single pixel keeps the first.
func (b *Batch) appendBlocks(samples []coverage, first, rows, side int, bit uint32) {
	const (
		eachByte = 0x01010101         // the lowest bit of each of four lanes' masks
		even     = 0x5555555555555555 // the pixels at which a quad can start
		// Times this, bit i of four has a copy at bit 8i, where eachByte picks it out. No two copies collide.
		bitsToBytes = 1 | 1<<7 | 1<<14 | 1<<21
	)
	lanes, whole := b.Lanes, (1<<len(samples)-1)*bit*eachByte
	for y := 0; y < rows; y += side {
		some, all := uint64(0), ^uint64(0) // the blocks in which some sample is covered, and those in which all are
		for i := range samples {
			top, bottom := samples[i][y], samples[i][y+side-1]
			some, all = some|top|bottom, all&top&bottom
		}
		if side == 2 {
			some, all = (some|some>>1)&even, all&(all>>1)
		}
		for ; some != 0; some &= some - 1 { // each set bit in turn, from the lowest
			x, masks := uint(bits.TrailingZeros64(some))%tileSize, whole
			if all>>x&1 == 0 {
				masks = 0
				for i := range samples {
					corners := uint32(samples[i][y]>>x&3 | samples[i][y+1]>>x&3<<2)
					masks |= corners * bitsToBytes & eachByte * bit << uint(i%MaxSamples)
				}
			}
			p := uint16((first+y)*tileSize) + uint16(x)
			*(*[4]uint16)(b.Pixels[lanes:]) = [4]uint16{p, p + 1, p + tileSize, p + tileSize + 1}
			binary.LittleEndian.PutUint32(b.Masks[lanes:], masks)
			lanes += side * side
		}
	}
	b.Lanes = lanes
}
