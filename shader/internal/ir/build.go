// Package ir is a shader as straight-line operations on spans, and the machine that runs it.
//
// Branches have become masks and selections, and only loops remain. A node may be guarded by a mask, and is
// then skipped when that is false in all lanes. What is the same for a whole draw is worked out before it.
package ir

import (
	"math"

	"github.com/regress/regress/shader/internal/host"
	"github.com/regress/regress/span"
)

// Sticky is the bit of a taint that stays whatever becomes of the value.
const Sticky = 1 << 24

// A Node is one value in each lane, or a step that has none.
type Node struct {
	op        Op
	args      []*Node
	bits      uint32 // of a constant, or the number of an input
	call      *Call
	fused     fusion
	results   []*Node // of a call, or the phis of a loop
	scope     *Scope
	guard     *Node
	invariant bool // it is the same for a whole draw
	exact     bool // its bits are the same on every machine, even if it is NaN

	uses     int
	lastUse  int
	register int32
}

// Constant returns a node's bits, if they are known.
func (n *Node) Constant() (bits uint32, known bool) { return n.bits, n.op == opConstant }

// Is reports whether a node is that constant.
func (n *Node) Is(bits uint32) bool { return n.op == opConstant && n.bits == bits }

// IsComputed reports whether a node comes from an operation that does more than move a value.
func (n *Node) IsComputed() bool { return n.op >= Add && n.op != opCopy && n.op != opSelect }

// A Call is work that the host does. Results that nothing uses are nil.
type Call struct {
	Run       func(h *host.Host, results, args []*span.Float)
	Results   int
	Effect    bool // it is made even if its results are not used
	Invariant bool // the same arguments give the same results throughout a draw
	Pauses    bool // it is a barrier
}

// A Scope is where nodes are made. Whenever it has an active lane, its parent's nodes have been worked out.
type Scope struct {
	parent *Scope
	guard  *Node
	depth  int
}

// Under returns a scope within s, for the lanes of a mask.
func (s *Scope) Under(mask *Node) *Scope {
	if mask.op == opConstant {
		mask = nil
	}
	return &Scope{s, mask, s.depth + 1}
}

// Unguarded returns a scope within s whose nodes are never skipped.
func (s *Scope) Unguarded() *Scope { return &Scope{s, nil, s.depth + 1} }

// Common returns the innermost scope that holds both.
func (s *Scope) Common(other *Scope) *Scope {
	for s != other {
		if s.depth < other.depth {
			s, other = other, s
		}
		s = s.parent
	}
	return s
}

// holds gives up past a depth that real shaders do not reach, which only loses a shared node.
func (s *Scope) holds(inner *Scope) bool {
	const furthest = 256
	return s.depth == 0 || inner.depth-s.depth <= furthest && s.depth <= inner.depth && s.Common(inner) == s
}

// A Builder makes nodes. It folds constants, and shares equal nodes.
type Builder struct {
	Scope *Scope

	root    *Scope
	nodes   []*Node
	known   map[expression]*Node
	scratch *[4]span.Float
}

type expression struct {
	op   Op
	bits uint32
	args [3]*Node
}

// NewBuilder returns one with no nodes.
func NewBuilder() *Builder {
	root := new(Scope)
	return &Builder{Scope: root, root: root, known: map[expression]*Node{}, scratch: new([4]span.Float)}
}

// Len is how many nodes have been made.
func (b *Builder) Len() int { return len(b.nodes) }

func (b *Builder) add(n *Node) *Node {
	n.scope, n.guard = b.Scope, b.Scope.guard
	if n.invariant || n.op == opInput {
		n.scope, n.guard = b.root, nil
	}
	b.nodes = append(b.nodes, n)
	return n
}

// Bits returns a constant.
func (b *Builder) Bits(bits uint32) *Node {
	key := expression{op: opConstant, bits: bits}
	if b.known[key] == nil {
		b.known[key] = b.add(&Node{op: opConstant, bits: bits, invariant: true, exact: true})
	}
	return b.known[key]
}

// Int returns a constant.
func (b *Builder) Int(k int) *Node { return b.Bits(uint32(k)) }

// Float returns a constant.
func (b *Builder) Float(x float32) *Node { return b.Bits(math.Float32bits(x)) }

// Truth returns a constant.
func (b *Builder) Truth(holds bool) *Node {
	if holds {
		return b.Bits(math.MaxUint32)
	}
	return b.Bits(0)
}

// Input returns a value that the machine's user supplies.
func (b *Builder) Input(number int) *Node {
	return b.add(&Node{op: opInput, bits: uint32(number), exact: true})
}

// Not flips every bit.
func (b *Builder) Not(x *Node) *Node { return b.Op(Xor, x, b.Truth(true)) }

// Select returns yes where a truth holds, and no elsewhere.
func (b *Builder) Select(truth, yes, no *Node) *Node {
	switch {
	case yes == no || truth.Is(math.MaxUint32):
		return yes
	case truth.Is(0):
		return no
	case yes.Is(math.MaxUint32) && no.Is(0):
		return truth
	}
	return b.Op(opSelect, truth, yes, no)
}

// Op returns an operation's result.
func (b *Builder) Op(op Op, args ...*Node) *Node {
	if same := b.simplify(op, args); same != nil {
		return same
	}
	key := expression{op: op}
	copy(key.args[:], args)
	if n := b.known[key]; n != nil && n.scope.holds(b.Scope) {
		return n
	}
	n := &Node{op: op, args: append([]*Node(nil), args...), invariant: true, exact: !op.isArithmetic()}
	constant := true
	for _, arg := range args {
		n.invariant, constant = n.invariant && arg.invariant, constant && arg.op == opConstant
		n.exact = n.exact && (arg.exact || op != opSelect && op != Neg && op != Abs)
	}
	if constant {
		return b.fold(n)
	}
	b.known[key] = n
	return b.add(n)
}

// fold runs an operation as the machine would.
func (b *Builder) fold(n *Node) *Node {
	s := b.scratch
	for k, arg := range n.args {
		s[1+k].AsInt().Set(int32(arg.bits))
	}
	operations[n.op](&s[0], &s[1], &s[2], &s[3])
	if !n.exact {
		operations[Canonical](&s[0], &s[0], nil, nil)
	}
	return b.Bits(uint32(s[0].AsInt().At(0)))
}

// simplify makes only rewrites that keep every bit of a result, but for those of a NaN. It may return nil.
func (b *Builder) simplify(op Op, args []*Node) *Node {
	const all, one = math.MaxUint32, 0x3f800000
	x, y := args[0], args[len(args)-1]
	commutes := op == Mul || op == AddInt || op == MulInt || op == And || op == Or || op == MaxUnsigned
	if commutes && x.op == opConstant {
		x, y = y, x
	}
	switch {
	case (op == Mul || op == Div) && y.Is(one), op == Sub && y.Is(0), op == MulInt && y.Is(1), op == And && y.Is(all):
		return x
	case (op == AddInt || op == SubInt || op == Or || op == Xor || op == AndNot || op == MaxUnsigned) && y.Is(0):
		return x
	case (op == And || op == Or || op == MaxUnsigned) && x == y, op == AndNot && x.Is(0):
		return x
	case (op == And || op == MulInt) && y.Is(0), op == Or && y.Is(all):
		return y
	case op == AndNot && y.Is(all):
		return b.Bits(0)
	case op == Canonical && x.exact, op == RoundToHalf && x.op == RoundToHalf:
		return x
	}
	return nil
}

// Call returns the results of a call.
func (b *Builder) Call(call *Call, args ...*Node) []*Node {
	n := &Node{op: opCall, call: call, args: args, invariant: call.Invariant}
	for _, arg := range args {
		n.invariant = arg.invariant && n.invariant
	}
	b.add(n)
	for range call.Results {
		n.results = append(n.results, b.add(&Node{op: opResult, args: []*Node{n}, invariant: n.invariant, exact: true}))
	}
	return n.results
}

// A Loop runs the nodes from its beginning to its Repeat at least once.
type Loop struct{ start *Node }

// Begin starts a loop. Its scope must be unguarded.
func (b *Builder) Begin() Loop { return Loop{b.add(&Node{op: opLoop})} }

// Phi returns a value that starts as first, which is from before the loop. See Carry.
func (l Loop) Phi(first *Node) *Node {
	phi := &Node{op: opPhi, args: []*Node{first}, scope: l.start.scope}
	l.start.results = append(l.start.results, phi)
	return phi
}

// Carry gives a phi its value for the next turn. Otherwise it keeps the one that it has.
func (b *Builder) Carry(phi, next *Node) {
	if next == phi {
		return
	}
	if next.op == opPhi { // which may be overwritten first
		next = b.add(&Node{op: opCopy, args: []*Node{next}})
	}
	phi.args = append(phi.args, next)
}

// Repeat ends a loop, which goes round again while a truth holds in any lane. Its scope must be unguarded.
func (b *Builder) Repeat(l Loop, again *Node) {
	b.add(&Node{op: opRepeat, args: []*Node{again}, results: l.start.results})
}
