package amber

import (
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/regress/regress/internal/enum"
)

type tokenKind uint8

const (
	endOfText tokenKind = iota
	endOfLine
	word    // a keyword or a name, perhaps in quotes
	integer // decimal or hexadecimal
	decimal // a number with a point or an exponent, or NaN
)

type token struct {
	kind  tokenKind
	text  string
	line  int
	whole uint64  // an integer, in two's complement
	real  float64 // any number
}

func (t token) isNumber() bool { return t.kind == integer || t.kind == decimal }

func (t token) endsLine() bool { return t.kind == endOfLine || t.kind == endOfText }

func (t token) String() string {
	switch t.kind {
	case endOfText:
		return "the end of the file"
	case endOfLine:
		return "the end of the line"
	}
	return enum.Quote(t.text)
}

// A scanner cuts text into tokens. A copy of one is a bookmark.
type scanner struct {
	rest string
	line int
}

const blanks = " \t\r\f\x00\u00a0"

func (s *scanner) next() token {
	s.skipBlanks()
	t := token{line: s.line}
	switch {
	case s.rest == "":
		t.kind = endOfText
	case s.rest[0] == '\n':
		t.kind = endOfLine
		s.take(1)
	case s.rest[0] == '"':
		t.kind, t.text = word, s.quoted()
	default:
		t.kind, t.text = word, s.take(wordLength(s.rest))
		t.readNumber()
	}
	return t
}

func (s *scanner) take(n int) string {
	taken := s.rest[:n]
	s.rest = s.rest[n:]
	s.line += strings.Count(taken, "\n")
	return taken
}

// skipBlanks also skips a comment, and a backslash that joins two lines.
func (s *scanner) skipBlanks() {
	for {
		s.rest = strings.TrimLeft(s.rest, blanks)
		if strings.HasPrefix(s.rest, "#") {
			comment, _, _ := strings.Cut(s.rest, "\n")
			s.take(len(comment))
			return
		}
		after, joins := strings.CutPrefix(s.rest, `\`)
		after = strings.TrimLeft(after, blanks)
		if !joins || !strings.HasPrefix(after, "\n") {
			return
		}
		s.rest = after
		s.take(1)
	}
}

// wordLength is at least 1. A percent sign or a comment may touch a number, but is part of a name.
func wordLength(text string) int {
	numeric := strings.IndexByte("0123456789+-.", text[0]) >= 0
	for i, c := range text {
		if c <= ' ' || c == '\u00a0' || c == ',' || c == '(' || c == ')' || numeric && (c == '%' || c == '#') {
			return max(i, 1)
		}
	}
	return len(text)
}

// quoted reads up to the closing quote. A backslash keeps the character after it.
func (s *scanner) quoted() string {
	var text strings.Builder
	s.take(1)
	for s.rest != "" && s.rest[0] != '\n' {
		c := s.take(1)
		if c == `"` {
			break
		}
		if c == `\` && s.rest != "" {
			c = s.take(1)
		}
		text.WriteString(c)
	}
	return text.String()
}

// readNumber makes a word a number, if it is one.
func (t *token) readNumber() {
	digits := strings.TrimLeft(t.text, "+-")
	if strings.EqualFold(t.text, "nan") {
		t.kind, t.real = decimal, math.NaN()
		return
	}
	if digits == "" || len(t.text)-len(digits) > 1 || strings.IndexByte("0123456789.", digits[0]) < 0 {
		return
	}
	base := 10
	if hex, ok := strings.CutPrefix(digits, "0x"); ok {
		digits, base = hex, 16
	}
	if whole, err := strconv.ParseUint(digits, base, 64); err == nil {
		t.kind, t.whole, t.real = integer, whole, float64(whole)
		if t.text[0] == '-' && whole != 0 {
			t.whole, t.real = -t.whole, -t.real
		}
	} else if x, err := strconv.ParseFloat(t.text, 64); err == nil || errors.Is(err, strconv.ErrRange) {
		t.kind, t.real = decimal, x
	}
}

// closing is the END of a shader. Amber stops at those letters anywhere, and so cannot read a shader that says BLEND.
var closing = regexp.MustCompile(`(?m)\bEND[ \t\r\x{a0}]*(#.*)?$`)

// verbatim returns the text up to the next END, and reports whether there is one.
func (s *scanner) verbatim() (string, bool) {
	at := closing.FindStringIndex(s.rest)
	if at == nil {
		return "", false
	}
	return s.take(at[0]), true
}
