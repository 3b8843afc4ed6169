package review

import (
	"crypto/sha256"
	"fmt"
	"os"

	"github.com/regress/regress/internal/files"
	"github.com/regress/regress/internal/parallel"
	"github.com/regress/regress/internal/picture"
	"github.com/regress/regress/internal/store"
	"github.com/regress/regress/report/internal/page"
	"github.com/regress/regress/texture"
)

// A pair is a pending picture and its golden, as they were read at one time.
type pair struct{ stored, actual reading }

// A reading is a file's picture, with the store.Digest of the same bytes.
type reading struct {
	page.Source
	digest string
}

func readPair(slot store.Slot) *pair {
	var p pair
	parallel.Both(func() { p.stored = readPicture(slot.Judged()) }, func() { p.actual = readPicture(slot.Pending) })
	return &p
}

func readPicture(path string) (p reading) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() { // a pipe would block
		p.Problem = fmt.Errorf("%s: it is not a file", path)
		return p
	}
	data, err := files.Read(path, texture.MaxBytes)
	if err != nil {
		p.Problem = err
		return p
	}
	p.digest = fmt.Sprintf("%x", sha256.Sum256(data))
	p.Picture, _, p.Problem = picture.Parse(path, data)
	return p
}
