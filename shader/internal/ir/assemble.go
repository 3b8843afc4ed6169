package ir

import (
	"fmt"
	"slices"
)

// MaxRegisters limits the values that are alive at once. Each takes a kilobyte on each thread.
const MaxRegisters = 1 << 15

// A Program is nodes that have been given registers.
type Program struct {
	// Inputs has the numbers of those that are used. The first registers are theirs.
	Inputs []int

	prologue, body []instruction
	outputs        []int32
	registers      int
}

type instruction struct {
	run        operation
	fused      fusion
	z, a, b, c int32
	op         Op
	bits       uint32 // of a constant
	jump       int    // where a skip or a repeat goes
	call       *Call
	results    []int32 // of a call, with -1 for unused ones; or the registers that a skip clears or a repeat carries to
	args       []int32
}

// Finish drops the nodes that neither an output nor an effect needs, and assembles the rest.
func (b *Builder) Finish(outputs []*Node) (*Program, error) {
	countUses(b.nodes, outputs)
	fuse(b.nodes)
	var prologue, body []*Node
	a := &assembler{Program: new(Program)}
	for _, n := range b.nodes {
		switch {
		case n.uses == 0:
		case n.op == opInput:
			a.Inputs = append(a.Inputs, int(n.bits))
			a.allocate(n)
		case n.invariant:
			prologue = append(prologue, n)
		default:
			body = append(body, n)
		}
	}
	findLastUses(body, outputs)
	a.prologue, a.body = a.assemble(prologue), a.assemble(body)
	for _, n := range outputs {
		a.outputs = append(a.outputs, n.register)
	}
	if a.registers > MaxRegisters {
		return nil, fmt.Errorf("%d values are alive at once, which is over the limit of %d", a.registers, MaxRegisters)
	}
	return a.Program, nil
}

func countUses(nodes, outputs []*Node) {
	pending := slices.Clone(outputs)
	for _, n := range nodes {
		if n.op == opLoop || n.op == opRepeat || n.op == opCall && n.call.Effect {
			pending = append(pending, n)
		}
	}
	for len(pending) > 0 {
		n := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		n.uses++
		if n.uses > 1 {
			continue
		}
		pending = append(pending, n.args...)
		if n.guard != nil {
			pending = append(pending, n.guard)
		}
	}
}

// reads returns what a node needs when it is run.
func (n *Node) reads() []*Node {
	reads := slices.Clone(n.args)
	if n.guard != nil {
		reads = append(reads, n.guard)
	}
	for _, phi := range n.results {
		switch {
		case phi.uses == 0:
		case n.op == opLoop:
			reads = append(reads, phi.args[0])
		case n.op == opRepeat:
			reads = append(append(reads, phi), phi.args[1:]...)
		}
	}
	return reads
}

// findLastUses keeps a value from before a loop until the end of that loop.
func findLastUses(body, outputs []*Node) {
	made, ends := map[*Node]int{}, map[int]int{}
	var open []int // where the loops around a node start
	for i, n := range body {
		made[n] = i
		switch n.op {
		case opLoop:
			open = append(open, i)
			for _, phi := range n.results {
				made[phi] = i
			}
		case opRepeat:
			ends[open[len(open)-1]], open = i, open[:len(open)-1]
		}
	}
	for i, n := range body {
		for _, value := range n.reads() {
			use := i
			if k := slices.IndexFunc(open, func(start int) bool { return start > made[value] }); k >= 0 {
				use = ends[open[k]]
			}
			value.lastUse = max(value.lastUse, use)
		}
		switch n.op {
		case opLoop:
			open = append(open, i)
		case opRepeat:
			open = open[:len(open)-1]
		}
	}
	for _, n := range outputs {
		n.lastUse = len(body)
	}
}

type assembler struct {
	*Program
	code  []instruction
	free  []int32         // the last is the most likely to be in the cache
	dying map[int][]int32 // the registers that are last read by each node
	loops []int           // where the open ones start
}

// allocate gives inputs and invariants registers for good.
func (a *assembler) allocate(n *Node) int32 {
	if len(a.free) == 0 {
		a.free = append(a.free, int32(a.registers))
		a.registers++
	}
	n.register, a.free = a.free[len(a.free)-1], a.free[:len(a.free)-1]
	if !n.invariant && n.op != opInput {
		a.dying[n.lastUse] = append(a.dying[n.lastUse], n.register)
	}
	return n.register
}

func (a *assembler) release(at int) {
	a.free = append(a.free, a.dying[at]...)
	delete(a.dying, at)
}

func (a *assembler) assemble(nodes []*Node) []instruction {
	a.code, a.dying = nil, map[int][]int32{}
	for first := 0; first < len(nodes); {
		guard, end := nodes[first].guard, first
		for end < len(nodes) && nodes[end].guard == guard {
			end++
		}
		skip := len(a.code)
		if guard != nil {
			a.code = append(a.code, instruction{op: opSkip, a: guard.register})
		}
		for i := first; i < end; i++ {
			a.emit(nodes[i], i)
			a.release(i)
		}
		if guard != nil {
			a.code[skip].jump = len(a.code)
			for _, n := range nodes[first:end] {
				if n.op != opCall && n.lastUse >= end {
					a.code[skip].results = append(a.code[skip].results, n.register)
				}
			}
		}
		first = end
	}
	return a.code
}

func (a *assembler) emit(n *Node, at int) {
	in := instruction{op: n.op, bits: n.bits, call: n.call}
	switch n.op {
	case opResult:
		return
	case opConstant:
		in.z = a.allocate(n)
	case opCall:
		in.args = registersOf(n.args)
		for _, result := range n.results {
			result.register = -1
			if result.uses > 0 {
				a.allocate(result)
			}
		}
		in.results = registersOf(n.results)
	case opLoop:
		for _, phi := range n.results {
			if phi.uses > 0 {
				from := phi.args[0].register
				a.code = append(a.code, instruction{op: opCopy, run: operations[opCopy], z: a.allocate(phi), a: from})
			}
		}
		a.loops = append(a.loops, len(a.code))
		return
	case opRepeat:
		in.a, in.jump, a.loops = n.args[0].register, a.loops[len(a.loops)-1], a.loops[:len(a.loops)-1]
		for _, phi := range n.results {
			if phi.uses > 0 && len(phi.args) > 1 {
				in.results, in.args = append(in.results, phi.register), append(in.args, phi.args[1].register)
			}
		}
	case opFused:
		in.fused, in.args = n.fused, registersOf(n.args)
		a.release(at)
		in.z = a.allocate(n)
	default:
		operand := func(k int) int32 { return n.args[min(k, len(n.args)-1)].register }
		in.run, in.a, in.b, in.c = operations[n.op], operand(0), operand(1), operand(2)
		a.release(at) // an operation's result may be one of its operands
		in.z = a.allocate(n)
	}
	a.code = append(a.code, in)
}

func registersOf(nodes []*Node) (registers []int32) {
	for _, n := range nodes {
		registers = append(registers, n.register)
	}
	return registers
}
