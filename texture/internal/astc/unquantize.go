package astc

import "sync"

// colourLevels maps the values of each range to 0..255 ("Endpoint Unquantization").
var colourLevels = sync.OnceValue(func() *[finestColourRange + 1][256]uint8 {
	scalings := map[encoding]scaling{
		{3, 1}: {"000000000", 204},
		{5, 1}: {"000000000", 113},
		{3, 2}: {"b000b0bb0", 93},
		{5, 2}: {"b0000bb00", 54},
		{3, 3}: {"cb000cbcb", 44},
		{5, 3}: {"cb0000cbc", 26},
		{3, 4}: {"dcb000dcb", 22},
		{5, 4}: {"dcb0000dc", 13},
		{3, 5}: {"edcb000ed", 11},
		{5, 5}: {"edcb0000e", 6},
		{3, 6}: {"fedcb000f", 5},
	}
	var levels [finestColourRange + 1][256]uint8
	for r := coarsestColourRange; r <= finestColourRange; r++ {
		e := encodings[r]
		for value := range e.radix << e.bits {
			levels[r][value] = uint8(e.widen(value, 8, scalings[e]))
		}
	}
	return &levels
})

// weightLevels maps the values of each range to 0..64 ("Weight Unquantization").
var weightLevels = sync.OnceValue(func() *[finestWeightRange + 1][256]uint8 {
	scalings := map[encoding]scaling{
		{3, 1}: {"0000000", 50},
		{5, 1}: {"0000000", 28},
		{3, 2}: {"b000b0b", 23},
		{5, 2}: {"b0000b0", 13},
		{3, 3}: {"cb000cb", 11},
	}
	var levels [finestWeightRange + 1][256]uint8
	for r, e := range encodings[:len(levels)] {
		for value := range e.radix << e.bits {
			if e.bits == 0 {
				levels[r][value] = uint8(64 * value / (e.radix - 1))
				continue
			}
			weight := e.widen(value, 6, scalings[e])
			if weight > 32 {
				weight++
			}
			levels[r][value] = uint8(weight)
		}
	}
	return &levels
})

// A scaling is columns B and C of the specification's unquantization tables.
type scaling struct {
	offset string // its bits, highest first: 'b' is the value's bit 1, 'c' bit 2 and so on
	step   int    // what the digit is multiplied by
}

// widen stretches a value over the numbers of size bits.
func (e encoding) widen(value, size int, s scaling) int {
	if e.radix == 1 {
		return replicate(value, e.bits, size)
	}
	offset := 0
	for _, letter := range s.offset {
		offset <<= 1
		if letter != '0' {
			offset |= field(value, int(letter-'a'), 1)
		}
	}
	level := (value>>e.bits*s.step + offset) >> 2
	if value&1 == 1 { // the lowest bit mirrors a level into the upper half
		return 1<<size - 1 - level
	}
	return level
}

// replicate repeats the bits of a value until there are size of them.
func replicate(value, bits, size int) int {
	value <<= size - bits
	for ; bits < size; bits *= 2 {
		value |= value >> bits
	}
	return value
}
