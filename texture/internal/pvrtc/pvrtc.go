// Package pvrtc decodes PVRTC1, at 2 and 4 bits a texel.
//
// A surface is two small images, A and B, and a weight for each texel that
// blends their bilinear enlargements. So a texel depends on four blocks, and the
// unit of decoding is a row. The arithmetic is that of the PVRTC chapter of the
// Khronos Data Format Specification. PVRTC2 is left out.
package pvrtc

import "github.com/regress/regress/vec"

// Size returns the bytes of a surface, which has at least 2 x 2 blocks.
func Size(width, height, bitsPerTexel int) int {
	s := newSurface(nil, width, height, bitsPerTexel)
	return wordSize * s.columns * s.rows
}

// DecodeRow writes row y of a surface to dst, as 8-bit codes over 255. The caller
// has checked that the sides are powers of two and that data has Size bytes.
func DecodeRow(dst []vec.Vec4, data []byte, width, height, y, bitsPerTexel int) {
	s := newSurface(data, width, height, bitsPerTexel)
	// A block's colours lie at its centre, so each span runs from one centre to the next.
	right := s.coloursAt(-1, y)
	for column, start := 0, -s.blockWidth/2; start < width; column, start = column+1, start+s.blockWidth {
		left := right
		right = s.coloursAt(column, y)
		for x := max(start, 0); x < min(start+s.blockWidth, width); x++ {
			eighths := (x - start) * bitsPerTexel / 2
			weight, punched := s.modulation(x, y)
			a, b := blend(left.a, right.a, eighths, 8).codes(), blend(left.b, right.b, eighths, 8).codes()
			dst[x] = blend(a, b, weight, fullWeight).texel()
			if punched {
				dst[x].W = 0
			}
		}
	}
}
