// Package calls decodes apitrace's files, as its docs/FORMAT.markdown describes them, into one call after another.
// It knows no graphics API. It leaves out the bytes of blobs, backtraces, and the names of enums and members.
package calls

import "math"

// A Function is a signature that the trace declares.
type Function struct {
	Name       string
	Parameters []string
}

// A Call is one call that has returned, with its output arguments.
type Call struct {
	*Function
	Number    int // as in apitrace dump
	Thread    uint64
	Arguments []Value // one for each parameter
	Result    Value
}

// At returns an argument by its place, or a null if there is none.
func (c *Call) At(place int) Value {
	if place < 0 || place >= len(c.Arguments) {
		return Value{}
	}
	return c.Arguments[place]
}

// Named returns the argument of the first of these parameters that the function has, or else a null.
func (c *Call) Named(names ...string) Value {
	for _, name := range names {
		for place, parameter := range c.Parameters {
			if parameter == name {
				return c.Arguments[place]
			}
		}
	}
	return Value{}
}

// A Kind is what a Value holds.
type Kind uint8

const (
	Null    Kind = iota
	Integer      // also a truth, an enum, a bit mask or a pointer
	Real
	Text
	Blob // only its size is kept
	List // an array, the target of a pointer, or a structure's members
)

// A Value is an argument or a result.
type Value struct {
	Kind  Kind
	bits  uint64
	Text  string
	Items []Value
}

// Int returns a number as an integer, or the first of a list. Anything else is 0.
func (v Value) Int() int64 {
	switch {
	case v.Kind == Integer:
		return int64(v.bits)
	case v.Kind == Real && math.Abs(v.Float()) < 1<<62:
		return int64(v.Float())
	case len(v.Items) > 0:
		return v.Items[0].Int()
	}
	return 0
}

// Float is Int for a real number.
func (v Value) Float() float64 {
	switch {
	case v.Kind == Real:
		return math.Float64frombits(v.bits)
	case len(v.Items) > 0:
		return v.Items[0].Float()
	}
	return float64(v.Int())
}
