package store

import (
	"path/filepath"
	"slices"
)

// A lockMode says who else may hold a directory. Runs share one to keep their pictures; a decision has it alone.
type lockMode int

const (
	shared lockMode = iota
	exclusive
)

// lock waits for some directories, and holds them until unlock is called or the process ends. It leaves
// no file behind. A directory that is not there, or whose file system has no locks, is not held.
func lock(mode lockMode, dirs ...string) (unlock func()) {
	var real []string
	for _, dir := range dirs {
		if dir, err := RealPath(dir); err == nil {
			real = append(real, dir)
		}
	}
	slices.Sort(real) // one order for everyone, so that no two wait for each other
	real = slices.CompactFunc(real, SameFile)
	var releases []func()
	for _, dir := range real {
		releases = append(releases, lockDir(dir, mode))
	}
	return func() {
		for _, release := range releases {
			release()
		}
	}
}

// RealPath returns the whole path of a file that exists, with no links in it.
func RealPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}
