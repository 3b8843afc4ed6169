package report

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/regress/regress/internal/outcome"
	"github.com/regress/regress/suite"
)

type junitSuite struct {
	XMLName  xml.Name    `xml:"testsuite"`
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Time     int         `xml:"time,attr"` // not measured, but some readers need it
	Cases    []junitCase `xml:"testcase"`
	Output   string      `xml:"system-out,omitempty"` // the failures by their cause, and the run's warnings
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Time    int           `xml:"time,attr"`
	Skipped *junitOutcome `xml:"skipped"`
	Error   *junitOutcome `xml:"error"`
	Failure *junitOutcome `xml:"failure"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitOutcome struct {
	Type    suite.Status `xml:"type,attr,omitempty"`
	Message string       `xml:"message,attr"`
	Text    string       `xml:",chardata"`
}

// JUnit writes a result as the XML that CI systems read, with a test for each
// case. A broken case is an error, and an unused golden that does not fail is skipped.
func JUnit(w io.Writer, result suite.Result) error {
	all := junitSuite{Name: "regress", Tests: len(result.Cases)}
	for _, c := range result.Cases {
		test := junitCase{Name: outcome.OneLine(c.Name), Class: "regress"}
		switch {
		case !c.Pass && c.Status == suite.Broken:
			test.Error = &junitOutcome{c.Status, outcome.Reason(c), junitText(result, c)}
			all.Errors++
		case !c.Pass:
			test.Failure = &junitOutcome{c.Status, outcome.Reason(c), junitText(result, c)}
			all.Failures++
		case c.Status == suite.Unused:
			test.Skipped = &junitOutcome{Message: outcome.Reason(c)}
			all.Skipped++
		default:
			test.Output = junitText(result, c)
		}
		all.Cases = append(all.Cases, test)
	}
	for _, g := range groupsOf(result) {
		all.Output += inert(g.String()) + "\n"
	}
	for _, warning := range result.Warnings {
		all.Output += "warning: " + inert(warning) + "\n"
	}
	text, err := xml.MarshalIndent(all, "  ", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s<testsuites>\n%s\n</testsuites>\n", xml.Header, text)
	}
	return err
}

func junitText(result suite.Result, c suite.CaseResult) string {
	var text strings.Builder
	for _, cause := range outcome.Causes(c) {
		fmt.Fprintf(&text, "cause: %s\n  evidence: %s\n  fix: %s\n",
			outcome.CauseTitle(cause), cause.Evidence, cause.Fix)
	}
	command := approval(result.Approve, c)
	c.Name, c.Diagnosis = outcome.OneLine(c.Name), nil
	if text.WriteString(Case(c)); command != "" {
		fmt.Fprintf(&text, "To accept it: %s\n", command)
	}
	lines := strings.Split(text.String(), "\n")
	for i, line := range lines {
		lines[i] = inert(line)
	}
	return strings.Join(lines, "\n")
}

// inert breaks the mark after which Jenkins and GitLab would attach a file.
func inert(line string) string {
	return strings.ReplaceAll(outcome.OneLine(line), "[[ATTACHMENT|", "[[ ATTACHMENT|")
}
