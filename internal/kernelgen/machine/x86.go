package machine

import (
	"fmt"
	"strings"

	"github.com/regress/regress/internal/kernelgen/graph"
)

// x86 is AVX2 or AVX-512, by the width of its vectors. Go writes operands in the reverse of Intel's order.
type x86 struct{ *vectors }

// R14 points at the aligned part of the frame. R15 and BP are the linker's and the profiler's.
var x86Registers = strings.Fields("AX BX CX DX SI DI R8 R9 R10 R11 R12 R13")

func (x x86) is512() bool { return x.width == 16 }

func (x x86) registers(c class) int {
	if c == general {
		return len(x86Registers)
	}
	return 2 * x.width
}

func (x x86) registerName(c class, number int, form string) string {
	if c == general {
		return x86Registers[number]
	}
	size := x.width / 8
	switch form {
	case "h":
		size--
	case "x":
		size = 0
	}
	return fmt.Sprintf("%c%d", "XYZ"[size], number)
}

var x86Moves = [2]string{general: "MOVQ", vector: "VMOVUPS"}

func (x86) slot(offset int) string              { return fmt.Sprintf("%d(R14)", offset) }
func (x86) move(c class) string                 { return x86Moves[c] + " {0}, {d}" }
func (x86) reload(v *value, from string) string { return x86Moves[classOf(v)] + " " + from + ", {d}" }
func (x86) spill(c class, to string) string     { return x86Moves[c] + " {0}, " + to }
func (x86) jump(label string) string            { return "JMP " + label }
func (x86) jumpUnlessLess(label string) string  { return "CMPQ {0}, {1m}\nJGE " + label }
func (x86) jumpUnlessSet(label string) string   { return "TESTQ {0}, {0}\nJEQ " + label }

// finish aligns the frame. A load cannot take its value from a pending store that crosses a cache line.
func (x86) finish(lines []string, frame int) ([]string, int) {
	lines = append(lines, "VZEROUPPER")
	if frame == 0 {
		return lines, 0
	}
	return append([]string{"LEAQ 63(SP), R14", "ANDQ $-64, R14"}, lines...), frame + 64
}

var (
	// In these, ? is S for float32 and D for float64.
	x86Floats = map[graph.Op]string{
		graph.Add: "VADDP? {1m}, {0}, {d}", graph.Sub: "VSUBP? {1m}, {0}, {d}",
		graph.Mul: "VMULP? {1m}, {0}, {d}", graph.Div: "VDIVP? {1m}, {0}, {d}",
		graph.Min: "VMINP? {1m}, {0}, {d}", graph.Max: "VMAXP? {1m}, {0}, {d}", graph.Sqrt: "VSQRTP? {0m}, {d}",
		graph.RoundToEven: "VROUNDP? $8, {0m}, {d}", graph.Floor: "VROUNDP? $9, {0m}, {d}",
		graph.Ceil: "VROUNDP? $10, {0m}, {d}", graph.Trunc: "VROUNDP? $11, {0m}, {d}",
		graph.Less: "VCMPP? $17, {1m}, {0}, {d}", graph.LessEqual: "VCMPP? $18, {1m}, {0}, {d}",
		graph.Equal: "VCMPP? $0, {1m}, {0}, {d}",
	}
	x86Others = map[opcode]string{
		{graph.Add, graph.I32}: "VPADDD {1m}, {0}, {d}", {graph.Add, graph.I64}: "VPADDQ {1m}, {0}, {d}",
		{graph.Sub, graph.I32}: "VPSUBD {1m}, {0}, {d}", {graph.Sub, graph.I64}: "VPSUBQ {1m}, {0}, {d}",
		{graph.Min, graph.I32}: "VPMINSD {1m}, {0}, {d}", {graph.MinUnsigned, graph.I32}: "VPMINUD {1m}, {0}, {d}",
		{graph.Max, graph.I32}: "VPMAXSD {1m}, {0}, {d}", {graph.MaxUnsigned, graph.I32}: "VPMAXUD {1m}, {0}, {d}",
		{graph.And, graph.I32}: "VANDPS {1m}, {0}, {d}", {graph.AndNot, graph.I32}: "VANDNPS {0m}, {1}, {d}",
		{graph.Or, graph.I32}: "VORPS {1m}, {0}, {d}", {graph.Xor, graph.I32}: "VXORPS {1m}, {0}, {d}",
		{graph.Less, graph.I32}: "VPCMPGTD {0m}, {1}, {d}", {graph.Equal, graph.I32}: "VPCMPEQD {1m}, {0}, {d}",
		{graph.Convert, graph.I32}: "VCVTDQ2PS {0m}, {d}", {graph.Convert, graph.F32}: "VCVTTPS2DQ {0m}, {d}",
		{graph.Mul, graph.I32}:                "VPMULLD {1m}, {0}, {d}",
		{graph.ShiftLeft, graph.I32}:          "VPSLLVD {1m}, {0}, {d}",
		{graph.ShiftRight, graph.I32}:         "VPSRAVD {1m}, {0}, {d}",
		{graph.ShiftRightUnsigned, graph.I32}: "VPSRLVD {1m}, {0}, {d}",
		{graph.Select, graph.I32}:             "VBLENDVPS {0}, {1m}, {2}, {d}",
		{graph.Any, graph.Mask32}:             "XORL {d}, {d}\nVTESTPS {0}, {0}\nSETNE {d}",

		{graph.Add, graph.Int}: "=ADDQ {1m}, {d}", {graph.Sub, graph.Int}: "=SUBQ {1m}, {d}",
		{graph.Mul, graph.Int}: "=IMULQ {1m}, {d}", {graph.And, graph.Int}: "=ANDQ {1m}, {d}",
		{graph.Or, graph.Int}: "=ORQ {1m}, {d}", {graph.Xor, graph.Int}: "=XORQ {1m}, {d}",
		{graph.Min, graph.Int}:   "=CMPQ {d}, {1}\nCMOVQGT {1}, {d}",
		{graph.Max, graph.Int}:   "=CMPQ {d}, {1}\nCMOVQLT {1}, {d}",
		{graph.Less, graph.Int}:  "&XORL {d}, {d}\nCMPQ {0}, {1m}\nSETLT {d}",
		{graph.Equal, graph.Int}: "&XORL {d}, {d}\nCMPQ {0}, {1m}\nSETEQ {d}",
	}
	only512 = map[opcode]string{
		{graph.Select, graph.I32}: "=VPTERNLOGD $0xca, {2m}, {1}, {d}",
		{graph.Any, graph.Mask32}: "XORL {d}, {d}\nVPMOVD2M {0}, K1\nKORTESTW K1, K1\nSETNE {d}",
	}
	x86Shifts = map[opcode]string{
		{graph.ShiftLeft, graph.I32}: "VPSLLD", {graph.ShiftLeft, graph.I64}: "VPSLLQ",
		{graph.ShiftRightUnsigned, graph.I32}: "VPSRLD", {graph.ShiftRightUnsigned, graph.I64}: "VPSRLQ",
		{graph.ShiftRight, graph.I32}: "VPSRAD",
		{graph.ShiftLeft, graph.Int}:  "SHLQ", {graph.ShiftRight, graph.Int}: "SARQ",
	}
)

func (x x86) text(code opcode) string {
	text, element := x86Others[code], "D"
	switch {
	case text == "" && code.kind == graph.F32:
		text = strings.ReplaceAll(x86Floats[code.op], "?", "S")
	case text == "" && code.kind == graph.F64:
		text, element = strings.ReplaceAll(x86Floats[code.op], "?", "D"), "Q"
	}
	switch {
	case !x.is512():
		return text
	case only512[code] != "":
		return only512[code]
	case strings.Contains(text, "CMP") && code.kind != graph.Int:
		// Masks stay in vectors, so that the mask registers need no allocating. Sapphire Rapids makes VPMOVM2
		// wait for the old value of its result, unless that is cleared first.
		return strings.TrimSuffix(text, "{d}") +
			"K1\nVPXOR" + element + " {d}, {d}, {d}\nVPMOVM2" + element + " K1, {d}"
	}
	return strings.Replace(text, "VROUND", "VRNDSCALE", 1)
}

func (x x86) shift(code opcode, v *value, count uint64) *value {
	switch name := x86Shifts[code]; {
	case name == "":
		panic(unsupported(code))
	case code.kind == graph.Int:
		return x.emit(code.kind, fmt.Sprintf("=%s $%d, {d}", name, count), v)
	default:
		return x.emit(code.kind, fmt.Sprintf("%s $%d, {0}, {d}", name, count), v)
	}
}

func (x x86) advance(base, index *value, stride uint64) *value {
	if 8%stride != 0 {
		index, stride = x.emit(graph.Int, fmt.Sprintf("IMUL3Q $%d, {0m}, {d}", stride), index), 1
	}
	return x.emit(graph.Pointer, fmt.Sprintf("LEAQ ({0})({1}*%d), {d}", stride), base, index)
}

// oneValue returns the instruction that reads a scalar, or a value for all lanes.
func (x86) oneValue(kind graph.Kind, at graph.Access) string {
	switch {
	case kind.IsWide():
		return "VBROADCASTSD"
	case !kind.IsScalar():
		return "VBROADCASTSS"
	case at.Size == 4 && at.Signed:
		return "MOVLQSX"
	}
	return map[int64]string{1: "MOVBQZX", 2: "MOVWQZX", 4: "MOVL", 8: "MOVQ"}[at.Size]
}

func (x x86) parameter(n *graph.Node) *value {
	return x.emit(n.Kind, fmt.Sprintf("%s %s+%d(FP), {d}", x.oneValue(n.Kind, n.Access), n.Name, n.Access.Offset))
}

func (x x86) load(kind graph.Kind, at address) *value {
	if at.lane == nil {
		return x.emit(kind, fmt.Sprintf("%s %d({0}), {d}", x.oneValue(kind, at.Access), at.Offset), at.base)
	}
	name := map[int64]string{1: "VPMOVZXBD", 2: "VPMOVZXWD", 4: "VMOVUPS", 8: "VMOVUPS"}[at.Size]
	return x.emitAnew(kind, fmt.Sprintf("%s %d({0})({1}*%d), {d}", name, at.Offset, at.Size), at.base, at.lane)
}

func (x x86) store(at address, v *value) {
	x.emitEffect(fmt.Sprintf("VMOVUPS {2}, %d({0})({1}*%d)", at.Offset, at.Size), at.base, at.lane, v)
}

func (x x86) broadcast(scalar *value) *value {
	if x.is512() {
		return x.emit(graph.I32, "VPBROADCASTD {0}, {d}", scalar)
	}
	return x.emit(graph.I32, "VMOVQ {0}, {dx}\nVPBROADCASTD {dx}, {d}", scalar)
}

func (x x86) widen(from, to graph.Kind, v *value, half int) *value {
	if half == 1 && x.is512() {
		v = x.emit(from, "VEXTRACTF64X4 $1, {0}, {dh}", v)
	} else if half == 1 {
		v = x.emit(from, "VEXTRACTF128 $1, {0}, {dh}", v)
	}
	name := "VPMOVSXDQ"
	switch {
	case from == graph.F32 && to == graph.F64:
		name = "VCVTPS2PD"
	case from == graph.F32:
		panic(unsupported(opcode{graph.Convert, from}))
	case to == graph.F64:
		name = "VCVTDQ2PD"
	}
	return x.emit(to, name+" {0h}, {d}", v)
}

func (x x86) narrow(from, to graph.Kind, low, high *value) *value {
	name, join := "VPMOVQD", "VINSERTF64X4"
	switch {
	case from == graph.F64 && to == graph.F32:
		name = "VCVTPD2PS"
	case from == graph.F64:
		name = "VCVTTPD2DQ"
	case to == graph.F32:
		panic(unsupported(opcode{graph.Convert, from}))
	case !x.is512():
		return x.emit(to, "VPERMPD $0xd8, {0}, {d}", x.emit(to, "VSHUFPS $0x88, {1m}, {0}, {d}", low, high))
	}
	if !x.is512() {
		name, join = name+"Y", "VINSERTF128"
	}
	low, high = x.emit(to, name+" {0}, {dh}", low), x.emit(to, name+" {0}, {dh}", high)
	return x.emit(to, join+" $1, {1h}, {0}, {d}", low, high)
}

func (x x86) permuteQuads(v *value, order uint64) *value {
	return x.emit(v.kind, fmt.Sprintf("VPERMILPS $%#x, {0m}, {d}", order), v)
}

func (x x86) spreadWide(j, part int, source func(int) *value) *value {
	return x.emit(graph.F64, fmt.Sprintf("VPERMPD $%#x, {0m}, {d}", 0b01_01_01_01*j), source(part))
}

func (x x86) interleave(a, b *value, size, half int) *value {
	return x.emit(graph.F32, fmt.Sprintf("VUNPCK%cP%c {1m}, {0}, {d}", "LH"[half], "SD"[size/8]), a, b)
}

// laneOf goes through memory, which has more ports than the shuffles do.
func (x x86) laneOf(v *value, lane int) *value {
	if at := v.halves; at != nil { // which spares a store, and the wait for it
		text := fmt.Sprintf("MOVWLZX %d({0})({1}*4), {d}", at.Offset+int64(4*lane))
		return x.emitAnew(graph.Int, text, at.base, at.lane)
	}
	return x.emit(graph.Int, fmt.Sprintf("MOVL {0@%d}, {d}", 4*lane), v)
}

func (x x86) fetch(base, index *value, lanes []int, offset int64, widened bool) *value {
	first, insert, form := "VBROADCASTF128", "VINSERTF128", ""
	switch {
	case widened && !x.is512():
		first = "VCVTPS2PD"
	case widened:
		first, insert, form = "VBROADCASTF32X4", "VINSERTF32X4", "h"
	case x.is512():
		first, insert = "VBROADCASTF32X4", "VINSERTF32X4"
	}
	at := fmt.Sprintf("%d({0})({1}*8)", offset)
	texels := x.emit(graph.F32, fmt.Sprintf("%s %s, {d%s}", first, at, form), base, x.laneOf(index, lanes[0]))
	for quad := 1; quad < len(lanes); quad++ {
		text := fmt.Sprintf("%s $%d, %s, {2%s}, {d%[4]s}", insert, quad, at, form)
		texels = x.emit(graph.F32, text, base, x.laneOf(index, lanes[quad]), texels)
	}
	if form == "h" {
		return x.widen(graph.F32, graph.F64, texels, 0)
	}
	return texels
}

// gather uses no VPGATHERDD under AVX2. That is no faster than single loads on AMD's processors, and
// several times slower on Intel's with the fix for Downfall.
func (x x86) gather(n *graph.Node, base, index *value) *value {
	offset := n.Access.Offset
	permute := func(first int64) *value {
		return x.emit(n.Kind, fmt.Sprintf("VPERMPS %d({0}), {1}, {d}", offset+4*first), base, index)
	}
	switch {
	case n.Bits == uint64(x.width):
		return permute(0)
	case n.Bits == 16:
		upper := x.shift(opcode{graph.ShiftLeft, graph.I32}, index, 28)
		return x.operate(opcode{graph.Select, n.Kind}, n.Kind, upper, permute(8), permute(0))
	case x.is512():
		text := fmt.Sprintf("&KXNORW K0, K0, K1\nVPXORD {d}, {d}, {d}\nVPGATHERDD %d({0})({1}*4), K1, {d}", offset)
		return x.emit(n.Kind, text, base, index)
	}
	var words *value
	for lane := range x.width {
		word := x.emit(n.Kind, fmt.Sprintf("VBROADCASTSS %d({0})({1}*4), {d}", offset), base, x.laneOf(index, lane))
		if lane > 0 {
			word = x.emit(n.Kind, fmt.Sprintf("VPBLENDD $%#x, {1}, {0}, {d}", 1<<lane), words, word)
		}
		words = word
	}
	return words
}
