// Package table reads columns of numbers from CSV as people and spreadsheets save it.
package table

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/regress/regress/internal/enum"
	"github.com/regress/regress/internal/files"
)

// MaxBytes limits a file: some five million lookups.
const MaxBytes = 256 << 20

// headerSearch is how many lines of titles and notes may come before the header.
const headerSearch = 100

// A Table is the known columns of a file, by name.
type Table struct {
	Columns map[string][]float32
	Lines   []int // of each row
}

// Read reads a file. Its header is the first line that has two of the names,
// with commas, semicolons, tabs, bars or spaces between, or else the first that has one.
// Names maps each way to write a column's name, in lower case, to that name.
func Read(path string, names map[string]string) (*Table, error) {
	text, err := files.ReadText(path, MaxBytes)
	if err != nil {
		return nil, err
	}
	return Parse(path, text, names)
}

// Parse is Read for a file in memory.
func Parse(path string, text []byte, names map[string]string) (*Table, error) {
	text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	var lone *parser // for a line with one name, which is the header only if there is no other
	for skipped := 0; skipped < headerSearch && len(text) > 0; skipped++ {
		line, rest, _ := bytes.Cut(text, []byte("\n"))
		for _, separator := range ",;\t| " {
			header, _ := newReader(bytes.TrimLeft(line, "# "), separator).Read()
			known := len(slices.DeleteFunc(slices.Clone(header), func(h string) bool { return names[bare(h)] == "" }))
			if known >= 2 && (separator != ' ' || known == len(trimmed(header))) { // a title has spaces too
				text = bytes.TrimLeft(text, "# ")
				p := parser{path: path, reader: newReader(text, separator), skipped: skipped}
				return p.parse(names)
			}
			if known == 1 && lone == nil && separator != ' ' {
				lone = &parser{path: path, reader: newReader(bytes.TrimLeft(text, "# "), separator), skipped: skipped}
			}
		}
		text = rest
	}
	if lone != nil {
		return lone.parse(names)
	}
	return nil, fmt.Errorf("%s: %w", path, ErrNoHeader)
}

// ErrNoHeader says that no line names the columns.
var ErrNoHeader = errors.New("there is no header")

func bare(name string) string { return enum.Fold(strings.TrimSpace(name)) }

func newReader(text []byte, separator rune) *csv.Reader {
	r := csv.NewReader(bytes.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.LazyQuotes, r.TrimLeadingSpace = separator, -1, true, separator != '\t'
	return r
}

type parser struct {
	path    string
	reader  *csv.Reader
	skipped int  // lines before the header
	mark    byte // the decimal mark, once one is seen
}

func (p *parser) line() int {
	line, _ := p.reader.FieldPos(0)
	return line + p.skipped
}

func (p *parser) errorf(format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", p.path, p.line(), fmt.Sprintf(format, args...))
}

func blank(field string) bool { return strings.TrimSpace(field) == "" }

// trimmed drops the empty fields that spreadsheets add at the right.
func trimmed(record []string) []string {
	for len(record) > 0 && blank(record[len(record)-1]) {
		record = record[:len(record)-1]
	}
	return record
}

func (p *parser) parse(names map[string]string) (*Table, error) {
	header, err := p.reader.Read()
	if err != nil {
		return nil, files.Error(p.path, err)
	}
	header = trimmed(header)
	t, columns := &Table{Columns: map[string][]float32{}}, make([]string, len(header))
	for i, written := range header {
		if columns[i] = names[bare(written)]; columns[i] != "" && slices.Contains(columns[:i], columns[i]) {
			return nil, p.errorf("there are two columns for %s", columns[i])
		}
	}
	p.reader.ReuseRecord = true
	for {
		record, err := p.reader.Read()
		switch record = trimmed(record); {
		case err == io.EOF && len(t.Lines) == 0:
			return nil, fmt.Errorf("%s: there are no rows under the header", p.path)
		case err == io.EOF:
			return t, nil
		case err != nil:
			return nil, files.Error(p.path, err)
		case len(record) == 0 || record[0] == "#" || strings.HasPrefix(record[0], "# ") || slices.Equal(record, header):
			continue
		case len(record) > len(header):
			return nil, p.errorf(
				"%d values under %d columns; a decimal comma needs quotes, or semicolons between values",
				len(record), len(header))
		}
		for i, name := range columns {
			if name == "" {
				continue
			}
			if i >= len(record) || blank(record[i]) {
				return nil, p.errorf("%s is empty", name)
			}
			x, err := p.number(record[i])
			if err != nil {
				return nil, p.errorf("%s: %s %v", name, enum.Quote(record[i]), err)
			}
			t.Columns[name] = append(t.Columns[name], x)
		}
		t.Lines = append(t.Lines, p.line())
	}
}

var typography = strings.NewReplacer(",", ".", "−", "-", "∞", "inf", "-nan", "nan")

func (p *parser) number(field string) (float32, error) {
	if i := strings.IndexAny(field, ".,"); i >= 0 {
		if p.mark != 0 && p.mark != field[i] {
			return 0, fmt.Errorf("has the decimal mark %q, but earlier numbers have %q", field[i], p.mark)
		}
		p.mark = field[i]
	}
	x, err := strconv.ParseFloat(typography.Replace(strings.TrimSpace(field)), 32)
	if err != nil && !errors.Is(err, strconv.ErrRange) {
		return 0, errors.New("is not a number")
	}
	return float32(x), nil
}
