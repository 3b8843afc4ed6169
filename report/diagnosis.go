package report

import (
	"fmt"
	"strings"

	"github.com/regress/regress/diagnose"
	"github.com/regress/regress/internal/outcome"
)

// Diagnosis returns each fault with its evidence and fix, and how rough each column looks.
func Diagnosis(d *diagnose.Diagnosis) string {
	var out strings.Builder
	if len(d.Faults) == 0 {
		out.WriteString("ok    no fault was found\n")
	}
	writeCauses(&out, "FAIL  ", d)
	if d.Engine == "" {
		return out.String()
	}
	var intended, apparent string
	for _, column := range d.Roughness {
		intended, apparent = intended+fmt.Sprintf("%6.2f", column.Intended), apparent+fmt.Sprintf("%6.2f", column.Apparent)
	}
	fmt.Fprintf(&out, "\nroughness %s\nlooks like%s\nThe nearest preset is %s, %.1f codes away.\n", intended, apparent, d.Engine, d.Misfit)
	return out.String()
}

func writeCauses(out *strings.Builder, prefix string, d *diagnose.Diagnosis) {
	if d == nil {
		return
	}
	for _, cause := range d.Faults {
		if out.WriteString(prefix + cause.Name); cause.Detail != "" {
			out.WriteString(" (" + outcome.OneLine(cause.Detail) + ")")
		}
		fmt.Fprintf(out, "\n      evidence: %s\n      fix: %s\n", outcome.OneLine(cause.Evidence), outcome.OneLine(cause.Fix))
	}
	for _, note := range d.Notes {
		fmt.Fprintf(out, "      note: %s\n", outcome.OneLine(note))
	}
}
