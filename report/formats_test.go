package report

import (
	"encoding/xml"
	"fmt"
	"html"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/suite"
)

// pipe runs a program on some input.
func pipe(t *testing.T, input, program string, args ...string) string {
	t.Helper()
	testenv.Tools(t, program)
	cmd := exec.Command(program, args...)
	cmd.Stdin = strings.NewReader(input)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v: %s", program, err, out)
	}
	return string(out)
}

// shellWords returns the words that a shell finds in a command.
func shellWords(t *testing.T, command string) []string {
	return strings.Split(strings.TrimSuffix(pipe(t, `printf '%s\0' `+command, "sh"), "\x00"), "\x00")
}

func TestApprovalSurvivesTheShell(t *testing.T) {
	result := failures(t, awkward...)
	for _, c := range result.Cases {
		want := []string{"regress", "approve", "--dir", "my pending", c.Name}
		if c.Name == "-rf" {
			want = slices.Insert(want, 4, "--")
		}
		if diff := cmp.Diff(want, shellWords(t, approval(result.Approve, c))); diff != "" {
			t.Error(diff)
		}
	}
	reference := result.Cases[0]
	reference.Judgements[0].Against = "blender"
	wantEqual(t, "the command for a failure against a reference", approval(result.Approve, reference), "")
}

// spelled returns the awkward names as a report shows them.
func spelled() (names []string) {
	for _, name := range slices.Sorted(slices.Values(awkward)) {
		escape := strings.NewReplacer("\n", `\n`, "\a", `\a`, "\x1b", `\x1b`, "\uffff", `\uffff`)
		names = append(names, escape.Replace(name))
	}
	return names
}

func TestJUnit(t *testing.T) {
	result := failures(t, slices.Sorted(slices.Values(awkward))...)
	result.Cases[0].Diagnosis = diagnosis()
	result.Cases[1].Status = suite.Broken
	result.Cases[2].Status, result.Cases[2].Pass = suite.Unused, true
	result.Cases[3].Status, result.Cases[3].Pass = suite.Passed, true
	var text strings.Builder
	testenv.Must(0, JUnit(&text, result))
	var read struct {
		Cases []struct {
			Name string `xml:"name,attr"`
		} `xml:"testsuite>testcase"`
	}
	testenv.Must(0, xml.Unmarshal([]byte(text.String()), &read))
	for i, name := range spelled() {
		wantEqual(t, "a test's name", read.Cases[i].Name, name)
	}
	failed := fmt.Sprint(len(awkward) - 3)
	for query, want := range map[string]string{
		"/testsuites/testsuite/@tests = count(//testcase[@classname])":  "true",
		"concat(//@failures, ' ', //@errors, ' ', //@skipped)":          failed + " 1 1",
		"concat(count(//failure), ' ', count(//error | //skipped))":     failed + " 2",
		"starts-with(//testcase[1]/failure/@message, 'max-lod-zero (')": "true",
		"contains(//testcase[1]/failure, 'fix: raise MaxLOD')":          "true",
		`contains(//testcase[1]/failure, '--dir "my pending" -- -rf')`:  "true",
		"contains(/, '[[ATTACHMENT|')":                                  "false",
	} {
		wantEqual(t, query, strings.TrimSpace(pipe(t, text.String(), "xmllint", "--xpath", query, "-")), want)
	}
}

func markdown(result suite.Result) string {
	var text strings.Builder
	testenv.Must(0, Markdown(&text, result))
	return text.String()
}

// TestMarkdown renders with GitHub's own parser.
func TestMarkdown(t *testing.T) {
	result := failures(t, awkward...)
	result.Cases[0].Diagnosis = diagnosis()
	result.Cases[0].Diagnosis.Faults[0].Evidence = "<b>a_b_ *c*</b>\n# d"
	page := pipe(t, markdown(result), "cmark-gfm", "--unsafe", "-e", "table", "-e", "strikethrough", "-e", "autolink")
	var names []string
	changedRow := regexp.MustCompile(`<tr>\n<td><code>([^<]*)</code></td>\n<td>changed</td>`)
	for _, row := range changedRow.FindAllStringSubmatch(page, -1) {
		names = append(names, html.UnescapeString(row[1]))
	}
	if diff := cmp.Diff(spelled(), names); diff != "" {
		t.Error(diff)
	}
	for _, part := range []string{
		"<strong>max-lod-zero (level 0 alone)</strong>",
		`<li>Evidence: &lt;b&gt;a_b_ *c*&lt;/b&gt;\n# d</li>`,
		"<li>Fix: raise MaxLOD</li>",
	} {
		wantEqual(t, part, strings.Contains(page, part), true)
	}
}

func TestMarkdownFitsAComment(t *testing.T) {
	var names []string
	for i := range 2000 {
		names = append(names, fmt.Sprint("case-", i))
	}
	result := failures(t, names...)
	result.Cases[7].Diagnosis = diagnosis()
	text := markdown(result)
	rows := strings.Count(text, "| changed |")
	if len(text) > 65536 || rows < 100 || !strings.Contains(text, fmt.Sprintf("\n%d more", 2000-rows)) {
		t.Errorf("%d bytes and %d rows, ending in %q", len(text), rows, text[len(text)-100:])
	}
}
