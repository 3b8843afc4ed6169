package basis

import (
	"encoding/binary"
	"errors"
)

var errCutOff = errors.New("it is cut off")

// A bitReader reads from the lowest bit of each byte upwards. It keeps its first error, and gives zeros past its end.
type bitReader struct {
	data     []byte
	position int // in bits
	err      error
}

// peek returns the next 25 bits at least.
func (r *bitReader) peek() uint32 {
	start := r.position >> 3
	if start+4 <= len(r.data) {
		return binary.LittleEndian.Uint32(r.data[start:]) >> (r.position & 7)
	}
	var last [4]byte
	copy(last[:], r.data[min(start, len(r.data)):])
	return binary.LittleEndian.Uint32(last[:]) >> (r.position & 7)
}

func (r *bitReader) take(count int) int {
	value := r.peek() & (1<<count - 1)
	r.position += count
	return int(value)
}

// takeChunks reads a number in chunks of some bits, each with one more that says whether another follows ("ETC1S VLC
// Decoding Procedure").
func (r *bitReader) takeChunks(bits int) (value int) {
	for shift := 0; shift < 28; shift += bits {
		value |= r.take(bits) << shift
		if r.take(1) == 0 {
			return value
		}
	}
	r.fail("a run is longer than any texture")
	return 0
}

func (r *bitReader) fail(cause string) {
	if r.check() == nil {
		r.err = errors.New(cause)
	}
}

// check returns the first thing that went wrong.
func (r *bitReader) check() error {
	if r.err == nil && r.position > 8*len(r.data) {
		r.err = errCutOff
	}
	return r.err
}
