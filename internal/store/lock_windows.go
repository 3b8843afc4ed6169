package store

import (
	"path/filepath"
	"time"

	"golang.org/x/sys/windows"
)

// lockDir holds a file that nobody else may open, and that Windows deletes when it is closed or the process ends.
// Every lock is exclusive.
func lockDir(dir string, _ lockMode) (release func()) {
	const (
		pause      = 2 * time.Millisecond
		maxDenials = 50 // access is denied while the file is being deleted, and for good in a read-only directory
	)
	name, err := windows.UTF16PtrFromString(filepath.Join(dir, ".regress-lock"))
	for denials := 0; err == nil && denials < maxDenials; time.Sleep(pause) {
		var file windows.Handle
		file, err = windows.CreateFile(name, windows.GENERIC_WRITE, 0, nil,
			windows.OPEN_ALWAYS, windows.FILE_FLAG_DELETE_ON_CLOSE, 0)
		switch err {
		case nil:
			return func() { windows.CloseHandle(file) }
		case windows.ERROR_SHARING_VIOLATION:
			denials, err = 0, nil
		case windows.ERROR_ACCESS_DENIED:
			denials, err = denials+1, nil
		}
	}
	return func() {}
}
