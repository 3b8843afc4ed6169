// Package netpbm reads PBM, PGM and PPM, both raw and plain, and PAM and PFM.
package netpbm

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"github.com/regress/regress/texture/internal/bitmap"
)

// Of returns a test for the files whose magic number is P and then one of some characters.
func Of(kinds string) func([]byte) bool {
	return func(data []byte) bool {
		return len(data) > 2 && data[0] == 'P' && strings.IndexByte(kinds, data[1]) >= 0 && endsWord(data[2])
	}
}

func isSpace(c byte) bool { return c == ' ' || c >= '\t' && c <= '\r' }

func endsWord(c byte) bool { return isSpace(c) || c == '#' }

// A scanner reads words, and keeps the first error.
type scanner struct {
	rest []byte
	err  error
}

// skip passes over spaces and comments.
func (s *scanner) skip() {
	for len(s.rest) > 0 && endsWord(s.rest[0]) {
		if s.rest[0] == '#' {
			s.skipLine()
		} else {
			s.rest = s.rest[1:]
		}
	}
}

// skipLine stops at the end of the line.
func (s *scanner) skipLine() {
	end := bytes.IndexAny(s.rest, "\r\n")
	if end < 0 {
		end = len(s.rest)
	}
	s.rest = s.rest[end:]
}

// word reads one of at most some length.
func (s *scanner) word(most int) []byte {
	s.skip()
	length := 0
	for length < min(most, len(s.rest)) && !endsWord(s.rest[length]) {
		length++
	}
	if length == 0 && s.err == nil {
		s.err = bitmap.ErrTruncated
	}
	word := s.rest[:length]
	s.rest = s.rest[length:]
	return word
}

const longestWord = 64

func (s *scanner) number() int { return s.wholeNumber(s.word(longestWord)) }

func (s *scanner) wholeNumber(word []byte) int {
	value, err := strconv.ParseUint(string(word), 10, 31)
	if err != nil && s.err == nil {
		s.err = fmt.Errorf("%q is not a whole number", word)
	}
	return int(value)
}

// raster returns the bytes after the one space that ends a header. A header's last line may end
// in CR LF, as on Windows, which shows in its being followed by just one byte too many.
func (s *scanner) raster(size int) []byte {
	if len(s.rest) > 0 && s.rest[0] == '#' {
		s.skipLine()
	}
	if len(s.rest) == size+2 && bytes.HasPrefix(s.rest, []byte("\r\n")) {
		return s.rest[2:]
	}
	return s.rest[min(1, len(s.rest)):]
}

type header struct {
	kind                    byte // the character after P
	width, height, channels int
	maximum                 int
	scale                   float64 // of a PFM: negative if it is little-endian
}

func (h *header) isPlain() bool { return h.kind <= '3' }

func (h *header) isBilevel() bool { return h.kind == '1' || h.kind == '4' }

func (h *header) isFloat() bool { return h.kind == 'F' || h.kind == 'f' }

func (s *scanner) header(kind byte) header {
	h := header{kind: kind, channels: 1, maximum: 1}
	if kind == '7' {
		s.keyedHeader(&h)
		return h
	}
	if strings.IndexByte("36F", kind) >= 0 {
		h.channels = 3
	}
	h.width = s.number()
	h.height = s.number()
	if h.isFloat() {
		word := s.word(longestWord)
		// A program in some locales writes a decimal comma.
		scale, err := strconv.ParseFloat(strings.Replace(string(word), ",", ".", 1), 64)
		if s.err == nil && (err != nil || scale == 0) {
			s.err = fmt.Errorf("%q is not a scale, such as -1.0", word)
		}
		h.scale = scale
	} else if !h.isBilevel() {
		h.maximum = s.number()
	}
	return h
}

// keyedHeader reads a PAM's.
func (s *scanner) keyedHeader(h *header) {
	fields := map[string]*int{"WIDTH": &h.width, "HEIGHT": &h.height, "DEPTH": &h.channels, "MAXVAL": &h.maximum}
	for s.err == nil {
		switch key := s.word(longestWord); {
		case string(key) == "ENDHDR":
			return
		case fields[string(key)] != nil:
			*fields[string(key)] = s.number()
		case string(key) == "TUPLTYPE":
			if kind := s.word(longestWord); bytes.HasPrefix(kind, []byte("CMYK")) {
				s.err = bitmap.Unsupported("CMYK", ".pam")
			}
			s.skipLine()
		case s.err == nil:
			s.err = fmt.Errorf("%q is not a key of its header", key)
		}
	}
}
