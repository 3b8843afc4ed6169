package pvrtc

// fullWeight is the weight of a texel that is image B alone.
const fullWeight = 8

// The weights of 2-bit codes.
var (
	standardWeights     = [4]int{0, 3, 5, fullWeight}
	punchThroughWeights = [4]int{0, 4, 4, fullWeight}
)

// Flags in a word. The last two exist only at 2 bits a texel, under the first,
// and each takes the low bit of a texel's code.
const (
	modulationFlag word = 1 << 32
	oneAxisFlag    word = 1 << 0
	verticalFlag   word = 1 << 20 // only under oneAxisFlag
)

// modulation returns a texel's share of image B, and whether its alpha is forced to 0.
func (s *surface) modulation(x, y int) (weight int, punched bool) {
	w := s.word(x, y)
	if s.blockWidth == 8 {
		return s.twoBitWeight(w, x, y), false
	}
	code := w.field(8*(y&3)+2*(x&3), 2)
	if w&modulationFlag == 0 {
		return standardWeights[code], false
	}
	return punchThroughWeights[code], code == 2
}

// twoBitWeight returns the weight of a texel of w. Under the modulation flag only
// a checkerboard is stored, and the other texels average their neighbours.
func (s *surface) twoBitWeight(w word, x, y int) int {
	if w&modulationFlag == 0 || (x+y)&1 == 0 {
		return w.storedWeight(x, y)
	}
	neighbours := func(dx, dy int) int {
		return s.word(x-dx, y-dy).storedWeight(x-dx, y-dy) + s.word(x+dx, y+dy).storedWeight(x+dx, y+dy)
	}
	switch {
	case w&oneAxisFlag == 0:
		return (neighbours(1, 0) + neighbours(0, 1) + 2) / 4
	case w&verticalFlag == 0:
		return (neighbours(1, 0) + 1) / 2
	}
	return (neighbours(0, 1) + 1) / 2
}

// storedWeight returns the weight of a texel that has its own bits in an 8 x 4 block.
func (w word) storedWeight(x, y int) int {
	at := 8*(y&3) + x&7
	if w&modulationFlag == 0 {
		return fullWeight * w.field(at, 1)
	}
	at &^= 1
	if low := word(1) << at; low == oneAxisFlag || low == verticalFlag && w&oneAxisFlag != 0 {
		return fullWeight * w.field(at+1, 1)
	}
	return standardWeights[w.field(at, 2)]
}
