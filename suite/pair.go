package suite

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/regress/regress/golden"
	"github.com/regress/regress/internal/store"
)

// A pair is a golden and the picture to judge against it. Either file may be absent.
type pair struct {
	target
	name, actual         string
	hasGolden, hasActual bool
	twin                 string // another pair that this one must not be confused with
	sameFolder           bool   // the run has been warned that its two directories are one
	named                bool   // the user gave its two files, which may therefore be pipes
	isSweep              bool   // it has changed, and the sweep fills its golden
}

// pictureName drops the extension .png. Any other stays, so that a.png and a.exr are two tests.
func pictureName(file string) string { return cmp.Or(strings.TrimSuffix(file, ".png"), file) }

// folders are the two directories of a comparison, with what is in them.
type folders struct {
	goldenDir, actualDir string
	goldens, actuals     store.Listing
}

func (o *Options) listFolders(ctx context.Context, goldenDir, actualDir string) (f folders, err error) {
	f = folders{goldenDir: goldenDir, actualDir: actualDir}
	search := store.Search{Wanted: store.IsTest, Skip: []string{actualDir, o.Artifacts}, Variant: o.variant()}
	if f.goldens, err = search.In(ctx, goldenDir); err != nil {
		return f, err
	}
	search = store.Search{Wanted: store.IsTest, Skip: []string{goldenDir, o.Artifacts}}
	if f.actuals, err = search.In(ctx, actualDir); err != nil {
		return f, err
	}
	if len(f.actuals.Files) == 0 && (len(f.goldens.Files) == 0 || o.Partial || o.Prune) {
		return f, fmt.Errorf("%s: there are no pictures here to compare", actualDir)
	}
	return f, nil
}

// match returns the picture that goes with each file, or nothing for a golden that has none. A picture goes
// with the golden of its own name, or else with one whose accents are spelt in another Unicode form.
func (f folders) match() (pictures map[string]string) {
	pictures = map[string]string{}
	for _, file := range f.goldens.Files {
		pictures[file] = ""
	}
	var lone []string
	for _, file := range f.actuals.Files {
		if _, hasGolden := pictures[file]; hasGolden {
			pictures[file] = file
		} else {
			lone = append(lone, file)
		}
	}
	free := map[string]string{}
	for _, file := range f.goldens.Files {
		if pictures[file] == "" {
			free[store.Compose(file)] = file
		}
	}
	for _, file := range lone {
		pictures[cmp.Or(free[store.Compose(file)], file)] = file
		delete(free, store.Compose(file))
	}
	return pictures
}

// pairs returns those of every shard.
func (o *Options) pairs(f folders) (pairs []pair, err error) {
	pictures := f.match()
	all := slices.Sorted(maps.Keys(pictures))
	goldens := slices.Sorted(slices.Values(f.goldens.Files))
	sameFolder := store.SameFile(f.goldenDir, f.actualDir)
	twins, named := map[string][]string{}, map[string]string{}
	for _, file := range all {
		twins[store.Fold(file)] = append(twins[store.Fold(file)], file)
	}
	for _, file := range all {
		p := pair{name: pictureName(file), actual: filepath.Join(f.actualDir, cmp.Or(pictures[file], file))}
		if other, taken := named[p.name]; taken {
			return nil, fmt.Errorf("%s and %s would both be named %s: rename one", other, file, p.name)
		}
		named[p.name], p.sameFolder = file, sameFolder
		for _, other := range twins[store.Fold(file)] {
			if other != file {
				p.twin = pictureName(other)
			}
		}
		_, p.hasGolden = slices.BinarySearch(goldens, file)
		// A picture that the search passed over, as behind a link, is still there to be judged.
		p.hasActual = pictures[file] != "" || p.twin == "" && isFile(p.actual)
		rules, err := o.Policy.Rules(f.goldenDir, p.name, golden.Default)
		if err != nil {
			return nil, err
		}
		p.target = goldenTarget(store.NewSlot(o.Pending, p.name, filepath.Join(f.goldenDir, file), o.variant()), rules)
		pairs = append(pairs, p)
	}
	return pairs, nil
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// warnings says what the comparison cannot see.
func (f folders) warnings() []string {
	all := slices.Concat(skippedLinks(f.goldenDir, f.goldens.Links), skippedLinks(f.actualDir, f.actuals.Links))
	if store.SameFile(f.goldenDir, f.actualDir) {
		return append(slices.Compact(slices.Sorted(slices.Values(all))),
			fmt.Sprintf("%s and %s are one directory, so this gate cannot fail", f.goldenDir, f.actualDir))
	}
	return all
}

func skippedLinks(dir string, links []string) (warnings []string) {
	for _, link := range links {
		warnings = append(warnings, filepath.Join(dir, link)+" is a link, and was not searched for tests")
	}
	return warnings
}

// whyFoldersCannotPrune says what makes the directories look swapped or incomplete. It is empty if nothing does.
func (f folders) whyFoldersCannotPrune(pairs []pair) string {
	holdsGoldens := func(dir string) bool {
		return store.HasVariants(dir) || isFile(filepath.Join(dir, golden.ConfigName))
	}
	// A config file above the goldens is theirs too.
	if holdsGoldens(f.actualDir) && !holdsGoldens(f.goldenDir) && !store.IsWithin(f.actualDir, f.goldenDir) {
		return f.actualDir + " looks like the goldens' directory, which comes first"
	}
	for _, link := range f.actuals.Links {
		isBehind := func(p pair) bool { return !p.hasActual && strings.HasPrefix(p.name, link+"/") }
		if slices.ContainsFunc(pairs, isBehind) {
			return "pictures may be missing because of the link " + filepath.Join(f.actualDir, link)
		}
	}
	return ""
}
