// Package dxbc finds which textures Direct3D 11's bytecode reads, with which samplers, and how.
//
// The layout is that of d3d11TokenizedProgramFormat.hpp, for shader models 4.0 to 5.0.
package dxbc

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"

	"github.com/regress/regress/cmd/regress/internal/frame"
)

// A Shader is what one stage does with textures.
type Shader struct {
	Reads  []Read
	Curves frame.Curves
}

// A Read is a texture register, and the sampler register that it is read with.
type Read struct {
	Name             string // empty if reflection was stripped
	Texture, Sampler int
	Lookups          frame.Lookups
}

// NoSampler is the register of a read that needs none.
const NoSampler = -1

// A blob is little-endian data, which is all zeros past its end.
type blob []byte

func (b blob) from(offset uint32) blob { return b[min(uint64(offset), uint64(len(b))):] }

func (b blob) word(i uint32) uint32 {
	if uint64(i) >= uint64(len(b)/4) {
		return 0
	}
	return binary.LittleEndian.Uint32(b[4*i:])
}

// Parse returns what a shader does, or nil if the code is not understood.
func Parse(code []byte) *Shader {
	const countAt, mostParts = 7, 64
	container := blob(code)
	if !bytes.HasPrefix(code, []byte("DXBC")) {
		return nil
	}
	var program, reflection blob
	for i := range min(container.word(countAt), mostParts) {
		part := container.from(container.word(countAt + 1 + i))
		switch string(part[:min(len(part), 4)]) {
		case "SHDR", "SHEX":
			program = part.from(8)
		case "RDEF":
			reflection = part.from(8)
		}
	}
	shader := readProgram(program)
	if shader == nil {
		return nil
	}
	for i := range shader.Reads {
		shader.Reads[i].Name = textureName(reflection, uint32(shader.Reads[i].Texture))
	}
	return shader
}

func textureName(reflection blob, register uint32) string {
	const bindingSize, texture, mostBindings = 32, 2, 512
	for i := range min(reflection.word(2), mostBindings) {
		b := reflection.from(reflection.word(3) + i*bindingSize)
		if first, count := b.word(5), b.word(6); b.word(1) == texture && register >= first && register-first < count {
			name, _, _ := bytes.Cut(reflection.from(b.word(0)), []byte{0})
			return string(name[:min(len(name), 256)])
		}
	}
	return ""
}

const (
	opCustomData  = 53
	opSampleLevel = 72

	operandImmediate = 4
	operandDouble    = 5
	operandSampler   = 6
	operandResource  = 7
)

var lookups = map[uint32]frame.Lookups{
	45: frame.Fetched, 46: frame.Fetched,
	69: frame.ByGradients, 70: frame.ByGradients | frame.Compared, 71: frame.AtBase | frame.Compared,
	opSampleLevel: frame.AtLevel, 73: frame.ByGradients, 74: frame.ByGradients,
	109: frame.AtBase, 126: frame.AtBase | frame.Compared, 127: frame.AtBase, 128: frame.AtBase | frame.Compared,
}

func isDeclaration(op uint32) bool { return op >= 88 && op <= 106 || op >= 143 && op <= 162 }

func readProgram(program blob) *Shader {
	end := program.word(1)
	if end < 2 || uint64(end) > uint64(len(program)/4) {
		return nil
	}
	shader := &Shader{Curves: frame.Seen}
	for i := uint32(2); i < end; {
		token := program.word(i)
		op, length := token&0x7ff, token>>24&0x7f
		if op == opCustomData {
			length = program.word(i + 1)
		}
		if length == 0 || length > end-i {
			return nil
		}
		if op != opCustomData && !isDeclaration(op) {
			shader.add(op, operands(program[4*i:4*(i+length)]))
		}
		i += length
	}
	return shader
}

type operand struct {
	kind, register uint32
	immediates     []uint32
}

// tokens reads an instruction.
type tokens struct{ blob }

func (t *tokens) next() uint32 {
	token := t.word(0)
	t.blob = t.from(4)
	return token
}

// extended returns a token, and passes over those that extend it.
func (t *tokens) extended() uint32 {
	token := t.next()
	for last := token; last>>31 != 0; {
		last = t.next()
	}
	return token
}

func operands(instruction blob) (all []operand) {
	t := tokens{instruction}
	t.extended()
	for len(t.blob) > 0 {
		all = append(all, t.operand())
	}
	return all
}

func (t *tokens) operand() operand {
	token := t.extended()
	o := operand{kind: token >> 12 & 0xff}
	if o.kind == operandImmediate || o.kind == operandDouble {
		for range [4]int{0, 1, 4, 0}[token&3] {
			o.immediates = append(o.immediates, t.next())
		}
	}
	for dimension := range token >> 20 & 3 {
		const immediate, relative, both = 0, 2, 3
		form := token >> (22 + 3*dimension) & 7
		if form == immediate || form == both {
			o.register = t.next()
		}
		if form == relative || form == both {
			t.operand()
		}
	}
	return o
}

func (s *Shader) add(op uint32, operands []operand) {
	const registers = 128
	read := Read{Texture: -1, Sampler: NoSampler, Lookups: lookups[op]}
	for _, o := range operands {
		for _, bits := range o.immediates {
			s.Curves |= frame.CurveOf(float64(math.Float32frombits(bits)))
		}
		switch {
		case o.kind == operandResource && o.register < registers:
			read.Texture = int(o.register)
		case o.kind == operandSampler && o.register < registers:
			read.Sampler = int(o.register)
		}
	}
	if read.Lookups == 0 || read.Texture < 0 {
		return
	}
	if level := operands[len(operands)-1].immediates; op == opSampleLevel && len(level) > 0 && level[0] == 0 {
		read.Lookups = frame.AtBase
	}
	i := slices.IndexFunc(s.Reads, func(r Read) bool { return r.Texture == read.Texture && r.Sampler == read.Sampler })
	if i >= 0 {
		s.Reads[i].Lookups |= read.Lookups
		return
	}
	s.Reads = append(s.Reads, read)
}
