package renderdoc

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/regress/regress/cmd/regress/internal/frame"
	"github.com/regress/regress/cmd/regress/internal/frame/call"
	"github.com/regress/regress/internal/files"
)

// buffers are the shaders and texels of a zip.xml export. A plain XML export has none.
type buffers struct {
	archive  *zip.ReadCloser
	recorder *frame.Recorder
}

// openBuffers opens F.zip, for F.zip.xml or a gzipped copy of it.
func openBuffers(xmlPath string, recorder *frame.Recorder) (*buffers, error) {
	b := &buffers{recorder: recorder}
	path := strings.TrimSuffix(strings.TrimSuffix(xmlPath, ".gz"), ".xml")
	err := files.CheckRegular(path)
	if err == nil && strings.HasSuffix(path, ".zip") {
		b.archive, err = zip.OpenReader(path)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("its buffers cannot be read: %w", files.Error(path, err))
	}
	if b.archive == nil {
		recorder.Skip("texels and compiled shaders, which are in the .zip of a zip.xml export")
	}
	return b, nil
}

func (b *buffers) close() {
	if b.archive != nil {
		b.archive.Close()
	}
}

// open returns a buffer and its size, or nil.
func (b *buffers) open(v call.Value) (fs.File, int64) {
	if b.archive == nil || v.Kind != call.Blob {
		return nil, 0
	}
	file, err := b.archive.Open(fmt.Sprintf("%06d", v.Bits))
	if err != nil {
		b.recorder.Skip("buffers that are missing from the .zip")
		return nil, 0
	}
	info, _ := file.Stat() // that of an entry cannot fail
	return file, info.Size()
}

const (
	maxCode   = 64 << 20
	maxTexels = 1 << 20 // that are looked at, in bytes
)

// read returns a buffer's first bytes.
func (b *buffers) read(v call.Value, limit int64) []byte {
	file, _ := b.open(v)
	if file == nil {
		return nil
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, limit))
	if err != nil {
		b.recorder.Skip("buffers that are damaged in the .zip")
		return nil
	}
	return data
}

// allZeros reports whether there is a buffer, and it holds only zeros.
func (b *buffers) allZeros(v call.Value) bool {
	file, size := b.open(v)
	if file == nil {
		return false
	}
	defer file.Close()
	return nextAreZeros(file, size, false)
}

// nextAreZeros reports whether the next n bytes are all 0. It stops at one that is not, unless it must pass them all.
func nextAreZeros(r io.Reader, n int64, pass bool) bool {
	zeros := n > 0
	piece := make([]byte, min(max(n, 0), 1<<12))
	for ; n > 0 && (zeros || pass); n -= int64(len(piece)) {
		piece = piece[:min(int64(len(piece)), n)]
		if _, err := io.ReadFull(r, piece); err != nil {
			return false
		}
		zeros = zeros && slices.Max(piece) == 0
	}
	return zeros
}

// survey looks at an image whose subresources are buffers of their own. levelOf gives the level of each.
func (b *buffers) survey(image *frame.Image, format frame.Format, chunk *call.Call, levelOf func(i int) int) {
	var seen, filled frame.Levels
	i := 0
	for _, v := range chunk.Args {
		if v.Name != "SubresourceContents" {
			continue
		}
		if i == 0 {
			b.look(image, format, v)
		}
		level := frame.Level(levelOf(i))
		seen |= level
		if filled&level == 0 && (image.Levels == 1 || !b.allZeros(v)) {
			filled |= level
		}
		i++
	}
	if filled != 0 { // an image that is all zeros says nothing of its levels
		image.Zeros = seen &^ filled
	}
}

// look judges a buffer that starts with level 0.
func (b *buffers) look(image *frame.Image, format frame.Format, v call.Value) {
	if channels := format.PlainChannels(); channels > 0 {
		size := int64(image.Width) * int64(image.Height) * int64(channels)
		image.Look = frame.LookOf(b.read(v, min(size, maxTexels)), channels)
	}
}

// IsBuffers reports whether a file is the zip of an export, by the name of its first entry.
func IsBuffers(head []byte, _ frame.Source) bool {
	const nameAt = 30
	return len(head) > nameAt && bytes.HasPrefix(head, []byte("PK\x03\x04")) &&
		bytes.HasPrefix(head[nameAt:], []byte("000000"))
}
