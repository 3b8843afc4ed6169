package basis

import (
	"math/bits"

	"github.com/regress/regress/vec"
)

const (
	alphaChannel      = 3
	maxSubsets        = 3
	maxEndpointValues = 18
)

// A line is the two endpoints of a subset, in 8-bit RGBA.
type line [2][4]int

// DecodeUASTC decodes a block of 16 bytes ("Decoding process"). An invalid one is opaque magenta.
//
// Endpoints are always widened as for linear textures, since that is what the reference transcoder does.
// A GPU that is given the block as sRGB ASTC can differ by one code.
func DecodeUASTC(dst []vec.Vec4, block []byte) {
	m := modeByCode()[block[0]&127]
	if m == nil {
		fill(dst, magenta)
		return
	}
	r := bitReader{data: block, position: m.codeBits + m.hintBits}
	if m.solid {
		fill(dst, [4]int{r.take(8), r.take(8), r.take(8), r.take(8)})
		return
	}
	index := r.take(bits.Len(uint(len(m.patterns) - 1)))
	if index >= len(m.patterns) {
		fill(dst, magenta)
		return
	}
	pattern := &m.patterns[index]
	secondPlane := alphaChannel
	if m.planes == 2 && m.channels > 2 {
		secondPlane = r.take(2)
	}
	lines := m.readLines(&r)
	for i := range blockTexels {
		weightBits := m.weightBits - int(pattern.anchors>>i&1)
		w := int(m.weightLevels[r.take(weightBits)])
		weights := [4]int{w, w, w, w}
		if m.planes == 2 {
			weights[secondPlane] = int(m.weightLevels[r.take(weightBits)])
		}
		dst[i] = texel(lines[pattern.subsets[i]].at(&weights))
	}
}

func (l *line) at(weights *[4]int) (colour [4]int) {
	for c, w := range weights {
		colour[c] = (257*(l[0][c]*(64-w)+l[1][c]*w) + 32) >> 14
	}
	return colour
}

func (m *modeTables) readLines(r *bitReader) (lines [maxSubsets]line) {
	var storage [maxEndpointValues]int
	values := storage[:2*m.channels*m.subsets]
	m.readDigits(r, values)
	for i, digit := range values {
		values[i] = int(m.endpointLevels[digit<<m.endpointBits|r.take(m.endpointBits)])
	}
	for subset := range m.subsets {
		for end := range 2 {
			v := values[2*m.channels*subset+end:] // the two ends alternate
			switch m.channels {
			case 2:
				lines[subset][end] = [4]int{v[0], v[0], v[0], v[2]}
			case 3:
				lines[subset][end] = [4]int{v[0], v[2], v[4], 255}
			default:
				lines[subset][end] = [4]int{v[0], v[2], v[4], v[6]}
			}
		}
	}
	return lines
}

// groupBits says, by radix, how many bits hold a group of 1, 2 or more digits. The last is a whole group.
var groupBits = [...][]int{3: {2, 4, 5, 7, 8}, 5: {3, 5, 7}}

// readDigits follows "Unpacking Trits" and "Unpacking Quints": a group is one number in its radix.
func (m *mode) readDigits(r *bitReader, digits []int) {
	sizes := groupBits[m.radix]
	for len(sizes) > 0 && len(digits) > 0 {
		count := min(len(digits), len(sizes))
		group := r.take(sizes[count-1])
		for i := range count {
			digits[i] = group % m.radix
			group /= m.radix
		}
		digits = digits[count:]
	}
}

var magenta = [4]int{255, 0, 255, 255}

func texel(codes [4]int) vec.Vec4 {
	return vec.V4(float32(codes[0])/255, float32(codes[1])/255, float32(codes[2])/255, float32(codes[3])/255)
}

func fill(dst []vec.Vec4, codes [4]int) {
	for i := range blockTexels {
		dst[i] = texel(codes)
	}
}
