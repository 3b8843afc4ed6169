// Package capture tells which tool wrote a file, by its content, and reads it with that tool's reader.
package capture

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/regress/regress/cmd/regress/internal/frame"
	"github.com/regress/regress/internal/files"
	"github.com/regress/regress/internal/progress"
)

// A format is a kind of file that a tool writes.
type format struct {
	tool string
	// matches is given the file's first bytes, after any gzip.
	matches func(head []byte, source frame.Source) bool
	// read returns an error that wraps io.ErrUnexpectedEOF if the file stops short, and is otherwise sound.
	read func(context.Context, frame.Source, *frame.Recorder) error
}

const headSize = 1 << 16

// A Summary is what reading a capture came to, beside its draws.
type Summary struct {
	Tool   string
	CutOff bool // the file stops short, as it does after a crash
}

// ErrNotCapture is why a file that no known tool wrote is not read.
var ErrNotCapture = errors.New("this is not a capture by RenderDoc, apitrace, GFXReconstruct or Spector.js")

// extensions are of files that are meant as captures, whatever has become of their contents.
var extensions = []string{".rdc", ".xml", ".gfxr", ".jsonl", ".gz"}

// Is reports whether a path names a capture. A pipe does not, since looking would use it up.
func Is(path string) bool {
	if files.CheckRegular(path) != nil {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	_, _, err = identify(file, path)
	extension := strings.ToLower(filepath.Ext(path))
	return !errors.Is(err, ErrNotCapture) || slices.Contains(extensions, extension)
}

// Read streams a capture's draws to a recorder.
func Read(ctx context.Context, path string, recorder *frame.Recorder) (Summary, error) {
	file, err := os.Open(path)
	if err != nil {
		return Summary{}, files.Error(path, err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return Summary{}, files.Error(path, err)
	}
	task := progress.Begin(ctx, "reading", int(info.Size()/kilobyte))
	defer task.Advance(int(info.Size() / kilobyte))
	summary, err := read(ctx, &metered{ctx: ctx, Reader: file, task: task}, path, recorder)
	return summary, files.Error(path, err)
}

func read(ctx context.Context, r io.Reader, path string, recorder *frame.Recorder) (Summary, error) {
	f, source, err := identify(r, path)
	if err != nil {
		return Summary{}, err
	}
	summary := Summary{Tool: f.tool}
	err = f.read(ctx, source, recorder)
	switch {
	case ctx.Err() != nil:
		return summary, ctx.Err()
	case errors.Is(err, io.ErrUnexpectedEOF):
		summary.CutOff = true
		return summary, nil
	}
	return summary, err
}

func identify(r io.Reader, path string) (format, frame.Source, error) {
	source := frame.Source{Path: path}
	buffered := bufio.NewReaderSize(r, headSize)
	head, _ := buffered.Peek(headSize) // a short file is no fault, and others show again later
	if bytes.HasPrefix(head, []byte("\x1f\x8b")) {
		unzipped, err := gzip.NewReader(buffered)
		if err != nil {
			return format{}, source, errors.New("its gzip header is damaged")
		}
		source.Gzipped = true
		buffered = bufio.NewReaderSize(unzipped, headSize)
	}
	if head, _ = buffered.Peek(headSize); hasByteOrderMark(head) {
		buffered = bufio.NewReaderSize(transform.NewReader(buffered, unicode.BOMOverride(transform.Nop)), headSize)
	}
	head, err := buffered.Peek(headSize)
	source.Reader = buffered
	for _, f := range formats {
		if f.matches(head, source) {
			return f, source, nil
		}
	}
	if source.Gzipped && err != nil && err != io.EOF {
		return format{}, source, errors.New("its gzip stream is damaged")
	}
	return format{}, source, ErrNotCapture
}

func hasByteOrderMark(head []byte) bool {
	return starts("\xef\xbb\xbf", "\xff\xfe", "\xfe\xff")(head, frame.Source{})
}

// starts matches a file that starts with any of some signatures.
func starts(signatures ...string) func([]byte, frame.Source) bool {
	return func(head []byte, _ frame.Source) bool {
		for _, signature := range signatures {
			if bytes.HasPrefix(head, []byte(signature)) {
				return true
			}
		}
		return false
	}
}

const kilobyte = 1 << 10

// metered reports progress through a file, and ends when its context does.
type metered struct {
	io.Reader
	ctx  context.Context
	task *progress.Task
	done int64
}

func (m *metered) Read(p []byte) (int, error) {
	if err := m.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := m.Reader.Read(p)
	m.task.Advance(int((m.done+int64(n))/kilobyte - m.done/kilobyte))
	m.done += int64(n)
	return n, err
}
