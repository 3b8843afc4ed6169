package frame

import (
	"strings"
	"unicode"
)

// Printable returns a name from a capture as one short line that a terminal shows as it is.
func Printable(name string) string {
	const longest = 200
	if len(name) > longest {
		name = name[:longest] + "..."
	}
	return strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return '?'
		}
		return r
	}, name)
}
