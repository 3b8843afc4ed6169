package gfxreconstruct

import (
	"bufio"
	"bytes"
	"io"
	"regexp"
)

// mended is a conversion made into JSON. gfxrecon-convert 0.9 prints floats as C does, so that a clear to the integer
// 0xffffffff has -nan in it, and it mixes its log with its standard output.
type mended struct {
	lines   *bufio.Reader
	pending []byte
	err     error
	cutOff  bool
}

var notFinite = regexp.MustCompile(`([:,\[])(-?)(nan(\(\w*\))?|inf)\b`)

func (m *mended) Read(p []byte) (int, error) {
	for len(m.pending) == 0 && m.err == nil {
		m.next()
	}
	if len(m.pending) == 0 {
		return 0, m.err
	}
	n := copy(p, m.pending)
	m.pending = m.pending[n:]
	return n, nil
}

func (m *mended) next() {
	m.pending, m.err = m.lines.ReadSlice('\n')
	switch {
	case m.err == bufio.ErrBufferFull:
		m.err = nil
	case m.err == io.EOF && m.cutOff:
		m.err = io.ErrUnexpectedEOF
	}
	switch {
	case bytes.HasPrefix(m.pending, []byte("[gfxrecon]")):
		m.cutOff = m.cutOff || bytes.Contains(m.pending, []byte("Incomplete block"))
		m.pending = nil
	case bytes.Contains(m.pending, []byte("nan")) || bytes.Contains(m.pending, []byte("inf")):
		m.pending = notFinite.ReplaceAll(m.pending, []byte("${1}${2}1e39"))
	}
}
