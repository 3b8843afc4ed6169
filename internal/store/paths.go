package store

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/regress/regress/internal/files"
	"github.com/regress/regress/texture"
)

// Relative returns the way from a directory to a path, with slashes, or the whole path if there is none.
func Relative(dir, path string) (string, error) {
	dir, dirErr := filepath.Abs(dir)
	path, err := filepath.Abs(path)
	if way, err := filepath.Rel(dir, path); err == nil {
		path = way
	}
	return filepath.ToSlash(path), cmp.Or(dirErr, err)
}

func samePath(a, b string) bool {
	way, err := Relative(a, b)
	return err == nil && way == "."
}

// IsWithin reports whether a path is a directory's own, or below it.
func IsWithin(dir, path string) bool {
	way, err := Relative(dir, path)
	return err == nil && filepath.IsLocal(way)
}

// Copy replaces one picture's file with another's, atomically.
func Copy(to, from string) error {
	data, err := files.ReadRegular(from, texture.MaxBytes)
	if err != nil {
		return err
	}
	return files.Write(to, data)
}

// Remove deletes a file, if it is there.
func Remove(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return files.Error(path, err)
	}
	return nil
}

// removeAll deletes files in order, and stops at the first that it cannot.
func removeAll(paths []string) error {
	for _, path := range paths {
		if err := Remove(path); err != nil {
			return err
		}
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// SameFile reports whether two paths lead to one file or directory.
func SameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// Digest returns the SHA-256 of a picture's file in hexadecimal, or nothing if it cannot be read.
func Digest(path string) string {
	data, err := files.ReadRegular(path, texture.MaxBytes)
	if err != nil {
		return ""
	}
	return digestOf(data)
}

func digestOf(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }
