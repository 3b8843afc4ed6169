// Package shuffle holds the kernels that are written by hand, for AVX2 alone: those that move single
// bytes or pixels about, and so are no formula on lanes. Each has a twin in Go beside its caller.
package shuffle

import (
	"fmt"
	literal "go/constant"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/imports"

	"github.com/regress/regress/internal/kernelgen/formula"
)

// A kernel is a function whose name gets AVX2 after it.
type kernel struct {
	name, parameters string
	body             func()
}

// owners has the kernels of each folder.
var owners = map[string][]kernel{
	"metric/internal/strip": stripKernels,
	"raster/internal/scan":  slices.Concat(coverKernels, tileKernels),
	"texture/internal/png":  pngKernels,
}

// The package that is being written. Avo's instructions are methods of a context, which is global so that
// kernels can be written as expressions.
var (
	ctx            *build.Context
	loadedPackages []*packages.Package
)

// Declare writes the kernels' declarations in Go, and the stand-ins that other targets compile.
// It comes first, since their packages cannot be loaded without those.
func Declare(root, module, header string) error {
	for dir, kernels := range owners {
		for name, form := range map[string][2]string{
			"avx2_amd64.go": {"!noasm", "//go:noescape\nfunc %sAVX2(%s)"},
			"avx2_other.go": {"!amd64 || noasm", `func %sAVX2(%s) { panic("no assembly") }`},
		} {
			constraint, declaration := form[0], form[1]
			source := fmt.Sprintf("%s//go:build %s\n\npackage %s\n", header, constraint, filepath.Base(dir))
			source += fmt.Sprintf("\nimport %q\n", module+"/span")
			for _, k := range kernels {
				source += "\n" + fmt.Sprintf(declaration, k.name, k.parameters) + "\n"
			}
			if err := writeGo(filepath.Join(root, dir, name), source); err != nil {
				return err
			}
		}
	}
	return nil
}

// Write generates the assembly.
func Write(root string, loaded []*packages.Package) error {
	loadedPackages = loaded
	floatSize = sizeOf("span.Float")
	for dir, kernels := range owners {
		ctx, tables = build.NewContext(), map[string]memory{}
		ctx.ConstraintExpr("!noasm")
		for _, k := range kernels {
			k.emit()
		}
		if err := write(filepath.Join(root, dir, "avx2_amd64.s")); err != nil {
			return fmt.Errorf("%s: %w", dir, err)
		}
	}
	return nil
}

func write(path string) error {
	file, err := ctx.Result()
	if err != nil {
		return err
	}
	if err := pass.Compile.Execute(file); err != nil {
		return err
	}
	assembly, err := printer.NewGoAsm(printer.Config{Name: "internal/kernelgen"}).Print(file)
	if err != nil {
		return err
	}
	if upper := regexp.MustCompile(`\b[XY](1[6-9]|[23]\d)\b`).Find(assembly); upper != nil {
		return fmt.Errorf("out of registers: %s needs AVX-512", upper)
	}
	if sse := regexp.MustCompile(`\t[^V\s]\w+ .*\bX\d`).Find(assembly); sse != nil {
		return fmt.Errorf("%s is SSE, which is slow beside AVX", sse)
	}
	return os.WriteFile(path, assembly, 0o666)
}

func writeGo(path, source string) error {
	formatted, err := imports.Process(path, []byte(source), nil)
	if err != nil {
		return err
	}
	return os.WriteFile(path, formatted, 0o666)
}

func packageNamed(name string) *packages.Package {
	return loadedPackages[slices.IndexFunc(loadedPackages, func(p *packages.Package) bool { return p.Name == name })]
}

// declared finds what is written as package.Name.
func declared(qualified string) types.Object {
	pkg, name, _ := strings.Cut(qualified, ".")
	return packageNamed(pkg).Types.Scope().Lookup(name)
}

func valueOf(name string) int {
	value, _ := literal.Int64Val(declared(name).(*types.Const).Val())
	return int(value)
}

func sizeOf(typeName string) int { return int(formula.Sizes.Sizeof(declared(typeName).Type())) }

func offsetOf(typeName, field string) int {
	fields := slices.Collect(declared(typeName).Type().Underlying().(*types.Struct).Fields())
	i := slices.IndexFunc(fields, func(f *types.Var) bool { return f.Name() == field })
	return int(formula.Sizes.Offsetsof(fields)[i])
}
