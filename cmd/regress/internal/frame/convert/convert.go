// Package convert runs the programs that turn a tool's binary captures into text.
package convert

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/regress/regress/cmd/regress/internal/frame"
	"github.com/regress/regress/internal/files"
	"github.com/regress/regress/internal/shell"
)

// A Job is the conversion of one capture.
type Job struct {
	Extension, Output string // that the program expects of its input, and that it gives its output
	Command           func(input, output string) []string
}

// Input returns a path that the program will take: the capture's own, or that of a copy in a folder.
func (j Job) Input(source frame.Source, folder string) (string, error) {
	if !source.Gzipped && filepath.Ext(source.Path) == j.Extension {
		return filepath.Abs(source.Path)
	}
	path := filepath.Join(folder, "capture"+j.Extension)
	return path, files.Stream(path, func(w io.Writer) error {
		_, err := io.Copy(w, source)
		if errors.Is(err, io.ErrUnexpectedEOF) {
			return nil // the program judges what there is
		}
		return err
	})
}

// InFolder runs work with a temporary folder.
func InFolder(work func(folder string) error) error {
	folder, err := os.MkdirTemp("", "regress-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	return work(folder)
}

// Advise returns an error that gives a cause, and the commands to run where the conversion can be done.
func (j Job) Advise(source frame.Source, cause, where string) error {
	input := source.Path
	if source.Gzipped {
		input, where = strings.TrimSuffix(input, ".gz"), where+", after gunzip"
	}
	output := strings.TrimSuffix(input, j.Extension) + j.Output
	return fmt.Errorf("%s. Run this %s:\n  %s\nand then:\n  %s", cause, where,
		shell.Command(j.Command(input, output)...), shell.Command("regress", "lint", output))
}

// Failure explains why the program failed, with the last line that it printed.
func (j Job) Failure(source frame.Source, err error, printed string) error {
	program := j.Command("", "")[0]
	if errors.Is(err, exec.ErrNotFound) {
		return j.Advise(source, program+" converts this capture, and is not on PATH", "where it is installed")
	}
	cause := strings.TrimSpace(printed)
	cause = cause[strings.LastIndexByte(cause, '\n')+1:]
	if cause == "" && err != nil {
		cause = err.Error()
	}
	return j.Advise(source, fmt.Sprintf("%s cannot convert it (%s), so it is damaged or of another version",
		program, strings.TrimRight(cause, ".")), "where it was recorded")
}
