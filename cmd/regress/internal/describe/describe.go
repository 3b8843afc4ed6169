// Package describe puts lookups, textures and audits into words and JSON, for the command line.
package describe

import (
	"fmt"
)

// row returns a line of a table of facts.
func row(label, text string) string { return fmt.Sprintf("%-10s %s\n", label, text) }
