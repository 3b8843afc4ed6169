// Package apitrace reads apitrace's traces of OpenGL and OpenGL ES, as its docs/FORMAT.markdown describes them.
//
// A trace holds every call and no state, so the calls go to package gl's tracker. Traces of Direct3D are refused.
package apitrace

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/regress/regress/cmd/regress/internal/frame"
	"github.com/regress/regress/cmd/regress/internal/frame/gl"
)

// Matches reports whether a file's first bytes are those of a trace. One that is named as a trace is taken for one,
// so that its damage is put into words.
func Matches(head []byte, source frame.Source) bool {
	const lengthEnd = 6
	switch {
	case strings.EqualFold(filepath.Ext(source.Path), ".trace"), bytes.HasPrefix(head, zstdMagic):
		return true
	case bytes.HasPrefix(head, snappyMagic): // in text, the length that follows would be huge
		return len(head) >= lengthEnd && binary.LittleEndian.Uint32(head[len(snappyMagic):]) <= maxChunk
	}
	stream, err := decompress(bytes.NewReader(head))
	if err != nil {
		return false
	}
	start, _ := stream.Peek(2)
	return isHeader(start)
}

var (
	openGL   = regexp.MustCompile(`^(gl|egl|wgl|CGL)[A-Z]`)
	direct3D = regexp.MustCompile(`^(I?D3D|I?Direct|IDXGI|CreateDXGI)`)
)

// Read reports a trace's draws. If the trace is cut off, it does so as far as it can, and the error is
// io.ErrUnexpectedEOF.
func Read(ctx context.Context, source frame.Source, recorder *frame.Recorder) error {
	tracker := gl.New(recorder)
	var hasOpenGL, hasDirect3D bool
	d, err := newDecoder(ctx, source, func(function string) bool {
		hasOpenGL = hasOpenGL || openGL.MatchString(function)
		hasDirect3D = hasDirect3D || direct3D.MatchString(function)
		return tracker.Wants(function)
	})
	if err != nil {
		return err
	}
	c, err := d.next()
	for ; err == nil; c, err = d.next() {
		tracker.Do(c)
	}
	switch {
	case hasDirect3D && !hasOpenGL:
		return errors.New("this is apitrace's trace of Direct3D, and only those of OpenGL are read; " +
			"capture Direct3D 11 with RenderDoc")
	case err == io.EOF:
		return nil
	}
	return err
}
