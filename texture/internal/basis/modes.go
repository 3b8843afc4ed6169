package basis

import (
	"slices"
	"sync"

	"github.com/regress/regress/texture/internal/astc"
)

// A mode is one of UASTC's layouts of a block ("Bitstream format").
type mode struct {
	code, codeBits int
	hintBits       int // for transcoders to other formats
	channels       int // 2 for luminance and alpha
	subsets        int
	seeds          []int // ASTC's partition index of each pattern
	planes         int
	radix          int // of the digit above an endpoint's plain bits: 1 for none, 3 or 5
	endpointBits   int
	weightBits     int
}

const solidMode = 8

var (
	seedsOfTwo = []int{
		28, 20, 16, 29, 91, 9, 107, 72, 149, 204, 50, 114, 496, 17, 78,
		39, 252, 828, 43, 156, 116, 210, 476, 273, 684, 359, 246, 195, 694, 524,
	}
	seedsOfThree = []int{260, 74, 32, 156, 183, 15, 745, 0, 335, 902, 254}
	seedsOfMode7 = []int{36, 48, 61, 137, 161, 183, 226, 281, 302, 307, 479, 495, 593, 594, 605, 799, 812, 988, 993}
)

var modes = [...]mode{
	0:         {0x01, 4, 15, 3, 1, nil, 1, 3, 6, 4},
	1:         {0x35, 6, 15, 3, 1, nil, 1, 1, 8, 2},
	2:         {0x1D, 5, 15, 3, 2, seedsOfTwo, 1, 1, 4, 3},
	3:         {0x03, 5, 15, 3, 3, seedsOfThree, 1, 3, 2, 2},
	4:         {0x13, 5, 15, 3, 2, seedsOfTwo, 1, 5, 3, 2},
	5:         {0x0B, 5, 15, 3, 1, nil, 1, 1, 8, 3},
	6:         {0x1B, 5, 15, 3, 1, nil, 2, 5, 5, 2},
	7:         {0x07, 5, 15, 3, 2, seedsOfMode7, 1, 5, 3, 2},
	solidMode: {code: 0x17, codeBits: 5},
	9:         {0x0F, 5, 23, 4, 2, seedsOfTwo, 1, 1, 4, 2},
	10:        {0x02, 3, 17, 4, 1, nil, 1, 3, 4, 4},
	11:        {0x00, 2, 17, 4, 1, nil, 2, 3, 4, 2},
	12:        {0x06, 3, 17, 4, 1, nil, 1, 3, 6, 3},
	13:        {0x1F, 5, 23, 4, 1, nil, 2, 1, 8, 1},
	14:        {0x0D, 5, 23, 4, 1, nil, 1, 1, 8, 2},
	15:        {0x05, 7, 23, 2, 1, nil, 1, 1, 8, 4},
	16:        {0x15, 6, 23, 2, 2, seedsOfTwo, 1, 1, 8, 2},
	17:        {0x25, 6, 23, 2, 1, nil, 2, 1, 8, 2},
	18:        {0x09, 4, 15, 3, 1, nil, 1, 1, 5, 5},
}

// A pattern gives each texel a subset.
type pattern struct {
	subsets [blockTexels]uint8
	anchors uint16 // a bit for the first texel of each subset, whose weights are stored without their highest bit
}

// A modeTables is a mode with what follows from it.
type modeTables struct {
	mode
	solid                        bool
	patterns                     []pattern
	endpointLevels, weightLevels *[256]uint8
}

// modeByCode is indexed by a block's first seven bits. It has nil for the reserved mode.
var modeByCode = sync.OnceValue(func() *[128]*modeTables {
	var byCode [128]*modeTables
	for index, m := range modes {
		tables := &modeTables{mode: m, solid: index == solidMode, patterns: m.makePatterns()}
		if !tables.solid {
			tables.endpointLevels = astc.EndpointLevels(m.radix, m.endpointBits)
			tables.weightLevels = astc.WeightLevels(m.weightBits)
		}
		for code := m.code; code < len(byCode); code += 1 << m.codeBits {
			byCode[code] = tables
		}
	}
	return &byCode
})

func (m mode) makePatterns() (patterns []pattern) {
	if m.seeds == nil {
		return []pattern{{anchors: 1}}
	}
	for _, seed := range m.seeds {
		p := pattern{subsets: astc.Partitions4x4(m.subsets, seed)}
		for subset := range uint8(m.subsets) {
			p.anchors |= 1 << slices.Index(p.subsets[:], subset)
		}
		patterns = append(patterns, p)
	}
	return patterns
}
