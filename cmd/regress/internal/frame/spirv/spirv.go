// Package spirv finds which images a SPIR-V module reads, with which samplers, and how.
//
// It runs nothing and validates nothing, so that it takes any module that a driver does.
package spirv

import (
	"encoding/binary"
	"math"
	"strings"

	"github.com/regress/regress/cmd/regress/internal/frame"
)

// A Module holds what each entry point does, by its execution model and name.
type Module map[Entry]*Shader

// An Entry is an entry point.
type Entry struct {
	Model uint32
	Name  string
}

// A Shader is what one entry point does with images.
type Shader struct {
	Reads  []Read
	Stores []Place
	Curves frame.Curves
}

// A Read is an image, and the sampler that it is read with. The two places are equal for a combined image sampler,
// and for an image that is only fetched.
type Read struct {
	Name           string
	Image, Sampler Place
	Lookups        frame.Lookups
}

// A Place is a descriptor.
type Place struct{ Set, Binding, Element int }

// AnyElement stands for an index that is not a constant.
const AnyElement = -1

// The numbers of the SPIR-V specification, §3.
const (
	magic = 0x07230203

	opName                = 5
	opMemberName          = 6
	opEntryPoint          = 15
	opTypeFloat           = 22
	opConstant            = 43
	opConstantNull        = 46
	opSpecConstant        = 50
	opFunction            = 54
	opFunctionParameter   = 55
	opFunctionCall        = 57
	opVariable            = 59
	opLoad                = 61
	opStore               = 62
	opAccessChain         = 65
	opInBoundsAccessChain = 66
	opDecorate            = 71
	opCopyObject          = 83
	opSampledImage        = 86
	opImageWrite          = 99
	opImage               = 100
	opConvertSToF         = 111
	opBitcast             = 124

	decorationBinding = 33
	decorationSet     = 34
	uniformConstant   = 0
	operandLOD        = 2
)

type instruction struct {
	op       uint32
	operands []uint32
}

func (in instruction) at(i int) uint32 {
	if i >= len(in.operands) {
		return 0
	}
	return in.operands[i]
}

func (in instruction) text(first int) string {
	var text []byte
	for _, word := range in.operands[min(first, len(in.operands)):] {
		text = binary.LittleEndian.AppendUint32(text, word)
	}
	name, _, _ := strings.Cut(string(text), "\x00")
	return name
}

type parsed struct {
	entries   map[Entry]uint32
	names     map[uint32]string
	places    map[uint32]Place
	resources map[uint32]bool
	floats    map[uint32]bool // the types of 32 bits
	constants map[uint32]uint32
	functions map[uint32][]instruction
	function  uint32 // that is being parsed
	curves    frame.Curves
	work      int
}

// Parse returns what a module does, or nil if it is not SPIR-V or is too large to follow.
func Parse(code []byte) Module {
	const headerWords = 5
	words := make([]uint32, len(code)/4)
	for i := range words {
		words[i] = binary.LittleEndian.Uint32(code[4*i:])
	}
	if len(words) < headerWords || words[0] != magic {
		return nil
	}
	p := parsed{
		entries: map[Entry]uint32{}, names: map[uint32]string{}, places: map[uint32]Place{},
		resources: map[uint32]bool{}, floats: map[uint32]bool{}, constants: map[uint32]uint32{},
		functions: map[uint32][]instruction{}, curves: frame.Seen,
	}
	for words = words[headerWords:]; len(words) > 0; {
		length := int(words[0] >> 16)
		if length == 0 || length > len(words) {
			return nil
		}
		p.add(instruction{words[0] & 0xffff, words[1:length]})
		words = words[length:]
	}
	module := Module{}
	for entry, function := range p.entries {
		module[entry] = p.follow(function)
	}
	if p.work > maxWork {
		return nil
	}
	return module
}

func (p *parsed) add(in instruction) {
	switch in.op {
	case opEntryPoint:
		p.entries[Entry{in.at(0), in.text(2)}] = in.at(1)
	case opName:
		p.names[in.at(0)] = in.text(1)
		p.curves |= frame.CurvesNamed(in.text(1))
	case opMemberName:
		p.curves |= frame.CurvesNamed(in.text(2))
	case opDecorate:
		p.decorate(in.at(0), in.at(1), int(in.at(2)&math.MaxInt32))
	case opTypeFloat:
		p.floats[in.at(0)] = in.at(1) == 32
	case opConstant, opConstantNull, opSpecConstant:
		if in.op != opSpecConstant {
			p.constants[in.at(1)] = in.at(2)
		}
		if p.floats[in.at(0)] {
			p.curves |= frame.CurveOf(float64(math.Float32frombits(in.at(2))))
		}
	case opVariable:
		p.resources[in.at(1)] = in.at(2) == uniformConstant && p.function == 0
	case opFunction:
		p.function = in.at(1)
	default:
		if p.function != 0 {
			p.functions[p.function] = append(p.functions[p.function], in)
		}
	}
}

func (p *parsed) decorate(id, decoration uint32, value int) {
	place := p.places[id]
	switch decoration {
	case decorationBinding:
		place.Binding = value
	case decorationSet:
		place.Set = value
	default:
		return
	}
	p.places[id] = place
}
