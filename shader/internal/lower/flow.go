package lower

import (
	"slices"

	"github.com/regress/regress/shader/internal/host"
	"github.com/regress/regress/shader/internal/ir"
	"github.com/regress/regress/shader/internal/spirv"
	"github.com/regress/regress/span"
)

// A path is the lanes that have come one way.
type path struct {
	mask  node
	fork  *fork // that it is one side of. It may be nil
	taken bool  // it is the side where the condition holds
}

type fork struct {
	from      *path
	condition node
}

// An edge is lanes on their way to a block, with what the variables hold for them.
type edge struct {
	path      *path
	variables [][]scalar // one that is nil holds nothing that will be read
	scope     *ir.Scope
}

// split returns the two sides of a branch. Masks are never guarded, since they say what is.
func (l *Lowerer) split(p *path, condition node) (yes, no *path) {
	never := &path{mask: l.b.Truth(false)}
	if bits, known := condition.Constant(); known && bits != 0 {
		return p, never
	} else if known {
		return never, p
	}
	f := &fork{p, condition}
	return &path{l.b.Op(ir.And, p.mask, condition), f, true}, &path{l.b.Op(ir.AndNot, p.mask, condition), f, false}
}

// merge joins edges. The two sides of a fork give back the path that they came from, so that after an
// ordinary branch the mask is the one from before it.
func (l *Lowerer) merge(edges []edge) edge {
	scope := edges[0].scope
	for _, e := range edges[1:] {
		scope = scope.Common(e.scope)
	}
	l.b.Scope = scope.Unguarded()
	var apart []edge
	for _, e := range edges {
		for e.path.fork != nil {
			l.spend(len(apart))
			k := slices.IndexFunc(apart, func(other edge) bool { return other.path.fork == e.path.fork })
			if k < 0 {
				break
			}
			yes, no := e, apart[k]
			if !yes.path.taken {
				yes, no = no, yes
			}
			apart = slices.Delete(apart, k, k+1)
			e = edge{path: e.path.fork.from, variables: l.mix(e.path.fork.condition, yes.variables, no.variables)}
		}
		apart = append(apart, e)
	}
	merged := apart[0]
	for _, e := range apart[1:] {
		merged.path = &path{mask: l.b.Op(ir.Or, merged.path.mask, e.path.mask)}
		merged.variables = l.mix(e.path.mask, e.variables, merged.variables)
	}
	merged.scope = l.b.Scope
	return merged
}

func same(a, b []scalar) bool { return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0]) }

func (l *Lowerer) mix(truth node, yes, no [][]scalar) [][]scalar {
	l.spend(len(yes))
	mixed := slices.Clone(yes)
	for v, other := range no {
		switch {
		case yes[v] == nil:
			mixed[v] = other
		case other != nil && !same(yes[v], other):
			l.spend(len(other))
			mixed[v] = make([]scalar, len(other))
			for k := range other {
				mixed[v][k] = l.choose(truth, yes[v][k], other[k])
			}
		}
	}
	return mixed
}

// enter goes on along an edge.
func (l *Lowerer) enter(e edge) {
	l.at, l.b.Scope = e, e.scope.Under(e.path.mask)
}

// blocks lowers those from one index up to another.
func (l *Lowerer) blocks(from, to int) {
	for i := from; i < to; {
		end := l.frame.Blocks[i].LoopEnd
		switch {
		case end > to:
			fail("a loop ends outside the one that it starts in")
		case end > 0:
			l.loop(i, end)
			i = end
		default:
			l.block(i)
			i++
		}
	}
}

func (l *Lowerer) block(index int) {
	f := l.frame
	edges := f.take(index)
	if edges == nil {
		return
	}
	l.enter(l.merge(edges))
	b := f.Blocks[index]
	for i := range b.Phis {
		l.in = &b.Phis[i]
		l.result(l.at.variables[f.phis[l.in.ID(1)]]...)
	}
	for i := range b.Body {
		l.instruction(&b.Body[i])
	}
	l.leave(b)
}

func (l *Lowerer) leave(b *spirv.Block) {
	in, f := &b.Exit, l.frame
	l.in, l.relaxed = in, false
	switch in.Op {
	case spirv.OpBranch:
		l.branch(b, in.ID(0), l.at.path)
	case spirv.OpBranchConditional:
		yes, no := l.split(l.at.path, l.decider())
		l.branch(b, in.ID(1), yes)
		l.branch(b, in.ID(2), no)
	case spirv.OpSwitch:
		selector, rest := l.decider(), l.at.path
		for k := 2; k+1 < len(in.Words); k += 2 {
			var chosen *path
			chosen, rest = l.split(rest, l.b.Op(ir.EqualInt, selector, l.b.Bits(in.Words[k])))
			l.branch(b, in.ID(k+1), chosen)
		}
		l.branch(b, in.ID(1), rest)
	case spirv.OpReturnValue:
		l.at.variables[f.result] = l.operand(0)
		l.send(len(f.Blocks), l.at.path, l.at.variables)
	case spirv.OpReturn:
		l.send(len(f.Blocks), l.at.path, l.at.variables)
	case spirv.OpKill, spirv.OpTerminateInvocation:
		l.discard()
		l.leavers++
	default:
		l.leavers++
	}
}

// decider returns what a branch goes by, and leaves the block's guard.
func (l *Lowerer) decider() node {
	x := l.operand(0)[0]
	l.sink(x, Int, "a branch")
	l.b.Scope = l.b.Scope.Unguarded()
	return x[plain]
}

// branch gives the target's phis their values on the way.
func (l *Lowerer) branch(from *spirv.Block, label spirv.ID, p *path) {
	f := l.frame
	l.spend(len(l.at.variables))
	target, variables := f.Index[label], slices.Clone(l.at.variables)
	for _, phi := range f.Blocks[target].Phis {
		l.spend(len(phi.Words))
		for k := 2; k+1 < len(phi.Words); k += 2 {
			if phi.ID(k+1) == from.Label && !p.mask.Is(0) {
				variables[f.phis[phi.ID(1)]] = l.value(phi.ID(k)).parts
			}
		}
	}
	l.send(target, p, variables)
}

func (l *Lowerer) send(target int, p *path, variables [][]scalar) {
	if !p.mask.Is(0) {
		l.frame.pending[target] = append(l.frame.pending[target], edge{p, variables, l.b.Scope})
	}
}

func (l *Lowerer) discard() {
	l.Discards = true
	l.b.Call(&ir.Call{Effect: true, Run: func(h *host.Host, _, args []*span.Float) {
		h.Discard(args[0].AsMask())
	}}, l.at.path.mask)
}

func (l *Lowerer) isHelper() node {
	return l.b.Call(&ir.Call{Results: 1, Run: func(h *host.Host, results, _ []*span.Float) {
		results[0].AsMask().Copy(&h.Dead)
	}})[0]
}

func (l *Lowerer) flowInstruction(in *spirv.Instruction) bool {
	switch in.Op {
	case spirv.OpFunctionCall:
		returned := l.call(in.ID(2), l.values(in.Words[3:]))
		l.in = in
		if returned == nil {
			returned = l.filled(l.resultType(), l.clean(l.b.Bits(0)))
		}
		l.result(returned...)
	case spirv.OpDemoteToHelperInvocation:
		l.discard()
	case spirv.OpIsHelperInvocation:
		l.result(l.clean(l.isHelper()))
	case spirv.OpControlBarrier:
		if l.entry.Model == spirv.GLCompute {
			l.Barriers = true
			l.b.Call(&ir.Call{Effect: true, Pauses: true})
		}
	case spirv.OpMemoryBarrier, spirv.OpNop: // memory is always in order here
	default:
		return false
	}
	return true
}
