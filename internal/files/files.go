// Package files reads whole files up to a limit and replaces them atomically.
// Its errors have the form "path: cause".
package files

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/rand"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Read returns the contents of a file of at most limit bytes. It also reads a pipe, for which it may wait.
func Read(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, cmp.Or(CheckRegular(path), Error(path, err)) // a socket cannot be opened
	}
	defer file.Close()
	return readOpen(file, path, limit)
}

// ReadIn is ReadRegular for a file that must lie within a folder, whatever links lead to it.
func ReadIn(folder *os.Root, name string, limit int64) ([]byte, error) {
	if info, err := folder.Stat(name); err == nil && !info.Mode().IsRegular() && !info.IsDir() {
		return nil, irregular(name, info.Mode())
	}
	file, err := folder.Open(name)
	if err != nil {
		return nil, Error(name, err)
	}
	defer file.Close()
	return readOpen(file, name, limit)
}

func readOpen(file *os.File, path string, limit int64) ([]byte, error) {
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, Error(path, err)
	case info.Mode()&fs.ModeDevice != 0:
		return nil, irregular(path, info.Mode())
	case isReserved(info):
		return nil, Error(path, ErrInputAndOutput)
	}
	tooLarge := fmt.Errorf("%s: the file is larger than the limit of %d MiB", path, limit>>20)
	if info.Size() > limit {
		return nil, tooLarge
	}
	// A pipe has no size, so the limit applies to the reading as well.
	data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if _, err := data.ReadFrom(io.LimitReader(file, limit+1)); err != nil {
		return nil, Error(path, err)
	}
	if int64(data.Len()) > limit {
		return nil, tooLarge
	}
	return data.Bytes(), nil
}

// CheckRegular refuses a pipe, a socket or a device, without opening it. It is for a file that was
// found and not named by the user, since nobody may ever write to it. Other faults are left to Read.
func CheckRegular(path string) error {
	info, err := os.Stat(path)
	if err != nil || info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket|fs.ModeDevice) == 0 {
		return nil
	}
	return irregular(path, info.Mode())
}

// ReadRegular is Read for a file that must pass CheckRegular.
func ReadRegular(path string, limit int64) ([]byte, error) {
	if err := CheckRegular(path); err != nil {
		return nil, err
	}
	return Read(path, limit)
}

func irregular(path string, mode fs.FileMode) error {
	kind := "device"
	switch {
	case mode&fs.ModeNamedPipe != 0:
		kind = "pipe"
	case mode&fs.ModeSocket != 0:
		kind = "socket"
	}
	return fmt.Errorf("%s: it is a %s, not a regular file", path, kind)
}

// ReadText is Read for text, which it returns as UTF-8 with no byte order mark.
func ReadText(path string, limit int64) ([]byte, error) {
	data, err := Read(path, limit)
	if err != nil {
		return nil, err
	}
	text, err := Text(data)
	return text, Error(path, err)
}

// Text returns the contents of a text file as UTF-8 with no byte order mark.
func Text(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	return text, err
}

// Write replaces a file with data, making its directory if need be. A reader,
// or a crash, finds either the old contents or the new.
func Write(path string, data []byte) error {
	return Stream(path, func(w io.Writer) error {
		w.Write(data)
		return nil
	})
}

// Stream is Write for contents that are made piece by piece. It reports the first
// write that fails, so fill need not check them. If fill fails, the file stays as it was.
func Stream(path string, fill func(io.Writer) error) error {
	target := path
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		target = resolved
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		device, err := os.OpenFile(path, os.O_WRONLY, 0) // a device or a pipe must not be replaced
		if err != nil {
			return Error(path, err)
		}
		defer device.Close()
		return pour(path, device, fill)
	}
	dir := filepath.Dir(target)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return Error(path, err)
	}
	temp, err := os.OpenFile(filepath.Join(dir, ".regress-"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return Error(path, err)
	}
	defer os.Remove(temp.Name())
	if err := cmp.Or(pour(path, temp, fill), Error(path, temp.Sync()), Error(path, temp.Close())); err != nil {
		return err
	}
	return Error(path, os.Rename(temp.Name(), target))
}

func pour(path string, file io.Writer, fill func(io.Writer) error) error {
	buffer := bufio.NewWriter(file)
	err := fill(buffer)
	return cmp.Or(Error(path, buffer.Flush()), err)
}

// Error puts path in front of err, in place of the operation and path that the
// operating system names. It returns nil if err is nil.
func Error(path string, err error) error {
	if err == nil {
		return nil
	}
	if pathErr, ok := err.(*fs.PathError); ok { // not one that is wrapped: that names another file
		err = pathErr.Err
	} else if linkErr, ok := err.(*os.LinkError); ok {
		err = linkErr.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}

// Beside resolves a path that the file at owner refers to.
func Beside(owner, path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(owner), filepath.FromSlash(path))
}
