// Package store names the files of goldens, and keeps the pictures that wait to replace them.
//
// The pending picture of NAME is NAME.pending.png. A note beside it,
// NAME.pending.png.json, says where its golden is. Only a picture with a note is pending.
package store

import (
	"cmp"
	"context"
	"crypto/sha256"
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
	"github.com/regress/regress/texture"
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
	SHA256  string `json:"sha256" key:"sha256"` // of the golden that was judged; empty if there was none
}

// Keep makes the picture that save writes the pending one.
func (s Slot) Keep(save func(path string) error) error {
	if other, err := readNote(s.Pending); err == nil && !samePath(other.Golden, s.Golden) {
		return fmt.Errorf("%s: it waits to replace another golden, %s: approve or delete it, with its note", s.Pending, other.Golden)
	} else if _, taken := os.Lstat(s.Pending); taken == nil && errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s: this file is in the way of a pending picture", s.Pending)
	}
	golden, err := Relative(filepath.Dir(s.Pending), s.Golden)
	if err != nil {
		return err
	}
	text, err := json.Marshal(note{noteVersion, golden, digest(s.Golden)})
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
	if n, err := readNote(s.Pending); err != nil || !samePath(n.Golden, s.Golden) {
		return nil
	}
	return cmp.Or(Remove(s.Pending), Remove(s.Pending+noteExtension))
}

// CheckFresh refuses a pending picture whose golden has been replaced since it was judged.
func (s Slot) CheckFresh() error {
	n, err := readNote(s.Pending)
	if now := digest(s.Golden); err == nil && now != n.SHA256 && now != digest(s.Pending) {
		return fmt.Errorf("%s: its golden %s has changed or moved since it was judged: judge it again", s.Pending, s.Golden)
	}
	return err
}

func digest(path string) string {
	data, err := files.Read(path, texture.MaxBytes)
	if err != nil {
		return ""
	}
	return fmt.Sprintf("%x", sha256.Sum256(data))
}

func readNote(pending string) (n note, err error) {
	settings, err := config.Read(pending + noteExtension)
	if err == nil {
		settings, _, err = config.CheckVersion(settings, noteVersion)
	}
	for _, s := range settings {
		err = cmp.Or(err, config.Apply(&n, s))
	}
	return n, err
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
		n, err := readNote(filepath.Join(dir, file))
		if err != nil {
			return nil, err
		}
		s := Slot{strings.TrimSuffix(file, pendingMark+path.Ext(file)), n.Golden, filepath.Join(dir, file)}
		// Notes come from CI's artefacts too, so one may not send its picture to just any file.
		base, extension := path.Base(s.Name), path.Ext(file)
		if filepath.Ext(s.Golden) != extension || !slices.Contains([]string{base, base + extension, base + GoldenMark + extension}, filepath.Base(s.Golden)) {
			return nil, fmt.Errorf("%s: %q cannot be the golden of %s", s.Pending+noteExtension, s.Golden, s.Name)
		}
		slots = append(slots, s)
	}
	return slots, err
}

// Approval returns the words of the command that approves the names put after it.
func Approval(dir string) []string { return []string{"regress", "approve", "--dir", dir} }
