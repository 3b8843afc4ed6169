// Package store names the files of goldens, and keeps the pictures that wait to replace them.
//
// A test's files hang from its common golden, DIR/FILE:
//
//	DIR/.variants/VARIANT/FILE     its golden under a variant
//	DIR/.accepted/FILE/DIGEST.EXT  a further picture that passes; a variant's golden can have these too
//
// Hidden directories never hold tests, so no test's name can be taken for either.
//
// The pending picture of NAME is NAME.pending.png, or NAME~VARIANT.pending.png. A note beside
// it, with .json added, says where its golden is. Only a picture with a note is pending.
package store

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// GoldenMark comes before the extension of a case's golden.
const GoldenMark = ".golden"

// GoTestDir is where a Go package keeps its goldens.
var GoTestDir = filepath.Join("testdata", "golden")

const (
	variantsFolder = ".variants"
	acceptedFolder = ".accepted"
)

// A Slot is the files of one test, as a run under one variant sees them.
type Slot struct {
	Name    string
	Golden  string // the common one, which need not exist
	Pending string // empty if the run keeps no pictures
	Variant Variant
}

// NewSlot returns the slot of a golden whose pending picture is kept below dir, or nowhere if that is empty.
func NewSlot(dir, name, golden string, variant Variant) Slot {
	s := Slot{Name: name, Golden: golden, Variant: variant}
	if dir != "" {
		s.Pending = filepath.Join(dir, filepath.FromSlash(name)+pendingSuffix(variant, filepath.Ext(golden)))
	}
	return s
}

// Own returns the place of the variant's golden, which is the common one if there is no variant.
func (s Slot) Own() string {
	if s.Variant == "" {
		return s.Golden
	}
	return filepath.Join(filepath.Dir(s.Golden), variantsFolder, s.Variant.folder(), filepath.Base(s.Golden))
}

// HasOwn reports whether there is a variant, and it has a golden for this test.
func (s Slot) HasOwn() bool { return s.Variant != "" && exists(s.Own()) }

// Common returns the slot as a run with no variant sees it, without a pending picture.
func (s Slot) Common() Slot { return Slot{Name: s.Name, Golden: s.Golden} }

// Judged returns the golden that the test is judged against: the variant's if it has one. It need not exist.
func (s Slot) Judged() string {
	if s.HasOwn() {
		return s.Own()
	}
	return s.Golden
}

// Goldens returns Judged, and then the other pictures that the test may match.
func (s Slot) Goldens() []string {
	judged := s.Judged()
	all := append([]string{judged}, accepted(judged)...)
	if judged != s.Own() {
		all = append(all, accepted(s.Own())...)
	}
	return all
}

// IsOwn reports whether one of Goldens is the variant's.
func (s Slot) IsOwn(file string) bool {
	return s.Variant != "" && strings.HasPrefix(file, filepath.Dir(s.Own())+string(filepath.Separator))
}

// Target returns the file that a new picture replaces. A test's first golden is the
// common one under any variant, so that every other variant is judged against it.
func (s Slot) Target() string {
	if !exists(s.Golden) && !s.HasOwn() {
		return s.Golden
	}
	return s.Own()
}

// Update makes the picture that save writes the test's only golden, and returns its file.
func (s Slot) Update(save func(path string) error) (string, error) {
	target := s.Target()
	if err := save(target); err != nil {
		return target, err
	}
	return target, removeAll(accepted(target))
}

// DropOwn deletes the variant's goldens, so that the common one judges the test again.
func (s Slot) DropOwn() error { return removeAll(withAccepted(s.Own())) }

// Prune deletes the files of a test that is gone, but for those of other variants.
func (s Slot) Prune() error { return errors.Join(s.DropOwn(), s.Common().DropOwn(), s.Clear()) }

func acceptedDir(golden string) string {
	return filepath.Join(filepath.Dir(golden), acceptedFolder, filepath.Base(golden))
}

// accepted returns the pictures that were added to a golden.
func accepted(golden string) (found []string) {
	dir := acceptedDir(golden)
	entries, _ := os.ReadDir(dir) // few goldens have one
	for _, entry := range entries {
		if name := entry.Name(); filepath.Ext(name) == filepath.Ext(golden) && !strings.HasPrefix(name, ".") {
			found = append(found, filepath.Join(dir, name))
		}
	}
	return found
}

// withAccepted puts the golden last, so that a deletion that is cut short leaves no picture without it.
func withAccepted(golden string) []string { return append(accepted(golden), golden) }
