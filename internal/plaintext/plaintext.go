// Package plaintext holds the pieces of wording that reports and commands share.
package plaintext

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/regress/regress/sampler"
)

// OneLine spells out the characters that cannot be seen, as Go would.
func OneLine(text string) string {
	var out strings.Builder
	for _, r := range text {
		if strconv.IsGraphic(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}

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
		fmt.Fprintf(&out, "%s%s: %s\n", prefix, f.Name, f.Message)
		if f.Fix != "" {
			fmt.Fprintf(&out, "%*sfix: %s\n", len(prefix)+2, "", f.Fix)
		}
	}
	return out.String()
}
