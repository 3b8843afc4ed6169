// Package shuffle holds the kernels that are written by hand, for AVX2 alone: those that move single
// bytes or pixels about, and so are no formula on lanes. Each has a twin in Go beside its caller.
package shuffle

import (
	"fmt"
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

// owners has each package's kernels, by its name.
var owners = map[string]func(){
	"kernel": func() { kernels(); tileKernels(); metricKernels() },
	"png":    pngKernels,
}

// The package that is being written. Avo's instructions are methods of a context, which is global so that
// kernels can be written as expressions.
var (
	ctx            *build.Context
	declarations   []string
	loadedPackages []*packages.Package
)

// Write generates the assembly, its declarations in Go, and the stand-ins that other targets compile.
func Write(loaded []*packages.Package, header string) error {
	loadedPackages = loaded
	floatSize, maskField = sizeOf("span.Float"), offsetOf("span.Float", "mask")
	for _, p := range loaded {
		if owners[p.Name] == nil {
			continue
		}
		ctx, declarations, tables = build.NewContext(), nil, map[string]memory{}
		ctx.ConstraintExpr("!noasm")
		owners[p.Name]()
		if err := write(p, header); err != nil {
			return fmt.Errorf("%s: %w", p.Name, err)
		}
	}
	return nil
}

func write(p *packages.Package, header string) error {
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
	if err := os.WriteFile(filepath.Join(p.Dir, "avx2_amd64.s"), assembly, 0o666); err != nil {
		return err
	}
	if err := writeGo(p, "avx2_amd64.go", header+"//go:build !noasm", "//go:noescape\n%s"); err != nil {
		return err
	}
	return writeGo(p, "avx2_other.go", header+"//go:build !amd64 || noasm", `%s { panic("no assembly") }`)
}

func writeGo(p *packages.Package, name, preamble, form string) error {
	source := fmt.Sprintf("%s\n\npackage %s\n\nimport %q\n", preamble, p.Name, packageNamed("span").PkgPath)
	for _, declaration := range declarations {
		source += "\n" + fmt.Sprintf(form, declaration) + "\n"
	}
	path := filepath.Join(p.Dir, name)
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

func sizeOf(typeName string) int { return int(formula.Sizes.Sizeof(declared(typeName).Type())) }

func offsetOf(typeName, field string) int {
	fields := slices.Collect(declared(typeName).Type().Underlying().(*types.Struct).Fields())
	i := slices.IndexFunc(fields, func(f *types.Var) bool { return f.Name() == field })
	return int(formula.Sizes.Offsetsof(fields)[i])
}
