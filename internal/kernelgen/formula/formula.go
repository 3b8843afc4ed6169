// Package formula turns a kernel's Go source into a graph. It runs the function on symbols:
// calls are inlined, loops of a constant length unrolled, and a condition that differs between
// lanes selects between the results of both arms. docs/kernels.md describes what it takes.
package formula

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/regress/regress/internal/kernelgen/graph"
)

// Tag is the build tag of the files that hold formulas.
const Tag = "formula"

// directive marks a kernel. The word avx512 may follow it.
const directive = "//formula:kernel"

// Sizes is the layout of memory on both targets that have assembly.
var Sizes = types.SizesFor("gc", "amd64")

// A Source is the functions and tables of some packages, which formulas can use.
type Source struct {
	files     *token.FileSet
	info      types.Info
	functions map[*types.Func]*ast.FuncDecl
	tables    map[*types.Var]ast.Expr
}

// NewSource takes packages that were loaded together, with their syntax and types.
func NewSource(loaded []*packages.Package) *Source {
	s := &Source{files: loaded[0].Fset, functions: map[*types.Func]*ast.FuncDecl{}, tables: map[*types.Var]ast.Expr{}}
	for _, p := range loaded {
		absorb(&s.info.Types, p.TypesInfo.Types)
		absorb(&s.info.Defs, p.TypesInfo.Defs)
		absorb(&s.info.Uses, p.TypesInfo.Uses)
		absorb(&s.info.Selections, p.TypesInfo.Selections)
		absorb(&s.info.Instances, p.TypesInfo.Instances)
		for _, initializer := range p.TypesInfo.InitOrder {
			s.tables[initializer.Lhs[0]] = initializer.Rhs
		}
		for _, function := range declarations(p) {
			s.functions[p.TypesInfo.Defs[function.Name].(*types.Func)] = function
		}
	}
	return s
}

func absorb[K comparable, V any](all *map[K]V, some map[K]V) {
	if *all == nil {
		*all = map[K]V{}
	}
	for key, value := range some {
		(*all)[key] = value
	}
}

func declarations(p *packages.Package) (functions []*ast.FuncDecl) {
	for _, file := range p.Syntax {
		for _, declaration := range file.Decls {
			if function, ok := declaration.(*ast.FuncDecl); ok && function.Body != nil {
				functions = append(functions, function)
			}
		}
	}
	return functions
}

// Kernels compiles the functions of a package that are marked as kernels.
func (s *Source) Kernels(p *packages.Package) (kernels []*graph.Kernel, err error) {
	for _, function := range declarations(p) {
		if function.Doc == nil {
			continue
		}
		options, marked := strings.CutPrefix(function.Doc.List[len(function.Doc.List)-1].Text, directive)
		if !marked {
			continue
		}
		kernel, err := s.compile(function, strings.TrimSpace(options))
		if err != nil {
			return nil, err
		}
		kernels = append(kernels, kernel)
	}
	return kernels, nil
}

// An interpreter runs one kernel. No function is recursive, so all their variables share one map.
type interpreter struct {
	*Source
	*graph.Builder
	kernel    *graph.Kernel
	variables map[types.Object]value
	typeArgs  map[*types.TypeParam]types.Type
	results   *types.Tuple // of the function that is running
	selecting int          // how many conditions on lanes are open
	at        token.Pos    // for messages
}

func (s *Source) compile(function *ast.FuncDecl, options string) (kernel *graph.Kernel, err error) {
	signature := s.info.Defs[function.Name].Type().(*types.Signature)
	kernel = &graph.Kernel{
		Name: function.Name.Name, Signature: signature, AVX512: options == "avx512", Least: map[string]int{},
	}
	in := &interpreter{
		Source: s, kernel: kernel, at: function.Pos(),
		variables: map[types.Object]value{}, typeArgs: map[*types.TypeParam]types.Type{},
	}
	in.Builder, kernel.Body = graph.NewBuilder()
	defer func() {
		switch problem := recover().(type) {
		case nil:
		case graph.Refusal:
			err = fmt.Errorf("%s: in kernel %s: %w", s.files.Position(in.at), kernel.Name, problem)
		default:
			panic(problem)
		}
	}()
	switch {
	case options != "" && !kernel.AVX512:
		refuse("the only option is avx512")
	case signature.Results().Len() > 0 || signature.Recv() != nil:
		refuse("a kernel is a plain function with no results")
	}
	in.declareParameters(signature)
	in.run(function.Body.List)
	return kernel, nil
}

func refuse(reason string) { panic(graph.Refusal(reason)) }

// declareParameters lays the arguments out as Go's assembly takes them.
func (in *interpreter) declareParameters(signature *types.Signature) {
	var fields []*types.Var
	for parameter := range signature.Params().Variables() {
		fields = append(fields, parameter)
	}
	for i, offset := range Sizes.Offsetsof(fields) {
		name, t := fields[i].Name(), fields[i].Type()
		if _, isSlice := t.Underlying().(*types.Slice); name == "g" && !isSlice {
			refuse("a parameter cannot be named g, which is a register to Go's assembler")
		}
		word := graph.Access{Offset: offset, Size: 8}
		switch u := t.Underlying().(type) {
		case *types.Pointer:
			in.variables[fields[i]] = pointer{in.root(in.Parameter(graph.Pointer, name, word), u.Elem())}
		case *types.Slice:
			start := in.Parameter(graph.Pointer, name+"_base", word)
			word.Offset += 8
			in.variables[fields[i]] = slice{in.root(start, u.Elem()), in.Parameter(graph.Int, name+"_len", word), name}
		default:
			at := graph.Access{Offset: offset, Size: Sizes.Sizeof(t), Signed: !in.isUnsigned(t)}
			in.variables[fields[i]] = number{in.Parameter(in.kindOf(t), name, at)}
		}
	}
}
