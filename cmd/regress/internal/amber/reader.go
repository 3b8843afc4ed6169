package amber

import (
	"fmt"
	"iter"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/regress/regress/internal/enum"
)

// An Error is a fault at a line of a script.
type Error struct {
	Line int
	Err  error
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Err) }

func (e *Error) Unwrap() error { return e.Err }

// A reader takes the parts of commands. After its first fault it finds only the end of the text, so that
// a command can be read straight through and checked once.
type reader struct {
	scanner
	last token
	err  error
}

func newReader(text string) reader { return reader{scanner: scanner{text, 1}} }

// failAt records a fault, unless there has been one.
func (r *reader) failAt(line int, format string, args ...any) {
	if r.err == nil {
		r.err = &Error{line, fmt.Errorf(format, args...)}
	}
	r.rest = ""
}

func (r *reader) fail(format string, args ...any) { r.failAt(r.last.line, format, args...) }

func (r *reader) unexpected(wanted string) { r.fail("expected %s, not %v", wanted, r.last) }

func (r *reader) next() token {
	r.last = r.scanner.next()
	return r.last
}

func (r *reader) peek() token {
	ahead := r.scanner
	return ahead.next()
}

// at reports whether one of the keywords comes next.
func (r *reader) at(keywords ...string) bool {
	t := r.peek()
	return t.kind == word && slices.Contains(keywords, t.text)
}

// accept takes a keyword if it comes next.
func (r *reader) accept(keyword string) bool {
	found := r.at(keyword)
	if found {
		r.next()
	}
	return found
}

func (r *reader) require(keyword string) {
	if r.next().text != keyword {
		r.unexpected(keyword)
	}
}

func (r *reader) endLine() {
	if !r.next().endsLine() {
		r.unexpected("the end of the line")
	}
}

func (r *reader) word(what string) string {
	if r.next().kind != word {
		r.unexpected(what)
	}
	return r.last.text
}

func (r *reader) number(what string) token {
	if !r.next().isNumber() {
		r.unexpected("a number for " + what)
	}
	return r.last
}

// float takes a finite number.
func (r *reader) float(what string) float32 {
	x := r.number(what).real
	if !(math.Abs(x) <= math.MaxFloat32) {
		r.unexpected("a finite number for " + what)
	}
	return float32(x)
}

// integer takes a whole number from least to most. After a fault it gives least.
func (r *reader) integer(what string, least, most int) int {
	t := r.next()
	if t.kind != integer || t.real < float64(least) || t.real > float64(most) {
		r.unexpected(fmt.Sprintf("a whole number from %d to %d for %s", least, most, what))
		return least
	}
	return int(t.real)
}

// natural takes a whole number that has no limit of its own.
func (r *reader) natural(what string) int { return r.integer(what, 0, math.MaxInt32) }

// keyed takes a keyword and the whole number after it.
func (r *reader) keyed(keyword string) int {
	r.require(keyword)
	return r.natural(keyword)
}

func (r *reader) onOff(what string) bool {
	if text := r.next().text; text != "on" && text != "off" {
		r.unexpected("on or off for " + what)
	}
	return r.last.text == "on"
}

// options yields each word up to the end of the line.
func (r *reader) options() iter.Seq[string] {
	return func(yield func(string) bool) {
		for r.peek().kind == word && yield(r.next().text) {
		}
	}
}

// block yields the token that starts each entry, up to END.
func (r *reader) block(name string) iter.Seq[string] {
	opened := r.last.line
	return func(yield func(string) bool) {
		for {
			switch t := r.next(); {
			case t.kind == endOfText:
				r.failAt(opened, "%s has no END", name)
				return
			case t.kind == endOfLine:
			case t.text == "END" || !yield(t.text):
				return
			}
		}
	}
}

// choose takes one of a table's names, and returns its value.
func choose[T any](r *reader, what string, table map[string]T) T {
	name := r.word(what)
	value, ok := table[name]
	if !ok && r.err == nil {
		r.unknown(what, slices.Sorted(maps.Keys(table))...)
	}
	return value
}

// unknown refuses the last token, which is none of the choices.
func (r *reader) unknown(what string, choices ...string) {
	switch {
	case len(choices) == 0:
		r.fail("expected %s, but none is declared before %v", what, r.last)
	case len(choices) > 6:
		r.fail("expected %s, not %v; the nearest is %s", what, r.last, enum.Nearest(choices, r.last.text))
	default:
		r.fail("expected %s (%s), not %v", what, strings.Join(choices, ", "), r.last)
	}
}
