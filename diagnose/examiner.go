// Package diagnose names what is wrong with a screenshot of the sweep ([Examiner]), with any
// picture beside its golden ([AnyPicture]), with a texture ([Inspect]), with a prefiltered cube
// ([AuditCube]) or with a DFG table ([AuditTable]).
//
// It knows the faults that [scene.Faults] lists. It looks into the lighting of no picture but the
// sweep, lit by its environment alone.
package diagnose

import (
	"context"
	"errors"
	"image"
	"sync"

	"github.com/regress/regress/diagnose/internal/fit"
	"github.com/regress/regress/diagnose/internal/observe"
	"github.com/regress/regress/golden"
	"github.com/regress/regress/internal/parallel"
	pictures "github.com/regress/regress/internal/picture"
	"github.com/regress/regress/scene"
)

// An Examiner diagnoses screenshots of one case. It keeps what it bakes from
// one to the next, and is safe for concurrent use.
type Examiner struct {
	intended scene.Case

	lock        sync.Mutex
	environment *fit.Environment
	lastGolden  *explainedGolden // since many shots may share one
}

type explainedGolden struct {
	shot *observe.Shot
	*fit.Explanation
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
	if intended.Shader.Fragment != "" { // the shaders and their samplers are what is to be judged
		intended.Shader, intended.Samplers = scene.Shader{}, scene.Default().Samplers
	}
	return &Examiner{intended: intended}, nil
}

// Recognizes reports whether a picture is the sweep with no margins. It is quick, and reads no panorama.
func (e *Examiner) Recognizes(picture image.Image) bool {
	return observe.FillsPicture(picture, e.intended.Sweep)
}

// Diagnose judges a shot against physics, and tolerates what healthy engines do.
func (e *Examiner) Diagnose(ctx context.Context, shot image.Image) (*Diagnosis, error) {
	seen, environment, err := e.observe(ctx, shot)
	if err != nil {
		return nil, err
	}
	if seen == nil {
		return e.notTheSweep(), nil
	}
	found, err := environment.Explain(ctx, seen)
	if err != nil {
		return nil, err
	}
	d := e.conclude(found)
	if len(d.Faults) == 0 && found.Departures != "" {
		d.Notes = append(d.Notes, "within what healthy engines do, "+found.Departures)
	}
	return d, nil
}

// ErrGoldenIsNotTheSweep is why a change cannot be explained by its lighting. [AnyPicture] may still name it.
var ErrGoldenIsNotTheSweep = errors.New("the golden is not a picture of the sweep")

// DiagnoseChange explains how a shot differs from a good one by the same engine. That is much tighter than Diagnose.
func (e *Examiner) DiagnoseChange(ctx context.Context, good, shot image.Image) (*Diagnosis, error) {
	before, environment, err := e.observe(ctx, good)
	if err != nil {
		return nil, err
	}
	if before == nil {
		return nil, ErrGoldenIsNotTheSweep
	}
	c := comparison{good: good, shot: shot}
	if c.gate, err = golden.Judge(good, shot, golden.Rules{}); err != nil {
		return nil, err
	}
	after := before.FindLike(shot, e.intended.Sweep)
	inOtherLayer := !c.gate.Pass && c.gate.Layer != pictures.MainLayer(good, shot)
	if after == nil || inOtherLayer || pictures.Mismatch(good, shot) != "" {
		return AnyPicture(good, shot, c.gate), nil
	}
	c.spheres = fit.Changes(after, before, e.intended.Sweep)
	if c.golden, err = e.explainGolden(ctx, environment, before); err != nil {
		return nil, err
	}
	if c.golden.Reproduced {
		if c.found, err = environment.ExplainChange(ctx, after, c.golden); err != nil {
			return nil, err
		}
	}
	return e.concludeChange(&c), nil
}

// observe looks for the sweep in a picture, and meanwhile reads the panorama if that is still to do.
func (e *Examiner) observe(ctx context.Context, picture image.Image) (*observe.Shot, *fit.Environment, error) {
	var seen *observe.Shot
	var env *fit.Environment
	var err error
	parallel.Both(func() { seen = observe.Find(picture, e.intended.Sweep) }, func() {
		e.lock.Lock()
		defer e.lock.Unlock()
		if e.environment == nil {
			e.environment, err = fit.NewEnvironment(ctx, e.intended)
		}
		env = e.environment
	})
	return seen, env, err
}

func (e *Examiner) explainGolden(
	ctx context.Context, env *fit.Environment, good *observe.Shot,
) (*fit.Explanation, error) {
	e.lock.Lock()
	last := e.lastGolden
	e.lock.Unlock()
	if last != nil && last.shot.Equal(good) {
		return last.Explanation, nil
	}
	found, err := env.Explain(ctx, good)
	if err != nil {
		return nil, err
	}
	e.lock.Lock()
	defer e.lock.Unlock()
	e.lastGolden = &explainedGolden{good, found}
	return found, nil
}
