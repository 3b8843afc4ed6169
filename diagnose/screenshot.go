// Package diagnose names what is wrong with a screenshot of the sweep
// ([Examiner]), with a texture ([Inspect]), with a prefiltered cube
// ([AuditCube]) or with a DFG table ([AuditTable]).
//
// It knows the faults of image-based lighting and of sRGB that [scene.Faults]
// lists. It explains no picture but the sweep, lit by its environment alone.
package diagnose

import (
	"context"
	"errors"
	"image"
	"sync"

	"github.com/regress/regress/diagnose/internal/fit"
	"github.com/regress/regress/golden"
	"github.com/regress/regress/scene"
)

// An Examiner diagnoses screenshots of one case. It keeps what it bakes from
// one to the next, and is safe for concurrent use.
type Examiner struct {
	intended scene.Case

	loading     sync.Mutex
	environment *fit.Environment
}

// NewExaminer takes what the screenshots are meant to show, such as [scene.Default].
// The case's turn, exposure and tone curve are then no faults, and the fixes are in the terms of its engine.
func NewExaminer(intended scene.Case) (*Examiner, error) {
	if err := intended.Check(); err != nil {
		return nil, err
	}
	if !intended.IsSweep() || intended.Light.Intensity > 0 || intended.View != scene.Default().View {
		return nil, errors.New("only the sweep can be diagnosed, lit by its environment alone")
	}
	return &Examiner{intended: intended}, nil
}

// Recognizes reports whether a picture is the sweep with no margins. It is quick, and reads no panorama.
func (e *Examiner) Recognizes(picture image.Image) bool {
	return fit.FillsPicture(picture, e.intended.Sweep)
}

// Diagnose judges a shot against physics, and tolerates what healthy engines do.
func (e *Examiner) Diagnose(ctx context.Context, shot image.Image) (*Diagnosis, error) {
	p, err := e.problem(ctx, shot)
	if err != nil {
		return nil, err
	} else if p.Shot == nil {
		return e.notTheSweep(), nil
	}
	found, err := p.Explain(ctx)
	if err != nil {
		return nil, err
	}
	return e.conclude(found, nil), nil
}

// ErrGoldenIsNotTheSweep is why a change cannot be explained.
var ErrGoldenIsNotTheSweep = errors.New("the golden is not a picture of the sweep")

// DiagnoseChange explains how a shot differs from a good one by the same engine. That is much tighter than Diagnose.
func (e *Examiner) DiagnoseChange(ctx context.Context, good, shot image.Image) (*Diagnosis, error) {
	before, err := e.problem(ctx, good)
	if err != nil {
		return nil, err
	} else if before.Shot == nil {
		return nil, ErrGoldenIsNotTheSweep
	}
	after := before
	if after.Shot = fit.Observe(shot, e.intended.Sweep); after.Shot == nil {
		return e.notTheSweep(), nil
	}
	c := change{spheres: after.Shot.Changes(before.Shot)}
	if c.gate, err = golden.Judge(good, shot, golden.Rules{}); err != nil {
		return nil, err
	}
	if c.golden, err = before.Explain(ctx); err != nil {
		return nil, err
	} else if !reproduces(c.golden) {
		if c.gate.Pass || c.isSlight() {
			return &Diagnosis{Faults: []Cause{}, Notes: []string{"the shot is like the golden, but " + e.unreproduced(c.golden, "golden").Evidence}}, nil
		}
		return &Diagnosis{Faults: []Cause{e.unreproduced(c.golden, "golden")}}, nil
	}
	found, err := after.ExplainChange(ctx, c.golden)
	if err != nil {
		return nil, err
	}
	return e.conclude(found, &c), nil
}

func (e *Examiner) problem(ctx context.Context, picture image.Image) (p fit.Problem, err error) {
	var observing sync.WaitGroup
	observing.Go(func() { p.Shot = fit.Observe(picture, e.intended.Sweep) })
	e.loading.Lock()
	defer e.loading.Unlock()
	if e.environment == nil {
		e.environment, err = fit.NewEnvironment(ctx, e.intended)
	}
	observing.Wait()
	return fit.Problem{Shot: p.Shot, Sweep: e.intended.Sweep, Environment: e.environment, Intended: fit.Intended(e.intended)}, err
}
