// Package store names the files of goldens, and keeps the pictures that wait to replace them.
//
// The pending picture of NAME is NAME.pending.png. A note beside it,
// NAME.pending.png.json, says where its golden is. Only a picture with a note is pending.
package store

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/regress/regress/internal/config"
	"github.com/regress/regress/internal/files"
)

// GoldenMark comes before the extension of a case's golden.
const GoldenMark = ".golden"

const (
	pendingMark   = ".pending"
	noteExtension = ".json"
	noteVersion   = 1
)

// A Slot is the files of one test.
type Slot struct {
	Name            string
	Golden, Pending string
}

// NewSlot returns the slot of a golden whose pending picture is kept below dir.
func NewSlot(dir, name, golden string) Slot {
	return Slot{name, golden, filepath.Join(dir, filepath.FromSlash(name)+pendingMark+filepath.Ext(golden))}
}

type note struct {
	Version int    `json:"version"`
	Golden  string `json:"golden" key:"golden" path:"true"`
}

// Keep makes the picture that save writes the pending one.
func (s Slot) Keep(save func(path string) error) error {
	if other, err := readNote(s.Pending); err == nil && !samePath(other, s.Golden) {
		return fmt.Errorf("%s: it waits to replace another golden, %s: approve or delete it, with its note", s.Pending, other)
	} else if _, taken := os.Lstat(s.Pending); taken == nil && errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s: this file is in the way of a pending picture", s.Pending)
	}
	golden, err := Relative(filepath.Dir(s.Pending), s.Golden)
	if err != nil {
		return err
	}
	text, err := json.Marshal(note{noteVersion, golden})
	if err == nil {
		err = files.Write(s.Pending+noteExtension, append(text, '\n'))
	}
	if err != nil {
		return err
	}
	return save(s.Pending)
}

// Clear deletes the pending picture, if there is one.
func (s Slot) Clear() error {
	if golden, err := readNote(s.Pending); err != nil || !samePath(golden, s.Golden) {
		return nil
	}
	return cmp.Or(Remove(s.Pending), Remove(s.Pending+noteExtension))
}

// readNote returns the golden of a pending picture.
func readNote(pending string) (golden string, err error) {
	settings, err := config.Read(pending + noteExtension)
	if err == nil {
		settings, _, err = config.CheckVersion(settings, noteVersion)
	}
	var n note
	for _, s := range settings {
		err = cmp.Or(err, config.Apply(&n, s))
	}
	return n.Golden, err
}

// IsPending reports whether a file is a pending picture.
func IsPending(file string) bool {
	if !strings.HasSuffix(file, pendingMark+filepath.Ext(file)) {
		return false
	}
	_, err := os.Stat(file + noteExtension)
	return err == nil
}

// Waiting returns the pending pictures in dir and below, named from there.
func Waiting(ctx context.Context, dir string) (slots []Slot, err error) {
	found, err := List(ctx, dir, IsPending)
	for _, file := range found {
		s := Slot{Name: strings.TrimSuffix(file, pendingMark+path.Ext(file)), Pending: filepath.Join(dir, file)}
		if s.Golden, err = readNote(s.Pending); err != nil {
			return nil, err
		}
		// Notes come from CI's artefacts too, so one may not send its picture to just any file.
		base, extension := path.Base(s.Name), path.Ext(file)
		if !slices.Contains([]string{base, base + extension, base + GoldenMark + extension}, filepath.Base(s.Golden)) {
			return nil, fmt.Errorf("%s: %q cannot be the golden of %s", s.Pending+noteExtension, s.Golden, s.Name)
		}
		slots = append(slots, s)
	}
	return slots, err
}

// Approval returns the words of the command that approves the names put after it.
func Approval(dir string) []string { return []string{"regress", "approve", "--dir", dir} }
