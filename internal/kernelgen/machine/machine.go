// Package machine writes a kernel's graph for a target: portable Go, AVX2, AVX-512 or NEON.
//
// A graph is first lowered to instructions on values that each fill one register. For assembly,
// registers are then allocated. No target fuses or reorders arithmetic, so all give the same bits.
package machine

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/regress/regress/internal/kernelgen/graph"
)

// A value fills one register.
type value struct {
	id       int
	kind     graph.Kind
	constant string   // if it is one: where it lies, or how it is written
	halves   *address // if its lanes can be read as 16 bits from every fourth byte: where
}

// An instruction is a line or two of output. In its text, {d} is the result and {0} the first argument.
// A letter after either changes it:
//
//	m   the argument may be in memory, or a constant
//	i   it may be a constant
//	@8  it must be in memory, and this is its eighth byte
//	h   the lower half of the register
//	x   its lowest 128 bits
//	f   its name in a load or a store
//
// The text may start with = if the result starts as a copy of the first argument, or with & if the result
// is written before the arguments are read.
type instruction struct {
	text     string
	result   *value
	args     []*value
	commutes bool
}

var placeholder = regexp.MustCompile(`\{([d\d])([mihxf]|@\d+)?\}`)

// fill replaces the placeholders of an instruction.
func (in *instruction) fill(name func(v *value, form string) string) string {
	return placeholder.ReplaceAllStringFunc(strings.TrimLeft(in.text, "=&"), func(match string) string {
		parts := placeholder.FindStringSubmatch(match)
		if parts[1] == "d" {
			return name(in.result, parts[2])
		}
		return name(in.args[parts[1][0]-'0'], parts[2])
	})
}

// A step is an *instruction, a *loop or a *branch.
type step interface{ isStep() }

func (*instruction) isStep() {}
func (*loop) isStep()        {}
func (*branch) isStep()      {}

type block struct {
	parent *block
	steps  []step
	shared map[string]*value
}

// A loop runs while its first bound is less than its second.
type loop struct {
	bounds  [2]*value
	carried []carried
	body    *block
}

type carried struct{ initial, current, next, final *value }

type branch struct {
	condition *value
	arms      [2]*block
	merged    []merged
}

type merged struct {
	from   [2]*value
	result *value
}

// A program is a kernel's instructions, as they are being written.
type program struct {
	block  *block
	values int
}

func (p *program) newValue(kind graph.Kind) *value {
	p.values++
	return &value{id: p.values, kind: kind}
}

// find returns the value that the present block, or one around it, has under a key.
func (p *program) find(key string) *value {
	for b := p.block; b != nil; b = b.parent {
		if v := b.shared[key]; v != nil {
			return v
		}
	}
	return nil
}

// emit adds an instruction with no side effect, unless its result is already there.
func (p *program) emit(kind graph.Kind, text string, args ...*value) *value {
	key := text
	for _, arg := range args {
		key += fmt.Sprint(" ", arg.id)
	}
	if v := p.find(key); v != nil {
		return v
	}
	p.block.shared[key] = p.emitAnew(kind, text, args...)
	return p.block.shared[key]
}

func (p *program) emitAnew(kind graph.Kind, text string, args ...*value) *value {
	in := &instruction{text: text, result: p.newValue(kind), args: args}
	p.block.steps = append(p.block.steps, in)
	return in.result
}

func (p *program) emitEffect(text string, args ...*value) {
	p.block.steps = append(p.block.steps, &instruction{text: text, args: args})
}

func (p *program) constantAt(kind graph.Kind, where string) *value {
	root := p.block
	for root.parent != nil {
		root = root.parent
	}
	key := string(kind) + where
	if root.shared[key] == nil {
		root.shared[key] = p.newValue(kind)
		root.shared[key].constant = where
	}
	return root.shared[key]
}

// An opcode is an operation with the kind of its last argument.
type opcode struct {
	op   graph.Op
	kind graph.Kind
}

// An address is base + lane times the size of a value + offset. It has no lane if one value is meant.
type address struct {
	graph.Access
	base, lane *value
}

// A target chooses instructions. A node that is wider than a register comes in parts.
type target interface {
	// lanes is how many float32 a register holds.
	lanes() int
	constant(kind graph.Kind, bits uint64) *value
	parameter(n *graph.Node) *value
	// operate is for what works lane by lane, on arguments of one width.
	operate(code opcode, result graph.Kind, args ...*value) *value
	shift(code opcode, x *value, count uint64) *value
	advance(base, index *value, stride uint64) *value
	load(kind graph.Kind, at address) *value
	store(at address, x *value)
	gather(n *graph.Node, base, index *value) *value
	// rearrange is for what moves values between lanes, or changes their width.
	rearrange(n *graph.Node, part int, argument func(n *graph.Node, part int) *value) *value
}

func unsupported(code opcode) graph.Refusal {
	return graph.Refusal(fmt.Sprintf("there is no instruction for %s on %s", code.op, code.kind))
}
