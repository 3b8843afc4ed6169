package report

import (
	"slices"

	"github.com/regress/regress/internal/shell"
	"github.com/regress/regress/report/internal/page"
	"github.com/regress/regress/suite"
)

// isApprovable reports whether a case would pass against its golden if its picture took the golden's place.
func isApprovable(c suite.CaseResult) bool {
	failsGolden := func(j suite.Judgement) bool { return !j.Pass && j.Against == suite.Golden }
	return c.Status == suite.New || c.Status == suite.Changed && slices.ContainsFunc(c.Judgements, failsGolden)
}

// approvalStart returns the words that a case's name follows in the command that accepts its picture, if one would.
func approvalStart(words []string, c suite.CaseResult) []string {
	switch {
	case !isApprovable(c) || c.NotKept:
		return nil
	case c.Approve != nil:
		return c.Approve
	}
	return words
}

// approval returns that command, or nothing.
func approval(words []string, c suite.CaseResult) string {
	start := approvalStart(words, c)
	if len(start) == 0 {
		return ""
	}
	return shell.Command(shell.WithOperands(start, c.Name)...)
}

// entryOf returns a case as the page lists it, with its command for every shell or the reason that it has none.
func entryOf(result *suite.Result, c suite.CaseResult) page.Entry {
	entry := page.NewEntry(c)
	switch start := approvalStart(result.Approve, c); {
	case len(start) > 0:
		words := shell.WithOperands(start, c.Name)
		between := words[len(start) : len(words)-1]
		entry.Approval = map[shell.Shell]page.Approval{}
		for _, s := range shell.All {
			parts := page.Approval{Start: s.Join(start...), EndOfFlags: s.Join(between...), Name: s.Quote(c.Name)}
			entry.Approval[s] = parts
		}
	case !isApprovable(c):
	case c.NotKept:
		entry.Advice = "This picture could not be kept, so it is not pending. The warnings say why."
	case result.Overridden:
		entry.Advice = "This picture was drawn under a fault or an override, so it cannot be approved."
	default:
		entry.Advice = "To accept this picture, run again with --pending DIR. " +
			"The page then has its command, and regress review --dir DIR accepts it with a click."
	}
	return entry
}
