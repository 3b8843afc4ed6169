package bc

import "encoding/binary"

// A bitstream is a queue of 128 bits, least significant first.
type bitstream struct{ low, high uint64 }

func loadBits(block []byte) bitstream {
	return bitstream{binary.LittleEndian.Uint64(block), binary.LittleEndian.Uint64(block[8:])}
}

// read takes a field from the bottom.
func (s *bitstream) read(width int) int {
	n := uint(width) & 63
	value := s.low & (1<<n - 1)
	s.low, s.high = s.low>>n|s.high<<(64-n), s.high>>n
	return int(value)
}

// write puts a field in at the top. After 128 bits the first is at the bottom.
func (s *bitstream) write(value, width int) {
	s.read(width)
	s.high |= uint64(value) << (64 - width)
}

func (s *bitstream) store(block []byte) {
	binary.LittleEndian.PutUint64(block, s.low)
	binary.LittleEndian.PutUint64(block[8:], s.high)
}
