package machine

import (
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/regress/regress/internal/kernelgen/graph"
)

// A Set is a set of vector instructions.
type Set string

const (
	AVX2   Set = "AVX2"
	AVX512 Set = "AVX512"
	NEON   Set = "NEON"
)

// A File is the assembly of one package for one architecture.
type File struct {
	text   strings.Builder
	tables map[string][]byte
}

// Add writes a kernel, whose name gets that of the set after it.
func (f *File) Add(kernel *graph.Kernel, set Set, argumentBytes int64) (err error) {
	defer catch(kernel, &err)
	if f.tables == nil {
		f.tables = map[string][]byte{}
	}
	v := &vectors{program: &program{}, file: f}
	switch set {
	case NEON:
		v.width, v.set = 4, neon{v}
	case AVX2:
		v.width, v.set = 8, x86{v}
	case AVX512:
		v.width, v.set = 16, x86{v}
	}
	lines, frame := v.set.finish(allocate(lower(kernel, v.program, v.set), v.set))
	fmt.Fprintf(&f.text, "\nTEXT ·%s%s(SB), 0, $%d-%d\n", kernel.Name, set, frame, argumentBytes)
	for line := range strings.Lines(strings.Join(lines, "\n") + "\nRET\n") {
		switch {
		case strings.HasSuffix(line, ":\n"):
			f.text.WriteString(line)
		case line != "\n":
			f.text.WriteString("\t" + line)
		}
	}
	return nil
}

func catch(kernel *graph.Kernel, err *error) {
	switch problem := recover().(type) {
	case nil:
	case graph.Refusal:
		*err = fmt.Errorf("in kernel %s: %w", kernel.Name, problem)
	default:
		panic(problem)
	}
}

func (f *File) String() string {
	var out strings.Builder
	out.WriteString("#include \"textflag.h\"\n" + f.text.String())
	for _, name := range slices.Sorted(maps.Keys(f.tables)) {
		out.WriteString("\n")
		for at := 0; at < len(f.tables[name]); at += 8 {
			word := binary.LittleEndian.Uint64(f.tables[name][at:])
			fmt.Fprintf(&out, "DATA %s<>+%d(SB)/8, $0x%016x\n", name, at, word)
		}
		fmt.Fprintf(&out, "GLOBL %s<>(SB), RODATA|NOPTR, $%d\n", name, len(f.tables[name]))
	}
	return out.String()
}

// An instructionSet is what differs between the targets that have vectors.
type instructionSet interface {
	assembler
	// text returns "" for what the set has no one instruction for.
	text(code opcode) string
	broadcast(scalar *value) *value
	widen(from, to graph.Kind, x *value, half int) *value
	narrow(from, to graph.Kind, low, high *value) *value
	permuteQuads(x *value, order uint64) *value
	// spreadWide returns a part of a Spread of 64-bit values.
	spreadWide(j, part int, source func(part int) *value) *value
	// fetch loads the texels of some lanes, side by side, or widened to float64.
	fetch(base, index *value, lanes []int, offset int64, widened bool) *value
	// interleave takes the low or the high half of each quad of two registers, in items of 4 or 8 bytes.
	interleave(x, y *value, size, half int) *value
	finish(lines []string, frame int) ([]string, int)
}

// vectors is what those targets share. A mask is a vector too, with all bits set in its lanes.
type vectors struct {
	*program
	file  *File
	set   instructionSet
	width int
}

func (v *vectors) lanes() int { return v.width }

// table returns a constant that has those words in its lanes.
func (v *vectors) table(kind graph.Kind, name string, word func(lane int) uint32) *value {
	var data []byte
	for lane := range v.width {
		data = binary.LittleEndian.AppendUint32(data, word(lane))
	}
	if len(data) > len(v.file.tables[name]) {
		v.file.tables[name] = data
	}
	return v.constantAt(kind, name+"<>(SB)")
}

func (v *vectors) constant(kind graph.Kind, bits uint64) *value {
	switch {
	case kind.IsScalar():
		return v.constantAt(graph.Int, fmt.Sprint("$", int64(bits)))
	case !kind.IsWide():
		bits |= bits << 32
	}
	word := func(lane int) uint32 { return uint32(bits >> (lane % 2 * 32)) }
	return v.table(graph.I32, fmt.Sprintf("all%016x", bits), word)
}

func (v *vectors) operate(code opcode, result graph.Kind, args ...*value) *value {
	sign := uint64(1) << 31
	if code.kind.IsWide() {
		sign <<= 32
	}
	bitwise := func(op graph.Op, args ...*value) *value { return v.operate(opcode{op, graph.I32}, result, args...) }
	switch code.op {
	case graph.Bitcast:
		return args[0]
	case graph.Abs:
		return bitwise(graph.And, args[0], v.constant(code.kind, sign-1))
	case graph.Neg:
		return bitwise(graph.Xor, args[0], v.constant(code.kind, sign))
	case graph.Not:
		return bitwise(graph.Xor, args[0], v.constant(graph.I64, 1<<64-1))
	case graph.And, graph.AndNot, graph.Or, graph.Xor, graph.Select:
		if code.kind == graph.Flag {
			code.kind = graph.Int
		} else if code.kind != graph.Int {
			code.kind = graph.I32
		}
	}
	zero := v.constant(graph.I32, 0)
	text := v.set.text(code)
	switch {
	case code.op == graph.Select && args[2] == zero:
		return bitwise(graph.And, args[0], args[1])
	case code.op == graph.Select && args[1] == zero:
		return bitwise(graph.AndNot, args[2], args[0])
	case text == "" && code.op == graph.Min && code.kind.IsFloat():
		less := v.operate(opcode{graph.Less, code.kind}, result, args[0], args[1])
		return bitwise(graph.Select, less, args[0], args[1])
	case text == "" && code.op == graph.Max && code.kind.IsFloat():
		greater := v.operate(opcode{graph.Less, code.kind}, result, args[1], args[0])
		return bitwise(graph.Select, greater, args[0], args[1])
	case text == "":
		panic(unsupported(code))
	}
	before := len(v.block.steps)
	x := v.emit(result, text, args...)
	if len(v.block.steps) > before {
		v.block.steps[before].(*instruction).commutes = commutative[code.op] && strings.Contains(text, "{1m}")
	}
	return x
}

var commutative = map[graph.Op]bool{graph.Add: true, graph.Mul: true, graph.And: true, graph.Or: true, graph.Xor: true}

func (v *vectors) rearrange(n *graph.Node, part int, argument func(*graph.Node, int) *value) *value {
	from, j := n.Args[0], int(n.Bits)
	switch {
	case n.Op == graph.Convert:
		return v.convert(n.Kind, from, part, argument)
	case n.Op == graph.Spread && n.Kind.IsWide():
		return v.set.spreadWide(j, part, func(part int) *value { return argument(from, part) })
	case n.Kind.IsWide():
		panic(unsupported(opcode{n.Op, n.Kind}))
	case n.Op == graph.Spread:
		return v.set.permuteQuads(argument(from, part), 0b01_01_01_01*n.Bits)
	case n.Op == graph.Reorder:
		return v.set.permuteQuads(argument(from, part), n.Bits)
	case n.Op == graph.Fetch:
		return v.set.fetch(argument(from, 0), argument(n.Args[1], part), v.lanesAt(j), n.Access.Offset, false)
	}
	// Channel j is row j of a transposed 4 x 4 matrix.
	first := v.set.interleave(argument(n.Args[0], part), argument(n.Args[1], part), 4, j/2)
	second := v.set.interleave(argument(n.Args[2], part), argument(n.Args[3], part), 4, j/2)
	return v.set.interleave(first, second, 8, j%2)
}

// lanesAt returns the j-th lane of each quad.
func (v *vectors) lanesAt(j int) (lanes []int) {
	for lane := j; lane < v.width; lane += 4 {
		lanes = append(lanes, lane)
	}
	return lanes
}

func (v *vectors) convert(to graph.Kind, from *graph.Node, part int, argument func(*graph.Node, int) *value) *value {
	switch {
	case from.Kind == graph.Flag:
		zero := v.constant(graph.Int, 0)
		return v.set.broadcast(v.operate(opcode{graph.Sub, graph.Int}, graph.Int, zero, argument(from, 0)))
	case from.Kind == graph.Int && from.Varying:
		first := part * v.width
		counting := v.table(to, fmt.Sprint("from", first), func(lane int) uint32 { return uint32(first + lane) })
		return v.operate(opcode{graph.Add, to}, to, v.set.broadcast(argument(from, 0)), counting)
	case from.Kind == graph.Int:
		return v.set.broadcast(argument(from, 0))
	case from.Op == graph.Fetch && to == graph.F64 && v.width > 4:
		lanes := v.lanesAt(int(from.Bits))
		lanes = lanes[part%2*len(lanes)/2:][:len(lanes)/2]
		return v.set.fetch(argument(from.Args[0], 0), argument(from.Args[1], part/2), lanes, from.Access.Offset, true)
	case to.IsWide() && !from.Kind.IsWide():
		return v.set.widen(from.Kind, to, argument(from, part/2), part%2)
	case from.Kind.IsWide() && !to.IsWide():
		return v.set.narrow(from.Kind, to, argument(from, 2*part), argument(from, 2*part+1))
	}
	return v.operate(opcode{graph.Convert, from.Kind}, to, argument(from, part))
}
