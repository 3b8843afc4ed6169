package formula

import (
	"go/ast"
	"go/types"
	"maps"
	"math"

	"github.com/regress/regress/internal/kernelgen/graph"
)

func (in *interpreter) call(e *ast.CallExpr) value {
	if in.info.Types[e.Fun].IsType() {
		return in.convert(in.evaluate(e.Args[0]), in.typeOf(e.Args[0]), in.typeOf(e.Fun))
	}
	name := calledName(e)
	if _, ok := in.info.Uses[name].(*types.Builtin); ok {
		return in.builtin(name.Name, e)
	}
	var args []value
	selector, _ := ast.Unparen(e.Fun).(*ast.SelectorExpr)
	if method := in.info.Selections[selector]; method != nil && method.Kind() == types.MethodVal {
		args = append(args, in.receiver(selector, method))
	}
	args = append(args, in.evaluateAll(e.Args)...)
	in.at = e.Pos()
	function, ok := in.info.Uses[name].(*types.Func)
	if !ok {
		return in.inline(in.evaluate(e.Fun).(closure), args, e.Ellipsis.IsValid())
	}
	if result, ok := in.intrinsic(qualified(function), args); ok {
		return result
	}
	return in.inline(in.function(function, name), args, e.Ellipsis.IsValid())
}

func calledName(e *ast.CallExpr) *ast.Ident {
	called := ast.Unparen(e.Fun)
	if instance, ok := called.(*ast.IndexExpr); ok {
		called = instance.X
	}
	if selector, ok := called.(*ast.SelectorExpr); ok {
		return selector.Sel
	}
	name, _ := called.(*ast.Ident)
	return name
}

func qualified(function *types.Func) string {
	if function.Signature().Recv() != nil {
		return function.FullName()
	}
	return function.Pkg().Name() + "." + function.Name()
}

// evaluateAll spreads the results of a lone call that has several.
func (in *interpreter) evaluateAll(list []ast.Expr) (values []value) {
	for _, e := range list {
		if _, several := in.info.TypeOf(e).(*types.Tuple); several {
			return in.evaluate(e).(*group).parts
		}
		values = append(values, in.evaluate(e))
	}
	return values
}

func (in *interpreter) receiver(selector *ast.SelectorExpr, method *types.Selection) value {
	path := method.Index()
	v := in.descend(in.refer(selector.X), path[:len(path)-1])
	if _, byPointer := method.Obj().(*types.Func).Signature().Recv().Type().(*types.Pointer); byPointer {
		return address(v)
	}
	return in.read(dereferenced(v))
}

// function finds a function's source, and binds its type parameters for this use.
func (in *interpreter) function(function *types.Func, use *ast.Ident) closure {
	declaration := in.functions[function.Origin()]
	if declaration == nil {
		refuse("the compiler has no source for " + function.FullName())
	}
	signature := function.Origin().Signature()
	for i := range signature.TypeParams().Len() {
		in.typeArgs[signature.TypeParams().At(i)] = in.concrete(in.info.Instances[use].TypeArgs.At(i))
	}
	return closure{signature, declaration.Body}
}

func (in *interpreter) inline(f closure, args []value, spread bool) value {
	before := maps.Clone(in.variables)
	if receiver := f.signature.Recv(); receiver != nil {
		in.variables[receiver], args = args[0], args[1:]
	}
	parameters := f.signature.Params()
	if f.signature.Variadic() && !spread {
		last := parameters.Len() - 1
		args = append(args[:last:last], &group{args[last:]})
	}
	for i, arg := range args {
		in.variables[parameters.At(i)] = arg
	}
	for result := range f.signature.Results().Variables() {
		in.variables[result] = in.zero(result.Type())
	}
	outer := in.results
	in.results = f.signature.Results()
	result := in.run(f.body.List)
	in.results = outer
	in.forgetAllBut(before)
	return result
}

// forgetAllBut ends a scope.
func (in *interpreter) forgetAllBut(outer map[types.Object]value) {
	maps.DeleteFunc(in.variables, func(object types.Object, _ value) bool {
		_, kept := outer[object]
		return !kept
	})
}

func (in *interpreter) builtin(name string, e *ast.CallExpr) value {
	if name == "len" {
		return number{in.length(in.refer(e.Args[0]))}
	}
	t := in.typeOf(e)
	ops := map[string]graph.Op{"min": graph.Min, "max": graph.Max}
	switch {
	case ops[name] == "":
		refuse(name + " is not supported")
	case in.kindOf(t).IsFloat():
		refuse("use lane.Min and lane.Max for floats, which treat NaN as the processors do")
	case in.basic(t).Kind() == types.Uint32:
		ops = map[string]graph.Op{"min": graph.MinUnsigned, "max": graph.MaxUnsigned}
	}
	result := in.node(e.Args[0])
	for _, arg := range e.Args[1:] {
		result = in.Binary(ops[name], result, in.node(arg))
	}
	return number{result}
}

var (
	mathOps = map[string]graph.Op{
		"math.Abs": graph.Abs, "math.Sqrt": graph.Sqrt, "math.Floor": graph.Floor, "math.Ceil": graph.Ceil,
		"math.Trunc": graph.Trunc, "math.RoundToEven": graph.RoundToEven,
	}
	bitcasts = map[string]graph.Kind{
		"math.Float32bits": graph.I32, "math.Float32frombits": graph.F32,
		"math.Float64bits": graph.I64, "math.Float64frombits": graph.F64,
	}
)

// intrinsic is a call of one of the functions that are instructions, if that is what the name is.
func (in *interpreter) intrinsic(name string, args []value) (result value, ok bool) {
	arg := func(i int) *graph.Node { return args[i].(number).Node }
	if op, ok := mathOps[name]; ok {
		return number{in.Unary(op, arg(0))}, true
	}
	if kind, ok := bitcasts[name]; ok {
		return number{in.Bitcast(arg(0), kind)}, true
	}
	switch name {
	case "math.Inf":
		return number{in.Float(graph.F64, math.Inf(fixed(arg(0))))}, true
	case "lane.Any":
		return number{in.Apply(graph.Any, graph.Flag, 0, in.Convert(arg(0), graph.Mask32))}, true
	case "lane.Pick":
		return number{in.Select(arg(0), arg(1), arg(2))}, true
	case "lane.LoadCodes":
		p := args[0].(pointer).to
		return number{in.loadNumber(p, graph.I32, codes(p))}, true
	case "lane.StoreCodes":
		p := args[0].(pointer).to
		in.storeNumber(p, codes(p), arg(1))
		return nil, true
	case "lane.Fetch":
		return in.fetch(args[0].(slice), arg(1), 1).parts[0], true
	case "lane.FetchPair":
		return in.fetch(args[0].(slice), arg(1), 2), true
	case "lane.Spread":
		return in.fourOf(graph.Spread, arg(0)), true
	case "lane.Channels":
		var registers []*graph.Node
		for _, part := range args[0].(*group).parts {
			registers = append(registers, part.(number).Node)
		}
		return in.fourOf(graph.Channel, registers...), true
	}
	return nil, false
}

func codes(p place) graph.Access {
	return graph.Access{Offset: p.offset, Size: 4, LittleEndian: true, Owner: p.owner}
}

func (in *interpreter) fourOf(op graph.Op, args ...*graph.Node) *group {
	return groupOf(4, func(j int) value {
		if op == graph.Spread && !args[0].Varying {
			return number{args[0]}
		}
		return number{in.Apply(op, args[0].Kind, uint64(j), args...)}
	})
}

// fetch returns consecutive texels.
func (in *interpreter) fetch(texels slice, index *graph.Node, count int) *group {
	const texelSize = 16
	// An index is doubled because eight is the largest scale in an address.
	doubled := in.Shift(graph.ShiftLeft, in.within(texels, index, count), in.Integer(graph.Int, 1))
	return groupOf(count, func(k int) value {
		at := graph.Access{Offset: texels.first.offset + int64(k*texelSize), Size: 4}
		return groupOf(4, func(j int) value {
			return number{in.Read(graph.Fetch, graph.F32, uint64(j), at, texels.first.base, doubled)}
		})
	})
}
