// Package spirv cuts a SPIR-V binary into instructions, and files them by what they are about.
// It checks the form of a module. What the instructions mean is left to package lower.
package spirv

import (
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
)

// MaxBytes limits a module. The largest shaders of real engines have a few hundred kilobytes.
const MaxBytes = 16 << 20

const (
	magic       = 0x07230203
	headerWords = 5
	sourceHLSL  = 5
)

// An ID names a result.
type ID uint32

// An Instruction is an opcode and the words after it.
type Instruction struct {
	Op    Op
	Words []uint32
	Line  Line
}

// ID returns an operand.
func (in *Instruction) ID(k int) ID { return ID(in.Words[k]) }

// A Line is a place in the source, if the module records them. Otherwise its number is 0.
type Line struct {
	File   string
	Number int
}

// A Module is a parsed binary. It is never changed.
type Module struct {
	Entries   []Entry
	Globals   []Instruction // types, constants and variables, in order
	Functions map[ID]*Function
	Sets      map[ID]string // of extended instructions
	HLSL      bool
	Relaxed   bool // something is of medium precision

	names       map[Target]string
	decorations map[Target][]decoration
}

// An Entry is an entry point.
type Entry struct {
	Name      string
	Model     Model
	Function  ID
	Interface []uint32
	Modes     map[Mode][]uint32
}

// A Target is an id, or a member of a structure, which counts from 1.
type Target struct {
	ID     ID
	Member uint32
}

// Member returns the target for a member that counts from 0.
func Member(structure ID, index int) Target { return Target{structure, uint32(index) + 1} }

type decoration struct {
	kind  Decoration
	words []uint32
}

// Name returns what the source called something. It may be empty.
func (m *Module) Name(t Target) string { return m.names[t] }

// Decoration returns a decoration's number, which is 0 if it has none, and whether the target has it.
func (m *Module) Decoration(t Target, kind Decoration) (value uint32, has bool) {
	words, has := m.operands(t, kind)
	if len(words) == 0 {
		return 0, has
	}
	return words[0], true
}

// Has reports whether a target has a decoration.
func (m *Module) Has(t Target, kind Decoration) bool {
	_, has := m.operands(t, kind)
	return has
}

// Semantic returns that of an HLSL input or output, or else nothing.
func (m *Module) Semantic(t Target) string {
	words, _ := m.operands(t, UserSemantic)
	semantic, _ := text(words)
	return semantic
}

func (m *Module) operands(t Target, kind Decoration) (words []uint32, has bool) {
	for _, d := range m.decorations[t] {
		if d.kind == kind {
			return d.words, true
		}
	}
	return nil, false
}

// IsBinary reports whether data starts as SPIR-V does, in either byte order.
func IsBinary(data []byte) bool {
	return len(data) >= 4 && (binary.LittleEndian.Uint32(data) == magic || binary.BigEndian.Uint32(data) == magic)
}

// Parse reads a module, and refuses one that needs a capability which is lacking.
func Parse(data []byte) (*Module, error) {
	switch {
	case !IsBinary(data):
		return nil, errors.New("this is not SPIR-V: it does not start with the magic number")
	case len(data) > MaxBytes:
		return nil, fmt.Errorf("the module is over the limit of %d MiB", MaxBytes>>20)
	case len(data)%4 != 0 || len(data) < 4*headerWords:
		return nil, errors.New("the module is cut short")
	}
	var order binary.ByteOrder = binary.LittleEndian
	if order.Uint32(data) != magic {
		order = binary.BigEndian
	}
	words := make([]uint32, len(data)/4)
	for i := range words {
		words[i] = order.Uint32(data[4*i:])
	}
	p := newParser()
	for at := headerWords; at < len(words); {
		op, count := Op(words[at]), int(words[at]>>16)
		if count <= leastOperands[op] || at+count > len(words) {
			return nil, fmt.Errorf("the instruction at byte %d is cut short", 4*at)
		}
		if err := p.add(Instruction{op, words[at+1 : at+count : at+count], p.line}); err != nil {
			return nil, err
		}
		at += count
	}
	return p.finish()
}

// text returns a literal string, and the words after it.
func text(words []uint32) (s string, rest []uint32) {
	var b strings.Builder
	for i, word := range words {
		for shift := 0; shift < 32; shift += 8 {
			if byte(word>>shift) == 0 {
				return b.String(), words[i+1:]
			}
			b.WriteByte(byte(word >> shift))
		}
	}
	return b.String(), nil
}
