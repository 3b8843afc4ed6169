package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/scene"
	"github.com/regress/regress/suite"
)

func TestCommandsFlagsAndNamesAreKept(t *testing.T) {
	var lines []string
	for _, cmd := range rootCommand().Commands() {
		lines = append(lines, "command "+cmd.Name())
		add := func(f *pflag.Flag) {
			line := fmt.Sprintf("flag %s --%s %s=%q %s", cmd.Name(), f.Name, f.Value.Type(), f.DefValue, f.Shorthand)
			lines = append(lines, strings.TrimSpace(line))
		}
		cmd.LocalFlags().VisitAll(add)
		cmd.InheritedFlags().VisitAll(add)
	}
	for _, c := range catalogues() {
		for _, item := range c.items {
			lines = append(lines, c.name+" "+item.Name)
		}
	}
	for _, key := range scene.Keys() {
		lines = append(lines, "key "+key)
	}
	testenv.Listing(t, "testdata/promised/command-line.txt", lines)
}

func TestTheAPIIsKept(t *testing.T) {
	testenv.Slow(t)
	const module = "github.com/regress/regress/"
	exports, public := map[string]string{}, []string{}
	list := exec.Command("go", "list", "-export", "-deps", "-f", "{{.Name}} {{.ImportPath}} {{.Export}}", module+"...")
	for line := range strings.Lines(string(testenv.Must(list.Output()))) {
		fields := strings.SplitN(strings.TrimSuffix(line, "\n"), " ", 3)
		name, importPath, export := fields[0], fields[1], fields[2]
		exports[importPath] = export
		if strings.HasPrefix(importPath, module) && name != "main" && !strings.Contains(importPath, "/internal/") {
			public = append(public, importPath)
		}
	}
	open := func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) }
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", open)
	var lines []string
	for _, name := range public {
		scope := testenv.Must(compiled.Import(name)).Scope()
		for _, member := range scope.Names() {
			if object := scope.Lookup(member); object.Exported() {
				lines = append(lines, declarations(path.Base(name)+"."+member, object)...)
			}
		}
	}
	for _, line := range lines {
		if strings.Contains(line, "internal/") {
			t.Errorf("users cannot name a type in this: %s", line)
		}
	}
	testenv.Listing(t, "testdata/promised/api.txt", lines)
}

// declarations returns a line for an object, and for each of its exported fields and methods.
func declarations(name string, object types.Object) []string {
	switch object := object.(type) {
	case *types.Const:
		return []string{fmt.Sprintf("%s const %s = %s", name, spell(object.Type()), object.Val())}
	case *types.TypeName:
		return members(name, object.Type())
	}
	return []string{name + " " + spell(object.Type())}
}

func members(name string, t types.Type) (lines []string) {
	fields, isStruct := t.Underlying().(*types.Struct)
	if isStruct {
		lines = structMembers(name, t, fields)
	} else {
		lines = []string{name + " type " + spell(t.Underlying())}
	}
	for method := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		if m := method.Obj(); m.Exported() && len(method.Index()) == 1 {
			receiver := m.Type().(*types.Signature).Recv().Type()
			lines = append(lines, fmt.Sprintf("%s.%s %s on %s", name, m.Name(), spell(m.Type()), spell(receiver)))
		}
	}
	return lines
}

func structMembers(name string, t types.Type, fields *types.Struct) []string {
	lines := []string{name + " type struct"}
	if types.Comparable(t) {
		lines = append(lines, name+" is comparable")
	}
	for i := range fields.NumFields() {
		if field := fields.Field(i); field.Exported() {
			key := reflect.StructTag(fields.Tag(i)).Get("json")
			line := fmt.Sprintf("%s.%s %s %s", name, field.Name(), spell(field.Type()), key)
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	return lines
}

// spell leaves out the names of a function's parameters, which are free to change.
func spell(t types.Type) string {
	if f, ok := t.(*types.Signature); ok && f.TypeParams() == nil {
		unnamed := func(tuple *types.Tuple) *types.Tuple {
			var all []*types.Var
			for v := range tuple.Variables() {
				all = append(all, types.NewParam(token.NoPos, nil, "", v.Type()))
			}
			return types.NewTuple(all...)
		}
		t = types.NewSignatureType(nil, nil, nil, unnamed(f.Params()), unnamed(f.Results()), f.Variadic())
	}
	return types.TypeString(t, func(p *types.Package) string {
		if strings.Contains(p.Path(), "internal/") {
			return p.Path()
		}
		return p.Name()
	})
}

func TestFrozenResultsOpenWhole(t *testing.T) {
	frozen := testenv.Must(filepath.Glob("testdata/frozen/v*/report/result.json"))
	for _, file := range frozen {
		decoder := json.NewDecoder(bytes.NewReader(testenv.Must(os.ReadFile(file))))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(new(suite.Result)); err != nil {
			t.Errorf("%s: %v", file, err)
		}
	}
	if len(frozen) == 0 {
		t.Error("there are none")
	}
}
