package formula

import (
	"go/ast"
	"go/token"
	"go/types"
	"math"
	"slices"

	"github.com/regress/regress/internal/kernelgen/graph"
)

// evaluate returns an expression's value, reading memory where it has to.
func (in *interpreter) evaluate(e ast.Expr) value { return in.read(in.refer(e)) }

func (in *interpreter) read(v value) value {
	if p, ok := v.(place); ok {
		return in.load(p)
	}
	return v
}

func (in *interpreter) node(e ast.Expr) *graph.Node { return in.evaluate(e).(number).Node }

// refer is evaluate, but leaves a place unread.
func (in *interpreter) refer(e ast.Expr) value {
	in.at = e.Pos()
	if known := in.info.Types[e]; known.Value != nil {
		return number{in.constant(known.Type, known.Value)}
	}
	switch e := e.(type) {
	case *ast.ParenExpr:
		return in.refer(e.X)
	case *ast.Ident:
		return in.named(e)
	case *ast.StarExpr:
		return in.evaluate(e.X).(pointer).to
	case *ast.SelectorExpr:
		if selection := in.info.Selections[e]; selection != nil {
			return in.descend(in.refer(e.X), selection.Index())
		}
		return in.named(e.Sel)
	case *ast.IndexExpr:
		return in.index(in.refer(e.X), in.node(e.Index))
	case *ast.SliceExpr:
		return in.cut(e)
	case *ast.CompositeLit:
		return in.literal(e)
	case *ast.FuncLit:
		return closure{in.typeOf(e).(*types.Signature), e.Body}
	case *ast.CallExpr:
		return in.call(e)
	case *ast.UnaryExpr:
		return in.unary(e)
	case *ast.BinaryExpr:
		return number{in.binary(e.Op, in.typeOf(e.X), in.node(e.X), in.node(e.Y))}
	}
	panic(graph.Refusal("this kind of expression is not supported"))
}

// named returns a variable. One of a package is taken to keep the value that it is declared with.
func (in *interpreter) named(name *ast.Ident) value {
	object := in.info.ObjectOf(name)
	if v, ok := in.variables[object]; ok {
		return v
	}
	if variable, ok := object.(*types.Var); ok && in.tables[variable] != nil {
		return in.evaluate(in.tables[variable])
	}
	if function, ok := object.(*types.Func); ok {
		return in.function(function, name)
	}
	panic(graph.Refusal(name.Name + " cannot be used here"))
}

func dereferenced(v value) value {
	if p, ok := v.(pointer); ok {
		return p.to
	}
	return v
}

// descend follows a path of fields.
func (in *interpreter) descend(v value, path []int) value {
	for _, i := range path {
		switch whole := dereferenced(v).(type) {
		case place:
			v = whole.field(i)
		case *group:
			v = whole.parts[i]
		}
	}
	return v
}

// sequence returns something that can be indexed as a group or a slice.
func (in *interpreter) sequence(v value) value {
	if p, ok := dereferenced(v).(place); ok {
		return in.elements(p)
	}
	return v
}

func (in *interpreter) index(v value, index *graph.Node) value {
	if s, ok := in.sequence(v).(slice); ok {
		return in.element(s, index)
	}
	return v.(*group).parts[fixed(index)]
}

func (in *interpreter) length(v value) *graph.Node {
	if s, ok := in.sequence(v).(slice); ok {
		return s.length
	}
	return in.Integer(graph.Int, int64(len(v.(*group).parts)))
}

func (in *interpreter) cut(e *ast.SliceExpr) value {
	whole := in.sequence(in.refer(e.X))
	low, high := in.Integer(graph.Int, 0), in.length(whole)
	if e.Low != nil {
		low = in.node(e.Low)
	}
	if e.High != nil {
		high = in.node(e.High)
	}
	if s, ok := whole.(slice); ok {
		return slice{first: in.element(s, low), length: in.Binary(graph.Sub, high, low)}
	}
	return &group{whole.(*group).parts[fixed(low):fixed(high)]}
}

func (in *interpreter) literal(e *ast.CompositeLit) value {
	t := in.typeOf(e)
	g, ok := in.zero(t).(*group)
	if !ok {
		g = &group{make([]value, len(e.Elts))}
	}
	for i, element := range e.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			i, element = in.position(t, pair.Key), pair.Value
		}
		g.parts[i] = in.evaluate(element)
	}
	return g
}

func (in *interpreter) position(t types.Type, key ast.Expr) int {
	if fields, ok := t.Underlying().(*types.Struct); ok {
		named := func(field *types.Var) bool { return field.Name() == key.(*ast.Ident).Name }
		return slices.IndexFunc(slices.Collect(fields.Fields()), named)
	}
	return fixed(in.node(key))
}

func (in *interpreter) unary(e *ast.UnaryExpr) value {
	switch e.Op {
	case token.AND:
		return address(in.refer(e.X))
	case token.SUB:
		return number{in.Unary(graph.Neg, in.node(e.X))}
	case token.NOT, token.XOR:
		return number{in.Unary(graph.Not, in.node(e.X))}
	}
	return in.evaluate(e.X)
}

func address(v value) pointer {
	p, ok := dereferenced(v).(place)
	if !ok {
		refuse("a local variable has no address; pass and return it by value")
	}
	return pointer{p}
}

var arithmetic = map[token.Token]graph.Op{
	token.ADD: graph.Add, token.SUB: graph.Sub, token.MUL: graph.Mul, token.QUO: graph.Div,
	token.AND: graph.And, token.OR: graph.Or, token.XOR: graph.Xor, token.AND_NOT: graph.AndNot,
	token.LAND: graph.And, token.LOR: graph.Or,
}

// binary applies an operator to operands, the first of which has that type.
func (in *interpreter) binary(op token.Token, t types.Type, x, y *graph.Node) *graph.Node {
	switch op {
	case token.EQL:
		return in.Compare(graph.Equal, x, y)
	case token.NEQ:
		return in.Unary(graph.Not, in.Compare(graph.Equal, x, y))
	case token.LSS:
		return in.Compare(graph.Less, in.ordered(t, x), in.ordered(t, y))
	case token.LEQ:
		return in.Compare(graph.LessEqual, in.ordered(t, x), in.ordered(t, y))
	case token.GTR:
		return in.binary(token.LSS, t, y, x)
	case token.GEQ:
		return in.binary(token.LEQ, t, y, x)
	case token.SHR:
		if in.isUnsigned(t) && x.Kind != graph.Int {
			return in.Shift(graph.ShiftRightUnsigned, x, y)
		}
		return in.Shift(graph.ShiftRight, x, y)
	case token.REM:
		return in.remainder(t, x, y)
	}
	if kind := in.basic(t).Kind(); (kind == types.Uint8 || kind == types.Uint16) && op != token.AND {
		refuse("convert to int or int32 first, since this would have to wrap around")
	}
	if op == token.SHL {
		return in.Shift(graph.ShiftLeft, x, y)
	}
	return in.Binary(arithmetic[op], x, y)
}

// ordered moves unsigned lanes into the range of signed ones, which is all that AVX2 can compare.
func (in *interpreter) ordered(t types.Type, x *graph.Node) *graph.Node {
	if in.basic(t).Kind() == types.Uint32 {
		return in.Binary(graph.Xor, x, in.Integer(graph.I32, math.MinInt32))
	}
	return x
}

func (in *interpreter) remainder(t types.Type, x, y *graph.Node) *graph.Node {
	divisor := int64(fixed(y))
	if k, isFixed := x.Integer(); isFixed {
		return in.Integer(x.Kind, k%divisor)
	}
	isLane := x.Kind == graph.Int && x.Varying
	if divisor&(divisor-1) != 0 || !in.isUnsigned(t) && !isLane {
		refuse("only what is not negative can be divided, and only by a power of two")
	}
	return in.Binary(graph.And, x, in.Integer(x.Kind, divisor-1))
}

func (in *interpreter) convert(v value, from, to types.Type) value {
	switch v := v.(type) {
	case slice:
		if array, ok := to.Underlying().(*types.Pointer); ok {
			v.first.holds = array.Elem()
			return pointer{v.first}
		}
	case pointer:
		v.to.holds = to.Underlying().(*types.Pointer).Elem()
		return v
	case number:
		return number{in.convertNumber(v.Node, from, to)}
	}
	return v
}

func (in *interpreter) convertNumber(x *graph.Node, from, to types.Type) *graph.Node {
	source, target, kind := in.basic(from).Kind(), in.basic(to).Kind(), in.kindOf(to)
	switch {
	case source == target:
		return x
	case target == types.Uint8 || target == types.Uint16:
		return in.Binary(graph.And, in.Convert(x, kind), in.Integer(kind, 1<<(8*Sizes.Sizeof(to))-1))
	case source == types.Uint32 && kind == graph.I64:
		return in.Binary(graph.And, in.Convert(x, kind), in.Integer(kind, math.MaxUint32))
	case source == types.Uint32 && kind.IsFloat(), target == types.Uint32 && x.Kind.IsFloat():
		refuse("floats convert only to and from int32")
	}
	return in.Convert(x, kind)
}
