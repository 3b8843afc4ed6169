package page

import (
	"encoding/json"
	"fmt"
	"image"
	"io"
	"slices"

	"github.com/regress/regress/internal/plaintext"
	"github.com/regress/regress/internal/shell"
	"github.com/regress/regress/report/internal/outcome"
	"github.com/regress/regress/suite"
)

// An Entry is what the page knows of a case before it is opened.
type Entry struct {
	suite.CaseResult
	Label    string   `json:"label"`
	Reason   string   `json:"reason"`
	Decisive int      `json:"decisive"`        // the judgement to show first
	Limits   []string `json:"limits"`          // of each judgement, in words
	Detail   detail   `json:"detail"`          // empty if the page holds no exhibit of it
	Sizes    *Sizes   `json:"sizes,omitempty"` // if they differ
	// Approval is what accepts the picture, in each shell. If nothing would, Advice may say how to get a command.
	Approval map[shell.Shell]Approval `json:"approval,omitempty"`
	Advice   string                   `json:"advice,omitempty"`
}

// An Approval is a quoted command in parts, so that the page can join those of several cases.
type Approval struct {
	Start      string `json:"start"`
	EndOfFlags string `json:"end_of_flags,omitempty"` // what must precede a name that looks like a flag
	Name       string `json:"name"`
}

// Sizes are those of a stored picture and the actual one.
type Sizes struct {
	Stored size `json:"stored"`
	Actual size `json:"actual"`
}

type size struct {
	Width  int `json:"width"`
	Height int `json:"height"`
}

// UnequalSizes returns nil if two sizes are the same.
func UnequalSizes(stored, actual image.Point) *Sizes {
	if stored == actual {
		return nil
	}
	return &Sizes{size{stored.X, stored.Y}, size{actual.X, actual.Y}}
}

// NewEntry words a case.
func NewEntry(c suite.CaseResult) Entry {
	causeless := c // the page gives the cause a box of its own
	causeless.Diagnosis = nil
	entry := Entry{
		CaseResult: c,
		Label:      plaintext.OneLine(c.Name),
		Reason:     outcome.Reason(causeless),
		Decisive:   outcome.DecisiveIndex(c),
	}
	entry.Judgements = slices.Clone(c.Judgements)
	for i, j := range c.Judgements {
		entry.Judgements[i].Against = plaintext.OneLine(outcome.Against(j)) // the page only shows it
		entry.Limits = append(entry.Limits, j.Limits.String())
	}
	return entry
}

// WriteCase writes an entry and then its exhibit, if it has one. The page parses that only when the case is opened.
func WriteCase(w io.Writer, entry Entry, e *Exhibit) error {
	if e == nil {
		return writeData(w, "entry", entry)
	}
	entry.Detail = e.Detail
	if len(e.Stored) > 0 && e.Stored[entry.Decisive].hasPicture() && e.Actual.hasPicture() {
		entry.Sizes = UnequalSizes(e.Stored[entry.Decisive].bounds().Size(), e.Actual.bounds().Size())
	}
	if err := writeData(w, "entry", entry); err != nil {
		return err
	}
	return writeData(w, "exhibit", e)
}

func writeData[T Entry | *Exhibit](w io.Writer, class string, value T) error {
	fmt.Fprintf(w, `<script type="application/json" class="%s">`, class)
	err := json.NewEncoder(w).Encode(value) // which escapes "<"
	io.WriteString(w, "</script>\n")
	return err
}
