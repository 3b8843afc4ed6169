package report

import (
	"fmt"
	"strings"

	"github.com/regress/regress/diagnose"
	"github.com/regress/regress/internal/plaintext"
)

// Diagnosis returns each fault with its evidence and fix, and what was measured of a sweep.
func Diagnosis(d *diagnose.Diagnosis) string {
	var out strings.Builder
	switch {
	case len(d.Faults) > 0:
	case d.Changed:
		out.WriteString("FAIL  the shot is not like its golden, though no fault was found\n")
	default:
		out.WriteString("ok    no fault was found\n")
	}
	writeCauses(&out, "FAIL  ", d)
	if d.Measured != nil {
		writeMeasured(&out, d.Roughness, d.Measured)
	}
	if d.Reproduced() {
		fmt.Fprintf(&out, "\nThe nearest preset is %s, %.1f codes away.\n", d.Engine, d.Misfit)
	}
	return out.String()
}

func writeMeasured(out *strings.Builder, roughness []diagnose.Apparent, m *diagnose.Measured) {
	writeTable(out, "roughness", "looks like", roughness, func(a diagnose.Apparent) (string, float32) {
		return fmt.Sprintf("%.2f", a.Intended), a.Apparent
	})
	byRow := func(g diagnose.RowGain) (string, float32) { return fmt.Sprintf("%.2f", g.Metallic), g.Gain }
	writeTable(out, "metallic", "specular x", m.Specular, byRow)
	writeTable(out, "metallic", "diffuse x", m.Diffuse, byRow)
	writeTable(out, "degrees", "specular x", m.Angles, func(g diagnose.AngleGain) (string, float32) {
		return fmt.Sprintf("%.0f-%.0f", g.From, g.To), g.Gain
	})
	writeTable(out, "cube face", "agrees", m.Faces, func(f diagnose.FaceAgreement) (string, float32) {
		return f.Face, f.Correlation
	})
}

// writeTable writes two lines, with a column for each item.
func writeTable[T any](out *strings.Builder, heading, measure string, items []T, column func(T) (string, float32)) {
	if len(items) == 0 {
		return
	}
	above, below := fmt.Sprintf("%-10s", heading), fmt.Sprintf("%-10s", measure)
	for _, item := range items {
		label, value := column(item)
		above += fmt.Sprintf("%6s", label)
		below += fmt.Sprintf("%6.2f", value)
	}
	fmt.Fprintf(out, "\n%s\n%s\n", above, below)
}

func writeCauses(out *strings.Builder, prefix string, d *diagnose.Diagnosis) {
	if d == nil {
		return
	}
	for _, cause := range d.Faults {
		out.WriteString(prefix + cause.Name)
		if cause.Detail != "" {
			out.WriteString(" (" + plaintext.OneLine(cause.Detail) + ")")
		}
		fmt.Fprintf(out, "\n      evidence: %s\n      fix: %s\n",
			plaintext.OneLine(cause.Evidence), plaintext.OneLine(cause.Fix))
	}
	for _, note := range d.Notes {
		fmt.Fprintf(out, "      note: %s\n", plaintext.OneLine(note))
	}
}
