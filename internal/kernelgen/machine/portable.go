package machine

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/regress/regress/internal/kernelgen/graph"
)

// portable is Go as a target. A register is a variable, and holds one lane.
type portable struct{ *program }

// Portable returns the statements of a kernel in Go.
func Portable(kernel *graph.Kernel) (body string, err error) {
	defer catch(kernel, &err)
	p := &program{}
	w := &goWriter{used: map[*value]bool{}}
	root := lower(kernel, p, portable{p})
	w.noteUses(root)
	w.block(root)
	return w.String(), nil
}

var goTypes = map[graph.Kind]string{
	graph.F32: "float32", graph.F64: "float64", graph.I32: "int32", graph.I64: "int64",
	graph.Mask32: "bool", graph.Mask64: "bool", graph.Flag: "bool", graph.Int: "int", graph.Pointer: "unsafe.Pointer",
}

func (portable) lanes() int { return 1 }

// constant returns a variable, since Go would refuse constants that overflow together.
func (p portable) constant(kind graph.Kind, bits uint64) *value {
	text, x := fmt.Sprintf("%s(%d)", goTypes[kind], int64(bits)), math.Float64frombits(bits)
	if kind == graph.F32 {
		x = float64(math.Float32frombits(uint32(bits)))
	}
	switch {
	case kind.IsBoolean():
		text = strconv.FormatBool(bits != 0)
	case kind == graph.I32:
		text = fmt.Sprintf("int32(%d)", int32(bits))
	case kind.IsFloat() && (x-x != 0 || x == 0 && bits != 0):
		text = fmt.Sprintf("math.F%sfrombits(%#x)", goTypes[kind][1:], bits)
	case kind.IsFloat():
		text = fmt.Sprintf("%s(%x)", goTypes[kind], x)
	}
	return p.emit(kind, "{d} := "+text)
}

func (p portable) parameter(n *graph.Node) *value {
	text := goTypes[n.Kind] + "(" + n.Name + ")"
	if name, ok := strings.CutSuffix(n.Name, "_base"); ok {
		text = "unsafe.Pointer(unsafe.SliceData(" + name + "))"
	} else if name, ok := strings.CutSuffix(n.Name, "_len"); ok {
		text = "len(" + name + ")"
	}
	return p.emit(n.Kind, "{d} := "+text)
}

// In these, T is the type of the result and U its unsigned twin. Converting a product forbids fusing it.
var (
	goOperations = map[graph.Op]string{
		graph.Add: "{0} + {1}", graph.Sub: "{0} - {1}", graph.Mul: "T({0} * {1})", graph.Div: "T({0} / {1})",
		graph.And: "{0} & {1}", graph.AndNot: "{0} &^ {1}", graph.Or: "{0} | {1}", graph.Xor: "{0} ^ {1}",
		graph.Min: "{1}\nif {0} < {1} {\n{d} = {0}\n}", graph.Max: "{1}\nif {0} > {1} {\n{d} = {0}\n}",
		graph.MinUnsigned: "T(min(U({0}), U({1})))", graph.MaxUnsigned: "T(max(U({0}), U({1})))",
		graph.ShiftLeft: "{0} << U({1})", graph.ShiftRight: "{0} >> U({1})",
		graph.ShiftRightUnsigned: "T(U({0}) >> U({1}))",
		graph.Less:               "{0} < {1}", graph.LessEqual: "{0} <= {1}", graph.Equal: "{0} == {1}",
		graph.Select: "{2}\nif {0} {\n{d} = {1}\n}", graph.Neg: "-{0}",
		graph.Abs: "T(math.Abs(float64({0})))", graph.Sqrt: "T(math.Sqrt(float64({0})))",
		graph.Floor: "T(math.Floor(float64({0})))", graph.Ceil: "T(math.Ceil(float64({0})))",
		graph.Trunc: "T(math.Trunc(float64({0})))", graph.RoundToEven: "T(math.RoundToEven(float64({0})))",
	}
	goLogic = map[graph.Op]string{
		graph.And: "{0} && {1}", graph.AndNot: "{0} && !{1}", graph.Or: "{0} || {1}", graph.Xor: "{0} != {1}",
		graph.Not: "!{0}", graph.Any: "{0}",
	}
	goSpecial = map[opcode]string{
		{graph.Bitcast, graph.F32}: "int32(math.Float32bits({0}))",
		{graph.Bitcast, graph.F64}: "int64(math.Float64bits({0}))",
		{graph.Bitcast, graph.I32}: "math.Float32frombits(uint32({0}))",
		{graph.Bitcast, graph.I64}: "math.Float64frombits(uint64({0}))",
		{graph.Abs, graph.F32}:     "math.Float32frombits(math.Float32bits({0}) &^ (1 << 31))",
	}
)

func (p portable) define(kind graph.Kind, text string, args ...*value) *value {
	names := strings.NewReplacer("T(", goTypes[kind]+"(", "U(", "u"+goTypes[kind]+"(")
	return p.emit(kind, "{d} := "+names.Replace(text), args...)
}

func (p portable) operate(code opcode, result graph.Kind, args ...*value) *value {
	text, ok := goSpecial[code]
	switch {
	case ok:
	case code.kind.IsBoolean():
		text = goLogic[code.op]
	default:
		text = goOperations[code.op]
	}
	if text == "" {
		panic(unsupported(code))
	}
	return p.define(result, text, args...)
}

func (p portable) shift(code opcode, x *value, count uint64) *value {
	return p.define(code.kind, strings.ReplaceAll(goOperations[code.op], "U({1})", fmt.Sprint(count)), x)
}

func (p portable) advance(base, index *value, stride uint64) *value {
	return p.define(graph.Pointer, fmt.Sprintf("unsafe.Add({0}, %d*{1})", stride), base, index)
}

// pointer returns an address as a pointer to what it holds, and the arguments that this refers to.
func pointer(kind graph.Kind, at address) (text string, args []*value) {
	stored := goTypes[kind]
	switch {
	case at.LittleEndian:
		stored = "[4]byte"
	case kind == graph.Int || kind == graph.I32:
		stored = fmt.Sprintf("int%d", 8*at.Size)
		if !at.Signed {
			stored = "u" + stored
		}
	}
	if at.lane == nil {
		return fmt.Sprintf("(*%s)(unsafe.Add({0}, %d))", stored, at.Offset), []*value{at.base}
	}
	return fmt.Sprintf("(*%s)(unsafe.Add({0}, %d*{1}+%d))", stored, at.Size, at.Offset), []*value{at.base, at.lane}
}

func (p portable) load(kind graph.Kind, at address) *value {
	text, args := pointer(kind, at)
	if at.LittleEndian {
		return p.emitAnew(kind, "{d} := int32(binary.LittleEndian.Uint32("+text+"[:]))", args...)
	}
	return p.emitAnew(kind, "{d} := "+goTypes[kind]+"(*"+text+")", args...)
}

func (p portable) store(at address, x *value) {
	at.Signed = true
	text, args := pointer(x.kind, at)
	if at.LittleEndian {
		p.emitEffect("binary.LittleEndian.PutUint32("+text+"[:], uint32({2}))", append(args, x)...)
		return
	}
	p.emitEffect("*"+text+" = {2}", append(args, x)...)
}

func (p portable) gather(n *graph.Node, base, index *value) *value {
	return p.load(n.Kind, address{n.Access, base, p.define(graph.Int, "int(uint32({0}))", index)})
}

func (p portable) rearrange(n *graph.Node, lane int, argument func(*graph.Node, int) *value) *value {
	switch from := n.Args[0]; {
	case n.Op == graph.Reorder:
		return argument(from, lane&^3+int(n.Bits>>(2*(lane%4))&3))
	case n.Op == graph.Channel:
		return argument(n.Args[n.Bits], lane)
	case n.Op == graph.Spread || n.Kind.IsMask():
		return argument(from, lane)
	case n.Op == graph.Fetch:
		index := p.define(graph.Int, "int(uint32({0}))", argument(n.Args[1], lane))
		at := graph.Access{Offset: n.Access.Offset + 4*int64(n.Bits), Size: 4}
		return p.load(n.Kind, address{at, p.advance(argument(from, 0), index, 8), nil})
	case from.Kind == graph.Int && from.Varying:
		return p.define(n.Kind, fmt.Sprintf("T({0} + %d)", lane), argument(from, 0))
	default:
		return p.define(n.Kind, "T({0})", argument(from, lane))
	}
}

type goWriter struct {
	strings.Builder
	used map[*value]bool
}

func (w *goWriter) noteUses(b *block) {
	for v := range measure(b).last {
		w.used[v] = true
	}
}

func goName(v *value) string { return fmt.Sprint("v", v.id) }

// assign writes one statement, so that no value is replaced before it is read.
func (w *goWriter) assign(operator string, count int, pair func(i int) (to, from *value)) {
	var left, right []string
	for i := range count {
		if to, from := pair(i); to != nil && w.used[to] {
			left, right = append(left, goName(to)), append(right, goName(from))
		}
	}
	if len(left) > 0 {
		fmt.Fprintln(w, strings.Join(left, ", "), operator, strings.Join(right, ", "))
	}
}

func (w *goWriter) block(b *block) {
	for _, step := range b.steps {
		switch s := step.(type) {
		case *instruction:
			fmt.Fprintln(w, s.fill(func(v *value, _ string) string { return goName(v) }))
			if s.result != nil && !w.used[s.result] {
				fmt.Fprintln(w, "_ =", goName(s.result))
			}
		case *loop:
			c := s.carried
			w.assign(":=", len(c), func(i int) (to, from *value) { return c[i].current, c[i].initial })
			fmt.Fprintf(w, "for %s < %s {\n", goName(s.bounds[0]), goName(s.bounds[1]))
			w.block(s.body)
			w.assign("=", len(c), func(i int) (to, from *value) { return c[i].current, c[i].next })
			w.WriteString("}\n")
			w.assign(":=", len(c), func(i int) (to, from *value) { return c[i].final, c[i].current })
		case *branch:
			w.branch(s)
		}
	}
}

func (w *goWriter) branch(s *branch) {
	for _, m := range s.merged {
		fmt.Fprintf(w, "var %s %s\n_ = %[1]s\n", goName(m.result), goTypes[m.result.kind])
		w.used[m.result] = true
	}
	for arm, opening := range [2]string{"if " + goName(s.condition) + " {\n", "} else {\n"} {
		w.WriteString(opening)
		w.block(s.arms[arm])
		w.assign("=", len(s.merged), func(i int) (to, from *value) { return s.merged[i].result, s.merged[i].from[arm] })
	}
	w.WriteString("}\n")
}
