// Package report writes results for people and for programs.
package report

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/regress/regress/golden"
	"github.com/regress/regress/suite"
)

// JSON writes a result as one object.
func JSON[T any](w io.Writer, result T) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(result)
}

// Suite returns a line for each judgement, where each failure is, and a summary.
func Suite(result suite.Result) string {
	var out strings.Builder
	failed, stale := 0, false
	for _, c := range result.Cases {
		out.WriteString(Case(c))
		if !c.Pass {
			failed++
		}
		stale = stale || slices.ContainsFunc(c.Judgements, func(j suite.Judgement) bool { return !j.Pass && j.Against == suite.Golden })
	}
	if stale {
		out.WriteString("If a golden should change, look at the new picture (regress render), then run regress check --update.\n")
	}
	fmt.Fprintf(&out, "cases: %d passed, %d failed\n", len(result.Cases)-failed, failed)
	return out.String()
}

// Case is Suite for one case, with no summary.
func Case(c suite.CaseResult) string {
	var out strings.Builder
	for _, j := range c.Judgements {
		status := status(j.Pass)
		if j.Updated {
			status = "new"
		}
		fmt.Fprintf(&out, "%-4s  %s against %s: %s\n", status, c.Name, j.Against, summary(j.Verdict))
		switch {
		case j.Pass || j.Problem != "":
		case c.Roughness != nil:
			writeCells(&out, c, j.Verdict)
		default:
			writeWorst(&out, j.Verdict)
		}
	}
	out.WriteString(Findings("      warning: ", c.Findings))
	return out.String()
}

// Verdict returns a line about two pictures, and the worst regions if they fail.
func Verdict(v golden.Verdict) string {
	var out strings.Builder
	fmt.Fprintf(&out, "%-4s  %s\n", status(v.Pass), summary(v))
	writeWorst(&out, v)
	return out.String()
}

func status(pass bool) string {
	if pass {
		return "ok"
	}
	return "FAIL"
}

func summary(v golden.Verdict) string {
	switch {
	case v.Problem != "":
		return v.Problem
	case v.Pixels == 0:
		return "identical"
	case v.Limits.Level == golden.Exact:
		return fmt.Sprintf("%d pixels differ, and none may; ssim %.4f", v.Pixels, v.SSIM)
	}
	ssim, color := 1.0, 0.0
	for _, r := range v.Regions {
		ssim, color = min(ssim, r.SSIM), max(color, r.Color)
	}
	return fmt.Sprintf("ssim %.4f; worst region ssim %.3f, color %.1f (limits: %s)", v.SSIM, ssim, color, v.Limits)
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
		line(fmt.Sprintf("metallic %.3g", metallic), func(r golden.Region) string { return status(r.Pass) })
		line("  ssim", func(r golden.Region) string { return fmt.Sprintf("%.3f", r.SSIM) })
		line("  color", func(r golden.Region) string { return fmt.Sprintf("%.1f", r.Color) })
	}
	out.WriteString("\n\n")
}

func writeWorst(out *strings.Builder, v golden.Verdict) {
	const shown = 5
	failing := slices.DeleteFunc(slices.Clone(v.Regions), func(r golden.Region) bool { return r.Pass })
	if len(failing) == 0 {
		return
	}
	slices.SortStableFunc(failing, func(a, b golden.Region) int {
		return cmp.Or(cmp.Compare(b.Color, a.Color), cmp.Compare(a.SSIM, b.SSIM))
	})
	fmt.Fprintf(out, "      %d of %d regions fail; the worst:\n", len(failing), len(v.Regions))
	for _, r := range failing[:min(shown, len(failing))] {
		fmt.Fprintf(out, "      %d x %d at (%d, %d): ssim %.3f, color %.1f, %d pixels differ\n", r.Width, r.Height, r.X, r.Y, r.SSIM, r.Color, r.Pixels)
	}
}
