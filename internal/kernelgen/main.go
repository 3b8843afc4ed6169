// Kernelgen compiles the project's kernels. It finds the functions marked //formula:kernel, and writes
// portable Go, AVX2, AVX-512 and NEON for each, and a function of the same name that chooses among them.
// It also writes the few kernels of package shuffle. Run it with go generate ./... at the root.
//
// It is a module of its own, so that users never download its dependencies.
package main

import (
	"errors"
	"log"
	"path/filepath"

	"golang.org/x/tools/go/packages"

	"github.com/regress/regress/internal/kernelgen/formula"
	"github.com/regress/regress/internal/kernelgen/shuffle"
)

const module = "github.com/regress/regress"

func main() {
	log.SetFlags(0)
	if err := generate(filepath.Join("..", "..")); err != nil {
		log.Fatal(err)
	}
}

func generate(root string) error {
	if err := shuffle.Declare(root, module, header); err != nil {
		return err
	}
	loaded, err := load(root)
	if err != nil {
		return err
	}
	source := formula.NewSource(loaded)
	for _, p := range loaded {
		kernels, err := source.Kernels(p)
		if err != nil {
			return err
		}
		if len(kernels) == 0 {
			continue
		}
		o := output{dir: p.Dir, pkg: p.Types, imports: map[string]bool{}}
		if err := o.write(kernels); err != nil {
			return err
		}
	}
	return shuffle.Write(root, loaded)
}

// load reads the project as it is with formulas in place of what is generated from them.
func load(root string) ([]*packages.Package, error) {
	config := &packages.Config{Dir: root, Mode: packages.LoadSyntax, BuildFlags: []string{"-tags=noasm," + formula.Tag}}
	patterns, err := withKernels(config)
	if err != nil {
		return nil, err
	}
	loaded, err := packages.Load(config, patterns...)
	if err == nil && packages.PrintErrors(loaded) > 0 {
		err = errors.New("the packages with kernels do not compile with -tags " + formula.Tag)
	}
	return loaded, err
}

// withKernels lists the packages that import lane or simd, and the project's packages that those import.
func withKernels(config *packages.Config) (paths []string, err error) {
	listing := *config
	listing.Mode = packages.NeedName | packages.NeedImports | packages.NeedDeps | packages.NeedModule
	all, err := packages.Load(&listing, "./...")
	var owners []*packages.Package
	for _, p := range all {
		if p.Imports[module+"/internal/lane"] != nil || p.Imports[module+"/internal/simd"] != nil {
			owners = append(owners, p)
		}
	}
	for p := range packages.Postorder(owners) {
		if p.Module != nil && p.Module.Main {
			paths = append(paths, p.PkgPath)
		}
	}
	return paths, err
}
