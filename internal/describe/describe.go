// Package describe puts lookups, textures and audits into words and JSON, for the command line.
package describe

import (
	"fmt"
	"strings"

	"github.com/regress/regress/sampler"
)

// Status returns the word that starts a line of results.
func Status(pass bool) string {
	if pass {
		return "ok"
	}
	return "FAIL"
}

// Findings returns a line for each finding, after a prefix, and one for its fix.
func Findings(prefix string, findings []sampler.Finding) string {
	var out strings.Builder
	for _, f := range findings {
		if fmt.Fprintf(&out, "%s%s: %s\n", prefix, f.Name, f.Message); f.Fix != "" {
			fmt.Fprintf(&out, "%*sfix: %s\n", len(prefix)+2, "", f.Fix)
		}
	}
	return out.String()
}

// row returns a line of a table of facts.
func row(label, text string) string { return fmt.Sprintf("%-10s %s\n", label, text) }
