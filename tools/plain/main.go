// Command plain checks the two rules of the project's style that no linter has. An if or a switch has a first
// clause only when its condition uses what that sets, and no map has bool keys.
//
//	go run ./tools/plain FILE...
package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"log"
	"os"
	"slices"
)

func main() {
	files, failed := token.NewFileSet(), false
	for _, path := range os.Args[1:] {
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		if err != nil {
			log.Fatal(err)
		}
		for _, c := range check(file) {
			fmt.Printf("%v: %s\n", files.Position(c.at), c.message)
			failed = true
		}
	}
	if failed {
		os.Exit(1)
	}
}

type complaint struct {
	at      token.Pos
	message string
}

func check(file *ast.File) (complaints []complaint) {
	checkClause := func(first ast.Stmt, tested ...ast.Expr) {
		if first != nil && !slices.ContainsFunc(tested, func(e ast.Expr) bool { return mentions(e, targets(first)) }) {
			complaints = append(complaints, complaint{first.Pos(), "give this statement a line of its own"})
		}
	}
	for node := range ast.Preorder(file) {
		switch n := node.(type) {
		case *ast.IfStmt:
			checkClause(n.Init, n.Cond)
		case *ast.SwitchStmt:
			checkClause(n.Init, tested(n)...)
		case *ast.MapType:
			if types.ExprString(n.Key) == "bool" {
				complaints = append(complaints, complaint{n.Pos(), "write an if in the place of this map"})
			}
		}
	}
	return complaints
}

// tested returns a switch's tag and the expressions of its cases.
func tested(s *ast.SwitchStmt) (expressions []ast.Expr) {
	if s.Tag != nil {
		expressions = append(expressions, s.Tag)
	}
	for _, clause := range s.Body.List {
		expressions = append(expressions, clause.(*ast.CaseClause).List...)
	}
	return expressions
}

// targets returns what a statement sets.
func targets(s ast.Stmt) []ast.Expr {
	switch s := s.(type) {
	case *ast.AssignStmt:
		return s.Lhs
	case *ast.IncDecStmt:
		return []ast.Expr{s.X}
	}
	return nil
}

func mentions(e ast.Expr, targets []ast.Expr) bool {
	for node := range ast.Preorder(e) {
		part, isExpression := node.(ast.Expr)
		isPart := func(target ast.Expr) bool { return types.ExprString(target) == types.ExprString(part) }
		if isExpression && slices.ContainsFunc(targets, isPart) {
			return true
		}
	}
	return false
}
