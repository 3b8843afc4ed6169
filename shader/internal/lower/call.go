package lower

import "github.com/regress/regress/shader/internal/spirv"

// A frame is one inlined call.
type frame struct {
	*spirv.Function
	values  map[spirv.ID]value
	pending map[int][]edge // by the block that they go to. Returns go to one past the last

	// Some values must be merged as variables are, and so are given one.
	phis   map[spirv.ID]int
	kept   map[spirv.ID]int // those that may be used after their loop
	result int
}

func (f *frame) take(block int) []edge {
	edges := f.pending[block]
	delete(f.pending, block)
	return edges
}

// nest counts a call or a loop. Its result ends that.
func (l *Lowerer) nest() (end func()) {
	l.depth++
	if l.depth > MaxNesting {
		fail("calls and loops are nested past the limit of %d, or a function calls itself", MaxNesting)
	}
	return func() { l.depth-- }
}

func (l *Lowerer) newVariable(scalars []scalar) int {
	l.at.variables = append(l.at.variables, scalars)
	return len(l.at.variables) - 1
}

// call inlines a function. It returns nil if that has no result, or never returns.
func (l *Lowerer) call(id spirv.ID, args []value) []scalar {
	function := l.module.Functions[id]
	if function == nil || len(args) != len(function.Parameters) {
		fail("%%%d is not a function of %d parameters", id, len(args))
	}
	defer l.nest()()
	caller, variables, localTop := l.frame, len(l.at.variables), l.localTop
	f := l.newFrame(function)
	l.frame = f
	for k, parameter := range function.Parameters {
		l.define(parameter, args[k])
	}
	start := l.at
	l.send(0, start.path, start.variables)
	l.blocks(0, len(f.Blocks))

	var returned []scalar
	after := edge{&path{mask: l.b.Truth(false)}, start.variables, start.scope}
	if edges := f.take(len(f.Blocks)); edges != nil {
		for k := range edges { // the function's own variables are done with
			edges[k].variables = edges[k].variables[:f.result+1]
		}
		after = l.merge(edges)
		returned = after.variables[f.result]
	}
	if len(f.pending) > 0 {
		fail("a branch goes back to a block that heads no loop")
	}
	after.variables = after.variables[:variables:variables]
	l.enter(after)
	l.frame, l.localTop = caller, localTop
	return returned
}

func (l *Lowerer) newFrame(function *spirv.Function) *frame {
	f := &frame{
		Function: function, values: map[spirv.ID]value{}, pending: map[int][]edge{},
		phis: map[spirv.ID]int{}, kept: map[spirv.ID]int{}, result: l.newVariable(nil),
	}
	hasLoop := false
	for _, b := range f.Blocks {
		l.spend(1 + len(b.Phis))
		hasLoop = hasLoop || b.LoopEnd > 0
		for _, phi := range b.Phis {
			f.phis[phi.ID(1)] = l.newVariable(nil)
		}
	}
	if hasLoop {
		l.keepPastLoops(f)
	}
	return f
}

// keepPastLoops takes every word for an id, and every second word for a result. That can only keep too much.
func (l *Lowerer) keepPastLoops(f *frame) {
	last := map[spirv.ID]int{} // the last block that mentions each
	mention := func(block int, words ...uint32) {
		l.spend(len(words))
		for _, word := range words {
			last[spirv.ID(word)] = max(last[spirv.ID(word)], block)
		}
	}
	for i, b := range f.Blocks {
		mention(i, b.Exit.Words...)
		for _, in := range b.Body {
			mention(i, in.Words...)
		}
		for _, phi := range b.Phis {
			for k := 2; k+1 < len(phi.Words); k += 2 {
				mention(f.Index[phi.ID(k+1)], phi.Words[k])
			}
		}
	}
	var ends []int // of the loops around a block
	for i, b := range f.Blocks {
		for len(ends) > 0 && ends[len(ends)-1] <= i {
			ends = ends[:len(ends)-1]
		}
		if b.LoopEnd > 0 {
			ends = append(ends, b.LoopEnd)
		}
		for _, list := range [...][]spirv.Instruction{b.Phis, b.Body} {
			for _, in := range list {
				if len(ends) > 0 && len(in.Words) > 1 && in.Op != spirv.OpStore && last[in.ID(1)] >= ends[len(ends)-1] {
					f.kept[in.ID(1)] = l.newVariable(nil)
				}
			}
		}
	}
}
