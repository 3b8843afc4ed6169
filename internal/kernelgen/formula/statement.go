package formula

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"github.com/regress/regress/internal/kernelgen/graph"
)

// run returns what the statements return. Those that follow a condition with a return in it are run
// as part of each arm.
func (in *interpreter) run(statements []ast.Stmt) value {
	for i, statement := range statements {
		in.at = statement.Pos()
		switch s := statement.(type) {
		case *ast.ReturnStmt:
			return in.result(s)
		case *ast.BlockStmt:
			return in.run(slices.Concat(s.List, statements[i+1:]))
		case *ast.IfStmt, *ast.SwitchStmt:
			if returns(s) {
				return in.choose(in.arms(s), statements[i+1:])
			}
			in.choose(in.arms(s), nil)
		default:
			in.perform(s)
		}
	}
	return nil
}

func returns(s ast.Stmt) (found bool) {
	ast.Inspect(s, func(n ast.Node) bool {
		_, isReturn := n.(*ast.ReturnStmt)
		_, isFunction := n.(*ast.FuncLit)
		found = found || isReturn
		return !isFunction
	})
	return found
}

func (in *interpreter) result(s *ast.ReturnStmt) value {
	results := in.evaluateAll(s.Results)
	if len(results) == 0 {
		for named := range in.results.Variables() {
			results = append(results, in.variables[named])
		}
	}
	switch len(results) {
	case 0:
		return nil
	case 1:
		return results[0]
	}
	return &group{results}
}

// An arm is one way through an if or a switch. The last may have no condition.
type arm struct {
	condition func() *graph.Node
	body      []ast.Stmt
}

func (in *interpreter) arms(statement ast.Stmt) []arm {
	if s, ok := statement.(*ast.SwitchStmt); ok {
		return in.cases(s)
	}
	s := statement.(*ast.IfStmt)
	in.perform(s.Init)
	arms := []arm{{func() *graph.Node { return in.node(s.Cond) }, s.Body.List}}
	if s.Else != nil {
		arms = append(arms, arm{body: []ast.Stmt{s.Else}})
	}
	return arms
}

func (in *interpreter) cases(s *ast.SwitchStmt) (arms []arm) {
	in.perform(s.Init)
	tag := in.Flag(true)
	if s.Tag != nil {
		tag = in.node(s.Tag)
	}
	var otherwise arm
	for _, statement := range s.Body.List {
		clause := statement.(*ast.CaseClause)
		if clause.List == nil {
			otherwise.body = clause.Body
			continue
		}
		arms = append(arms, arm{body: clause.Body, condition: func() *graph.Node {
			matches := in.Flag(false)
			for _, e := range clause.List {
				match := in.node(e)
				if s.Tag != nil {
					match = in.Compare(graph.Equal, tag, match)
				}
				matches = in.Binary(graph.Or, matches, match)
			}
			return matches
		}})
	}
	return append(arms, otherwise)
}

// choose runs the first arm whose condition holds, and then the rest.
func (in *interpreter) choose(arms []arm, rest []ast.Stmt) value {
	if len(arms) == 0 {
		return in.run(rest)
	}
	yes := func() value { return in.run(slices.Concat(arms[0].body, rest)) }
	no := func() value { return in.choose(arms[1:], rest) }
	if arms[0].condition == nil {
		return yes()
	}
	condition := arms[0].condition()
	holds, isFixed := condition.Integer()
	switch {
	case !isFixed:
		return in.runBoth(condition, [2]func() value{yes, no})
	case holds != 0:
		return yes()
	}
	return no()
}

// runBoth merges what two arms do: by a real branch if the condition is the same in all lanes.
func (in *interpreter) runBoth(condition *graph.Node, arms [2]func() value) value {
	before := in.variables
	var results [2]value
	var after [2]map[types.Object]value
	run := func(i int) {
		in.variables = maps.Clone(before)
		results[i] = arms[i]()
		after[i] = in.variables
	}
	join := func(yes, no *graph.Node) *graph.Node { return in.Select(condition, yes, no) }
	if condition.Kind == graph.Flag {
		join = in.Branch(condition, func() { run(0) }, func() { run(1) })
	} else {
		in.selecting++
		run(0)
		run(1)
		in.selecting--
	}
	in.variables = before
	for _, object := range inOrder(before) {
		before[object] = merge(after[0][object], after[1][object], join)
	}
	return merge(results[0], results[1], join)
}

// inOrder keeps the output the same from run to run.
func inOrder(variables map[types.Object]value) []types.Object {
	return slices.SortedFunc(maps.Keys(variables), func(a, b types.Object) int {
		byPackage := cmp.Compare(a.Pkg().Path(), b.Pkg().Path())
		return cmp.Or(cmp.Compare(a.Name(), b.Name()), byPackage, int(a.Pos()-b.Pos()))
	})
}

func (in *interpreter) perform(statement ast.Stmt) {
	switch s := statement.(type) {
	case nil:
	case *ast.ExprStmt:
		in.evaluate(s.X)
	case *ast.DeclStmt:
		in.declare(s.Decl.(*ast.GenDecl))
	case *ast.IncDecStmt:
		op := map[token.Token]token.Token{token.INC: token.ADD, token.DEC: token.SUB}[s.Tok]
		in.update(s.X, op, in.Integer(graph.Int, 1))
	case *ast.AssignStmt:
		if s.Tok != token.ASSIGN && s.Tok != token.DEFINE {
			// The tokens from += on are in the order of those from + on.
			in.update(s.Lhs[0], s.Tok-token.ADD_ASSIGN+token.ADD, in.node(s.Rhs[0]))
			return
		}
		for i, v := range in.evaluateAll(s.Rhs) {
			in.assign(s.Lhs[i], v)
		}
	case *ast.RangeStmt:
		in.loop(s)
	default:
		refuse("this kind of statement is not supported; a loop must be a range, with no break or continue")
	}
}

func (in *interpreter) declare(d *ast.GenDecl) {
	if d.Tok != token.VAR {
		return
	}
	for _, spec := range d.Specs {
		spec := spec.(*ast.ValueSpec)
		for _, name := range spec.Names {
			in.assign(name, in.zero(in.typeOf(name)))
		}
		for i, v := range in.evaluateAll(spec.Values) {
			in.assign(spec.Names[i], v)
		}
	}
}

func (in *interpreter) update(target ast.Expr, op token.Token, operand *graph.Node) {
	in.assign(target, number{in.binary(op, in.typeOf(target), in.node(target), operand)})
}

func (in *interpreter) assign(target ast.Expr, v value) {
	if name, ok := target.(*ast.Ident); ok {
		if name.Name != "_" {
			in.variables[in.info.ObjectOf(name)] = v
		}
		return
	}
	if p, ok := in.refer(target).(place); ok {
		in.store(p, v)
		return
	}
	switch e := ast.Unparen(target).(type) {
	case *ast.SelectorExpr:
		in.assign(e.X, replaced(in.evaluate(e.X), in.info.Selections[e].Index(), v))
	case *ast.IndexExpr:
		in.assign(e.X, replaced(in.evaluate(e.X), []int{fixed(in.node(e.Index))}, v))
	}
}

// replaced returns a copy of a group, with the part at a path changed.
func replaced(whole value, path []int, part value) value {
	if len(path) == 0 {
		return part
	}
	parts := slices.Clone(whole.(*group).parts)
	parts[path[0]] = replaced(parts[path[0]], path[1:], part)
	return &group{parts}
}
