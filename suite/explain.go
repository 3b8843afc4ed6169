package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/regress/regress/diagnose"
	"github.com/regress/regress/internal/files"
	"github.com/regress/regress/internal/progress"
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

// worstSweeps returns as many of some changed sweeps as are to be searched, and tells the others why they are not.
func (o *Options) worstSweeps(cases []CaseResult, sweeps []int) (order []int) {
	var beyond []int
	for _, i := range sweeps {
		switch {
		case !cases[i].isScored():
			cases[i].NotSearched = "it cannot be compared with its golden pixel by pixel"
		case len(order) < o.Diagnose:
			order = append(order, i)
		default:
			beyond = append(beyond, i)
		}
	}
	for _, i := range beyond {
		cases[i].NotSearched = fmt.Sprintf(
			"only the worst %d of the %d changed sweeps are; --diagnose %[2]d searches all",
			len(order), len(order)+len(beyond))
	}
	return order
}

// isScored reports whether a case failed by its scores. One that failed by its size needs no diagnosis.
func (c CaseResult) isScored() bool {
	return slices.ContainsFunc(c.Judgements, func(j Judgement) bool { return !j.Pass && j.Problem == "" })
}

// explainCases diagnoses the worst sweeps among the entries' results.
func (o *Options) explainCases(ctx context.Context, entries []entry, cases []CaseResult) error {
	var sweeps []int
	examiners := map[int]*diagnose.Examiner{}
	for _, i := range worstChanged(cases) {
		// The case is loaded without the overrides, since they are the fault that the diagnosis should find.
		intended, err := scene.Load(entries[i].file)
		if err != nil {
			continue // the file is valid only with the overrides
		}
		if examiner, err := diagnose.NewExaminer(intended); err == nil { // it is a plain sweep
			sweeps, examiners[i] = append(sweeps, i), examiner
		} else if intended.IsSweep() {
			cases[i].NotSearched = err.Error()
		}
	}
	order := o.worstSweeps(cases, sweeps)
	return explainEach(ctx, cases, order, func(i int) (*diagnose.Diagnosis, error) {
		defer delete(examiners, i) // which frees all that it has baked
		return o.explainCase(ctx, examiners[i], entries[i], cases[i].Judgements[0])
	})
}

// explainEach diagnoses some cases as sweeps. Each already has the cause that its two pictures alone show.
func explainEach(
	ctx context.Context, cases []CaseResult, order []int, explain func(i int) (*diagnose.Diagnosis, error),
) error {
	task := progress.Begin(ctx, "diagnosing", len(order))
	for _, i := range order {
		sweep, err := explain(i)
		if err != nil && !errors.Is(err, diagnose.ErrGoldenIsNotTheSweep) {
			return err
		}
		if sweep != nil && len(sweep.Faults) > 0 && (namesAFault(sweep) || !namesAFault(cases[i].Diagnosis)) {
			cases[i].Diagnosis = sweep
		}
		task.Advance(1)
	}
	return nil
}

func namesAFault(d *diagnose.Diagnosis) bool {
	return d != nil && slices.ContainsFunc(d.Faults, func(c diagnose.Cause) bool { return c.Name != diagnose.Unknown })
}

// explainCase diagnoses one sweep, and returns nil if nothing is learnt. A case that fails only against references is
// diagnosed with no golden, because a reference is another renderer's picture.
func (o *Options) explainCase(
	ctx context.Context, examiner *diagnose.Examiner, e entry, first Judgement,
) (d *diagnose.Diagnosis, err error) {
	picture, _, err := draw(ctx, o.Renderer, e.scene)
	if err != nil {
		return nil, err
	}
	var good image.Image
	if first.Against == Golden && !first.Pass {
		good, _ = loadFound(first.File) // the judgement has said so, if it cannot be read
	}
	if good != nil {
		d, err = examiner.DiagnoseChange(ctx, good, picture)
	} else {
		d, err = examiner.Diagnose(ctx, picture)
	}
	// When no model fits and no fault is named, the diagnosis only advises checking the panorama and the camera. Those
	// are right in a case that regress drew itself, so it is dropped.
	if err == nil && d.Measured == nil && !namesAFault(d) {
		return nil, nil
	}
	return d, err
}

// explainPairs diagnoses the worst sweeps among the pairs' results.
func (o *Options) explainPairs(ctx context.Context, pairs []pair, cases []CaseResult) error {
	var plain, framed []int
	for _, i := range worstChanged(cases) {
		if cmp.Or(files.CheckRegular(pairs[i].file), files.CheckRegular(pairs[i].actual)) != nil {
			continue // a pipe cannot be read again
		}
		if pairs[i].isSweep {
			plain = append(plain, i)
		} else if o.FindSweeps && cases[i].isScored() {
			framed = append(framed, i)
		}
	}
	order := append(o.worstSweeps(cases, plain), framed...)
	order = order[:max(0, min(o.Diagnose, len(order)))]
	return explainEach(ctx, cases, order, func(i int) (*diagnose.Diagnosis, error) {
		want, got, wantErr, gotErr := pairs[i].load()
		if err := cmp.Or(wantErr, gotErr); err != nil {
			return nil, err
		}
		return o.Examiner.DiagnoseChange(ctx, want, got)
	})
}
