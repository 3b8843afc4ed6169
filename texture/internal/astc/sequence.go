package astc

import "sync"

// A valueRange says how many levels a stored value has. It indexes encodings.
type valueRange int

const (
	finestWeightRange   valueRange = 11 // 32 levels
	coarsestColourRange valueRange = 4  // 6 levels
	finestColourRange   valueRange = 20 // 256 levels
)

// An encoding has radix << bits levels: a digit above some plain bits. The digit
// is absent (radix 1), a trit or a quint.
type encoding struct{ radix, bits int }

var encodings = [finestColourRange + 1]encoding{
	{1, 1}, {3, 0}, {1, 2},
	{5, 0}, {3, 1}, {1, 3},
	{5, 1}, {3, 2}, {1, 4},
	{5, 2}, {3, 3}, {1, 5},
	{5, 3}, {3, 4}, {1, 6},
	{5, 4}, {3, 5}, {1, 7},
	{5, 5}, {3, 6}, {1, 8},
}

// bits returns the length of a sequence of count values.
func (r valueRange) bits(count int) int {
	e := encodings[r]
	switch e.radix {
	case 3:
		return count*e.bits + (8*count+4)/5
	case 5:
		return count*e.bits + (7*count+2)/3
	}
	return count * e.bits
}

// read fills dst with the sequence that starts b ("Integer Sequence Encoding"),
// each value looked up in levels.
func (r valueRange) read(dst []uint8, b bitString, levels *[256]uint8) {
	b = b.first(r.bits(len(dst))) // a last, partial group ends in zeros
	e := encodings[r]
	if e.radix == 1 {
		for i := range dst {
			dst[i] = levels[b.take(e.bits)]
		}
		return
	}
	packing := packings()[e.radix]
	for len(dst) > 0 {
		var plain digits
		code, filled := 0, 0
		for i, count := range packing.shares {
			plain[i] = b.take(e.bits)
			code |= b.take(count) << filled
			filled += count
		}
		group := dst[:min(len(dst), len(packing.shares))]
		for i := range group {
			group[i] = levels[packing.digits[code][i]<<e.bits|plain[i]]
		}
		dst = dst[len(group):]
	}
}

// digits has an element for each value of a group: five trits, or three quints.
type digits [5]int

// A packing stores the digits of a group as one code.
type packing struct {
	shares []int // how many bits of the code follow each value's plain bits
	digits [256]digits
}

// packings is indexed by radix.
var packings = sync.OnceValue(func() *[6]*packing {
	trits, quints := &packing{shares: []int{2, 2, 1, 2, 1}}, &packing{shares: []int{3, 2, 2}}
	for code := range 256 {
		trits.digits[code], quints.digits[code] = unpackTrits(code), unpackQuints(code)
	}
	return &[6]*packing{3: trits, 5: quints}
})

func unpackTrits(code int) (t digits) {
	rest := field(code, 0, 5)
	switch {
	case field(code, 2, 3) == 7:
		t[3], t[4], rest = 2, 2, field(code, 5, 3)<<2|field(code, 0, 2)
	case field(code, 5, 2) == 3:
		t[3], t[4] = field(code, 7, 1), 2
	default:
		t[3], t[4] = field(code, 5, 2), field(code, 7, 1)
	}
	switch low, middle, high := field(rest, 0, 2), field(rest, 2, 2), rest>>4; {
	case low == 3:
		t[0], t[1], t[2] = min(middle, 2), high, 2
	case middle == 3:
		t[0], t[1], t[2] = low, 2, 2
	default:
		t[0], t[1], t[2] = low, middle, high
	}
	return t
}

func unpackQuints(code int) digits {
	low, middle, high := field(code, 0, 3), field(code, 3, 2), field(code, 5, 2)
	switch {
	case low == 6 && high == 0:
		return digits{4, 4, middle}
	case low == 7 && high == 0:
		return digits{4, 4, 4}
	case low >= 6:
		low, high = (3-high)<<1|low&1, 4
	}
	if low == 5 {
		return digits{middle, 4, high}
	}
	return digits{low, middle, high}
}
