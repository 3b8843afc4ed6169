// Package graph is a kernel as the compiler holds it: typed operations on lanes of no fixed
// width, inside loops and branches. It knows neither Go's syntax nor any instruction set.
package graph

import "go/types"

// A Kind is the type of a value.
type Kind string

// These have a value in each lane. A mask is as wide as the values that were compared to make it.
const (
	F32    Kind = "f32"
	F64    Kind = "f64"
	I32    Kind = "i32"
	I64    Kind = "i64"
	Mask32 Kind = "mask32"
	Mask64 Kind = "mask64"
)

// These are scalars, held in a general register.
const (
	Int     Kind = "int"
	Flag    Kind = "flag" // 0 or 1
	Pointer Kind = "pointer"
)

func (k Kind) IsScalar() bool  { return k == Int || k == Flag || k == Pointer }
func (k Kind) IsWide() bool    { return k == F64 || k == I64 || k == Mask64 }
func (k Kind) IsFloat() bool   { return k == F32 || k == F64 }
func (k Kind) IsMask() bool    { return k == Mask32 || k == Mask64 }
func (k Kind) IsBoolean() bool { return k == Flag || k.IsMask() }

// An Op is what a node does.
type Op string

// These work lane by lane.
const (
	Add                Op = "add"
	Sub                Op = "sub"
	Mul                Op = "mul"
	Div                Op = "div"
	Min                Op = "min" // the first if it is less, and otherwise the second, as where either is NaN
	Max                Op = "max" // the first if it is greater
	MinUnsigned        Op = "unsigned min"
	MaxUnsigned        Op = "unsigned max"
	And                Op = "and"
	AndNot             Op = "and not"
	Or                 Op = "or"
	Xor                Op = "xor"
	Not                Op = "not"
	ShiftLeft          Op = "shift left" // by Bits, or by a second argument of at most 32
	ShiftRight         Op = "shift right"
	ShiftRightUnsigned Op = "unsigned shift right"
	Neg                Op = "neg"
	Abs                Op = "abs"
	Sqrt               Op = "sqrt"
	Floor              Op = "floor"
	Ceil               Op = "ceil"
	Trunc              Op = "trunc"
	RoundToEven        Op = "round to even"
	Less               Op = "less"
	LessEqual          Op = "less or equal"
	Equal              Op = "equal"
	Select             Op = "select" // by a mask, between yes and no
	Convert            Op = "convert"
	Bitcast            Op = "bitcast"
)

const (
	Constant  Op = "constant"  // Bits
	Parameter Op = "parameter" // Name; of a slice, its start or its length
	Variable  Op = "variable"  // a loop or a branch sets it
	Same      Op = "same"      // its argument
	Advance   Op = "advance"   // a pointer plus an Int times Bits
	Any       Op = "any"       // whether a mask is set in any lane of this turn

	// Load reads through a pointer: the same value for all lanes or, given the lane's number as a
	// second argument, consecutive values.
	Load Op = "load"
	// Gather reads the four-byte word that each lane names. Bits is the table's length, if that is known.
	Gather Op = "gather"
	// Reorder is a lane's number with its place in its quad changed, or a value moved in that way.
	// Bits has two bits for each place.
	Reorder Op = "reorder"

	// A texel takes four registers. In a vector, register j holds the four channels of the j-th lane of each
	// quad, which is how they lie in memory. In portable code it is simply channel j. Bits is j.
	Fetch   Op = "fetch"   // from a pointer, at an index that counts eight bytes
	Spread  Op = "spread"  // a lane's value for all four of its channels
	Channel Op = "channel" // channel Bits of the four registers, by lanes again
)

// QuadOrder is the Bits of a Reorder that changes nothing.
const QuadOrder = 0b11_10_01_00

// A Node is a value.
type Node struct {
	Operation
	Varying bool   // it may differ between lanes; an Int that does is a lane's number plus a constant
	Block   *Block // where it is worked out
	Depth   int    // the longest chain of operations behind it
}

// An Operation is all that decides a node's value, so that equal ones can be shared.
type Operation struct {
	Op     Op
	Kind   Kind
	Args   [4]*Node
	Bits   uint64
	Name   string
	Access Access
}

// An Access says which memory behind a pointer is meant.
type Access struct {
	Offset       int64
	Size         int64 // of each value
	Signed       bool
	LittleEndian bool       // four bytes are taken as a word
	Owner        types.Type // of the parameter; only those of one type can be the same memory
}

// Overlaps reports whether the same lane of two accesses may be the same memory.
func (a Access) Overlaps(b Access) bool {
	return a.Offset == b.Offset && types.Identical(a.Owner, b.Owner)
}

// Operands returns the arguments that there are.
func (n *Node) Operands() []*Node {
	count := 0
	for count < len(n.Args) && n.Args[count] != nil {
		count++
	}
	return n.Args[:count]
}

// Integer returns the value of a constant that is not a float.
func (n *Node) Integer() (value int64, constant bool) {
	if n.Kind == I32 {
		return int64(int32(n.Bits)), n.Op == Constant
	}
	return int64(n.Bits), n.Op == Constant && !n.Kind.IsFloat()
}

// A Block is steps that run in order. Values are not listed: they are worked out when a step needs them.
type Block struct {
	Parent *Block
	Steps  []Step

	level  int
	shared map[Operation]*Node
}

// A Step is a *Store, a *Loop or a *Branch.
type Step interface{ step() }

func (*Store) step()  {}
func (*Loop) step()   {}
func (*Branch) step() {}

// A Store writes consecutive values.
type Store struct {
	Base, Lane, Value *Node
	Access            Access
	After             []*Node // earlier loads of what it may overwrite
}

// An Order is how a loop goes.
type Order uint8

const (
	Serial        Order = iota // a step at a time
	Lanes                      // several at a time, so that it may run past its end
	LanesBackward              // the same, from the last lanes down to 0
)

// LongestTurn is the most lanes that a loop takes at a time, and so may overrun by: simd.Lanes at its largest.
const LongestTurn = 16

// A Loop counts from From up to To.
type Loop struct {
	Order             Order
	Counter, From, To *Node
	Carried           []*Carried
	Body              *Block
}

// A Carried value passes from each turn of a serial loop to the next.
type Carried struct {
	Initial, Current, Next, Final *Node
}

// A Branch runs the first arm if a flag is set, and otherwise the second.
type Branch struct {
	Condition *Node
	Arms      [2]*Block
	Merged    []*Merged
}

// A Merged value is that of the arm which ran.
type Merged struct {
	From   [2]*Node
	Result *Node
}

// A Kernel is a function with no results.
type Kernel struct {
	Name      string
	Signature *types.Signature
	Body      *Block
	AVX512    bool           // it gains enough from the wider registers
	Least     map[string]int // the length that a slice needs, for clamped indices to lie inside it
}
