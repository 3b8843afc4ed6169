package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/regress/regress/internal/store"
)

// A usage is what a run made of one test's goldens.
type usage struct {
	slot   store.Slot
	unused bool       // the test has no picture, or no case
	paired bool       // a picture was judged against a golden that was there already
	common *Judgement // as for a match: the variant's golden is needless
}

func (m match) usage(slot store.Slot) usage {
	return usage{slot: slot, paired: m.status == Passed || m.status == Changed, common: m.common}
}

// unusedCase returns the result for a golden that nothing is judged against.
func unusedCase(slot store.Slot) CaseResult {
	t := target{against: Golden, file: slot.Judged(), slot: slot}
	j := t.unscored("nothing is judged against this golden")
	j.Pass = true
	return CaseResult{Name: slot.Name, Pass: true, Status: Unused, Judgements: []Judgement{j}}
}

// prune deletes the unused and the needless goldens, if it is asked to, and tells their cases so.
// If the caller has a doubt, or the run looks mistaken, it deletes nothing and returns a warning.
func (o *Options) prune(cases []CaseResult, usages []usage, doubt string) (warnings []string, err error) {
	if !o.Prune || !slices.ContainsFunc(usages, func(u usage) bool { return u.unused || u.common != nil }) {
		return nil, nil
	}
	if doubt = cmp.Or(doubt, whyRunCannotPrune(cases, usages)); doubt != "" {
		return []string{"nothing was pruned, because " + doubt}, nil
	}
	for i, u := range usages {
		switch {
		case u.unused:
			cases[i] = unusedCase(u.slot)
			cases[i].Pruned, cases[i].Judgements[0].Problem = true, "this golden was unused, and is now deleted"
			err = u.slot.Prune()
		case u.common != nil && cases[i].Status == Passed:
			m := match{common: u.common}
			err = m.dropOwn(u.slot)
			if cases[i].Actual == cases[i].Judgements[0].File {
				cases[i].Actual = ""
			}
			cases[i].Judgements[0] = m.Judgement
		}
		if err != nil {
			return nil, err
		}
	}
	return nil, nil
}

// whyRunCannotPrune says why a run does not prove that a golden is unused. It is empty if the run does.
func whyRunCannotPrune(cases []CaseResult, usages []usage) string {
	if !slices.ContainsFunc(usages, func(u usage) bool { return u.paired }) {
		return "no picture pairs with a golden"
	}
	for i, c := range cases {
		if !c.Pass && !usages[i].unused {
			return fmt.Sprintf("%s is %s: only a run that passes prunes", c.Name, c.Status)
		}
	}
	return ""
}

// dropStale deletes the pending pictures of tests that are gone, which only a whole run can tell. The
// directory may hold other suites' and other variants' pictures too: slotOf gives this run's slot for one.
func (o *Options) dropStale(
	ctx context.Context, dir string, usages []usage, slotOf func(store.Slot) store.Slot,
) []string {
	if dir == "" || o.Partial || o.Shard.Count > 1 {
		return nil
	}
	waiting, err := store.Waiting(ctx, dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	made := map[string]bool{}
	for _, u := range usages {
		made[u.slot.Name] = !u.unused
	}
	for _, s := range waiting {
		if !made[s.Name] && s.Variant == o.variant() {
			err = cmp.Or(err, slotOf(s).Clear()) // which leaves one that waits for another golden
		}
	}
	if err != nil {
		return []string{"the pending pictures of tests that are gone may remain: " + err.Error()}
	}
	return nil
}
