package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/regress/regress/internal/plaintext"
	"github.com/regress/regress/report/internal/outcome"
	"github.com/regress/regress/suite"
)

// markdownLimit is GitHub's 65,536 characters for a comment, less room for a workflow's own lines.
const markdownLimit = 60_000

// markdownWarnings is how many of a run's warnings fit in that room.
const markdownWarnings = 5

// Markdown writes a summary for a pull request: a row for each case that did not
// simply pass, worst first and as many as a comment holds, with each cause that was found.
func Markdown(w io.Writer, result suite.Result) error {
	var table, details strings.Builder
	left, told := 0, fixes{}
	for _, i := range outcome.WorstFirst(result.Cases) {
		c := result.Cases[i]
		if c.Pass && c.Status == suite.Passed {
			break
		}
		row, detail := markdownRow(c), markdownCauses(told.once(c))
		if left > 0 || table.Len()+details.Len()+len(row)+len(detail) > markdownLimit {
			left++
			continue
		}
		table.WriteString(row)
		details.WriteString(detail)
	}
	text := "### regress: " + prose(outcome.Headline(result)) + "\n"
	for i, g := range groupsOf(result) {
		if i == 0 {
			text += "\n"
		}
		text += fmt.Sprintf("- **%s**\n", prose(g.String()))
	}
	for _, warning := range result.Warnings[:min(len(result.Warnings), markdownWarnings)] {
		text += "\nWarning: " + code(warning) + "\n"
	}
	if table.Len() > 0 {
		text += "\n| case | status | margin | why |\n| --- | --- | ---: | --- |\n" + table.String()
	}
	if left > 0 {
		text += fmt.Sprintf("\n%d more are in the full report.\n", left)
	}
	_, err := io.WriteString(w, text+details.String())
	return err
}

func markdownRow(c suite.CaseResult) string {
	j, margin, why := outcome.Decisive(c), "", prose(outcome.Reason(c))
	if j.Problem == "" && j.Margin > 0 {
		margin = fmt.Sprintf("%.1f×", j.Margin)
	}
	if j.Problem != "" || outcome.Against(j) != suite.Golden { // it quotes a name
		why = code(outcome.Reason(c))
	}
	return fmt.Sprintf("| %s | %s | %s | %s |\n", code(c.Name), prose(string(c.Status)), margin, why)
}

func markdownCauses(c suite.CaseResult) (text string) {
	for _, cause := range outcome.Causes(c) {
		text += fmt.Sprintf("\n%s: **%s**\n\n- Evidence: %s\n- Fix: %s\n",
			code(c.Name), prose(outcome.CauseTitle(cause)), prose(cause.Evidence), prose(cause.Fix))
	}
	return text
}

// code sets text so that GitHub and GitLab find no mention or link in it either.
func code(text string) string {
	if text = plaintext.OneLine(text); text == "" || strings.ContainsAny(text, "`|<\\") {
		return "<code>" + prose(text) + "</code>"
	}
	return "`" + text + "`"
}

// prose escapes what means something inside a line. References work in every dialect, and in a table.
func prose(text string) string {
	var out strings.Builder
	for _, r := range plaintext.OneLine(text) {
		if strings.ContainsRune("\\`*_[]<&|~$@#", r) {
			fmt.Fprintf(&out, "&#%d;", r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
