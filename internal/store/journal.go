package store

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/regress/regress/internal/files"
	"github.com/regress/regress/texture"
)

// ErrOvertaken is why Undo refuses. It comes wrapped, with the file's name.
var ErrOvertaken = errors.New("it has changed since the decision, which therefore cannot be undone")

// A Journal keeps a copy of each file that a decision replaces or deletes, in a temporary
// directory that outlives a killed process. It is safe to use from any goroutine.
type Journal struct{ dir string }

// NewJournal returns an empty journal.
func NewJournal() (*Journal, error) {
	dir, err := os.MkdirTemp("", "regress-undo-")
	return &Journal{dir}, err
}

// Close deletes the copies, after which nothing can be undone.
func (j *Journal) Close() error { return os.RemoveAll(j.dir) }

// A Decision is what became of a pending picture.
type Decision struct {
	Golden string // the file that the picture now passes against; empty if it was rejected

	slot    Slot
	journal *Journal
	changes []change
}

// An edit gives a file new contents, or deletes it if they are nil.
type edit struct {
	path string
	data []byte
}

func deletions(paths []string) (edits []edit) {
	for _, path := range paths {
		edits = append(edits, edit{path: path})
	}
	return edits
}

func (e edit) apply() error {
	if e.data == nil {
		return Remove(e.path)
	}
	return files.Write(e.path, e.data)
}

// A change is an edit that was made, with the file's digests. That of no file is empty.
type change struct{ path, before, after string }

// apply makes a decision's edits in order, once all that they destroy has been copied. The journal may be nil.
func (j *Journal) apply(d Decision, edits []edit) (Decision, error) {
	if j != nil {
		d.journal = j
		for _, e := range edits {
			c, err := j.record(e)
			if err != nil {
				return Decision{}, err
			}
			d.changes = append(d.changes, c)
		}
	}
	for _, e := range edits {
		if err := e.apply(); err != nil {
			return Decision{}, err
		}
	}
	return d, nil
}

func (j *Journal) record(e edit) (change, error) {
	c := change{path: e.path}
	if e.data != nil {
		c.after = digestOf(e.data)
	}
	if !exists(e.path) {
		return c, nil
	}
	old, err := files.ReadRegular(e.path, texture.MaxBytes)
	if err != nil {
		return c, err
	}
	c.before = digestOf(old)
	return c, files.Write(j.copyOf(c), old)
}

// copyOf keeps the file's name, for someone who looks for it after a crash.
func (j *Journal) copyOf(c change) string {
	return filepath.Join(j.dir, c.before, filepath.Base(c.path))
}

// Undo makes the picture pending again, and puts its goldens back. It changes nothing if any of those files
// has been changed since. It goes backwards through the decision's own states, so a kill loses no picture.
func (d Decision) Undo() error {
	if d.journal == nil {
		return errors.New("the decision was made with no journal, so it cannot be undone")
	}
	defer lock(exclusive, d.slot.dirs()...)()
	for _, c := range d.changes {
		if now := Digest(c.path); now != c.after && now != c.before {
			return files.Error(c.path, ErrOvertaken)
		}
	}
	for _, c := range slices.Backward(d.changes) {
		var err error
		if c.before == "" {
			err = Remove(c.path)
		} else {
			err = Copy(c.path, d.journal.copyOf(c))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
