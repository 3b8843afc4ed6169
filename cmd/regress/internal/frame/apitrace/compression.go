package apitrace

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"
)

const (
	maxChunk      = 16 << 20 // apitrace writes 1 MiB
	maxZstdWindow = 128 << 20
	bufferSize    = 64 << 10
)

var (
	snappyMagic = []byte("at")
	gzipMagic   = []byte{0x1f, 0x8b}
	zstdMagic   = []byte{0x28, 0xb5, 0x2f, 0xfd}
)

// decompress returns the events of a trace. A file that stops too soon gives what it has, then io.ErrUnexpectedEOF.
func decompress(file io.Reader) (*bufio.Reader, error) {
	stream := bufio.NewReaderSize(file, bufferSize)
	// A trace that was zipped for sending has two layers.
	for range 2 {
		head, _ := stream.Peek(len(zstdMagic))
		if isHeader(head) {
			break
		}
		inner, err := unwrap(stream, head)
		if err != nil {
			return nil, err
		}
		stream = bufio.NewReaderSize(&sticky{source: inner}, bufferSize)
		if head, _ := stream.Peek(len(snappyMagic)); !bytes.Equal(head, snappyMagic) {
			break
		}
	}
	return stream, nil
}

// isHeader reports whether the bytes can be a version, and the semantic version or first event that follows it.
func isHeader(head []byte) bool {
	return len(head) >= 2 && head[0] >= oldestVersion && head[0] <= newestVersion && head[1] <= head[0]
}

func unwrap(stream *bufio.Reader, head []byte) (io.Reader, error) {
	switch {
	case bytes.HasPrefix(head, snappyMagic):
		_, err := stream.Discard(len(snappyMagic))
		return &chunks{file: stream}, err
	case bytes.HasPrefix(head, gzipMagic):
		return gzip.NewReader(stream)
	case bytes.HasPrefix(head, zstdMagic):
		// With no concurrency it starts no goroutine, and so needs no closing.
		return zstd.NewReader(stream, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
	}
	return brotli.NewReader(stream), nil // it has no magic number
}

// A sticky reader repeats its first error, which a bufio.Reader forgets once a Peek has met it.
type sticky struct {
	source io.Reader
	err    error
}

func (s *sticky) Read(p []byte) (n int, err error) {
	if s.err == nil {
		n, s.err = s.source.Read(p)
		// Brotli's errors are only codes, such as PADDING_1.
		if s.err != nil && strings.HasPrefix(s.err.Error(), "brotli: ") {
			s.err = errBadChunk
		}
	}
	return n, s.err
}

// chunks reads apitrace's own framing: a length, and a raw Snappy block, over and over.
type chunks struct {
	file           io.Reader
	packed, buffer []byte
	unread         []byte
	err            error
}

func (c *chunks) Read(p []byte) (int, error) {
	for len(c.unread) == 0 {
		if c.err != nil {
			return 0, c.err
		}
		c.err = c.next()
	}
	n := copy(p, c.unread)
	c.unread = c.unread[n:]
	return n, nil
}

var errBadChunk = errors.New("a compressed block is corrupt")

func (c *chunks) next() error {
	var size uint32
	if err := binary.Read(c.file, binary.LittleEndian, &size); err != nil {
		return err
	}
	if size == 0 { // a file system may leave zeros in place of what a crashed machine had not yet written
		return io.ErrUnexpectedEOF
	}
	if size > maxChunk {
		return fmt.Errorf("a compressed block claims %d bytes, and the limit is %d MiB", size, maxChunk>>20)
	}
	packed := bytes.NewBuffer(c.packed[:0])
	_, stop := io.CopyN(packed, c.file, int64(size))
	c.packed = packed.Bytes()
	block := c.packed
	switch {
	case errors.Is(stop, io.EOF) || errors.Is(stop, io.ErrUnexpectedEOF):
		block, stop = shortened(block), io.ErrUnexpectedEOF
	case stop != nil:
		return stop
	}
	if length, err := snappy.DecodedLen(block); err != nil || length > maxChunk {
		return errBadChunk
	}
	decoded, err := snappy.Decode(c.buffer[:cap(c.buffer)], block)
	if err != nil {
		return errBadChunk
	}
	c.buffer, c.unread = decoded, decoded
	return stop
}

// shortened makes a whole Snappy block from the start of one, since a small trace is a single block and the
// library decodes all or nothing. It keeps the whole elements, under their own total length.
func shortened(block []byte) []byte {
	claimed, headerSize := binary.Uvarint(block)
	if headerSize <= 0 {
		return []byte{0}
	}
	elements := block[headerSize:]
	kept, total := 0, uint64(0)
	for kept < len(elements) {
		stored, decoded := elementSize(elements[kept:])
		if stored > uint64(len(elements)-kept) {
			break
		}
		kept += int(stored)
		total += decoded
	}
	if total >= claimed { // the block is all here, so it is its length that is wrong
		return nil
	}
	return append(binary.AppendUvarint(nil, total), elements[:kept]...)
}

// elementSize measures the literal or copy at the start of some bytes (Snappy's format description, section 2).
func elementSize(element []byte) (stored, decoded uint64) {
	const literal, nearCopy, farCopy, longLiterals = 0, 1, 2, 60
	upper := uint64(element[0] >> 2)
	switch kind := element[0] & 3; {
	case kind == literal && upper < longLiterals:
		return 1 + upper + 1, upper + 1
	case kind == literal:
		var length [8]byte
		lengthBytes := upper - longLiterals + 1
		copy(length[:lengthBytes], element[1:])
		decoded = binary.LittleEndian.Uint64(length[:]) + 1
		return 1 + lengthBytes + decoded, decoded
	case kind == nearCopy:
		return 2, upper&7 + 4
	case kind == farCopy:
		return 3, upper + 1
	}
	return 5, upper + 1
}
