// Package output refuses, before any work is done, an output that would
// replace an input, another output, or a file that regress did not write.
package output

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/regress/regress/internal/files"
)

// A File is one that a command means to write. One with no path was not asked for.
type File struct {
	Path string
	Kind Kind
}

// Check refuses outputs that would lose something. The inputs are files, or folders of goldens, shots or cases.
// A device or a pipe takes any output, and an empty file has nothing to lose.
func Check(inputs []string, outputs ...File) error {
	outputs = slices.DeleteFunc(slices.Clone(outputs), func(f File) bool { return f.Path == "" || isSpecial(f.Path) })
	for i, f := range outputs {
		for _, input := range inputs {
			if err := f.checkAgainst(input); err != nil {
				return err
			}
		}
		for _, other := range outputs[:i] {
			sameText := f.Kind == Markdown && other.Kind == Markdown
			if same(f.Path, other.Path) && !sameText {
				return fmt.Errorf("%s: two outputs would be written to this one file", f.Path)
			}
		}
		if err := f.checkOwn(); err != nil {
			return err
		}
	}
	return nil
}

func (f File) checkAgainst(input string) error {
	switch {
	case input == "":
	case same(f.Path, input):
		return fmt.Errorf("%s: %w", f.Path, files.ErrInputAndOutput)
	case couldBeTest(f.Path) && within(input, f.Path):
		return fmt.Errorf("%s: an output of this name would be taken for a test in %s: choose another", f.Path, input)
	}
	return nil
}

func (f File) checkOwn() error {
	file, err := os.Open(f.Path)
	if os.IsPermission(err) {
		return files.Error(f.Path, err)
	}
	if err != nil { // there is no file, and writing will say if there cannot be one
		return nil
	}
	defer file.Close()
	head, err := io.ReadAll(io.LimitReader(file, headBytes))
	if err != nil {
		return files.Error(f.Path, err)
	}
	if len(head) > 0 && !f.Kind.starts(head) {
		return fmt.Errorf("%s: this is not a %s that regress wrote, so it is not replaced: "+
			"delete it, or write elsewhere", f.Path, f.Kind)
	}
	return nil
}

func isSpecial(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular()
}

// same reports whether two paths lead to one place, whether or not anything is there yet.
func same(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	if firstErr == nil && secondErr == nil {
		return os.SameFile(first, second)
	}
	return resolve(a) == resolve(b)
}

// within reports whether a path leads to a folder, or to somewhere below it.
func within(dir, path string) bool {
	for path = resolve(path); !same(dir, path); path = filepath.Dir(path) {
		if path == filepath.Dir(path) {
			return false
		}
	}
	return true
}

// resolve returns an absolute path with the links followed, as far as it exists.
func resolve(path string) string {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		path = filepath.Clean(path)
		if parent := filepath.Dir(path); parent != path {
			return filepath.Join(resolve(parent), filepath.Base(path))
		}
		return path
	}
	if filepath.IsAbs(resolved) {
		return resolved
	}
	here, err := os.Getwd()
	if err != nil {
		return resolved
	}
	return filepath.Join(resolve(here), resolved)
}
