package exr

import (
	"bytes"
	"encoding/binary"
)

var le = binary.LittleEndian

// A reader takes little-endian fields off a slice. Past the end it gives zeros.
type reader struct {
	rest  []byte
	short bool // a field ran past the end
}

func (r *reader) bytes(n int) []byte {
	if n < 0 || n > len(r.rest) {
		r.rest, r.short = nil, true
		return nil
	}
	field := r.rest[:n:n]
	r.rest = r.rest[n:]
	return field
}

// name reads up to a zero byte.
func (r *reader) name() []byte {
	name := r.bytes(bytes.IndexByte(r.rest, 0))
	r.bytes(1)
	return name
}

func (r *reader) unsigned(size int) uint64 {
	var field [8]byte
	copy(field[:], r.bytes(size))
	return le.Uint64(field[:])
}

func (r *reader) byte() byte     { return byte(r.unsigned(1)) }
func (r *reader) uint16() int    { return int(r.unsigned(2)) }
func (r *reader) int32() int     { return int(int32(r.unsigned(4))) }
func (r *reader) uint32() uint32 { return uint32(r.unsigned(4)) }

// words are little-endian 16-bit values.
type words []byte

func (w words) len() int            { return len(w) / 2 }
func (w words) at(i int) uint16     { return le.Uint16(w[2*i : 2*i+2]) }
func (w words) set(i int, v uint16) { le.PutUint16(w[2*i:2*i+2], v) }
