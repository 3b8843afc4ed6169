package machine

import (
	"slices"

	"github.com/regress/regress/internal/kernelgen/graph"
)

const (
	longestPortableTurn = 4
	// A loop takes more lanes at a time while that keeps it to so many operations, and carried registers.
	shortBody, fewCarried = 64, 6
)

// A lowering works out each value just before its first use, depth first, which keeps few of them alive.
type lowering struct {
	*program
	target target
	live   map[*graph.Node]bool
	blocks map[*graph.Block]*block
	done   map[piece]*value
	turn   int // lanes in each turn of the present loop

	overwritten map[*graph.Node]bool // loads that a store may follow
}

// A piece is the part of a node that one register holds.
type piece struct {
	node *graph.Node
	part int
}

func lower(kernel *graph.Kernel, p *program, t target) *block {
	l := &lowering{p, t, graph.Live(kernel.Body), map[*graph.Block]*block{}, map[piece]*value{}, 0, nil}
	l.overwritten = map[*graph.Node]bool{}
	kernel.Body.Walk(func(step graph.Step) {
		if store, ok := step.(*graph.Store); ok {
			for _, load := range store.After {
				l.overwritten[load] = true
			}
		}
	})
	return l.inside(kernel.Body, func() {})
}

// inside lowers a block, and then whatever is needed at its end.
func (l *lowering) inside(source *graph.Block, finish func()) *block {
	outer := l.block
	inner := &block{parent: outer, shared: map[string]*value{}}
	l.block, l.blocks[source] = inner, inner
	var stores []*graph.Store
	for _, step := range source.Steps {
		if store, ok := step.(*graph.Store); ok {
			stores = append(stores, store)
			continue
		}
		l.store(stores)
		stores = nil
		switch s := step.(type) {
		case *graph.Loop:
			l.loop(s)
		case *graph.Branch:
			l.branch(s)
		}
	}
	l.store(stores)
	finish()
	l.block = outer
	return inner
}

// lanesOf is how many values of a kind a register holds.
func (l *lowering) lanesOf(kind graph.Kind) int {
	if kind.IsWide() {
		return max(l.target.lanes()/2, 1)
	}
	return l.target.lanes()
}

func (l *lowering) parts(n *graph.Node) int {
	if !n.Varying || n.Kind.IsScalar() {
		return 1
	}
	return l.turn / l.lanesOf(n.Kind)
}

// store does all the stores for the first lanes of a turn before any for the next.
func (l *lowering) store(stores []*graph.Store) {
	for lane := range l.turn {
		for _, s := range stores {
			width := l.lanesOf(s.Value.Kind)
			if lane%width != 0 {
				continue
			}
			x := l.value(s.Value, lane/width)
			for _, load := range s.After {
				if l.live[load] && l.blocks[load.Block].encloses(l.block) {
					l.value(load, lane/l.lanesOf(load.Kind))
				}
			}
			l.target.store(l.address(s.Access, s.Base, s.Lane, lane), x)
		}
	}
}

func (b *block) encloses(inner *block) bool {
	for inner != nil && inner != b {
		inner = inner.parent
	}
	return inner != nil
}

func (l *lowering) address(at graph.Access, base, lane *graph.Node, first int) address {
	at.Offset += int64(first) * at.Size
	if lane == nil {
		return address{at, l.value(base, 0), nil}
	}
	return address{at, l.value(base, 0), l.value(lane, 0)}
}

func (l *lowering) value(n *graph.Node, part int) *value {
	key := piece{n, part % l.parts(n)}
	if l.done[key] == nil {
		present := l.block
		l.block = l.blocks[n.Block]
		l.done[key] = l.compute(n, key.part)
		l.block = present
	}
	return l.done[key]
}

func (l *lowering) compute(n *graph.Node, part int) *value {
	switch n.Op {
	case graph.Constant:
		return l.target.constant(n.Kind, n.Bits)
	case graph.Same:
		return l.value(n.Args[0], part)
	case graph.Parameter:
		return l.target.parameter(n)
	case graph.Load:
		return l.target.load(n.Kind, l.address(n.Access, n.Args[0], n.Args[1], part*l.lanesOf(n.Kind)))
	case graph.Gather:
		index := l.value(n.Args[1], part)
		index.halves = l.upperHalves(n.Args[1], part)
		return l.target.gather(n, l.value(n.Args[0], 0), index)
	case graph.Advance:
		return l.target.advance(l.value(n.Args[0], 0), l.value(n.Args[1], 0), n.Bits)
	case graph.Any:
		return l.any(n.Args[0])
	case graph.Convert, graph.Reorder, graph.Fetch, graph.Spread, graph.Channel:
		return l.target.rearrange(n, part, l.value)
	}
	operands := n.Operands()
	for _, arg := range slices.SortedStableFunc(slices.Values(operands), deeperFirst) {
		l.value(arg, part)
	}
	var args []*value
	for _, arg := range operands {
		args = append(args, l.value(arg, part))
	}
	isShift := n.Op == graph.ShiftLeft || n.Op == graph.ShiftRight || n.Op == graph.ShiftRightUnsigned
	if isShift && len(args) == 1 {
		return l.target.shift(opcode{n.Op, n.Kind}, args[0], n.Bits)
	}
	return l.target.operate(opcode{n.Op, operands[len(operands)-1].Kind}, n.Kind, args...)
}

// upperHalves returns where a node's first lane lies, if it is the upper 16 bits of words in
// memory that the kernel leaves alone.
func (l *lowering) upperHalves(n *graph.Node, part int) *address {
	if n.Op != graph.ShiftRightUnsigned || n.Bits != 16 {
		return nil
	}
	words := n.Args[0]
	if words.Op == graph.Bitcast {
		words = words.Args[0]
	}
	if words.Op != graph.Load || !words.Varying || words.Access.Size != 4 || l.overwritten[words] {
		return nil
	}
	at := l.address(words.Access, words.Args[0], words.Args[1], part*l.lanesOf(words.Kind))
	at.Offset += 2
	return &at
}

func deeperFirst(a, b *graph.Node) int { return b.Depth - a.Depth }

func (l *lowering) any(mask *graph.Node) *value {
	some := l.value(mask, 0)
	for part := 1; part < l.parts(mask); part++ {
		some = l.target.operate(opcode{graph.Or, mask.Kind}, mask.Kind, some, l.value(mask, part))
	}
	return l.target.operate(opcode{graph.Any, mask.Kind}, graph.Flag, some)
}

func (l *lowering) chooseTurn(source *graph.Loop) int {
	size, carried, longest, turn := 0, 0, graph.LongestTurn, l.target.lanes()
	if turn == 1 {
		longest = longestPortableTurn
	}
	for n := range l.live {
		if n.Varying && source.Body.Contains(n.Block) {
			size++
			if n.Op == graph.Reorder {
				turn = max(turn, 4)
			}
		}
	}
	source.Body.Walk(func(step graph.Step) {
		if inner, ok := step.(*graph.Loop); ok {
			carried += len(inner.Carried)
		}
	})
	for ; turn < longest; turn *= 2 {
		if copies := 2 * turn / l.target.lanes(); copies*size > shortBody || copies*carried > fewCarried {
			break
		}
	}
	return turn
}

func (l *lowering) integer(op graph.Op, x *value, k int) *value {
	return l.target.operate(opcode{op, graph.Int}, graph.Int, x, l.target.constant(graph.Int, uint64(k)))
}

func (l *lowering) loop(source *graph.Loop) {
	stride := 1
	if source.Order != graph.Serial {
		l.turn = l.chooseTurn(source)
		stride = l.turn
	}
	counter := carried{initial: l.value(source.From, 0), current: l.newValue(graph.Int)}
	result := &loop{bounds: [2]*value{counter.current, l.value(source.To, 0)}}
	if source.Order == graph.LanesBackward {
		counter.initial = l.integer(graph.And, l.integer(graph.Sub, result.bounds[1], 1), -stride)
		result.bounds = [2]*value{l.target.constant(graph.Int, 1<<64-1), counter.current}
		stride = -stride
	}
	l.done[piece{source.Counter, 0}] = counter.current

	var nexts []piece
	for _, c := range source.Carried {
		for part := 0; l.live[c.Current] && part < l.parts(c.Current); part++ {
			current, final := l.newValue(c.Current.Kind), l.newValue(c.Current.Kind)
			l.done[piece{c.Current, part}], l.done[piece{c.Final, part}] = current, final
			result.carried = append(result.carried, carried{l.value(c.Initial, part), current, nil, final})
			nexts = append(nexts, piece{c.Next, part})
		}
	}
	result.body = l.inside(source.Body, func() {
		for i, next := range nexts {
			result.carried[i].next = l.value(next.node, next.part)
		}
		counter.next = l.integer(graph.Add, counter.current, stride)
	})
	result.carried = append(result.carried, counter)
	l.block.steps = append(l.block.steps, result)
}

func (l *lowering) branch(source *graph.Branch) {
	result := &branch{condition: l.value(source.Condition, 0)}
	var sources [][2]piece
	for _, m := range source.Merged {
		for part := 0; l.live[m.Result] && part < l.parts(m.Result); part++ {
			l.done[piece{m.Result, part}] = l.newValue(m.Result.Kind)
			result.merged = append(result.merged, merged{result: l.done[piece{m.Result, part}]})
			sources = append(sources, [2]piece{{m.From[0], part}, {m.From[1], part}})
		}
	}
	for arm := range result.arms {
		result.arms[arm] = l.inside(source.Arms[arm], func() {
			for i, from := range sources {
				result.merged[i].from[arm] = l.value(from[arm].node, from[arm].part)
			}
		})
	}
	if len(result.merged)+len(result.arms[0].steps)+len(result.arms[1].steps) > 0 {
		l.block.steps = append(l.block.steps, result)
	}
}
