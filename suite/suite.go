// Package suite draws every case in a directory and judges each against its
// own golden, which must match exactly, and against its references.
package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/regress/regress/golden"
	"github.com/regress/regress/internal/enum"
	"github.com/regress/regress/internal/files"
	"github.com/regress/regress/scene"
)

// Golden is the name of a case's own picture, as opposed to its references.
const Golden = "golden"

// Options say how a suite is checked. The zero value judges everything.
type Options struct {
	Against   string // only Golden or the reference of this name, for the cases that have it
	Update    bool   // rewrite the goldens that fail or are missing, and never a reference
	Overrides []scene.Override
	Progress  func(done, total int) // may be nil
	Renderer  *scene.Renderer       // to keep what is baked from one check to the next; may be nil
}

// An entry is a case with the pictures that it is judged against, by name.
type entry struct {
	name     string
	scene    scene.Case
	pictures map[string]scene.Reference
}

// Check runs the case file at path, or every one in that directory and below.
// The golden of NAME.toml is NAME.golden.png, beside it.
func Check(ctx context.Context, path string, options Options) (Result, error) {
	if options.Update && len(options.Overrides) > 0 {
		return Result{}, errors.New("goldens cannot be updated under a fault or an override: change the case file")
	}
	entries, err := load(path, options.Overrides)
	if err == nil {
		err = checkReferences(entries)
	}
	if err == nil && options.Against != "" {
		entries, err = only(entries, options.Against)
	}
	if err != nil {
		return Result{}, err
	}
	result, renderer := Result{Version: 1, Pass: true}, cmp.Or(options.Renderer, new(scene.Renderer))
	for i, e := range entries {
		if options.Progress != nil {
			options.Progress(i, len(entries))
		}
		outcome, err := e.check(ctx, renderer, options.Update)
		if err != nil {
			return Result{}, fmt.Errorf("case %s: %w", e.name, err)
		}
		result.Cases, result.Pass = append(result.Cases, outcome), result.Pass && outcome.Pass
	}
	return result, nil
}

func load(root string, overrides []scene.Override) (entries []entry, err error) {
	if info, err := os.Stat(root); err == nil && info.IsDir() {
		root = filepath.Clean(root) + string(filepath.Separator) // so that a link to a directory is entered
	}
	err = filepath.WalkDir(root, func(path string, file fs.DirEntry, err error) error {
		if err != nil {
			return files.Error(path, err)
		}
		stem := strings.TrimSuffix(path, filepath.Ext(path))
		if path != root && !isCase(file.Name()) || file.IsDir() {
			return nil
		}
		c, err := scene.Load(path, overrides...)
		if err != nil {
			return err
		}
		if _, taken := c.References[Golden]; taken {
			return fmt.Errorf("%s: a reference may not be named %q", path, Golden)
		}
		name, err := filepath.Rel(filepath.Dir(root), stem)
		e := entry{filepath.ToSlash(name), c, map[string]scene.Reference{Golden: {File: stem + ".golden.png", Limits: golden.Exact.Limits()}}}
		maps.Copy(e.pictures, c.References)
		entries = append(entries, e)
		return err
	})
	if err == nil && len(entries) == 0 {
		err = fmt.Errorf("%s: there are no case files (*.toml) here", root)
	}
	return entries, err
}

// isCase leaves out hidden files, sampler files and quirk files.
func isCase(name string) bool {
	name = strings.ToLower(name)
	return strings.HasSuffix(name, ".toml") && !strings.HasPrefix(name, ".") &&
		!strings.HasSuffix(name, ".sampler.toml") && !strings.HasSuffix(name, ".quirk.toml")
}

// checkReferences refuses a reference that is missing, or that an update would overwrite.
func checkReferences(entries []entry) error {
	goldens := map[int64][]fs.FileInfo{} // by size, to keep the search short
	for _, e := range entries {
		if info, err := os.Stat(e.pictures[Golden].File); err == nil {
			goldens[info.Size()] = append(goldens[info.Size()], info)
		}
	}
	for _, e := range entries {
		for _, name := range slices.Sorted(maps.Keys(e.scene.References)) {
			path := e.pictures[name].File
			info, err := os.Stat(path)
			if err == nil && slices.ContainsFunc(goldens[info.Size()], func(g fs.FileInfo) bool { return os.SameFile(g, info) }) {
				err = errors.New("this is a golden, which an update may rewrite; refer to a copy")
			}
			if err != nil {
				return fmt.Errorf("case %s: reference %s: %w", e.name, name, files.Error(path, err))
			}
		}
	}
	return nil
}

func only(entries []entry, against string) (kept []entry, err error) {
	known := map[string]bool{}
	for _, e := range entries {
		for name := range e.pictures {
			known[name] = true
		}
	}
	against, err = enum.Pick(slices.Sorted(maps.Keys(known)), func(name string) string { return name }, against)
	if err != nil {
		return nil, fmt.Errorf("nothing to check against: %w", err)
	}
	for _, e := range entries {
		if picture, ok := e.pictures[against]; ok {
			e.pictures = map[string]scene.Reference{against: picture}
			kept = append(kept, e)
		}
	}
	return kept, nil
}
