package ir

import (
	"github.com/regress/regress/shader/internal/host"
	"github.com/regress/regress/span"
)

// callSteps is about how many operations take as long as a call.
const callSteps = 16

// A Machine runs a program on one span at a time.
type Machine struct {
	Host host.Host

	program   *Program
	registers []*span.Float
	own       []span.Float
	operands  []*span.Float // of the present call
	next      int           // instruction
}

// NewMachine returns one whose host is yet to be set up.
func (p *Program) NewMachine() *Machine {
	m := &Machine{program: p, own: make([]span.Float, p.registers)}
	for i := range m.own {
		m.registers = append(m.registers, &m.own[i])
	}
	return m
}

// Input returns the register of the k-th of the program's inputs, to be filled.
func (m *Machine) Input(k int) *span.Float {
	m.registers[k] = &m.own[k]
	return m.registers[k]
}

// Lend has the k-th of the program's inputs read from where it is. It is not written.
func (m *Machine) Lend(k int, value *span.Float) { m.registers[k] = value }

// Output returns an output of the last run.
func (m *Machine) Output(k int) *span.Float { return m.registers[m.program.outputs[k]] }

// Prepare works out what is the same for a whole draw.
func (m *Machine) Prepare() {
	m.next = 0
	m.run(m.program.prologue)
}

// Start has Run begin a span.
func (m *Machine) Start(lanes int) {
	m.next = 0
	m.Host.Start(lanes)
}

// Run goes on to a barrier, and reports false; or to the end, or until the host has failed.
func (m *Machine) Run() (done bool) { return m.run(m.program.body) }

func (m *Machine) run(code []instruction) (done bool) {
	r, h := m.registers, &m.Host
	steps := 0
	for at := m.next; at < len(code); {
		in := &code[at]
		at++
		steps++
		switch {
		case in.run != nil:
			in.run(r[in.z], r[in.a], r[in.b], r[in.c])
		case in.fused != unfused:
			steps += len(in.args) / 2
			in.fused.run(r[in.z], r, in.args)
		case in.op == opConstant:
			r[in.z].AsInt().Set(int32(in.bits))
		case in.op == opSkip && r[in.a].AsMask().None(h.Lanes):
			at = in.jump
			for _, z := range in.results {
				r[z].Set(0)
			}
		case in.op == opRepeat && r[in.a].AsMask().Any(h.Lanes):
			if !h.Spend(steps + len(in.results)) {
				return true
			}
			at, steps = in.jump, 0
			for k, z := range in.results {
				r[z].Copy(r[in.args[k]])
			}
		case in.op == opCall && in.call.Pauses:
			m.next = at
			return !h.Spend(steps)
		case in.op == opCall:
			steps += callSteps
			m.call(in)
		}
	}
	h.Spend(steps)
	return true
}

func (m *Machine) call(in *instruction) {
	operands := m.operands[:0]
	for _, z := range in.results {
		if z < 0 {
			operands = append(operands, nil)
		} else {
			operands = append(operands, m.registers[z])
		}
	}
	for _, x := range in.args {
		operands = append(operands, m.registers[x])
	}
	m.operands = operands
	in.call.Run(&m.Host, operands[:len(in.results)], operands[len(in.results):])
	m.Host.Stack.Release(0)
}
