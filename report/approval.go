package report

import (
	"slices"
	"strings"

	"github.com/regress/regress/internal/store"
	"github.com/regress/regress/suite"
)

// approval returns the POSIX shell command that accepts a case's picture, if one would.
func approval(words []string, c suite.CaseResult) string {
	if c.Approve != nil {
		words = c.Approve
	}
	stale := slices.ContainsFunc(c.Judgements, func(j suite.Judgement) bool { return !j.Pass && j.Against == suite.Golden })
	if len(words) == 0 || !(c.Status == suite.New || c.Status == suite.Changed && stale) {
		return ""
	}
	words = slices.Clone(words)
	if strings.HasPrefix(c.Name, "-") && !slices.Contains(words, "--") {
		words = append(words, "--")
	}
	return store.Command(append(words, c.Name)...)
}
