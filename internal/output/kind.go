package output

import (
	"bytes"
	"regexp"

	"github.com/regress/regress/internal/exr"
)

// A Kind is a sort of file that regress writes.
type Kind string

const (
	Picture   Kind = "picture"
	Page      Kind = "report"
	Result    Kind = "result"
	Markdown  Kind = "summary"
	JUnit     Kind = "JUnit file"
	Harmonics Kind = "file of harmonics"
)

// headBytes is how much of a file tells who wrote it.
const headBytes = 4096

// openings match how every release has started each kind of text. They may only ever match more.
var openings = map[Kind]*regexp.Regexp{
	Page:      regexp.MustCompile(`(?s)^<!doctype html>.*Content-Security-Policy.*<title>regress: `),
	Result:    regexp.MustCompile(`^\{\s*"version": ?\d+,\s*"pass": ?(true|false),`),
	Markdown:  regexp.MustCompile(`^### regress: `),
	JUnit:     regexp.MustCompile(`^<\?xml[^>]*>\s*<testsuites>\s*<testsuite name="regress"`),
	Harmonics: regexp.MustCompile(`^\{\s*"output": ?".*",\s*"roughness":`),
}

// starts reports whether regress could have written a file of this kind that starts with head.
func (k Kind) starts(head []byte) bool {
	if k != Picture {
		return openings[k].Match(head)
	}
	// A mark would change the bytes of every golden, so pictures are known by the habits of their encoders.
	return isOwnPNG(head) || isOwnDDS(head) || exr.LooksEncoded(head) ||
		bytes.HasPrefix(head, []byte("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y ")) ||
		bytes.HasPrefix(head, []byte("\xabKTX 20")) && bytes.Contains(head, []byte("KTXwriter\x00regress\x00"))
}

// isOwnPNG looks for pixels right after the header. At 8 bits their first
// chunk holds only zlib's two bytes, and at 16 bits those name the fastest level.
func isOwnPNG(head []byte) bool {
	const depthAt, headerEnd, srgbChunk = 24, 33, 13
	if !bytes.HasPrefix(head, []byte("\x89PNG")) || len(head) < headerEnd+srgbChunk+4 {
		return false
	}
	chunk := head[headerEnd:]
	if bytes.HasPrefix(chunk, []byte("\x00\x00\x00\x01sRGB")) {
		chunk = chunk[srgbChunk:]
	}
	if head[depthAt] == 16 {
		return bytes.HasPrefix(chunk[4:], []byte("IDAT\x78\x01"))
	}
	return bytes.HasPrefix(chunk, []byte("\x00\x00\x00\x02IDAT"))
}

// isOwnDDS looks at the reserved words, in which most tools sign their name. Ours have RGRS or nothing.
func isOwnDDS(head []byte) bool {
	const from, to = 32, 76
	if !bytes.HasPrefix(head, []byte("DDS ")) || len(head) < to {
		return false
	}
	signature := string(bytes.TrimRight(head[from:to], "\x00"))
	return signature == "" || signature == "RGRS"
}
