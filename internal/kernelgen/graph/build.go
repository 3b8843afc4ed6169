package graph

import (
	"math"
	"slices"
)

// A Builder adds nodes and steps to a kernel. It panics with a [Refusal] at what lanes cannot do.
type Builder struct {
	root, block *Block
	inLanes     bool
	loads       []*Node // of the present lane loop
}

// A Refusal says why a formula cannot be compiled.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// NewBuilder returns a builder, and the block that it fills.
func NewBuilder() (*Builder, *Block) {
	root := &Block{shared: map[Operation]*Node{}}
	return &Builder{root: root, block: root}, root
}

// node returns the node of an operation. One that is the same in all lanes goes as far out of loops as it can.
func (b *Builder) node(o Operation) *Node {
	n := &Node{Operation: o, Block: b.root}
	for _, arg := range n.Operands() {
		n.Varying = n.Varying || arg.Varying
		n.Depth = max(n.Depth, arg.Depth+1)
		if arg.Block.level > n.Block.level {
			n.Block = arg.Block
		}
	}
	mayFault := o.Op == Gather || o.Op == Fetch || o.Op == Load && o.Args[0].Op != Parameter
	if n.Varying || mayFault {
		n.Block = b.block
	}
	// The four registers of a texel differ between lanes even where the texel does not.
	n.Varying = n.Varying || o.Op == Fetch || o.Op == Channel
	if o.Op == Any {
		n.Varying = false
	}
	for block := n.Block; block != nil; block = block.Parent {
		if same, ok := block.shared[o]; ok {
			return same
		}
	}
	n.Block.shared[o] = n
	return n
}

// Apply returns an operation as it stands, with no simplification.
func (b *Builder) Apply(op Op, kind Kind, bits uint64, args ...*Node) *Node {
	o := Operation{Op: op, Kind: kind, Bits: bits}
	copy(o.Args[:], args)
	return b.node(o)
}

// Integer returns a constant of a kind that is not a float.
func (b *Builder) Integer(kind Kind, value int64) *Node {
	if kind == I32 || kind == Mask32 {
		return b.Apply(Constant, kind, uint64(uint32(value)))
	}
	return b.Apply(Constant, kind, uint64(value))
}

// Float returns a constant, rounded to its kind.
func (b *Builder) Float(kind Kind, value float64) *Node {
	if kind == F32 {
		return b.Apply(Constant, kind, uint64(math.Float32bits(float32(value))))
	}
	return b.Apply(Constant, kind, math.Float64bits(value))
}

// Flag returns a constant flag.
func (b *Builder) Flag(set bool) *Node {
	if set {
		return b.Integer(Flag, 1)
	}
	return b.Integer(Flag, 0)
}

// Parameter returns an argument of the kernel, which lies at that offset in the frame.
func (b *Builder) Parameter(kind Kind, name string, at Access) *Node {
	return b.node(Operation{Op: Parameter, Kind: kind, Name: name, Access: at})
}

// Read returns a Gather, a Fetch, or a Load of one value for all lanes.
func (b *Builder) Read(op Op, kind Kind, bits uint64, at Access, base, index *Node) *Node {
	return b.node(Operation{Op: op, Kind: kind, Bits: bits, Access: at, Args: [4]*Node{base, index}})
}

// LoadLanes returns consecutive values. Such loads are never shared, since a store may lie between two.
func (b *Builder) LoadLanes(kind Kind, at Access, base, lane *Node) *Node {
	if lane.Op == Reorder {
		return b.Apply(Reorder, kind, lane.Bits, b.LoadLanes(kind, at, base, lane.Args[0]))
	}
	o := Operation{Op: Load, Kind: kind, Access: at, Args: [4]*Node{base, lane}}
	n := &Node{Operation: o, Varying: true, Block: b.block}
	b.loads = append(b.loads, n)
	return n
}

// Store writes consecutive values.
func (b *Builder) Store(at Access, base, lane, value *Node) {
	store := &Store{Base: base, Lane: lane, Value: value, Access: at}
	for _, load := range b.loads {
		if load.Access.Overlaps(at) {
			store.After = append(store.After, load)
		}
	}
	b.block.Steps = append(b.block.Steps, store)
}

func (b *Builder) variable(kind Kind, varying bool) *Node {
	return &Node{Operation: Operation{Op: Variable, Kind: kind}, Varying: varying, Block: b.block}
}

// within builds a block inside the present one.
func (b *Builder) within(build func()) *Block {
	outer := b.block
	inner := &Block{Parent: outer, level: outer.level + 1, shared: map[Operation]*Node{}}
	b.block = inner
	build()
	b.block = outer
	return inner
}

// Loop adds a loop. The body takes its counter and the carried values, and returns those for the next turn.
func (b *Builder) Loop(order Order, from, to *Node, initial []*Node, body func(*Node, []*Node) []*Node) []*Node {
	switch {
	case order != Serial && b.inLanes:
		panic(Refusal("loops over lanes cannot be nested"))
	case len(initial) > 0 && !b.inLanes:
		panic(Refusal("only a loop inside a loop over lanes can change a variable from outside it"))
	case order != Serial:
		b.inLanes, b.loads = true, nil
		defer func() { b.inLanes = false }()
	}
	loop, final := &Loop{Order: order, From: from, To: to}, slices.Clone(initial)
	loop.Body = b.within(func() {
		loop.Counter = b.variable(Int, order != Serial)
		var current []*Node
		for _, value := range initial {
			if value.Kind.IsScalar() {
				panic(Refusal("a loop can carry only lanes from turn to turn"))
			}
			current = append(current, b.variable(value.Kind, true))
		}
		for i, next := range body(loop.Counter, current) {
			if next == current[i] { // the loop leaves it alone
				current[i].Op, current[i].Args[0] = Same, initial[i]
				continue
			}
			final[i] = b.variable(current[i].Kind, true)
			final[i].Block = b.block.Parent
			next = b.Convert(next, current[i].Kind)
			loop.Carried = append(loop.Carried, &Carried{initial[i], current[i], next, final[i]})
		}
	})
	b.block.Steps = append(b.block.Steps, loop)
	return final
}

// Branch adds a branch on a flag. It returns a function that merges a value from each arm.
func (b *Builder) Branch(condition *Node, yes, no func()) (merge func(yes, no *Node) *Node) {
	branch := &Branch{Condition: condition, Arms: [2]*Block{b.within(yes), b.within(no)}}
	b.block.Steps = append(b.block.Steps, branch)
	return func(yes, no *Node) *Node {
		outer, kind := b.block, common(yes, no)
		merged := &Merged{Result: b.variable(kind, b.inLanes && !kind.IsScalar())}
		for i, from := range [2]*Node{yes, no} {
			b.block = branch.Arms[i]
			merged.From[i] = b.Convert(from, kind)
		}
		b.block = outer
		branch.Merged = append(branch.Merged, merged)
		return merged.Result
	}
}
