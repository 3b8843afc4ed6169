package suite

import (
	"cmp"
	"slices"
)

// A Group is the failing cases that share a cause.
type Group struct {
	Cause string   `json:"cause"`
	Cases []string `json:"cases"` // their names
}

// GroupByCause returns a group for each cause among some cases, the largest first. A case with two is in both.
func GroupByCause(cases []CaseResult) (groups []Group) {
	byCause := map[string][]string{}
	for _, c := range cases {
		if c.Pass || c.Diagnosis == nil {
			continue
		}
		for _, fault := range c.Diagnosis.Faults {
			byCause[fault.Name] = append(byCause[fault.Name], c.Name)
		}
	}
	for cause, names := range byCause {
		groups = append(groups, Group{cause, slices.Compact(names)})
	}
	slices.SortFunc(groups, func(a, b Group) int {
		return cmp.Or(len(b.Cases)-len(a.Cases), cmp.Compare(a.Cause, b.Cause))
	})
	return groups
}
