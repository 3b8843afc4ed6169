package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/regress/regress/internal/files"
	"github.com/regress/regress/internal/picture"
	"github.com/regress/regress/texture"
)

// Why a decision may be refused. Each comes wrapped, with the file's name.
var (
	ErrNotPending = errors.New("it is no longer pending")
	ErrNotShown   = errors.New("another picture has taken its place since it was shown")
	ErrStale      = errors.New("has changed or moved since it was judged: judge it again")
)

// Passes reports whether one picture's file passes against another, by the rules that Keep was given.
// Package golden sets it: it has the verdict, and imports this package.
var Passes = func(rules []byte, golden, picture string) bool { return false }

// A Choice says how a pending picture is decided on. The zero value takes it as it is, for good.
type Choice struct {
	Shown   string   // the Digest that the picture must still have, unless this is empty
	Add     bool     // Accept keeps the test's goldens, and adds the picture to them
	Journal *Journal // keeps what Undo needs, unless it is nil
}

// Accept makes the pending picture the test's golden. Under a variant it stores nothing if the
// common golden passes the picture by now, and deletes the variant's.
//
// Of two processes that decide on one picture, the second gets ErrNotPending. If the process
// is killed, the golden is whole, and the picture is either that golden or still pending.
func (s Slot) Accept(choice Choice) (Decision, error) {
	shown, err := s.check(choice.Shown)
	if err != nil {
		return Decision{}, err
	}
	choice.Shown = shown
	return s.accept(choice)
}

// AcceptAll accepts pictures for good. It changes nothing if one cannot be read
// or is out of date, or if two are for the same golden.
func AcceptAll(ctx context.Context, slots []Slot, add bool) ([]Decision, error) {
	claims, digests := map[string]string{}, make([]string, len(slots))
	for i, s := range slots {
		golden, err := filepath.Abs(s.Own())
		if err != nil {
			return nil, err
		}
		if other, taken := claims[Fold(golden)]; taken {
			return nil, fmt.Errorf("%s and %s both wait to replace %s: name one of them", other, s.Pending, s.Own())
		}
		claims[Fold(golden)] = s.Pending
		digests[i], err = s.check("")
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
	}
	// The common goldens go first, because they may leave the variants nothing to store.
	decisions := make([]Decision, len(slots))
	for _, common := range []bool{true, false} {
		for i, s := range slots {
			if common != (s.Variant == "") {
				continue
			}
			err := ctx.Err()
			if err == nil {
				decisions[i], err = s.accept(Choice{Shown: digests[i], Add: add})
			}
			if err != nil {
				return nil, err
			}
		}
	}
	return decisions, nil
}

// Reject deletes the pending picture, and leaves the golden as it is.
func (s Slot) Reject(choice Choice) (Decision, error) {
	defer lock(exclusive, s.dirs()...)()
	if _, err := s.read(choice.Shown); err != nil {
		return Decision{}, err
	}
	return choice.Journal.apply(Decision{slot: s}, deletions(s.pendingFiles()))
}

// dirs are the directories that a decision locks.
func (s Slot) dirs() []string { return []string{filepath.Dir(s.Pending), filepath.Dir(s.Golden)} }

// A candidate is a pending picture, as it was read.
type candidate struct {
	note
	data   []byte
	digest string
}

func (s Slot) read(shown string) (c candidate, err error) {
	if c.note, err = readNote(s.Pending); err == nil {
		c.data, err = files.ReadRegular(s.Pending, texture.MaxBytes)
	}
	if errors.Is(err, fs.ErrNotExist) || err == nil && !c.isFor(s) {
		return c, files.Error(s.Pending, ErrNotPending)
	}
	c.digest = digestOf(c.data)
	if err == nil && shown != "" && shown != c.digest {
		return c, files.Error(s.Pending, ErrNotShown)
	}
	return c, err
}

// readFresh also refuses a picture whose golden has been replaced since it was judged.
func (s Slot) readFresh(shown string) (candidate, error) {
	c, err := s.read(shown)
	if err != nil {
		return c, err
	}
	switch now := Digest(s.Own()); {
	case now == c.SHA256:
	case now == c.digest: // an approval was cut short
	case now == "" && s.Variant != "": // so was one that deletes the variant's golden
	default:
		return c, fmt.Errorf("%s: its golden %s %w", s.Pending, s.Own(), ErrStale)
	}
	return c, nil
}

// check refuses a picture that is not fit to be a golden, and returns its digest.
func (s Slot) check(shown string) (string, error) {
	c, err := s.readFresh(shown)
	if err != nil {
		return "", err
	}
	_, _, err = picture.Parse(s.Pending, c.data)
	return c.digest, err
}

func (s Slot) accept(choice Choice) (Decision, error) {
	if err := os.MkdirAll(filepath.Dir(s.Golden), 0o777); err != nil { // so that it can be locked
		return Decision{}, files.Error(s.Golden, err)
	}
	defer lock(exclusive, s.dirs()...)()
	c, err := s.readFresh(choice.Shown)
	if err != nil {
		return Decision{}, err
	}
	golden, edits := s.plan(c, choice.Add)
	return choice.Journal.apply(Decision{Golden: golden, slot: s}, append(edits, deletions(s.pendingFiles())...))
}

// plan returns the golden that an accepted picture will pass against, and the edits that make it so.
func (s Slot) plan(c candidate, add bool) (string, []edit) {
	if judged := Digest(s.Judged()); add && judged != "" && judged != c.digest {
		const digits = 12
		file := filepath.Join(acceptedDir(s.Own()), c.digest[:digits]+filepath.Ext(s.Golden))
		return file, []edit{{file, c.data}}
	} else if add && judged == c.digest {
		return s.Judged(), nil
	}
	if s.Variant != "" && exists(s.Golden) {
		common := s.Common().Goldens()
		passes := func(golden string) bool {
			return Digest(golden) == c.digest || Passes([]byte(c.Rules), golden, s.Pending)
		}
		if i := slices.IndexFunc(common, passes); i >= 0 {
			return common[i], deletions(withAccepted(s.Own()))
		}
	}
	target := s.Target()
	return target, append([]edit{{target, c.data}}, deletions(accepted(target))...)
}
