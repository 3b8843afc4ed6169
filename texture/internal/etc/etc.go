// Package etc decodes blocks of ETC2, which includes ETC1, and of EAC, after the
// chapter ETC2 of the Khronos Data Format Specification. It has no encoder.
//
// A block is 4×4 texels, which dst holds in reading order. It takes 16 bytes in
// RGBA and RG11, and 8 in the others. Values are as stored: sRGB is the caller's
// business. A missing colour channel is 0 and a missing alpha is 1. Any bytes
// are a valid block.
package etc

import "encoding/binary"

const texels = 16

// A word is 8 bytes of a block, with its bits numbered as in the specification.
type word uint64

func load(block []byte) word { return word(binary.BigEndian.Uint64(block)) }

// bits returns the field from bit high down to bit low.
func (w word) bits(high, low int) int { return int(w >> low & (1<<(high-low+1) - 1)) }

func (w word) bit(n int) int { return w.bits(n, n) }

// transpose turns a texel's place in reading order into its place in a block,
// which stores columns.
func transpose(i int) int { return i&3<<2 | i>>2 }

// unorm8 returns the value of a code, clamped to 8 bits.
func unorm8(code int) float32 { return float32(min(max(code, 0), 255)) / 255 }
