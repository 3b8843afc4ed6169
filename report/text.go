// Package report writes the results of packages suite and diagnose for people and
// for programs: as text, [JSON], [JUnit], [Markdown], or a directory with a page ([Write]).
//
// It judges nothing, and posts nothing anywhere. The wording and the page may change; JSON only gains fields.
package report

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/regress/regress/golden"
	"github.com/regress/regress/internal/plaintext"
	"github.com/regress/regress/internal/shell"
	"github.com/regress/regress/report/internal/outcome"
	"github.com/regress/regress/suite"
)

// JSON writes a result as one object.
func JSON[T any](w io.Writer, result T) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(result)
}

// Suite returns a line for each judgement, where each failure is, what to do next, and a summary.
func Suite(result suite.Result) string {
	var out strings.Builder
	told := fixes{}
	for _, c := range result.Cases {
		out.WriteString(Case(told.once(c)))
	}
	for _, warning := range result.Warnings {
		fmt.Fprintf(&out, "warning: %s\n", plaintext.OneLine(warning))
	}
	out.WriteString(advice(result) + outcome.Headline(result) + "\n")
	for _, g := range groupsOf(result) { // a long run's causes have scrolled away
		fmt.Fprintf(&out, "      %v (%s)\n", g, g.examples(plaintext.OneLine))
	}
	return out.String()
}

// Pair is Suite for what suite.ComparePair returns, with no name and no summary.
func Pair(result suite.Result) string {
	if len(result.Cases) != 1 || len(result.Cases[0].Judgements) != 1 {
		return Suite(result)
	}
	var out strings.Builder
	c := result.Cases[0]
	j := c.Judgements[0]
	verdict := j.Verdict.String()
	if against := outcome.Against(j); against != suite.Golden {
		verdict = "against " + against + ": " + verdict
	}
	fmt.Fprintf(&out, "%-4s  %s\n", label(c, j), plaintext.OneLine(verdict))
	writeDetails(&out, c, j)
	writeCauses(&out, "cause: ", c.Diagnosis)
	if j.FLIP != nil {
		fmt.Fprintf(&out, "flip %.4f\n", *j.FLIP)
	}
	return out.String() + advice(result)
}

// Case is Suite for one case, with no advice or summary.
func Case(c suite.CaseResult) string {
	var out strings.Builder
	for _, j := range c.Judgements {
		fmt.Fprintf(&out, "%-4s  %s against %s: %s", label(c, j), plaintext.OneLine(c.Name),
			plaintext.OneLine(outcome.Against(j)), plaintext.OneLine(j.Verdict.String()))
		if j.FLIP != nil {
			fmt.Fprintf(&out, "; flip %.4f", *j.FLIP)
		}
		out.WriteString("\n")
		writeDetails(&out, c, j)
	}
	writeCauses(&out, "      cause: ", c.Diagnosis)
	if c.NotSearched != "" {
		fmt.Fprintf(&out, "      its shading was not searched: %s\n", plaintext.OneLine(c.NotSearched))
	}
	out.WriteString(plaintext.Findings("      warning: ", c.Findings))
	return out.String()
}

func writeDetails(out *strings.Builder, c suite.CaseResult, j suite.Judgement) {
	switch {
	case j.Pass || j.Problem != "":
	case c.Roughness != nil && len(j.Regions) == len(c.Roughness)*len(c.Metallic):
		writeCells(out, c, j.Verdict)
	default:
		writeWorst(out, j)
	}
	for _, warning := range j.Warnings {
		fmt.Fprintf(out, "      warning: %s\n", plaintext.OneLine(warning))
	}
}

// advice says what to do about each kind of case that did not simply pass.
func advice(result suite.Result) (text string) {
	var stale, missing, unused, notKept bool
	for _, c := range result.Cases {
		missing, unused = missing || c.Status == suite.Missing, unused || c.Status == suite.Unused && !c.Pruned
		if c.NotKept {
			notKept = true
		} else if isApprovable(c) {
			stale = true
		}
	}
	switch {
	case !stale:
	case result.Approve != nil:
		text = "Look at the *.pending.* pictures, then accept them all, or those that you name: " +
			plaintext.OneLine(shell.Command(result.Approve...)) + "\n"
	case result.Overridden:
		text = "These pictures were drawn under a fault or an override, so they cannot be approved. " +
			"Add --report DIR to see them.\n"
	default:
		text = "Add --report DIR to see what changed. " +
			"If it is meant, add --update, or --pending DIR and then regress approve.\n"
	}
	if notKept {
		text += "Some pictures could not be kept, and are not pending: the warnings say why.\n"
	}
	if missing {
		text += "If a picture was left out on purpose, add --partial; " +
			"if its test is gone, --prune deletes its golden.\n"
	}
	if unused {
		text += "A whole run with --prune deletes the unused goldens.\n"
	}
	return text
}

func label(c suite.CaseResult, j suite.Judgement) string {
	switch {
	case j.Updated:
		return "new"
	case c.Status == suite.Unused:
		return "note"
	}
	return plaintext.Status(j.Pass)
}

func writeCells(out *strings.Builder, c suite.CaseResult, v golden.Verdict) {
	fmt.Fprintf(out, "\n      %-22s", "roughness")
	for _, roughness := range c.Roughness {
		fmt.Fprintf(out, "%7.3f", roughness)
	}
	for row, metallic := range c.Metallic {
		line := func(label string, text func(golden.Region) string) {
			fmt.Fprintf(out, "\n      %-22s", label)
			for _, cell := range v.Regions[row*len(c.Roughness):][:len(c.Roughness)] {
				fmt.Fprintf(out, "%7s", text(cell))
			}
		}
		line(fmt.Sprintf("metallic %.3g", metallic), func(r golden.Region) string { return plaintext.Status(r.Pass) })
		line("  ssim", func(r golden.Region) string { return fmt.Sprintf("%.3f", r.SSIM) })
		line("  color", func(r golden.Region) string { return fmt.Sprintf("%.1f", r.Color) })
		if limit := v.Limits.MaxShape; limit > 0 && v.Shape > limit {
			line("  shape", func(r golden.Region) string { return fmt.Sprintf("%.2f", r.Shape) })
		}
		if limit := v.Limits.MaxInk; limit > 0 && v.Ink > limit {
			line("  ink", func(r golden.Region) string { return fmt.Sprintf("%.2f", r.Ink) })
		}
	}
	out.WriteString("\n\n")
}

func writeWorst(out *strings.Builder, j suite.Judgement) {
	const shown = 5
	fmt.Fprintf(out, "      %d of %d regions fail; the worst, as X,Y,WxH:\n",
		cmp.Or(j.FailingTiles, j.Failing()), cmp.Or(j.Tiles, len(j.Regions)))
	for _, r := range j.Worst(min(shown, j.Failing())) {
		fmt.Fprintf(out, "      %s\n", r)
	}
}

// Pending returns a line for each picture that has been approved, or that would be.
func Pending(pictures []golden.Pending, approved bool) string {
	if len(pictures) == 0 {
		return "nothing is pending\n"
	}
	var out strings.Builder
	for _, p := range pictures {
		if p.Variant != "" {
			p.Name += " (" + p.Variant + ")"
		}
		line := fmt.Sprintf("%s: %s would replace %s", p.Name, p.File, p.Golden)
		if approved {
			line = fmt.Sprintf("approved %s: %s", p.Name, p.Golden)
		}
		out.WriteString(plaintext.OneLine(line) + "\n")
	}
	return out.String()
}

// Proof returns a line for each fault, and a summary.
func Proof(proof suite.Proof) string {
	var out strings.Builder
	for _, trial := range proof.Faults {
		verdict, evidence := "caught", "it changes no picture"
		if slices.Contains(proof.Untried, trial.Fault) {
			verdict, evidence = "      ", "it cannot be put into a case's own shader"
		} else if !trial.Caught {
			verdict = "MISSED"
		}
		if trial.Case != "" {
			evidence = fmt.Sprintf("%6.2fx the limit in %s against %s", trial.Margin, trial.Case, trial.Against)
		}
		fmt.Fprintf(&out, "%s  %-26s %s\n", verdict, trial.Fault, plaintext.OneLine(evidence))
	}
	if !proof.Pass {
		out.WriteString("Tighten the limits, or add a case that shows what is missed: " +
			"regress list faults says what each one does.\n")
	}
	fmt.Fprintf(&out, "faults: %d caught, %d missed", len(proof.Caught), len(proof.Missed))
	if len(proof.Untried) > 0 {
		fmt.Fprintf(&out, ", %d not tried", len(proof.Untried))
	}
	return out.String() + "\n"
}
