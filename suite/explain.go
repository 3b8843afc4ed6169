package suite

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/regress/regress/diagnose"
	"github.com/regress/regress/golden"
	"github.com/regress/regress/scene"
)

// margin is the largest among a case's judgements.
func (c CaseResult) margin() (most float64) {
	for _, j := range c.Judgements {
		most = max(most, j.Margin)
	}
	return most
}

// worstChanged returns the indices of the cases that have changed, by falling margin.
func worstChanged(cases []CaseResult) (order []int) {
	for i, c := range cases {
		if c.Status == Changed {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(cases[j].margin(), cases[i].margin()) })
	return order
}

// explainCases diagnoses the worst sweeps among the entries' results.
func (o *Options) explainCases(ctx context.Context, entries []entry, cases []CaseResult) error {
	left := o.Diagnose
	for _, i := range worstChanged(cases) {
		if left <= 0 {
			break
		}
		intended, err := scene.Load(entries[i].file) // an override is what is to be found
		if err != nil {
			continue // only the overrides make it a case
		}
		examiner, err := diagnose.NewExaminer(intended)
		if err != nil {
			continue // it is no plain sweep
		}
		left--
		if cases[i].Diagnosis, err = o.explainCase(ctx, examiner, entries[i], cases[i].Judgements[0]); err != nil {
			return err
		}
	}
	return nil
}

// explainCase returns nil if nothing is learnt. Another renderer's picture is no golden, so
// a case that fails only against references is judged against physics.
func (o *Options) explainCase(ctx context.Context, examiner *diagnose.Examiner, e entry, first Judgement) (d *diagnose.Diagnosis, err error) {
	picture, _, err := draw(ctx, o.Renderer, e.scene)
	if err != nil {
		return nil, err
	}
	if good, loadErr := golden.Load(first.File); loadErr == nil && first.Against == Golden && !first.Pass {
		d, err = examiner.DiagnoseChange(ctx, good, picture)
	} else {
		d, err = examiner.Diagnose(ctx, picture)
	}
	// An unknown cause with no fit asks whether the panorama and the camera are right, which here they are.
	if errors.Is(err, diagnose.ErrGoldenIsNotTheSweep) || err == nil && d.Engine == "" && len(d.Faults) < 2 {
		return nil, nil
	}
	return d, err
}

// explainPairs diagnoses the worst sweeps among the pairs' results.
func (o *Options) explainPairs(ctx context.Context, pairs []pair, cases []CaseResult) error {
	var plain, framed []int
	for _, i := range worstChanged(cases) {
		if pairs[i].isSweep {
			plain = append(plain, i)
		} else if o.FindSweeps {
			framed = append(framed, i)
		}
	}
	order := append(plain, framed...)
	for _, i := range order[:max(0, min(o.Diagnose, len(order)))] {
		want, got, wantErr, err := pairs[i].load()
		if err = cmp.Or(err, wantErr); err == nil {
			cases[i].Diagnosis, err = o.Examiner.DiagnoseChange(ctx, want, got)
		}
		if err != nil && !errors.Is(err, diagnose.ErrGoldenIsNotTheSweep) {
			return err
		}
	}
	return nil
}
