package lower

import (
	"maps"
	"slices"

	"github.com/regress/regress/shader/internal/ir"
	"github.com/regress/regress/shader/internal/spirv"
)

// loop lowers the blocks from a header up to the end of its loop. All lanes go round together until the last
// has left, and each keeps the values that it had when it left.
func (l *Lowerer) loop(header, end int) {
	f := l.frame
	edges := f.take(header)
	if edges == nil {
		return
	}
	defer l.nest()()
	before, outside, leavers := l.merge(edges), f.pending, l.leavers
	l.at, l.b.Scope = before, before.scope.Unguarded()
	inside, loop := l.b.Scope, l.b.Begin()

	start := edge{&path{mask: loop.Phi(before.path.mask)}, slices.Clone(before.variables), inside}
	carried := l.changedIn(header, end)
	for _, v := range carried {
		start.variables[v] = l.eachPlane(before.variables[v], func(n node, _, _ int) node { return loop.Phi(n) })
	}
	phis := slices.Clone(start.variables)
	f.pending = map[int][]edge{header: {start}}
	l.block(header)
	l.blocks(header+1, end)

	again := l.b.Truth(false)
	if edges := f.take(header); edges != nil {
		back := l.merge(edges)
		again = back.path.mask
		l.b.Carry(start.path.mask, again)
		for _, v := range carried {
			l.eachPlane(phis[v], func(phi node, k, p int) node {
				l.b.Carry(phi, back.variables[v][k][p])
				return phi
			})
		}
	}
	for _, target := range slices.Sorted(maps.Keys(f.pending)) {
		if target < end {
			fail("a branch goes back to a block that does not head its loop")
		}
		exit := l.capture(loop, l.merge(f.pending[target]), before)
		if len(f.pending) == 1 && l.leavers == leavers { // all lanes come out here
			exit.path = before.path
		}
		outside[target] = append(outside[target], exit)
	}
	l.b.Scope, f.pending = inside, outside
	l.b.Repeat(loop, again)
}

// eachPlane returns scalars whose nodes have each been replaced. It tells the scalar's number, and the plane's.
func (l *Lowerer) eachPlane(scalars []scalar, replace func(n node, k, p int) node) []scalar {
	l.spend(4 * len(scalars))
	replaced := slices.Clone(scalars)
	for k := range replaced {
		for p := range l.planes {
			replaced[k][p] = replace(replaced[k][p], k, p)
		}
	}
	return replaced
}

// capture gathers, over all turns of a loop, the lanes that leave it along an edge.
func (l *Lowerer) capture(loop ir.Loop, exit, before edge) edge {
	keep := func(n node) node {
		kept := loop.Phi(l.b.Bits(0))
		next := l.b.Select(exit.path.mask, n, kept)
		l.b.Carry(kept, next)
		return next
	}
	variables := slices.Clone(exit.variables)
	for v, scalars := range variables {
		old := before.variables[v]
		if same(scalars, old) {
			continue
		}
		variables[v] = l.eachPlane(scalars, func(n node, k, p int) node {
			if _, known := n.Constant(); known || k < len(old) && n == old[k][p] {
				return n
			}
			return keep(n)
		})
	}
	return edge{&path{mask: keep(l.b.Truth(true))}, variables, before.scope}
}

// changedIn returns the variables that a loop may carry from one turn to the next.
func (l *Lowerer) changedIn(header, end int) []int {
	f := l.frame
	changed, bases := map[int]bool{}, map[spirv.ID]spirv.ID{}
	base := func(pointer spirv.ID) spirv.ID {
		if id, derived := bases[pointer]; derived {
			return id
		}
		return pointer
	}
	written := func(pointers ...uint32) {
		for _, pointer := range pointers {
			if v, _ := l.find(base(spirv.ID(pointer))); v.place != nil && v.place.space == inRegisters {
				changed[v.place.variable] = true
			}
		}
	}
	for _, phi := range f.Blocks[header].Phis {
		changed[f.phis[phi.ID(1)]] = true
	}
	calls := false
	for _, b := range f.Blocks[header:end] {
		l.spend(len(b.Body))
		for _, in := range b.Body {
			switch in.Op {
			case spirv.OpAccessChain, spirv.OpInBoundsAccessChain, spirv.OpCopyObject:
				bases[in.ID(1)] = base(in.ID(2))
			case spirv.OpStore, spirv.OpCopyMemory:
				written(in.Words[0])
			case spirv.OpExtInst: // Modf and Frexp
				written(in.Words[len(in.Words)-1])
			case spirv.OpFunctionCall:
				written(in.Words[3:]...)
				calls = true
			}
		}
	}
	for v := 0; calls && v < l.globalVariables; v++ {
		changed[v] = changed[v] || !slices.Contains(l.inputs, v)
	}
	maps.DeleteFunc(changed, func(_ int, is bool) bool { return !is })
	return slices.Sorted(maps.Keys(changed))
}
