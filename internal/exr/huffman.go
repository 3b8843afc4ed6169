package exr

import "encoding/binary"

const (
	longestCode = 57 // what peek can see; the format allows 58, which takes 10^12 words to need
	quickBits   = 12
)

// A huffman is the canonical code of PIZ and DWA, in which longer codes have
// lower values. Its symbols are 16-bit words, and one more that starts a run.
type huffman struct {
	symbols [longestCode + 1][]uint32 // for each length, in the order of their codes
	first   [longestCode + 1]uint64   // the lowest code of each length
	quick   [1 << quickBits]code      // by the next bits; zero for longer codes
}

// A code is a symbol, above a byte for its length in bits.
type code uint32

// peek returns the bits from a position on, the first as the highest, and zeros past the end.
func peek(data []byte, bit int) uint64 {
	at := bit >> 3
	if at+8 <= len(data) {
		return binary.BigEndian.Uint64(data[at:]) << (bit & 7)
	}
	var tail [8]byte
	copy(tail[:], data[min(at, len(data)):])
	return binary.BigEndian.Uint64(tail[:]) << (bit & 7)
}

// decode fills a buffer with words from a stream, which must hold exactly that many.
func (h *huffman) decode(into, packed []byte) error {
	out := words(into)
	if len(out) == 0 {
		return nil
	}
	r := reader{rest: packed}
	lowest, run := r.uint32(), r.uint32() // the highest symbol is the one that starts a run
	r.uint32()                            // the table's length, which reading it tells
	bitCount := r.int32()
	r.uint32() // reserved
	if r.short || lowest > run || run > 1<<16 || !h.readLengths(&r, lowest, run) || !h.assignCodes() {
		return errCorrupt
	}
	if bitCount < 0 || bitCount > 8*len(r.rest) {
		return errTruncated
	}
	bit := 0
	for i := 0; i < out.len(); {
		next := peek(r.rest, bit)
		c := h.quick[next>>(64-quickBits)]
		if c == 0 {
			if c = h.search(next); c == 0 {
				return errCorrupt
			}
		}
		bit += int(c & 0xff)
		if bit > bitCount {
			return errTooLittle
		}
		if symbol := uint32(c >> 8); symbol != run {
			out.set(i, uint16(symbol))
			i++
			continue
		}
		end := i + int(peek(r.rest, bit)>>56)
		bit += 8
		if i == 0 || bit > bitCount {
			return errCorrupt
		}
		if end > out.len() {
			return errTooMuch
		}
		for word := out.at(i - 1); i < end; i++ {
			out.set(i, word)
		}
	}
	if bit < bitCount {
		return errTooMuch
	}
	return nil
}

// readLengths reads six bits a symbol. The top five values stand for runs of unused symbols.
func (h *huffman) readLengths(r *reader, lowest, highest uint32) (ok bool) {
	const shortGap, longGap = 59, 63
	for length := range h.symbols {
		h.symbols[length] = h.symbols[length][:0]
	}
	bit, symbol := 0, lowest
	for ; symbol <= highest && bit < 8*len(r.rest); bit += 6 {
		switch next := peek(r.rest, bit); {
		case next>>58 == longGap:
			symbol += 6 + uint32(next>>50&0xff)
			bit += 8
		case next>>58 >= shortGap:
			symbol += 2 + uint32(next>>58-shortGap)
		case next>>58 > longestCode:
			return false
		default:
			h.symbols[next>>58] = append(h.symbols[next>>58], symbol)
			symbol++
		}
	}
	r.bytes(ceilDiv(bit, 8))
	return symbol == highest+1 && !r.short
}

func (h *huffman) assignCodes() (ok bool) {
	clear(h.quick[:])
	var first uint64
	for length := longestCode; length > 0; length-- {
		end := first + uint64(len(h.symbols[length]))
		if end > 1<<length {
			return false
		}
		if spare := quickBits - length; spare >= 0 {
			for i, symbol := range h.symbols[length] {
				entries := h.quick[(int(first)+i)<<spare:][:1<<spare]
				for j := range entries {
					entries[j] = code(symbol<<8) | code(length)
				}
			}
		}
		h.first[length] = first
		first = end / 2
	}
	return true
}

// search finds a code that is too long for the quick table, or returns zero.
func (h *huffman) search(next uint64) code {
	for length := quickBits + 1; length <= longestCode; length++ {
		if i := next>>(64-length) - h.first[length]; i < uint64(len(h.symbols[length])) {
			return code(h.symbols[length][i]<<8) | code(length)
		}
	}
	return 0
}
