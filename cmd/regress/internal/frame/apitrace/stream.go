package apitrace

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
)

// A stream reads the format's basic types. After its first error it gives only zeros, which end every list.
type stream struct {
	ctx    context.Context
	source *bufio.Reader
	window []byte // what is unread of the source's buffer
	err    error
}

func (s *stream) fail(format string, args ...any) {
	if s.err == nil {
		s.err, s.window = fmt.Errorf(format, args...), nil
	}
}

// ended reports whether the source has come to its proper end.
func (s *stream) ended() bool { return len(s.window) == 0 && s.refill() == io.EOF }

func (s *stream) refill() error {
	if err := cmp.Or(s.err, s.ctx.Err()); err != nil {
		return err
	}
	if _, err := s.source.Peek(1); err != nil {
		return err
	}
	// The bytes stay where they are until the next Peek.
	s.window, _ = s.source.Peek(s.source.Buffered())
	_, err := s.source.Discard(len(s.window))
	return err
}

// more makes sure that the window has a byte, or else records why it cannot.
func (s *stream) more() bool {
	if len(s.window) > 0 {
		return true
	}
	s.err = s.refill()
	if errors.Is(s.err, io.EOF) {
		s.err = io.ErrUnexpectedEOF
	}
	return s.err == nil
}

func (s *stream) byte() byte {
	if len(s.window) == 0 && !s.more() {
		return 0
	}
	b := s.window[0]
	s.window = s.window[1:]
	return b
}

func (s *stream) uint() (value uint64) {
	for shift := 0; shift < 64; shift += 7 {
		b := s.byte()
		value |= uint64(b&0x7f) << shift
		if b < 0x80 {
			return value
		}
	}
	s.fail("a number has more than 64 bits")
	return 0
}

// fixed reads a little-endian number of that many bytes.
func (s *stream) fixed(size int) (value uint64) {
	for i := range size {
		value |= uint64(s.byte()) << (8 * i)
	}
	return value
}

// count reads a number of things, which has a limit.
func (s *stream) count(limit int, things string) int {
	n := s.uint()
	if n > uint64(limit) {
		s.fail("it claims %d %s, and the limit is %d", n, things, limit)
		return 0
	}
	return int(n)
}

// take returns the next bytes, as many as are at hand up to n. They are good until the next read.
func (s *stream) take(n uint64) []byte {
	if !s.more() {
		return nil
	}
	taken := s.window[:min(n, uint64(len(s.window)))]
	s.window = s.window[len(taken):]
	return taken
}

func (s *stream) skip(n uint64) {
	for n > 0 && s.err == nil {
		n -= uint64(len(s.take(n)))
	}
}

func (s *stream) skipText() { s.skip(s.uint()) }

func (s *stream) text(limit int) string {
	return string(s.appendBytes(nil, s.count(limit, "bytes of text")))
}

// appendBytes grows dst only by bytes that are really there.
func (s *stream) appendBytes(dst []byte, n int) []byte {
	for end := len(dst) + n; len(dst) < end && s.err == nil; {
		dst = append(dst, s.take(uint64(end-len(dst)))...)
	}
	return dst
}
