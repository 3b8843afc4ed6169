package golden

import (
	"context"
	"encoding/json"

	"github.com/regress/regress/internal/files"
	"github.com/regress/regress/internal/picture"
	"github.com/regress/regress/internal/store"
)

// A Pending picture is one that failed or is new, and waits to replace its golden.
type Pending struct {
	Name    string `json:"name"`
	File    string `json:"file"`
	Golden  string `json:"golden"`
	Variant string `json:"variant,omitempty"` // that it was judged under
}

// FindPending returns the pictures in dir and below that have those names, or all if none is given.
// A name is a path from dir, or else the end of only one such path, provided that no other test has
// that name. In a pattern, * stands for any text and ? for one character.
// A name that finds nothing is an error.
func FindPending(ctx context.Context, dir string, names ...string) ([]Pending, error) {
	slots, err := store.Waiting(ctx, dir)
	if err != nil {
		return nil, err
	}
	if slots, err = store.Choose(slots, names...); err != nil {
		return nil, files.Error(dir, err)
	}
	pictures := []Pending{}
	for _, s := range slots {
		pictures = append(pictures, Pending{s.Name, s.Pending, s.Target(), string(s.Variant)})
	}
	return pictures, nil
}

// Approve makes pending pictures the goldens, each atomically. It changes
// nothing if one cannot be read or is out of date, or if two are for the same golden.
// A variant's picture is stored only if the common golden fails it.
func Approve(ctx context.Context, pictures []Pending) error {
	slots := make([]store.Slot, len(pictures))
	for i, p := range pictures {
		variant := store.Variant(p.Variant)
		slots[i] = store.Slot{Name: p.Name, Golden: variant.CommonOf(p.Golden), Pending: p.File, Variant: variant}
	}
	_, err := store.AcceptAll(ctx, slots, false)
	return err
}

func init() { store.Passes = filePasses }

// filePasses judges one file against another, by Rules in JSON. What cannot be judged does not pass.
func filePasses(rulesJSON []byte, goldenFile, pictureFile string) bool {
	var rules Rules
	want, wantErr := picture.LoadRegular(goldenFile)
	got, gotErr := picture.LoadRegular(pictureFile)
	if wantErr != nil || gotErr != nil || json.Unmarshal(rulesJSON, &rules) != nil {
		return false
	}
	verdict, err := Judge(want, got, rules)
	return err == nil && verdict.Pass
}
