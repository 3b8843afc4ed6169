package page

import (
	"encoding/json"
	"fmt"
	"io"

	"github.com/regress/regress/internal/outcome"
	"github.com/regress/regress/suite"
)

// An Entry is what the page knows of a case before it is opened.
type Entry struct {
	suite.CaseResult
	Label    string   `json:"label"`
	Reason   string   `json:"reason"`
	Decisive int      `json:"decisive"` // the judgement to show first
	Command  string   `json:"command"`
	Limits   []string `json:"limits"` // of each judgement, in words
	Detail   detail   `json:"detail"` // empty if the page holds no exhibit of it
}

// NewEntry words a case.
func NewEntry(c suite.CaseResult) Entry {
	entry := Entry{
		CaseResult: c,
		Label:      outcome.OneLine(c.Name),
		Reason:     outcome.Reason(c),
		Decisive:   outcome.DecisiveIndex(c),
	}
	for _, j := range c.Judgements {
		entry.Limits = append(entry.Limits, j.Limits.String())
	}
	return entry
}

// WriteCase writes an entry and then its exhibit, if it has one. The page parses that only when the case is opened.
func WriteCase(w io.Writer, c suite.CaseResult, command string, e *Exhibit) error {
	entry := NewEntry(c)
	entry.Command = command
	if e == nil {
		return writeData(w, "entry", entry)
	}
	entry.Detail = e.Detail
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
