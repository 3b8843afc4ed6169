// Package outcome ranks and words what became of cases, for every form of report.
package outcome

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/regress/regress/diagnose"
	"github.com/regress/regress/internal/plaintext"
	"github.com/regress/regress/suite"
)

// WorstFirst returns the indices of cases: failures, then the others that did not
// simply pass, then the rest, each by falling margin and then by name.
func WorstFirst(cases []suite.CaseResult) []int {
	rank := func(c suite.CaseResult) int {
		switch {
		case !c.Pass && (c.Status == suite.Changed || c.Status == suite.Broken):
			return 0
		case !c.Pass:
			return 1
		case c.Status != suite.Passed:
			return 2
		}
		return 3
	}
	order := make([]int, len(cases))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int {
		a, b := cases[i], cases[j]
		return cmp.Or(rank(a)-rank(b), cmp.Compare(Decisive(b).Margin, Decisive(a).Margin), cmp.Compare(a.Name, b.Name))
	})
	return order
}

// Decisive returns the judgement that says the most about a case.
func Decisive(c suite.CaseResult) suite.Judgement {
	if len(c.Judgements) == 0 {
		return suite.Judgement{}
	}
	return c.Judgements[DecisiveIndex(c)]
}

func DecisiveIndex(c suite.CaseResult) (index int) {
	for i, j := range c.Judgements {
		if worst := c.Judgements[index]; worst.Pass && !j.Pass || worst.Pass == j.Pass && j.Margin > worst.Margin {
			index = i
		}
	}
	return index
}

// Headline counts the cases of each status: "3 of 9 cases failed: 2 changed, 1 new, 6 passed".
func Headline(result suite.Result) string {
	failed, counts := 0, map[suite.Status]int{}
	for _, c := range result.Cases {
		counts[c.Status]++
		if !c.Pass {
			failed++
		}
	}
	text := fmt.Sprintf("%d of %d failed", failed, len(result.Cases))
	if failed == 0 {
		text = fmt.Sprintf("%d of %[1]d passed", len(result.Cases))
	}
	var parts []string
	order := []suite.Status{suite.Changed, suite.Broken, suite.New, suite.Missing, suite.Unused, suite.Updated}
	for _, status := range order {
		if counts[status] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[status], status))
		}
	}
	if parts != nil {
		text += ": " + strings.Join(parts, ", ")
	}
	if result.Variant != "" {
		text += " (variant " + plaintext.OneLine(result.Variant) + ")"
	}
	if result.Shard != "" {
		text += " (shard " + result.Shard + ")"
	}
	return text
}

// Against names the stored picture of a judgement: a reference, "golden", or such as "added mac golden".
func Against(j suite.Judgement) string {
	name := j.Against
	if j.Variant != "" {
		name = j.Variant + " " + name
	}
	if j.Added {
		name = "added " + name
	}
	return name
}

// Reason says in one line what became of a case.
func Reason(c suite.CaseResult) string {
	var parts []string
	for _, cause := range Causes(c) {
		parts = append(parts, CauseTitle(cause))
	}
	switch j := Decisive(c); {
	case len(c.Judgements) == 0:
		parts = append(parts, string(c.Status))
	case Against(j) == suite.Golden:
		parts = append(parts, j.Verdict.String())
	default:
		parts = append(parts, "against "+Against(j)+": "+j.Verdict.String())
	}
	return plaintext.OneLine(strings.Join(parts, "; "))
}

func Causes(c suite.CaseResult) []diagnose.Cause {
	if c.Diagnosis == nil {
		return nil
	}
	return c.Diagnosis.Faults
}

func CauseTitle(cause diagnose.Cause) string {
	if cause.Detail == "" {
		return cause.Name
	}
	return cause.Name + " (" + cause.Detail + ")"
}
