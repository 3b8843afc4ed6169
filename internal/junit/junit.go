// Package junit writes the XML that CI systems read.
package junit

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/regress/regress/internal/plaintext"
)

// A Test has at most one of Skipped, Error and Failure.
type Test struct {
	Name    string   `xml:"name,attr"`
	Class   string   `xml:"classname,attr"`
	Time    int      `xml:"time,attr"` // not measured, but some readers need it
	Skipped *Outcome `xml:"skipped"`
	Error   *Outcome `xml:"error"`
	Failure *Outcome `xml:"failure"`
	Output  string   `xml:"system-out,omitempty"`
}

// An Outcome says why a test did not pass.
type Outcome struct {
	Type    string `xml:"type,attr,omitempty"`
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

type suite struct {
	XMLName  xml.Name `xml:"testsuite"`
	Name     string   `xml:"name,attr"`
	Count    int      `xml:"tests,attr"`
	Failures int      `xml:"failures,attr"`
	Errors   int      `xml:"errors,attr"`
	Skipped  int      `xml:"skipped,attr"`
	Time     int      `xml:"time,attr"`
	Tests    []Test   `xml:"testcase"`
	Output   string   `xml:"system-out,omitempty"`
}

// Write writes one suite of tests, with the output that belongs to none of them.
func Write(w io.Writer, tests []Test, output string) error {
	all := suite{Name: "regress", Count: len(tests), Tests: tests, Output: output}
	for _, test := range tests {
		switch {
		case test.Error != nil:
			all.Errors++
		case test.Failure != nil:
			all.Failures++
		case test.Skipped != nil:
			all.Skipped++
		}
	}
	text, err := xml.MarshalIndent(all, "  ", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s<testsuites>\n%s\n</testsuites>\n", xml.Header, text)
	}
	return err
}

// Inert makes text one line, and breaks the mark after which Jenkins and GitLab would attach a file.
func Inert(line string) string {
	return strings.ReplaceAll(plaintext.OneLine(line), "[[ATTACHMENT|", "[[ ATTACHMENT|")
}

// InertLines is Inert for each line of a text.
func InertLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = Inert(line)
	}
	return strings.Join(lines, "\n")
}
