//go:build unix && !aix && !solaris

package store

import (
	"os"
	"syscall"
)

func lockDir(dir string, mode lockMode) (release func()) {
	file, err := os.Open(dir)
	if err != nil {
		return func() {}
	}
	how := syscall.LOCK_EX
	if mode == shared {
		how = syscall.LOCK_SH
	}
	for syscall.Flock(int(file.Fd()), how) == syscall.EINTR {
	}
	return func() { file.Close() }
}
