// Package call holds a graphics API's calls as tools record them: a name, and a tree of arguments.
package call

import "math"

// A Call is one call of an API.
type Call struct {
	Name   string
	Number int64 // the tool's own, or 0
	Thread uint64
	// Args are in the API's order. Output arguments hold what the call returned in them.
	Args   []Value
	Result Value
}

// Arg returns an argument by its place, or a null value if there are too few.
func (c *Call) Arg(i int) Value {
	if i >= len(c.Args) {
		return Value{}
	}
	return c.Args[i]
}

// Field returns an argument by its name, and then fields within it.
func (c *Call) Field(path ...string) Value { return Value{Items: c.Args}.Field(path...) }

// A Kind says which fields of a Value are set.
type Kind uint8

const (
	Null   Kind = iota
	Whole       // Bits: an integer, a boolean, a handle, a pointer or an enum; Text may name it
	Real        // Bits, of a float64
	String      // Text
	Blob        // Data, which may have been left out or cut short
	List        // Items
	Struct      // Items, which have names
)

// A Value is an argument, or a part of one. Asking it for what it does not hold gives zeros.
type Value struct {
	Kind  Kind
	Name  string // of the argument or field
	Bits  uint64
	Text  string
	Data  []byte
	Items []Value
}

// Int returns a whole number.
func Int(n int64) Value { return Value{Kind: Whole, Bits: uint64(n)} }

// Enum returns a whole number that has a name, such as GL_RGBA8.
func Enum(name string, n int64) Value { return Value{Kind: Whole, Bits: uint64(n), Text: name} }

// Float returns a real number.
func Float(x float64) Value { return Value{Kind: Real, Bits: math.Float64bits(x)} }

// Text returns a string.
func Text(s string) Value { return Value{Kind: String, Text: s} }

// Bytes returns a blob.
func Bytes(data []byte) Value { return Value{Kind: Blob, Data: data} }

// Array returns a list.
func Array(items ...Value) Value { return Value{Kind: List, Items: items} }

// Named returns the value under another name.
func (v Value) Named(name string) Value {
	v.Name = name
	return v
}

// Field returns a field of a structure, and then fields within it.
func (v Value) Field(path ...string) Value {
	if len(path) == 0 {
		return v
	}
	for i := range v.Items {
		if v.Items[i].Name == path[0] {
			return v.Items[i].Field(path[1:]...)
		}
	}
	return Value{}
}

// All returns a list's items. Any other value but null counts as a list of one.
func (v Value) All() []Value {
	switch v.Kind {
	case Null:
		return nil
	case List:
		return v.Items
	}
	return []Value{v}
}

// At returns an item of All, or a null value.
func (v Value) At(i int) Value {
	if v.Kind != List && i == 0 {
		return v
	}
	if v.Kind != List || i < 0 || i >= len(v.Items) {
		return Value{}
	}
	return v.Items[i]
}

// Uint returns a handle or an enum. A list gives its first item's, as a pointer to one value should.
func (v Value) Uint() uint64 {
	switch v.Kind {
	case List:
		return v.At(0).Uint()
	case Real:
		return uint64(v.Int())
	}
	return v.Bits
}

// Int returns a number, held within 32 signed bits.
func (v Value) Int() int {
	x := v.Float()
	if math.IsNaN(x) {
		return 0
	}
	return int(min(max(x, math.MinInt32), math.MaxInt32))
}

// Float returns a number.
func (v Value) Float() float64 {
	switch v.Kind {
	case List:
		return v.At(0).Float()
	case Real:
		return math.Float64frombits(v.Bits)
	}
	return float64(int64(v.Bits))
}

// Float32 returns a number, held within float32's finite range. NaN is 0.
func (v Value) Float32() float32 {
	x := v.Float()
	if math.IsNaN(x) {
		return 0
	}
	return float32(min(max(x, -math.MaxFloat32), math.MaxFloat32))
}

// Within returns a number, held between 0 and most.
func (v Value) Within(most int) int { return min(max(v.Int(), 0), most) }

// Bool reports whether a number is not 0.
func (v Value) Bool() bool { return v.Uint() != 0 }

// IsNull reports whether it is a null pointer, or absent.
func (v Value) IsNull() bool { return v.Kind == Null || v.Kind == Whole && v.Bits == 0 }
