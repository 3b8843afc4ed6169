// Package fit explains a screenshot of the sweep. It searches for the settings of a case under which our own shader
// gives the same codes: an engine's conventions, and the faults of package cause.
//
//   - A hypothesis is a list of changes to the intended case (hypothesis.go).
//   - A model shades a few points of each sphere under it (model.go).
//   - The misfit is the mean difference of those from the shot, in codes (misfit.go).
//   - A candidate is a hypothesis with its cost: the logarithm of its misfit, plus penalties (candidate.go).
//   - A beam search looks for the cheapest candidate (search.go).
//
// The package also measures the shot with no engine assumed (measure.go), and checks the winner against that
// description (conclude.go).
package fit

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/regress/regress/diagnose/internal/observe"
	"github.com/regress/regress/internal/cause"
	"github.com/regress/regress/internal/config"
	"github.com/regress/regress/pbr"
	"github.com/regress/regress/scene"
)

// An Explanation is the best candidate of a shot.
type Explanation struct {
	Case     scene.Case // that draws the most like it
	Findings []Finding
	// Misfits are what is left unexplained on each sphere, and Misfit is their mean, in codes.
	Misfits []float32
	Misfit  float32
	// Reproduced says that the misfit is as small as for a healthy engine which we have no preset for.
	Reproduced bool
	// IsClose says that it leaves little of the change from the golden, and IsExact next to none.
	IsClose, IsExact bool
	// Moved lists the settings in which it differs from the golden's candidate.
	Moved string
	// Likeliest is the best name for a small change from the golden that has no finding, if there is one.
	Likeliest []Finding
	// Reflects says that the spheres show the intended panorama, however wrongly.
	Reflects bool

	Description Description
	// Departures say how the description differs from the golden's, or from physics.
	Departures string
	// Unexplained is what the shot shows and the candidate does not. It is empty if they agree.
	Unexplained string

	predicted Description // of the candidate's own codes
	soft      bool        // the picture was taken to be slightly blurred
	model     *model
	locked    []string // keys that were declared or set by a fault, which no convention may set
}

// A Finding is a fault, with the misfit that there would be without it.
type Finding struct {
	Name    cause.Name
	Detail  string
	Without float32 // 0 for one that was named from the description alone
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// Explain judges a shot against physics, and tolerates what healthy engines do.
func (e *Environment) Explain(ctx context.Context, shot *observe.Shot) (*Explanation, error) {
	return e.explain(ctx, builtInTable(), shot, nil)
}

// ExplainChange judges a shot against a golden that has been explained.
func (e *Environment) ExplainChange(
	ctx context.Context, shot *observe.Shot, golden *Explanation,
) (*Explanation, error) {
	return e.explain(ctx, builtInTable(), shot, golden)
}

// baseline returns the intended case in the form that hypotheses are applied to, and the keys that it declares.
func (e *Environment) baseline() (c scene.Case, declared []string) {
	c = e.intended
	poseOf(&c).applyTo(&c)
	c.Curves.Exposure, c.Environment.Intensity = cmp.Or(c.Curves.Exposure*c.Environment.Intensity, 1), 1
	if !isHealthy(c.Engine) {
		c.Engine = pbr.Engines()[0]
	}
	c.Engine = withoutRimFloor(c.Engine)
	plain := scene.Default()
	plain.Engine = c.Engine
	return c, keysOf(config.Diff(&plain, &c))
}

func keysOf(assignments []string) (keys []string) {
	for _, assignment := range assignments {
		key, _, _ := strings.Cut(assignment, "=")
		keys = append(keys, key)
	}
	return keys
}

func (e *Environment) explain(
	ctx context.Context, t *table, shot *observe.Shot, golden *Explanation,
) (*Explanation, error) {
	s := &search{
		strictness: alone, table: t, golden: golden, exposure: t.solvedBy("meter"), holes: t.solvedBy("holes"),
		coarsest: newModel(shot, e, fewestPoints).thinned(),
		coarse:   newModel(shot, e, fewPoints), fine: newModel(shot, e, allPoints),
	}
	s.base, s.locked = e.baseline()
	if golden != nil {
		s.strictness = besideGolden
		s.base, s.locked = golden.Case, golden.locked
		s.change = mean(Changes(shot, golden.model.shot, e.intended.Sweep))
		s.floor = min(s.floor, leastFloor+float32(s.change/2)) + min(float32(floorShare*s.change), mostFloor)
		s.fine.golden = golden.residual()
		s.coarse.golden, s.coarsest.golden = s.fine.golden, s.fine.golden
	}
	poses := s.fine.likelyPoses(s.base)
	s.mirrorCorrelation = poses[0].correlation
	s.solved = slices.Concat(s.solvePoses(poses), s.solveFaces(), s.solveHoles())
	s.run(ctx)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	found := s.conclude()
	if golden != nil && len(found.Findings) == 0 && !found.IsClose {
		found.Likeliest = s.likeliest(found)
	}
	return found, nil
}

// residual returns what the shot shows that the candidate does not.
func (e *Explanation) residual() *residual {
	m, memory := e.model, new(scratch)
	m.illuminate(memory, &e.Case, e.soft)
	d := m.differ(&e.Case, false)
	r := &residual{codes: newPatches(m.spheres(), allPoints), read: memory.read} // a small golden has fewer points
	for k := range r.codes {
		d.offset(r.codes[k][:3*d.points], memory, k)
	}
	return r
}

// Changes returns how far each sphere is from another shot's, in codes.
func Changes(shot, from *observe.Shot, sweep scene.Sweep) (changes []float32) {
	now, before := newView(shot, sweep, scene.Readback{}, fewPoints), newView(from, sweep, scene.Readback{}, fewPoints)
	for k, weights := range now.weights {
		changes = append(changes, weights.meanDistance(now.codes[k], before.codes[k], 1))
	}
	return changes
}
