package formula

import (
	"go/ast"
	"go/constant"
	"go/types"

	"github.com/regress/regress/internal/kernelgen/graph"
)

// A value is what an expression gives: a number, a group, a pointer, a slice, a closure, or a place
// in memory that has not been read yet.
type value interface{ isValue() }

type (
	number  struct{ *graph.Node }
	group   struct{ parts []value } // a struct, an array, or several results
	pointer struct{ to place }
	slice   struct {
		first     place
		length    *graph.Node
		parameter string // its name, if it is all of one
	}
	closure struct {
		signature *types.Signature
		body      *ast.BlockStmt
	}
)

func (number) isValue()  {}
func (*group) isValue()  {}
func (pointer) isValue() {}
func (slice) isValue()   {}
func (closure) isValue() {}
func (place) isValue()   {}

func groupOf(count int, part func(i int) value) *group {
	g := &group{make([]value, count)}
	for i := range g.parts {
		g.parts[i] = part(i)
	}
	return g
}

// mapNumbers returns a value of the same shape, with other numbers.
func mapNumbers(v value, f func(*graph.Node) *graph.Node) value {
	switch v := v.(type) {
	case number:
		return number{f(v.Node)}
	case *group:
		return groupOf(len(v.parts), func(i int) value { return mapNumbers(v.parts[i], f) })
	}
	return v
}

// merge joins the values that two arms gave.
func merge(yes, no value, join func(yes, no *graph.Node) *graph.Node) value {
	if yes == no {
		return yes
	}
	switch yes := yes.(type) {
	case number:
		return number{join(yes.Node, no.(number).Node)}
	case *group:
		return groupOf(len(yes.parts), func(i int) value { return merge(yes.parts[i], no.(*group).parts[i], join) })
	}
	panic(graph.Refusal("only numbers can depend on a condition"))
}

// concrete replaces a type parameter by its present argument.
func (in *interpreter) concrete(t types.Type) types.Type {
	if parameter, ok := t.(*types.TypeParam); ok {
		return in.typeArgs[parameter]
	}
	return t
}

func (in *interpreter) typeOf(e ast.Expr) types.Type { return in.concrete(in.info.TypeOf(e)) }

func (in *interpreter) basic(t types.Type) *types.Basic {
	basic, ok := in.concrete(t).Underlying().(*types.Basic)
	if !ok {
		refuse("a " + t.String() + " is not a number")
	}
	return types.Default(basic).(*types.Basic)
}

func (in *interpreter) isUnsigned(t types.Type) bool {
	return in.basic(t).Info()&(types.IsUnsigned|types.IsBoolean) != 0
}

func (in *interpreter) kindOf(t types.Type) graph.Kind {
	switch in.basic(t).Kind() {
	case types.Float32:
		return graph.F32
	case types.Float64:
		return graph.F64
	case types.Int32, types.Uint32:
		return graph.I32
	case types.Int64, types.Uint64:
		return graph.I64
	case types.Int, types.Uint, types.Uint8, types.Uint16:
		return graph.Int
	case types.Bool:
		return graph.Flag
	}
	panic(graph.Refusal("the type " + t.String() + " is not supported"))
}

func (in *interpreter) constant(t types.Type, k constant.Value) *graph.Node {
	switch kind := in.kindOf(t); kind {
	case graph.Flag:
		return in.Flag(constant.BoolVal(k))
	case graph.F32:
		x, _ := constant.Float32Val(k)
		return in.Float(kind, float64(x))
	case graph.F64:
		x, _ := constant.Float64Val(k)
		return in.Float(kind, x)
	default:
		if x, fits := constant.Int64Val(constant.ToInt(k)); fits {
			return in.Integer(kind, x)
		}
		x, _ := constant.Uint64Val(constant.ToInt(k))
		return in.Integer(kind, int64(x))
	}
}

func (in *interpreter) zero(t types.Type) value {
	switch u := in.concrete(t).Underlying().(type) {
	case *types.Struct:
		return groupOf(u.NumFields(), func(i int) value { return in.zero(u.Field(i).Type()) })
	case *types.Array:
		return groupOf(int(u.Len()), func(int) value { return in.zero(u.Elem()) })
	case *types.Basic:
		return number{in.Apply(graph.Constant, in.kindOf(t), 0)}
	}
	return nil
}

// fixed returns the value of an int that is known while compiling.
func fixed(n *graph.Node) int {
	k, isFixed := n.Integer()
	if !isFixed {
		refuse("this must be a constant, or the counter of a loop of constant length")
	}
	return int(k)
}
