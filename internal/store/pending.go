package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/regress/regress/internal/files"
)

const pendingMark = ".pending"

// pendingSuffix follows a test's name in that of its pending picture.
func pendingSuffix(variant Variant, extension string) string {
	if variant == "" {
		return pendingMark + extension
	}
	return "~" + variant.folder() + pendingMark + extension
}

// Keep makes the picture that save writes the pending one, or else leaves none.
// The rules that it was judged by are kept under a variant, for Passes.
func (s Slot) Keep(rules []byte, save func(path string) error) error {
	dir := filepath.Dir(s.Pending)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return files.Error(s.Pending, err)
	}
	defer lock(shared, dir)()
	other, err := readNote(s.Pending)
	if err == nil && !other.isFor(s) {
		return fmt.Errorf("%s: it waits to replace another golden, %s: approve or delete it, with its note",
			s.Pending, other.Golden)
	}
	if errors.Is(err, fs.ErrNotExist) && exists(s.Pending) {
		return fmt.Errorf("%s: this file is in the way of a pending picture", s.Pending)
	}
	// The note comes first, because a picture without one would be taken for a test.
	err = writeNote(s, rules)
	if err == nil {
		err = save(s.Pending)
	}
	if err != nil {
		removeAll(s.pendingFiles()) // an earlier run's picture must not be approved for this one
	}
	return err
}

// Clear deletes the pending picture, if there is one.
func (s Slot) Clear() error {
	if s.Pending == "" {
		return nil
	}
	if n, err := readNote(s.Pending); err != nil || !n.isFor(s) {
		return nil
	}
	defer lock(shared, filepath.Dir(s.Pending))()
	return removeAll(s.pendingFiles())
}

// pendingFiles are in the order in which to delete them.
func (s Slot) pendingFiles() []string { return []string{s.Pending, s.Pending + noteExtension} }

// IsPending reports whether a file is a pending picture.
func IsPending(file string) bool {
	return strings.HasSuffix(file, pendingMark+filepath.Ext(file)) && exists(file+noteExtension)
}

// Waiting returns the pending pictures in dir and below, named from there.
// One test may have a picture for each variant.
func Waiting(ctx context.Context, dir string) (slots []Slot, err error) {
	found, err := List(ctx, dir, IsPending)
	for _, file := range found {
		pending := filepath.Join(dir, file)
		n, err := readNote(pending)
		if errors.Is(err, fs.ErrNotExist) {
			continue // someone has just decided on it
		} else if err != nil {
			return nil, err
		}
		extension := path.Ext(file)
		s := Slot{strings.TrimSuffix(file, pendingSuffix(n.Variant, extension)), n.Golden, pending, n.Variant}
		// Notes come from CI's artefacts too, so one may not send its picture to just any file.
		base := Compose(path.Base(s.Name))
		allowed := []string{base, base + extension, base + GoldenMark + extension}
		if filepath.Ext(s.Golden) != extension || !slices.Contains(allowed, Compose(filepath.Base(s.Golden))) {
			return nil, fmt.Errorf("%s: %q cannot be the golden of %s", pending+noteExtension, s.Golden, s.Name)
		}
		slots = append(slots, s)
	}
	return slots, err
}

// Approval returns the words of the command that approves the names put after it.
func Approval(dir string, variant Variant) []string {
	words := []string{"regress", "approve", "--dir", dir}
	if variant != "" {
		words = append(words, "--variant", string(variant))
	}
	return words
}
