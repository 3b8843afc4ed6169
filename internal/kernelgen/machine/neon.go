package machine

import (
	"fmt"
	"math/bits"
	"regexp"
	"strconv"
	"strings"

	"github.com/regress/regress/internal/kernelgen/graph"
)

// neon is arm64's vector unit. Go's assembler lacks most of its arithmetic, so those instructions are
// written as an encoding followed by Arm's own syntax, from which finish takes the registers.
type neon struct{ *vectors }

func (neon) registers(c class) int {
	if c == general {
		return 16 // R16 to R18 are the linker's and the platform's
	}
	return 32
}

func (neon) registerName(c class, number int, form string) string {
	switch {
	case c == general:
		return fmt.Sprint("R", number)
	case form == "f":
		return fmt.Sprint("F", number)
	}
	return fmt.Sprint("V", number)
}

// slot leaves room for the link register.
func (neon) slot(offset int) string { return fmt.Sprintf("%d(RSP)", 16+offset) }

func (neon) move(c class) string {
	if c == general {
		return "MOVD {0}, {d}"
	}
	return "VMOV {0}.B16, {d}.B16"
}

func (neon) reload(v *value, from string) string {
	switch {
	case classOf(v) == general:
		return "MOVD " + from + ", {d}"
	case v.constant != "":
		return "MOVD $" + from + ", R19\nFMOVQ (R19), {df}"
	}
	return "FMOVQ " + from + ", {df}"
}

func (neon) spill(c class, to string) string {
	if c == general {
		return "MOVD {0}, " + to
	}
	return "FMOVQ {0f}, " + to
}

func (neon) jump(label string) string           { return "JMP " + label }
func (neon) jumpUnlessLess(label string) string { return "CMP {1i}, {0}\nBGE " + label }
func (neon) jumpUnlessSet(label string) string  { return "CBZ {0}, " + label }

var neonRegister = regexp.MustCompile(`\b[VR](\d+)`)

// finish encodes the registers of each instruction, which are Rd, Rn and Rm in the order of its text.
func (neon) finish(lines []string, frame int) ([]string, int) {
	lines = strings.Split(strings.Join(lines, "\n"), "\n")
	for i, line := range lines {
		head, text, _ := strings.Cut(line, " ")
		word, err := strconv.ParseUint(head, 0, 32)
		if err != nil {
			continue
		}
		for k, register := range neonRegister.FindAllStringSubmatch(text, -1) {
			number, _ := strconv.ParseUint(register[1], 10, 5)
			word |= number << [3]int{0, 5, 16}[k]
		}
		lines[i] = fmt.Sprintf("WORD $0x%08x // %s", word, strings.ToLower(text))
	}
	if frame > 0 {
		frame += 16
	}
	return lines, frame
}

// An encoding is an instruction on four lanes of 32 bits. In its operands, ? stands for their arrangement.
type encoding struct {
	word           uint32
	name, operands string
}

const (
	oneOperand  = "{d}.?, {0}.?"
	twoOperands = "{d}.?, {0}.?, {1}.?"
	swapped     = "{d}.?, {1}.?, {0}.?"
	doubleBit   = 1 << 22 // makes it two lanes of 64 bits
)

var (
	neonFloats = map[graph.Op]encoding{
		graph.Add: {0x4e20d400, "fadd", twoOperands}, graph.Sub: {0x4ea0d400, "fsub", twoOperands},
		graph.Mul: {0x6e20dc00, "fmul", twoOperands}, graph.Div: {0x6e20fc00, "fdiv", twoOperands},
		graph.Sqrt: {0x6ea1f800, "fsqrt", oneOperand}, graph.RoundToEven: {0x4e218800, "frintn", oneOperand},
		graph.Floor: {0x4e219800, "frintm", oneOperand}, graph.Ceil: {0x4ea18800, "frintp", oneOperand},
		graph.Trunc: {0x4ea19800, "frintz", oneOperand}, graph.Equal: {0x4e20e400, "fcmeq", twoOperands},
		graph.Less: {0x6ea0e400, "fcmgt", swapped}, graph.LessEqual: {0x6e20e400, "fcmge", swapped},
		graph.Convert: {0x4ea1b800, "fcvtzs", oneOperand},
	}
	neonIntegers = map[graph.Op]encoding{
		graph.Add: {0x4ea08400, "add", twoOperands}, graph.Sub: {0x6ea08400, "sub", twoOperands},
		graph.Min: {0x4ea06c00, "smin", twoOperands}, graph.MinUnsigned: {0x6ea06c00, "umin", twoOperands},
		graph.Max: {0x4ea06400, "smax", twoOperands}, graph.MaxUnsigned: {0x6ea06400, "umax", twoOperands},
		graph.Less: {0x4ea03400, "cmgt", swapped}, graph.Equal: {0x6ea08c00, "cmeq", twoOperands},
		graph.Mul: {0x4ea09c00, "mul", twoOperands}, graph.Convert: {0x4e21d800, "scvtf", oneOperand},
		graph.ShiftLeft: {0x6ea04400, "ushl", twoOperands},
	}
	neonOthers = map[opcode]string{
		{graph.And, graph.I32}:    "0x4e201c00 and {d}.16b, {0}.16b, {1}.16b",
		{graph.AndNot, graph.I32}: "0x4e601c00 bic {d}.16b, {0}.16b, {1}.16b",
		{graph.Or, graph.I32}:     "0x4ea01c00 orr {d}.16b, {0}.16b, {1}.16b",
		{graph.Xor, graph.I32}:    "0x6e201c00 eor {d}.16b, {0}.16b, {1}.16b",
		{graph.Select, graph.I32}: "=0x6e601c00 bsl {d}.16b, {1}.16b, {2}.16b",
		// A shift to the right is one to the left by a negative count.
		{graph.ShiftRight, graph.I32}:         "&0x6ea0b800 neg {d}.4s, {1}.4s\n0x4ea04400 sshl {d}.4s, {0}.4s, {d}.4s",
		{graph.ShiftRightUnsigned, graph.I32}: "&0x6ea0b800 neg {d}.4s, {1}.4s\n0x6ea04400 ushl {d}.4s, {0}.4s, {d}.4s",
		{graph.Any, graph.Mask32}: "VMOV {0}.D[0], {d}\nVMOV {0}.D[1], R19\n" +
			"ORR R19, {d}\nCMP $0, {d}\nCSET NE, {d}",

		{graph.Add, graph.Int}: "ADD {1i}, {0}, {d}", {graph.Sub, graph.Int}: "SUB {1i}, {0}, {d}",
		{graph.Mul, graph.Int}: "MUL {1}, {0}, {d}", {graph.And, graph.Int}: "AND {1i}, {0}, {d}",
		{graph.Or, graph.Int}: "ORR {1i}, {0}, {d}", {graph.Xor, graph.Int}: "EOR {1i}, {0}, {d}",
		{graph.Min, graph.Int}:   "CMP {1}, {0}\nCSEL LT, {0}, {1}, {d}",
		{graph.Max, graph.Int}:   "CMP {1}, {0}\nCSEL GT, {0}, {1}, {d}",
		{graph.Less, graph.Int}:  "CMP {1i}, {0}\nCSET LT, {d}",
		{graph.Equal, graph.Int}: "CMP {1i}, {0}\nCSET EQ, {d}",
	}
	neonShifts = map[graph.Op]encoding{
		graph.ShiftLeft: {0x4f005400, "shl", oneOperand}, graph.ShiftRight: {0x4f000400, "sshr", oneOperand},
		graph.ShiftRightUnsigned: {0x6f000400, "ushr", oneOperand},
	}
)

func (e encoding) text(kind graph.Kind, more uint32) string {
	arrangement := "4s"
	if kind.IsWide() {
		arrangement = "2d"
	}
	return fmt.Sprintf("%#x %s %s", e.word|more, e.name, strings.ReplaceAll(e.operands, "?", arrangement))
}

func (neon) text(code opcode) string {
	e, ok := neonIntegers[code.op]
	if code.kind.IsFloat() {
		e, ok = neonFloats[code.op]
	}
	switch {
	case neonOthers[code] != "" || !ok || code.kind.IsScalar():
		return neonOthers[code]
	case code.kind.IsWide():
		return e.text(code.kind, doubleBit)
	}
	return e.text(code.kind, 0)
}

func (n neon) shift(code opcode, v *value, count uint64) *value {
	size := uint32(32)
	if code.kind.IsWide() {
		size = 64
	}
	field, scalar := 2*size-uint32(count), "ASR"
	if code.op == graph.ShiftLeft {
		field, scalar = size+uint32(count), "LSL"
	}
	if code.kind == graph.Int {
		return n.emit(code.kind, fmt.Sprintf("%s $%d, {0}, {d}", scalar, count), v)
	}
	return n.emit(code.kind, neonShifts[code.op].text(code.kind, field<<16)+fmt.Sprint(", #", count), v)
}

func (n neon) advance(base, index *value, stride uint64) *value {
	if bits.OnesCount64(stride) != 1 {
		index, stride = n.operate(opcode{graph.Mul, graph.Int}, graph.Int, index, n.constant(graph.Int, stride)), 1
	}
	return n.emit(graph.Pointer, fmt.Sprintf("ADD {1}<<%d, {0}, {d}", bits.TrailingZeros64(stride)), base, index)
}

// oneValue returns the instructions that read a scalar, or a value for all lanes.
func (neon) oneValue(kind graph.Kind, at graph.Access, from string) string {
	name := map[int64]string{1: "MOVBU", 2: "MOVHU", 4: "MOVWU", 8: "MOVD"}[at.Size]
	switch {
	case kind.IsWide():
		return "FMOVD " + from + ", {df}\nVDUP {d}.D[0], {d}.D2"
	case !kind.IsScalar():
		return "FMOVS " + from + ", {df}\nVDUP {d}.S[0], {d}.S4"
	case at.Size == 4 && at.Signed:
		name = "MOVW"
	}
	return name + " " + from + ", {d}"
}

func (n neon) parameter(p *graph.Node) *value {
	return n.emit(p.Kind, n.oneValue(p.Kind, p.Access, fmt.Sprintf("%s+%d(FP)", p.Name, p.Access.Offset)))
}

func (n neon) load(kind graph.Kind, at address) *value {
	from := fmt.Sprintf("%d({0})", at.Offset)
	if at.lane == nil {
		return n.emit(kind, n.oneValue(kind, at.Access, from), at.base)
	}
	const fromBytes, fromHalves = "\nVUXTL {d}.B8, {d}.H8", "\nVUXTL {d}.H4, {d}.S4"
	text := "FMOVQ " + from + ", {df}"
	switch at.Size {
	case 1:
		text = "FMOVS " + from + ", {df}" + fromBytes + fromHalves
	case 2:
		text = "FMOVD " + from + ", {df}" + fromHalves
	}
	return n.emitAnew(kind, text, n.advance(at.base, at.lane, uint64(at.Size)))
}

func (n neon) store(at address, v *value) {
	n.emitEffect(fmt.Sprintf("FMOVQ {1f}, %d({0})", at.Offset), n.advance(at.base, at.lane, uint64(at.Size)), v)
}

func (n neon) broadcast(scalar *value) *value { return n.emit(graph.I32, "VDUP {0}, {d}.S4", scalar) }

func (n neon) widen(from, to graph.Kind, v *value, half int) *value {
	if from == graph.F32 {
		return n.emit(to, [2]string{"0x0e617800 fcvtl {d}.2d, {0}.2s", "0x4e617800 fcvtl2 {d}.2d, {0}.4s"}[half], v)
	}
	v = n.emit(graph.I64, [2]string{"0x0f20a400 sxtl {d}.2d, {0}.2s", "0x4f20a400 sxtl2 {d}.2d, {0}.4s"}[half], v)
	if to == graph.F64 {
		return n.operate(opcode{graph.Convert, graph.I64}, to, v)
	}
	return v
}

func (n neon) narrow(from, to graph.Kind, low, high *value) *value {
	if to == graph.F32 {
		return n.emit(to, "=0x4e616800 fcvtn2 {d}.4s, {1}.2d", n.emit(to, "0x0e616800 fcvtn {d}.2s, {0}.2d", low), high)
	}
	if from == graph.F64 {
		low = n.operate(opcode{graph.Convert, from}, graph.I64, low)
		high = n.operate(opcode{graph.Convert, from}, graph.I64, high)
	}
	return n.emit(to, "VUZP1 {1}.S4, {0}.S4, {d}.S4", low, high)
}

func (n neon) permuteQuads(v *value, order uint64) *value {
	if first := order & 3; order == first*0b01_01_01_01 {
		return n.emit(v.kind, fmt.Sprintf("VDUP {0}.S[%d], {d}.S4", first), v)
	}
	bytes := n.table(graph.I32, fmt.Sprint("order", order), func(lane int) uint32 {
		return uint32(order>>(2*lane)&3)*0x04040404 + 0x03020100
	})
	return n.emit(v.kind, "VTBL {1}.B16, [{0}.B16], {d}.B16", v, bytes)
}

func (n neon) spreadWide(j, part int, source func(int) *value) *value {
	return n.emit(graph.F64, fmt.Sprintf("VDUP {0}.D[%d], {d}.D2", j%2), source(part&^1+j/2))
}

func (n neon) interleave(a, b *value, size, half int) *value {
	arrangement := [2]string{"S4", "D2"}[size/8]
	return n.emit(graph.F32, fmt.Sprintf("VZIP%d {1}.%s, {0}.%[2]s, {d}.%[2]s", half+1, arrangement), a, b)
}

func (n neon) element(base, index *value, lane int, stride uint64) *value {
	return n.advance(base, n.emit(graph.Int, fmt.Sprintf("VMOV {0}.S[%d], {d}", lane), index), stride)
}

func (n neon) fetch(base, index *value, lanes []int, offset int64, _ bool) *value {
	return n.emit(graph.F32, fmt.Sprintf("FMOVQ %d({0}), {df}", offset), n.element(base, index, lanes[0], 8))
}

func (n neon) gather(g *graph.Node, base, index *value) *value {
	if g.Access.Offset != 0 {
		base = n.emit(graph.Pointer, fmt.Sprintf("ADD $%d, {0}, {d}", g.Access.Offset), base)
	}
	words := n.emit(g.Kind, "FMOVS ({0}), {df}", n.element(base, index, 0, 4))
	for lane := 1; lane < n.width; lane++ {
		words = n.emit(g.Kind, fmt.Sprintf("=VLD1 ({1}), {d}.S[%d]", lane), words, n.element(base, index, lane, 4))
	}
	return words
}
