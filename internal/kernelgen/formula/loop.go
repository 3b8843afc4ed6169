package formula

import (
	"go/ast"
	"go/types"
	"maps"

	"github.com/regress/regress/internal/kernelgen/graph"
)

func (in *interpreter) loop(s *ast.RangeStmt) {
	if returns(s) {
		refuse("a loop cannot return")
	}
	order, from, to, over := in.bounds(s.X)
	turn := func(counter *graph.Node) {
		outer := maps.Clone(in.variables)
		if s.Key != nil {
			in.assign(s.Key, number{counter})
		}
		if s.Value != nil {
			in.assign(s.Value, in.read(in.index(over, counter)))
		}
		in.run(s.Body.List)
		in.forgetAllBut(outer)
	}
	if turns, isFixed := to.Integer(); isFixed && order == graph.Serial && turns <= mostUnrolled {
		for i := range turns {
			turn(in.Integer(to.Kind, i))
		}
		return
	}
	if to.Kind != graph.Int {
		refuse("a loop must count in ints, so that it is as long in every lane")
	}
	in.repeat(s.Body, order, from, to, turn)
}

// bounds tells what a loop ranges over.
func (in *interpreter) bounds(e ast.Expr) (order graph.Order, from, to *graph.Node, over value) {
	zero := in.Integer(graph.Int, 0)
	if call, ok := e.(*ast.CallExpr); ok {
		if function, ok := in.info.Uses[calledName(call)].(*types.Func); ok {
			switch qualified(function) {
			case "lane.Each":
				return graph.Lanes, zero, in.node(call.Args[0]), nil
			case "lane.Between":
				return graph.Lanes, in.node(call.Args[0]), in.node(call.Args[1]), nil
			case "lane.Backward":
				return graph.LanesBackward, zero, in.node(call.Args[0]), nil
			case "lane.Span":
				least := in.Integer(graph.Int, graph.LongestTurn)
				return graph.LanesBackward, zero, in.Binary(graph.Max, in.node(call.Args[0]), least), nil
			}
		}
	}
	if _, counts := in.typeOf(e).Underlying().(*types.Basic); counts {
		return graph.Serial, zero, in.node(e), nil
	}
	over = in.refer(e)
	return graph.Serial, zero, in.length(over), over
}

// repeat builds a real loop, which carries the variables that its body assigns.
func (in *interpreter) repeat(body *ast.BlockStmt, order graph.Order, from, to *graph.Node, turn func(*graph.Node)) {
	carried := in.assignedIn(body)
	gather := func() (nodes []*graph.Node) {
		for _, object := range carried {
			mapNumbers(in.variables[object], func(n *graph.Node) *graph.Node {
				nodes = append(nodes, n)
				return n
			})
		}
		return nodes
	}
	scatter := func(nodes []*graph.Node) {
		for _, object := range carried {
			in.variables[object] = mapNumbers(in.variables[object], func(*graph.Node) (n *graph.Node) {
				n, nodes = nodes[0], nodes[1:]
				return n
			})
		}
	}
	before := maps.Clone(in.variables)
	final := in.Loop(order, from, to, gather(), func(counter *graph.Node, current []*graph.Node) []*graph.Node {
		scatter(current)
		turn(counter)
		return gather()
	})
	scatter(final)
	for _, object := range carried {
		before[object] = in.variables[object]
	}
	if !maps.Equal(before, in.variables) {
		refuse("a function that a loop calls cannot assign to a variable from outside the loop")
	}
}

// assignedIn returns the present variables that hold numbers, and that a block assigns to.
func (in *interpreter) assignedIn(body *ast.BlockStmt) []types.Object {
	assigned := map[types.Object]value{}
	note := func(targets ...ast.Expr) {
		for _, target := range targets {
			if object := in.variableOf(target); object != nil {
				assigned[object] = nil
			}
		}
	}
	ast.Inspect(body, func(n ast.Node) bool {
		switch s := n.(type) {
		case *ast.AssignStmt:
			note(s.Lhs...)
		case *ast.IncDecStmt:
			note(s.X)
		}
		return true
	})
	return inOrder(assigned)
}

// variableOf returns the variable that an expression is part of, unless it is in memory.
func (in *interpreter) variableOf(e ast.Expr) types.Object {
	switch in.info.TypeOf(e).(type) {
	case nil, *types.Pointer, *types.Slice:
		return nil
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		if _, present := in.variables[in.info.Uses[e]]; present {
			return in.info.Uses[e]
		}
	case *ast.SelectorExpr:
		return in.variableOf(e.X)
	case *ast.IndexExpr:
		return in.variableOf(e.X)
	}
	return nil
}
