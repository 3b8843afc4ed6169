package basis

import (
	"math/bits"
	"slices"
)

const maxCodeLength = 16

// A huffman table is indexed by the next bits of a stream, as many as its longest code has.
type huffman []huffmanEntry

// A huffmanEntry has a length of 0 where no code starts with its index.
type huffmanEntry struct{ symbol, length uint16 }

// decode reads one symbol.
func (r *bitReader) decode(table huffman) int {
	entry := table[r.peek()&uint32(len(table)-1)]
	if entry.length == 0 {
		r.fail("it has a code that its Huffman table lacks")
	}
	r.position += int(entry.length)
	return int(entry.symbol)
}

// lengthOrder is the order in which the codes of the code lengths are described.
var lengthOrder = [...]int{17, 18, 19, 20, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15, 16}

// lengthRuns are the symbols after maxCodeLength. Each stands for a run of zeros, or of the last length.
var lengthRuns = [...]struct {
	bits, least int
	repeats     bool
}{{3, 3, false}, {7, 11, false}, {2, 3, true}, {7, 7, true}}

// readHuffman follows "Compressed Huffman Tables". After an error, the table has no codes.
func (r *bitReader) readHuffman() huffman {
	symbols := r.take(14)
	if symbols == 0 { // encoders write this for a table that they never use
		return noCodes
	}
	described := r.take(5)
	if described < 1 || described > len(lengthOrder) {
		return r.badTable()
	}
	lengths := make([]uint8, len(lengthOrder))
	for _, symbol := range lengthOrder[:described] {
		lengths[symbol] = uint8(r.take(3))
	}
	lengthCodes := r.canonical(lengths)

	lengths = make([]uint8, 0, symbols)
	for len(lengths) < symbols {
		symbol := r.decode(lengthCodes)
		if symbol <= maxCodeLength {
			lengths = append(lengths, uint8(symbol))
			continue
		}
		run := lengthRuns[symbol-maxCodeLength-1]
		var length uint8
		if run.repeats && len(lengths) > 0 {
			length = lengths[len(lengths)-1]
		}
		count := run.least + r.take(run.bits)
		if run.repeats && length == 0 || len(lengths)+count > symbols {
			return r.badTable()
		}
		for range count {
			lengths = append(lengths, length)
		}
	}
	return r.canonical(lengths)
}

var noCodes = huffman{{}}

func (r *bitReader) badTable() huffman {
	r.fail("a Huffman table is damaged")
	return noCodes
}

// canonical gives symbols the codes that their lengths imply (RFC 1951 §3.2.2).
func (r *bitReader) canonical(lengths []uint8) huffman {
	var count, next [maxCodeLength + 1]int
	for _, length := range lengths {
		count[length]++
	}
	for length := 2; length <= maxCodeLength; length++ {
		next[length] = (next[length-1] + count[length-1]) << 1
	}
	if next[maxCodeLength]+count[maxCodeLength] > 1<<maxCodeLength {
		return r.badTable()
	}
	table := make(huffman, 1<<slices.Max(lengths))
	for symbol, length := range lengths {
		if length == 0 {
			continue
		}
		// A code's highest bit comes first in the stream.
		code := bits.Reverse16(uint16(next[length])) >> (maxCodeLength - length)
		next[length]++
		for i := int(code); i < len(table); i += 1 << length {
			table[i] = huffmanEntry{uint16(symbol), uint16(length)}
		}
	}
	return table
}
