// Package suite judges many pictures at once: cases that it draws ([Check]), or
// two directories of any program's pictures ([Compare]). [Prove] finds the faults
// that a suite would miss. Showing the results is left to package report.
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
	"github.com/regress/regress/internal/store"
	"github.com/regress/regress/scene"
)

// Golden is the name of a case's own picture, as opposed to its references.
const Golden = "golden"

const goldenSuffix = store.GoldenMark + ".png"

// A suite is the cases in a directory.
type suite struct {
	dir     string
	entries []entry
	unused  []string          // the names of goldens that have no case
	links   []string          // that were not entered
	whole   bool              // it is a directory, and not one case of it
	spelled map[string]string // the names of the goldens, by store.Compose
}

// An entry is a case with the pictures that it is judged against.
type entry struct {
	name, file string
	scene      scene.Case
	targets    []target
}

func (s *suite) golden(name string) string {
	name = cmp.Or(s.spelled[store.Compose(name)], name)
	return filepath.Join(s.dir, filepath.FromSlash(name)+goldenSuffix)
}

// pendingDir is where a suite's failing pictures wait.
func (o *Options) pendingDir(s *suite) string { return cmp.Or(o.Pending, s.dir) }

func (o *Options) slot(s *suite, name string) store.Slot {
	return store.NewSlot(o.pendingDir(s), name, s.golden(name), o.variant())
}

// load reads a case file or a directory. Goldens are judged at that level unless the policy says otherwise.
func (o *Options) load(ctx context.Context, path string, level golden.Level) (*suite, error) {
	if err := o.ready(); err != nil {
		return nil, err
	}
	s, found, err := o.list(ctx, path)
	if err != nil {
		return nil, err
	}
	owners := map[string]string{}
	for _, file := range found {
		e := entry{name: strings.TrimSuffix(file, filepath.Ext(file)), file: filepath.Join(s.dir, file)}
		if twin, taken := owners[store.Fold(e.name)]; taken {
			return nil, files.Error(s.dir, store.TwinError(file, twin))
		}
		owners[store.Fold(e.name)] = file
		if err := files.CheckRegular(e.file); err != nil && e.file != filepath.Clean(path) {
			return nil, err
		}
		if e.scene, err = scene.Load(e.file, o.Overrides...); err != nil {
			return nil, err
		}
		rules, err := o.Policy.Rules(s.dir, e.name, level)
		if err != nil {
			return nil, err
		}
		e.targets = []target{goldenTarget(o.slot(s, e.name), rules)}
		for _, name := range slices.Sorted(maps.Keys(e.scene.References)) {
			if name == Golden {
				return nil, fmt.Errorf("%s: a reference may not be named %q", e.file, Golden)
			}
			reference := e.scene.References[name]
			rules := golden.Rules{Limits: reference.Limits}
			e.targets = append(e.targets, target{against: name, file: reference.File, rules: rules})
		}
		s.entries = append(s.entries, e)
	}
	s.unused = slices.DeleteFunc(s.unused, func(name string) bool { return owners[store.Fold(name)] != "" })
	if err := s.checkReferences(); err != nil {
		return nil, err
	}
	return s, s.only(o.Against)
}

// list returns the case files at path, and a suite in which every golden is unused so far.
func (o *Options) list(ctx context.Context, path string) (s *suite, cases []string, err error) {
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) && filepath.Base(path) == "testdata" {
		return nil, nil, fmt.Errorf("%w; regress init starts a suite", files.Error(path, err))
	} else if err != nil {
		return nil, nil, files.Error(path, err)
	} else if !info.IsDir() {
		s = &suite{dir: filepath.Dir(path)}
		name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
		spelled := strings.TrimSuffix(store.Spelled(s.dir, name+goldenSuffix), goldenSuffix)
		s.spelled = map[string]string{store.Compose(name): spelled}
		return s, []string{filepath.Base(path)}, nil
	}
	config, _ := os.Stat(o.Policy.Config)
	wanted := func(file string) bool {
		if !isCase(filepath.Base(file)) {
			return strings.HasSuffix(file, goldenSuffix)
		}
		info, err := os.Stat(file)
		return err != nil || !os.SameFile(info, config)
	}
	found, err := store.Search{Wanted: wanted, Skip: []string{o.Artifacts}, Variant: o.variant()}.In(ctx, path)
	s = &suite{dir: path, links: found.Links, whole: true, spelled: map[string]string{}}
	for _, file := range found.Files {
		if name, ok := strings.CutSuffix(file, goldenSuffix); ok {
			s.unused = append(s.unused, name)
			s.spelled[store.Compose(name)] = name
		} else {
			cases = append(cases, file)
		}
	}
	if err == nil && cases == nil {
		err = fmt.Errorf("%s: there are no case files (*.toml) here; regress init starts a suite", path)
	}
	return s, cases, err
}

// isCase leaves out hidden files, and config, sampler and quirk files.
func isCase(name string) bool {
	stem, ok := strings.CutSuffix(strings.ToLower(name), ".toml")
	return ok && !strings.HasPrefix(name, ".") && stem+".toml" != golden.ConfigName &&
		!slices.Contains([]string{".regress", ".sampler", ".quirk"}, filepath.Ext(stem))
}

// checkReferences refuses a reference that is missing, or that an update or pruning would touch.
func (s *suite) checkReferences() error {
	names := slices.Clone(s.unused)
	for _, e := range s.entries {
		names = append(names, e.name)
	}
	goldens := map[int64][]fs.FileInfo{} // by size, to keep the search short
	for _, name := range names {
		if info, err := os.Stat(s.golden(name)); err == nil {
			goldens[info.Size()] = append(goldens[info.Size()], info)
		}
	}
	for _, e := range s.entries {
		for _, t := range e.targets[1:] {
			info, err := os.Stat(t.file)
			isSame := func(g fs.FileInfo) bool { return os.SameFile(g, info) }
			if err == nil && slices.ContainsFunc(goldens[info.Size()], isSame) {
				err = errors.New("this is a golden, which an update may rewrite; refer to a copy")
			}
			if err != nil {
				return fmt.Errorf("case %s: reference %s: %w", e.name, t.against, files.Error(t.file, err))
			}
		}
	}
	return nil
}

// only keeps the targets of one name, and the cases that have it, unless the name is empty.
func (s *suite) only(against string) error {
	if against == "" {
		return nil
	}
	known := map[string]bool{}
	for _, e := range s.entries {
		for _, t := range e.targets {
			known[t.against] = true
		}
	}
	against, err := enum.Pick(slices.Sorted(maps.Keys(known)), func(name string) string { return name }, against)
	if err != nil {
		return fmt.Errorf("nothing to check against: %w", err)
	}
	for i, e := range s.entries {
		s.entries[i].targets = slices.DeleteFunc(e.targets, func(t target) bool { return t.against != against })
	}
	s.entries = slices.DeleteFunc(s.entries, func(e entry) bool { return len(e.targets) == 0 })
	if against != Golden {
		s.unused, s.whole = nil, false
	}
	return nil
}
