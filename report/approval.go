package report

import (
	"slices"

	"github.com/regress/regress/internal/shell"
	"github.com/regress/regress/suite"
)

// approval returns the command that accepts a case's picture, if one would.
func approval(words []string, c suite.CaseResult) string {
	if c.Approve != nil {
		words = c.Approve
	}
	stale := slices.ContainsFunc(c.Judgements, func(j suite.Judgement) bool { return !j.Pass && j.Against == suite.Golden })
	if len(words) == 0 || c.NotKept || !(c.Status == suite.New || c.Status == suite.Changed && stale) {
		return ""
	}
	return shell.Command(shell.WithOperands(words, c.Name)...)
}
