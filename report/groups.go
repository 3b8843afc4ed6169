package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/regress/regress/internal/plaintext"
	"github.com/regress/regress/suite"
)

// A group is a suite.Group, with its wording.
type group suite.Group

// groupsOf does not read result.Groups, which a result from an earlier release lacks.
func groupsOf(result suite.Result) (groups []group) {
	for _, g := range suite.GroupByCause(result.Cases) {
		groups = append(groups, group(g))
	}
	return groups
}

// String gives a line such as "187 pictures: srgb-encode-missing".
func (g group) String() string {
	if len(g.Cases) == 1 {
		return "1 picture: " + plaintext.OneLine(g.Cause)
	}
	return fmt.Sprintf("%d pictures: %s", len(g.Cases), plaintext.OneLine(g.Cause))
}

// examples lists the first few cases, each set by quote.
func (g group) examples(quote func(string) string) string {
	const shown = 3
	var names []string
	for _, name := range g.Cases[:min(shown, len(g.Cases))] {
		names = append(names, quote(name))
	}
	if len(g.Cases) > shown {
		names = append(names, fmt.Sprintf("and %d more", len(g.Cases)-shown))
	}
	return strings.Join(names, ", ")
}

// fixes are those that a report has given so far.
type fixes map[string]bool

// once returns a case in which a fix that was given already is only pointed to.
func (told fixes) once(c suite.CaseResult) suite.CaseResult {
	if c.Diagnosis == nil {
		return c
	}
	d := *c.Diagnosis
	d.Faults = slices.Clone(d.Faults)
	for i, fault := range d.Faults {
		if told[fault.Fix] {
			d.Faults[i].Fix = "as above"
		}
		told[fault.Fix] = true
	}
	c.Diagnosis = &d
	return c
}
