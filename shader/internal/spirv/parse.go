package spirv

import (
	"errors"
	"fmt"
	"slices"
)

// leastOperands is for the instructions whose operands this package reads.
var leastOperands = map[Op]int{
	OpCapability: 1, OpSource: 1, OpString: 2, OpName: 2, OpMemberName: 3, OpLine: 3, OpExtInstImport: 2,
	OpEntryPoint: 3, OpExecutionMode: 2, OpExecutionModeID: 2, OpDecorate: 2, OpDecorateString: 3, OpMemberDecorate: 3,
	OpGroupDecorate: 1, OpGroupMemberDecorate: 1, OpFunction: 4, OpFunctionParameter: 2, OpLabel: 1, OpLoopMerge: 2,
	OpSelectionMerge: 1, OpBranch: 1, OpBranchConditional: 3, OpSwitch: 2, OpPhi: 2,
}

// maxDecorations limits those of one target, and is above the number of kinds that one can have.
const maxDecorations = 64

type parser struct {
	*Module
	strings  map[ID]string
	line     Line
	function *Function // nil between functions
	block    *Block    // nil between blocks
}

func newParser() *parser {
	m := &Module{
		Functions: map[ID]*Function{}, Sets: map[ID]string{},
		names: map[Target]string{}, decorations: map[Target][]decoration{},
	}
	return &parser{Module: m, strings: map[ID]string{}}
}

func (p *parser) add(in Instruction) error {
	switch in.Op {
	case OpLine:
		p.line = Line{p.strings[in.ID(0)], int(in.Words[1])}
	case OpNoLine:
		p.line = Line{}
	case OpFunction, OpFunctionParameter, OpLabel, OpFunctionEnd:
		return p.structure(in)
	default:
		if p.function == nil {
			return p.addGlobal(in)
		}
		return p.addToBlock(in)
	}
	return nil
}

func (p *parser) addGlobal(in Instruction) error {
	w := in.Words
	switch in.Op {
	case OpCapability:
		return Capability(w[0]).check()
	case OpSource:
		p.HLSL = w[0] == sourceHLSL
	case OpString:
		p.strings[in.ID(0)], _ = text(w[1:])
	case OpExtInstImport:
		p.Sets[in.ID(0)], _ = text(w[1:])
	case OpName:
		p.names[Target{ID: in.ID(0)}], _ = text(w[1:])
	case OpMemberName:
		p.names[Member(in.ID(0), int(w[1]))], _ = text(w[2:])
	case OpEntryPoint:
		const mostEntries = 1024
		if len(p.Entries) == mostEntries {
			return fmt.Errorf("there are more entry points than the limit of %d", mostEntries)
		}
		name, variables := text(w[2:])
		p.Entries = append(p.Entries, Entry{name, Model(w[0]), in.ID(1), variables, map[Mode][]uint32{}})
	case OpExecutionMode, OpExecutionModeID:
		for _, entry := range p.Entries {
			if entry.Function == in.ID(0) {
				entry.Modes[Mode(w[1])] = w[2:]
			}
		}
	case OpDecorate, OpDecorateString:
		p.decorate(Target{ID: in.ID(0)}, decoration{Decoration(w[1]), w[2:]})
	case OpMemberDecorate:
		p.decorate(Member(in.ID(0), int(w[1])), decoration{Decoration(w[2]), w[3:]})
	case OpGroupDecorate:
		for _, id := range w[1:] {
			p.decorate(Target{ID: ID(id)}, p.decorations[Target{ID: in.ID(0)}]...)
		}
	case OpGroupMemberDecorate:
		for k := 1; k+1 < len(w); k += 2 {
			p.decorate(Member(in.ID(k), int(w[k+1])), p.decorations[Target{ID: in.ID(0)}]...)
		}
	default:
		if in.Op == OpUndef || in.Op == OpVariable || in.Op >= OpTypeVoid && in.Op <= OpSpecConstantOp {
			p.Globals = append(p.Globals, in)
		}
	}
	return nil
}

func (p *parser) decorate(t Target, more ...decoration) {
	all := append(p.decorations[t], more...)
	p.decorations[t] = all[:min(len(all), maxDecorations)]
	p.Relaxed = p.Relaxed || slices.ContainsFunc(more, func(d decoration) bool { return d.kind == RelaxedPrecision })
}

var errStructure = errors.New("the module's functions and blocks do not begin and end in order")

func (p *parser) structure(in Instruction) error {
	if p.block != nil || (p.function == nil) != (in.Op == OpFunction) {
		return errStructure
	}
	switch in.Op {
	case OpFunction:
		p.function = new(Function)
		p.Functions[in.ID(1)] = p.function
	case OpFunctionParameter:
		p.function.Parameters = append(p.function.Parameters, in.ID(1))
	case OpLabel:
		p.block = &Block{Label: in.ID(0)}
		p.function.Blocks = append(p.function.Blocks, p.block)
	case OpFunctionEnd:
		finished := p.function
		p.function, p.line = nil, Line{}
		return finished.order()
	}
	return nil
}

func (p *parser) addToBlock(in Instruction) error {
	b := p.block
	if b == nil {
		return errStructure
	}
	switch in.Op {
	case OpPhi:
		b.Phis = append(b.Phis, in)
	case OpLoopMerge:
		b.merges, b.isLoop = []ID{in.ID(0), in.ID(1)}, true
	case OpSelectionMerge:
		b.merges = []ID{in.ID(0)}
	case OpBranch, OpBranchConditional, OpSwitch, OpReturn, OpReturnValue, OpKill, OpTerminateInvocation, OpUnreachable:
		b.Exit, p.block = in, nil
	default:
		b.Body = append(b.Body, in)
	}
	return nil
}

func (p *parser) finish() (*Module, error) {
	if p.function != nil {
		return nil, errors.New("the module is cut short in a function")
	}
	if len(p.Entries) == 0 {
		return nil, errors.New("the module has no entry point")
	}
	return p.Module, nil
}
