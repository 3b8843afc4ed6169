package basis

// A block is a pair of indices into a codebook.
type block struct{ endpoint, selector uint16 }

// The predictions say where a block's endpoint comes from.
const (
	fromLeft = iota
	fromAbove
	fromAboveLeft // in a P-frame, the whole block stays as it was in the last frame
	fromDelta
)

// A sliceReader decodes the blocks of one slice, row by row ("ETC1S Slice Block Decoding").
type sliceReader struct {
	bitReader
	*codebook
	pFrame bool

	groups     []uint8 // the predictions of each 2 x 2 blocks in this pair of rows
	lastGroup  uint8
	groupRun   int // how many more groups repeat the last
	lastIndex  int // of an endpoint
	history    [maxHistory]uint16
	rover      int // where the history takes its next selector
	historyRun int // how many more blocks take the history's first
}

func (c *codebook) newSliceReader(data []byte, across int, pFrame bool) *sliceReader {
	return &sliceReader{
		bitReader: bitReader{data: data}, codebook: c, pFrame: pFrame,
		groups: make([]uint8, (across+1)/2), rover: c.historySize / 2,
	}
}

// readRow decodes row y. In a P-frame, row comes holding the last frame's. Indices are in range even after an error.
func (s *sliceReader) readRow(row, above []block, y int) error {
	for x := range row {
		if x&1 == 0 && y&1 == 0 {
			s.groups[x/2] = s.nextGroup()
		}
		switch prediction := s.groups[x/2] >> (4*(y&1) + 2*(x&1)) & 3; {
		case prediction == fromAboveLeft && s.pFrame:
			s.lastIndex = int(row[x].endpoint)
			continue
		case prediction == fromLeft && x > 0:
		case prediction == fromAbove && y > 0:
			s.lastIndex = int(above[x].endpoint)
		case prediction == fromAboveLeft && x > 0 && y > 0:
			s.lastIndex = int(above[x-1].endpoint)
		case prediction == fromDelta:
			s.addDelta()
		default:
			s.fail("a block is predicted from outside the picture")
		}
		row[x] = block{uint16(s.lastIndex), s.nextSelector()}
	}
	return s.check()
}

func (s *sliceReader) nextGroup() uint8 {
	const repeat, leastRun = 256, 3
	if s.groupRun > 0 {
		s.groupRun--
		return s.lastGroup
	}
	switch symbol := s.decode(s.predictionCodes); {
	case symbol < repeat:
		s.lastGroup = uint8(symbol)
	case symbol == repeat:
		s.groupRun = s.takeChunks(4) + leastRun - 1
	default:
		s.fail("a block has an unknown prediction")
	}
	return s.lastGroup
}

func (s *sliceReader) addDelta() {
	delta := s.decode(s.deltaCodes)
	if delta >= len(s.endpoints) {
		s.fail("a block has an endpoint that the codebook lacks")
		return
	}
	s.lastIndex += delta
	if s.lastIndex >= len(s.endpoints) {
		s.lastIndex -= len(s.endpoints)
	}
}

// nextSelector reads a symbol that is a selector, or past those a place in the history, or past those a run.
func (s *sliceReader) nextSelector() uint16 {
	const longRun, leastRun = 63, 3
	if s.historyRun > 0 {
		s.historyRun--
		return s.history[0]
	}
	symbol := s.decode(s.selectorCodes)
	switch place := symbol - len(s.selectors); {
	case place < 0:
		s.history[s.rover] = uint16(symbol)
		s.rover++
		if s.rover == s.historySize {
			s.rover = s.historySize / 2
		}
		return uint16(symbol)
	case place < s.historySize: // it moves halfway to the front
		s.history[place], s.history[place/2] = s.history[place/2], s.history[place]
		return s.history[place/2]
	case place == s.historySize:
		run := s.decode(s.runCodes)
		if run == longRun {
			run = s.takeChunks(7)
		}
		s.historyRun = run + leastRun - 1
	default:
		s.fail("a block has a selector that the codebook lacks")
	}
	return s.history[0]
}
