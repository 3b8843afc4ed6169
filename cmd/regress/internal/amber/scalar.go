package amber

import (
	"encoding/binary"
	"math"
	"strconv"

	"github.com/x448/float16"
)

// A numeric is how bits stand for a number, as the names of Vulkan's formats say it.
type numeric string

const (
	unorm    numeric = "UNORM"
	snorm    numeric = "SNORM"
	uscaled  numeric = "USCALED"
	sscaled  numeric = "SSCALED"
	uinteger numeric = "UINT"
	sinteger numeric = "SINT"
	srgb     numeric = "SRGB"
	sfloat   numeric = "SFLOAT"
)

// A scalar is one number in a buffer's element. Scripts state all but floats as their stored integers.
type scalar struct {
	numeric numeric
	bytes   int
	channel byte // R, G, B, A, D or S
	offset  int  // in the element
}

func (s scalar) float() bool { return s.numeric == sfloat }

func (s scalar) signed() bool {
	return s.numeric == sinteger || s.numeric == snorm || s.numeric == sscaled
}

// load returns the scalar's bits in an element.
func (s scalar) load(element []byte) uint64 {
	var bits [8]byte
	copy(bits[:], element[s.offset:][:s.bytes])
	return binary.LittleEndian.Uint64(bits[:])
}

func (s scalar) store(element []byte, bits uint64) {
	var bytes [8]byte
	binary.LittleEndian.PutUint64(bytes[:], bits)
	copy(element[s.offset:][:s.bytes], bytes[:])
}

// encode returns the bits of a script's number. An integer that is too wide loses its top bits.
func (s scalar) encode(t token) uint64 {
	switch {
	case !s.float():
		return t.whole << (64 - 8*s.bytes) >> (64 - 8*s.bytes)
	case s.bytes == 2:
		return uint64(truncateToHalf(narrow(t.real)))
	case s.bytes == 4:
		return uint64(math.Float32bits(narrow(t.real)))
	}
	return math.Float64bits(t.real)
}

// narrow converts to a float32, with the same NaN on every machine.
func narrow(x float64) float32 {
	if math.IsNaN(x) {
		return math.Float32frombits(0x7fc00000)
	}
	return float32(x)
}

const halfSign, halfExponent = 0x8000, 0x7c00

// truncateToHalf rounds towards zero and drops subnormals, as Amber does.
func truncateToHalf(x float32) uint16 {
	const lostBits = 1<<13 - 1
	half := float16.Fromfloat32(math.Float32frombits(math.Float32bits(x) &^ lostBits)).Bits()
	if math.Abs(float64(x)) < 0x1p-14 {
		return half & halfSign
	}
	return half
}

// extend returns a signed scalar's value.
func (s scalar) extend(bits uint64) int64 { return int64(bits) << (64 - 8*s.bytes) >> (64 - 8*s.bytes) }

// decode returns the number that a script would state for these bits.
func (s scalar) decode(bits uint64) float64 {
	switch {
	case s.signed():
		return float64(s.extend(bits))
	case !s.float():
		return float64(bits)
	case s.bytes == 2 && bits&halfExponent == 0: // Amber reads subnormals as zero too
		return 0
	case s.bytes == 2:
		return float64(float16.Frombits(uint16(bits)).Float32())
	case s.bytes == 4:
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}

// format writes the number with no digit lost.
func (s scalar) format(bits uint64) string {
	switch {
	case s.signed():
		return strconv.FormatInt(s.extend(bits), 10)
	case !s.float():
		return strconv.FormatUint(bits, 10)
	}
	return strconv.FormatFloat(s.decode(bits), 'g', -1, max(32, 8*s.bytes))
}
