package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/regress/regress/internal/junit"
	"github.com/regress/regress/internal/plaintext"
	"github.com/regress/regress/report/internal/outcome"
	"github.com/regress/regress/suite"
)

// JUnit writes a result as the XML that CI systems read, with a test for each
// case. A broken case is an error, and an unused golden that does not fail is skipped.
func JUnit(w io.Writer, result suite.Result) error {
	var tests []junit.Test
	for _, c := range result.Cases {
		test := junit.Test{Name: plaintext.OneLine(c.Name), Class: "regress"}
		text := junitText(result, c)
		switch {
		case !c.Pass && c.Status == suite.Broken:
			test.Error = &junit.Outcome{Type: string(c.Status), Message: outcome.Reason(c), Text: text}
		case !c.Pass:
			test.Failure = &junit.Outcome{Type: string(c.Status), Message: outcome.Reason(c), Text: text}
		case c.Status == suite.Unused:
			test.Skipped = &junit.Outcome{Message: outcome.Reason(c)}
		default:
			test.Output = text
		}
		tests = append(tests, test)
	}
	output := ""
	for _, g := range groupsOf(result) {
		output += junit.Inert(g.String()) + "\n"
	}
	for _, warning := range result.Warnings {
		output += "warning: " + junit.Inert(warning) + "\n"
	}
	return junit.Write(w, tests, output)
}

func junitText(result suite.Result, c suite.CaseResult) string {
	var text strings.Builder
	for _, cause := range outcome.Causes(c) {
		fmt.Fprintf(&text, "cause: %s\n  evidence: %s\n  fix: %s\n",
			outcome.CauseTitle(cause), cause.Evidence, cause.Fix)
	}
	command := approval(result.Approve, c)
	c.Name, c.Diagnosis = plaintext.OneLine(c.Name), nil
	text.WriteString(Case(c))
	if command != "" {
		fmt.Fprintf(&text, "To accept it: %s\n", command)
	}
	return junit.InertLines(text.String())
}
