package store

import (
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/regress/regress/internal/enum"
)

// Choose returns the slots that have those names, in their own order, or all if none is given.
//
// A name is a slot's own, or else the end of only one, provided that it is not the whole name
// of another test. In a pattern, * stands for any text and ? for one character.
// A name that finds nothing is an error.
func Choose(slots []Slot, names ...string) ([]Slot, error) {
	if len(names) == 0 {
		return slots, nil
	}
	index, chosen := newIndex(slots), map[Slot]bool{}
	for _, name := range names {
		found, err := index.find(filepath.ToSlash(name))
		if err != nil {
			return nil, err
		}
		for _, s := range found {
			chosen[s] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(slots), func(s Slot) bool { return !chosen[s] }), nil
}

// An index finds slots by name without going through them all.
type index struct {
	slots  []Slot
	exact  map[string][]Slot
	loose  map[string][]Slot // by looseKey, of the name and of what it was before Escape
	ending map[string][]Slot // the same, for what follows each slash
}

// looseKey gives one key to names that a user could not be expected to tell apart.
func looseKey(name string) string { return Fold(asJSON(name)) }

func newIndex(slots []Slot) index {
	x := index{slots, map[string][]Slot{}, map[string][]Slot{}, map[string][]Slot{}}
	add := func(table map[string][]Slot, key string, s Slot) {
		if same := table[key]; len(same) == 0 || same[len(same)-1] != s {
			table[key] = append(same, s)
		}
	}
	for _, s := range slots {
		add(x.exact, s.Name, s)
		spellings := []string{s.Name}
		if plain, err := url.PathUnescape(s.Name); err == nil && plain != s.Name {
			spellings = append(spellings, plain)
		}
		for _, spelling := range spellings {
			key := looseKey(spelling)
			add(x.loose, key, s)
			for i, r := range key {
				if r == '/' {
					add(x.ending, key[i+1:], s)
				}
			}
		}
	}
	return x
}

func (x index) find(name string) ([]Slot, error) {
	for _, found := range [][]Slot{x.exact[name], x.exact[Escape(name)]} {
		if len(found) > 0 {
			return onlyOne(name, found)
		}
	}
	notPending := fmt.Errorf("no picture named %s is pending here", enum.Quote(name))
	if strings.ContainsAny(name, "*?") {
		found := x.matching(name)
		if len(found) == 0 || found[0].hasNeighbour(name) {
			return nil, notPending
		}
		return found, nil
	}
	for _, spelling := range []string{name, strings.TrimSuffix(strings.TrimPrefix(name, "./"), ".png")} {
		if found := x.loose[looseKey(spelling)]; len(found) > 0 {
			return onlyOne(name, found)
		}
		found := x.ending[looseKey(spelling)]
		if len(found) > 0 && found[0].hasNeighbour(spelling) {
			return nil, fmt.Errorf("%w; %s is, but that is another test", notPending, enum.Quote(found[0].Name))
		} else if len(found) > 0 {
			return onlyOne(name, found)
		}
	}
	return nil, notPending
}

func (x index) matching(pattern string) (found []Slot) {
	whole, end := NewPattern(pattern), NewPattern("*/"+pattern)
	for _, s := range x.slots {
		if whole.Matches(s.Name) || end.Matches(s.Name) {
			found = append(found, s)
		}
	}
	return found
}

// onlyOne refuses a name that has found several pictures, unless they are of one test and one has no variant.
func onlyOne(name string, found []Slot) ([]Slot, error) {
	first := found[0]
	for _, other := range found[1:] {
		if other.Name != first.Name || other.Variant == first.Variant {
			return nil, fmt.Errorf("%s could be %s or %s: give more of its path, or a pattern",
				enum.Quote(name), first.Pending, other.Pending)
		}
	}
	if i := slices.IndexFunc(found, func(s Slot) bool { return s.Variant == "" }); i >= 0 {
		return found[i : i+1], nil
	}
	if len(found) > 1 {
		return nil, fmt.Errorf("%s is pending under the variants %s and %s: choose with --variant",
			enum.Quote(name), enum.Quote(string(first.Variant)), enum.Quote(string(found[1].Variant)))
	}
	return found, nil
}

// hasNeighbour reports whether another test of that name has a golden, beside the slot's or nearer the top of
// their suite. Such a name means that test, pending or not: water must not go on to approve ui/water.
func (s Slot) hasNeighbour(name string) bool {
	suffix := strings.TrimPrefix(Compose(filepath.Base(s.Golden)), Compose(path.Base(s.Name)))
	dir, within := filepath.Dir(s.Golden), path.Dir(s.Name)
	for {
		for _, spelling := range []string{name, Escape(name)} {
			other := Slot{Golden: filepath.Join(dir, spelling+suffix), Variant: s.Variant}
			if exists(other.Judged()) && Fold(other.Golden) != Fold(filepath.Clean(s.Golden)) {
				return true
			}
		}
		// The suite goes up as far as the goldens' directories are those of the name.
		if within == "." || path.Base(within) != filepath.Base(dir) || strings.HasSuffix(dir, GoTestDir) {
			return false
		}
		dir, within = filepath.Dir(dir), path.Dir(within)
	}
}
