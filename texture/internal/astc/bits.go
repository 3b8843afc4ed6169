package astc

import (
	"encoding/binary"
	"math/bits"
)

const blockBits = 128

// A bitString is a block, or a part of one moved down to bit 0. Zeros follow its end.
type bitString struct{ low, high uint64 }

func load(block []byte) bitString {
	return bitString{binary.LittleEndian.Uint64(block), binary.LittleEndian.Uint64(block[8:])}
}

// from returns the bits from start upwards.
func (b bitString) from(start int) bitString {
	n := uint(start)
	if n >= 64 {
		return bitString{low: b.high >> (n - 64)}
	}
	return bitString{b.low>>n | b.high<<(64-n), b.high >> n}
}

// first returns the lowest count bits.
func (b bitString) first(count int) bitString {
	if count >= 64 {
		return bitString{b.low, b.high & (1<<(count-64) - 1)}
	}
	return bitString{low: b.low & (1<<count - 1)}
}

func (b bitString) reversed() bitString {
	return bitString{bits.Reverse64(b.high), bits.Reverse64(b.low)}
}

// field returns count bits from start as a number.
func (b bitString) field(start, count int) int { return int(b.from(start).low & (1<<count - 1)) }

// take removes the lowest count bits and returns them as a number.
func (b *bitString) take(count int) int {
	value := int(b.low & (1<<count - 1))
	*b = b.from(count)
	return value
}

// field returns count bits of a number, from start.
func field(value, start, count int) int { return value >> start & (1<<count - 1) }

// signed reads the lowest count bits of a number as two's complement.
func signed(value, count int) int { return field(value, 0, count) - field(value, count-1, 1)<<count }
