package suite

import (
	"slices"
	"strings"
	"testing"

	"github.com/regress/regress/golden"
)

func TestAWrongSizeUsesUpNoDiagnosisAndTheRestAreToldWhy(t *testing.T) {
	changed := func(v golden.Verdict) CaseResult {
		return CaseResult{Status: Changed, Judgements: []Judgement{{Verdict: v}}}
	}
	cases := []CaseResult{
		changed(golden.Verdict{Margin: 2}), changed(golden.Fail("size", golden.Limits{})),
		changed(golden.Verdict{Margin: 3}),
	}
	options := Options{Diagnose: 1}
	if order := options.worstSweeps(cases, worstChanged(cases)); !slices.Equal(order, []int{2}) {
		t.Errorf("the cases %v are searched", order)
	}
	if !strings.Contains(cases[0].NotSearched, "--diagnose 2") ||
		cases[1].NotSearched == "" || cases[2].NotSearched != "" {
		t.Errorf("the reasons are %q, %q and %q", cases[0].NotSearched, cases[1].NotSearched, cases[2].NotSearched)
	}
}
