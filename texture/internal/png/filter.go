package png

import "github.com/regress/regress/internal/simd"

// A filter predicts each byte from those to its left and above it (PNG, section 9).
type filter uint8

const (
	none filter = iota
	sub
	up
	average
	paeth
)

// A pixel is four bytes that are worked on at once, with red in the lowest.
type pixel = uint32

// The next three work on four bytes at once. The high bits are handled apart, so that no carry crosses to the next.
const highBits = 0x80808080

func addBytes(a, b pixel) pixel      { return (a&^highBits + b&^highBits) ^ (a^b)&highBits }
func subtractBytes(a, b pixel) pixel { return (a | highBits - b&^highBits) ^ (a^^b)&highBits }
func averageBytes(a, b pixel) pixel  { return a&b + (a^b)>>1&^highBits }

// undo fills a row of RGBA from residuals that have step bytes to a pixel, and one to spare.
func (f filter) undo(row, residuals, above []byte, step int) {
	var opaque, left pixel
	if step == 3 {
		opaque = 0xff << 24
	}
	above, residuals = above[:len(row)], residuals[:(len(row)/4-1)*step+4]
	switch {
	case f == paeth && simd.Level >= simd.AVX2:
		undoPaethAVX2(row, &residuals[0], &above[0], step, opaque)
	case f == paeth:
		undoPaeth(row, residuals, above, step)
	case f == average:
		for i, j := 0, 0; i+4 <= len(row); i, j = i+4, j+step {
			left = addBytes(pixelAt(residuals, j), averageBytes(left, pixelAt(above, i)))
			le.PutUint32(row[i:i+4], left|opaque)
		}
	case f == up:
		done := 0
		if simd.Level >= simd.AVX2 && len(row) > 16 {
			done = (len(row)/4 - 1) &^ 3 // a pixel is left over, so that no load passes the end
			undoUpAVX2(row[:4*done], &residuals[0], &above[0], step, opaque)
		}
		for i, j := 4*done, step*done; i+4 <= len(row); i, j = i+4, j+step {
			le.PutUint32(row[i:i+4], addBytes(pixelAt(residuals, j), pixelAt(above, i))|opaque)
		}
	case f == sub:
		for i, j := 0, 0; i+4 <= len(row); i, j = i+4, j+step {
			left = addBytes(pixelAt(residuals, j), left)
			le.PutUint32(row[i:i+4], left|opaque)
		}
	default:
		for i, j := 0, 0; i+4 <= len(row); i, j = i+4, j+step {
			le.PutUint32(row[i:i+4], pixelAt(residuals, j)|opaque)
		}
	}
}

func pixelAt(bytes []byte, i int) pixel { return le.Uint32(bytes[i : i+4 : i+4]) }

func undoPaeth(row, residuals, above []byte, step int) {
	for c := range step {
		left, corner := 0, 0
		for i, j := c, c; i < len(row); i, j = i+4, j+step {
			left = int(residuals[j] + uint8(nearest(left, int(above[i]), corner)))
			row[i], corner = uint8(left), int(above[i])
		}
	}
	if step == 3 {
		for i := 3; i < len(row); i += 4 {
			row[i] = 0xff
		}
	}
}

// nearest is Paeth's predictor: whichever of the three is nearest to a + b - c. That is
// the lesser of a and b if c is at least 2/3 of the way up from it to the greater, the
// greater if c is at most 1/3 of the way, and otherwise c. This form needs no branch:
// x>>63 is all ones where x is negative, and there it masks its term out.
func nearest(a, b, c int) int {
	low, high, mark := min(a, b), max(a, b), 3*c-a-b
	return c + (low-c)&^((mark-high)>>63) + (high-c)&^((low-mark)>>63)
}
