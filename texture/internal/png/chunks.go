// Package png reads and writes, quickly, the PNG files that screenshots are:
// 8-bit RGB or RGBA, not interlaced. Every other kind is left to image/png, and
// so is saying what is wrong with a damaged file.
package png

import (
	"encoding/binary"
	"hash/crc32"
	"iter"
)

// Magic is how a file starts.
const Magic = "\x89PNG\r\n\x1a\n"

var be, le = binary.BigEndian, binary.LittleEndian

// A Chunk is all of a chunk but its length: its type, its data and its CRC.
type Chunk []byte

// Type returns the chunk's four letters.
func (c Chunk) Type() string { return string(c[:4]) }

// Data returns the chunk's contents.
func (c Chunk) Data() []byte { return c[4 : len(c)-4] }

func (c Chunk) intact() bool { return crc32.ChecksumIEEE(c[:len(c)-4]) == be.Uint32(c[len(c)-4:]) }

// Chunks yields the whole chunks of a file that starts with Magic.
func Chunks(file []byte) iter.Seq[Chunk] {
	const overhead = 12
	return func(yield func(Chunk) bool) {
		for rest := file[len(Magic):]; len(rest) >= overhead; {
			end := overhead + uint64(be.Uint32(rest))
			if end > uint64(len(rest)) || !yield(rest[4:end]) {
				return
			}
			rest = rest[end:]
		}
	}
}

// AppendChunk appends a chunk of that type to a file.
func AppendChunk(file []byte, kind string, data []byte) []byte {
	file = be.AppendUint32(file, uint32(len(data)))
	start := len(file)
	file = append(append(file, kind...), data...)
	return be.AppendUint32(file, crc32.ChecksumIEEE(file[start:]))
}

// formats are IHDR after the size, by bytes to a pixel: the depth, the colour type, and three methods.
var formats = map[int]string{3: "\x08\x02\x00\x00\x00", 4: "\x08\x06\x00\x00\x00"}
