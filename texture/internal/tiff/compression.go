package tiff

import (
	"bytes"
	"errors"
	"io"

	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
)

// An opener returns the stream of a block's bytes. It may reuse the last one that it returned.
type opener func(stored *bytes.Reader) (io.Reader, error)

// A scheme is a kind of compression.
type scheme struct {
	ratio    int  // the most that it can expand
	predicts bool // it obeys the Predictor tag
	open     func() (_ opener, done func())
}

var schemes = map[int]scheme{
	1:     {1, false, stateless(func(r *bytes.Reader) io.Reader { return r })},
	5:     {4096 * 8 / 12, true, stateless(newLZW)},
	8:     {1032, true, openDeflate},
	32773: {64, false, stateless(newPackBits)},
	32946: {1032, true, openDeflate},
	50000: {1 << 15, true, openZstd},
}

func stateless(open func(*bytes.Reader) io.Reader) func() (opener, func()) {
	return func() (opener, func()) {
		return func(r *bytes.Reader) (io.Reader, error) { return open(r), nil }, func() {}
	}
}

func openDeflate() (opener, func()) {
	var stream io.Reader
	return func(r *bytes.Reader) (_ io.Reader, err error) {
		if stream != nil {
			return stream, stream.(zlib.Resetter).Reset(r, nil)
		}
		stream, err = zlib.NewReader(r)
		return stream, err
	}, func() {}
}

func openZstd() (opener, func()) {
	const maxWindow = 128 << 20
	// Only a bad option makes an error.
	stream, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
	return func(r *bytes.Reader) (io.Reader, error) { return stream, stream.Reset(r) }, stream.Close
}

// A pieceReader reads from a function that gives a few bytes at a time.
type pieceReader struct {
	next  func() ([]byte, error)
	piece []byte
}

func (r *pieceReader) Read(dst []byte) (n int, err error) {
	for n < len(dst) && err == nil {
		if len(r.piece) == 0 {
			r.piece, err = r.next()
		}
		copied := copy(dst[n:], r.piece)
		n, r.piece = n+copied, r.piece[copied:]
	}
	return n, err
}

// newPackBits follows TIFF 6.0, section 9.
func newPackBits(stored *bytes.Reader) io.Reader {
	var run [128]byte
	return &pieceReader{next: func() ([]byte, error) {
		header, err := stored.ReadByte()
		count := int(int8(header))
		switch {
		case err != nil || count == -128:
			return nil, err
		case count >= 0:
			n, err := stored.Read(run[:count+1])
			return run[:n], err
		}
		value, err := stored.ReadByte()
		if err != nil {
			return nil, err
		}
		for i := range 1 - count {
			run[i] = value
		}
		return run[:1-count], nil
	}}
}

const (
	lzwClear, lzwEnd, lzwFirst = 256, 257, 258
	lzwNarrowest, lzwWidest    = 9, 12
)

// An lzw follows TIFF 6.0, section 13. Package compress/lzw cannot, since TIFF widens its codes one code sooner.
type lzw struct {
	stored      *bytes.Reader
	window      uint32
	held, width int
	history     []byte // all that was decoded since the table was cleared
	// starts has where each code's string went in history. Entry i of the table is string i and one more byte.
	starts []int
}

func newLZW(stored *bytes.Reader) io.Reader {
	return &pieceReader{next: (&lzw{stored: stored, width: lzwNarrowest}).next}
}

func (z *lzw) code() (int, error) {
	for z.held < z.width {
		b, err := z.stored.ReadByte()
		if err != nil {
			return 0, err
		}
		z.window, z.held = z.window<<8|uint32(b), z.held+8
	}
	z.held -= z.width
	return int(z.window >> z.held & (1<<z.width - 1)), nil
}

func (z *lzw) next() ([]byte, error) {
	code, err := z.code()
	switch {
	case err != nil:
		return nil, err
	case code == lzwEnd:
		return nil, io.EOF
	case code == lzwClear:
		z.history, z.starts, z.width = z.history[:0], z.starts[:0], lzwNarrowest
		return nil, nil
	case code-lzwFirst >= len(z.starts) || len(z.starts) > 2<<lzwWidest:
		return nil, errors.New("a code is not in the LZW table")
	}
	start := len(z.history)
	z.starts = append(z.starts, start)
	if code < lzwClear {
		z.history = append(z.history, byte(code))
	} else {
		from, to := z.starts[code-lzwFirst], z.starts[code-lzwFirst+1]
		z.history = append(z.history, z.history[from:to]...)
		z.history = append(z.history, z.history[to]) // which may be the first of the bytes just added
	}
	if lzwFirst+len(z.starts) >= 1<<z.width && z.width < lzwWidest {
		z.width++
	}
	return z.history[start:], nil
}
