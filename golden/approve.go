package golden

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/regress/regress/internal/enum"
	"github.com/regress/regress/internal/store"
)

// A Pending picture is one that failed or is new, and waits to replace its golden.
type Pending struct {
	Name   string `json:"name"`
	File   string `json:"file"`
	Golden string `json:"golden"`
}

func (p Pending) slot() store.Slot {
	return store.Slot{Name: p.Name, Golden: p.Golden, Pending: p.File}
}

// FindPending returns the pictures in dir and below that have those names, or
// all if none is given. A name is a path from dir, or else the end of only one
// such path. In a pattern, * stands for any text and ? for one character.
// A name that finds nothing is an error.
func FindPending(ctx context.Context, dir string, names ...string) ([]Pending, error) {
	slots, err := store.Waiting(ctx, dir)
	if err != nil {
		return nil, err
	}
	chosen := map[string]bool{}
	for _, name := range names {
		found, err := choose(slots, filepath.ToSlash(name))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", dir, err)
		}
		for _, s := range found {
			chosen[s.Pending] = true
		}
	}
	pictures := []Pending{}
	for _, s := range slots {
		if len(names) == 0 || chosen[s.Pending] {
			pictures = append(pictures, Pending{s.Name, s.Pending, s.Golden})
		}
	}
	return pictures, nil
}

func choose(slots []store.Slot, name string) (found []store.Slot, err error) {
	whole, end := store.NewPattern(name), store.NewPattern("*/"+name)
	for _, matches := range []func(string) bool{
		func(n string) bool { return n == name },
		func(n string) bool { return n == store.Escape(name) },
		func(n string) bool { return whole.Matches(n) || end.Matches(n) },
	} {
		if found = slices.DeleteFunc(slices.Clone(slots), func(s store.Slot) bool { return !matches(s.Name) }); len(found) > 0 {
			break
		}
	}
	switch {
	case len(found) == 0:
		return nil, fmt.Errorf("no picture named %s is pending here", enum.Quote(name))
	case len(found) > 1 && !strings.ContainsAny(name, "*?"):
		return nil, fmt.Errorf("%s could be %s or %s: give more of its path, or a pattern", enum.Quote(name), found[0].Pending, found[1].Pending)
	}
	return found, nil
}

// Approve makes pending pictures the goldens, each atomically. It changes
// nothing if one cannot be read or is out of date, or if two are for the same golden.
func Approve(ctx context.Context, pictures []Pending) error {
	claims := map[string]string{}
	for _, p := range pictures {
		golden, err := filepath.Abs(p.Golden)
		if err != nil {
			return err
		}
		if other, taken := claims[store.Fold(golden)]; taken {
			return fmt.Errorf("%s and %s both wait to replace %s: name one of them", other, p.File, p.Golden)
		}
		claims[store.Fold(golden)] = p.File
		_, err = Load(p.File)
		if err := cmp.Or(err, p.slot().CheckFresh(), ctx.Err()); err != nil {
			return err
		}
	}
	for _, p := range pictures {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := store.Copy(p.Golden, p.File); err != nil {
			return err
		}
		if err := p.slot().Clear(); err != nil {
			return err
		}
	}
	return nil
}
