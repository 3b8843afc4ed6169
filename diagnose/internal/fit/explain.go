package fit

import (
	"context"
	"slices"

	"github.com/regress/regress/scene"
	"github.com/regress/regress/span"
)

// A Problem is a shot to explain.
type Problem struct {
	Shot        *Shot
	Sweep       scene.Sweep
	Environment *Environment
	// Intended is what the shot should be. Its engine is only the first of those that are tried.
	Intended Guess
}

// An Explanation is the best guess, and how well it fits.
type Explanation struct {
	Guess
	Base     Guess // that the faults depart from
	Findings []Finding
	// Correlation is that of the smoothest metal with the panorama, in the best pose.
	// Below LeastCorrelation there is no search, and nothing else is set.
	Correlation float32
	// Misfits are what is left unexplained on each sphere, and Misfit their mean, in codes.
	Misfits []float32
	Misfit  float32
	// Brightness is the shot's mean code, and Grain how much that typically changes from one pixel to the next.
	Brightness, Grain float32
	Apparent          []float32 // how rough each column looks

	problem Problem
}

// LeastCorrelation is far below that of any blurred, clipped or tone-mapped reflection of the right panorama.
const LeastCorrelation = 0.5

// A Finding is a fault, with the misfit that there would be without it.
type Finding struct {
	Fault   Fault
	Without float32
}

func (p Problem) model(points int) *model {
	return &model{view: p.Shot.view(points), env: p.Environment, sweep: p.Sweep, cell: p.Shot.Cell}
}

// Explain judges the shot against physics, and tolerates what healthy engines do.
func (p Problem) Explain(ctx context.Context) (*Explanation, error) {
	return p.explain(ctx, standard{base: p.Intended, exposure: loneExposure, sharper: 0.22, blurrier: 0.25, floor: 0.4, stepped: 0.15, habit: 0.02}, nil)
}

// ExplainChange judges the shot against a golden that has been explained.
func (p Problem) ExplainChange(ctx context.Context, golden *Explanation) (*Explanation, error) {
	return p.explain(ctx, standard{base: golden.Guess, exposure: 0.03, sharper: 0.08, blurrier: 0.08, floor: 0.2, habit: 0.06}, golden)
}

func (p Problem) explain(ctx context.Context, standard standard, golden *Explanation) (*Explanation, error) {
	coarse, fine := p.model(fewPoints), p.model(allPoints)
	if golden != nil {
		coarse.residue, fine.residue = golden.residue(coarse.points), golden.residue(fine.points)
		for column := range p.Sweep.Columns {
			fine.blurs = append(fine.blurs, golden.blur(p.Sweep.ColumnRoughness(column)))
		}
		coarse.blurs = fine.blurs
	}
	s := &search{standard: standard, engines: []Guess{standard.base}}
	for _, preset := range presets {
		if g := standard.base; preset.Name != g.Engine.Name {
			g.Engine = preset
			s.engines = append(s.engines, g)
		}
	}
	matches := fine.likelyPoses(standard.base)
	if matches[0].correlation < LeastCorrelation {
		return &Explanation{Correlation: matches[0].correlation}, nil
	}
	for _, m := range matches {
		s.poses = append(s.poses, m.pose)
	}
	// The usual slips are always tried: in a blurred shot, a mirror image and a turn may match alike.
	flipped, mirrored := standard.base.Pose, standard.base.Pose
	flipped.Flipped, mirrored.Mirrored = !flipped.Flipped, !mirrored.Mirrored
	s.poses = append(s.poses, standard.base.Pose, flipped, mirrored, mirrored.turned(180))
	if s.run(ctx, coarse, fine); ctx.Err() != nil {
		return nil, ctx.Err()
	}

	best, b := s.best[0], new(bench)
	e := &Explanation{Guess: best.Guess, Base: standard.base, Correlation: matches[0].correlation, Misfit: best.misfit, problem: p}
	for _, suspect := range best.faults.suspects() {
		g := best.Guess
		suspect.undo(&g, &s.base)
		s.illuminate(b, &g)
		e.Findings = append(e.Findings, Finding{suspect.fault, s.score(b, g).misfit})
	}
	s.illuminate(b, &best.Guess)
	for k := range fine.codes {
		e.Misfits = append(e.Misfits, fine.misfit(b, k, best.Curves))
		e.Grain += p.Shot.spheres[k].grain() / float32(len(fine.codes))
		e.Brightness += fine.size(&b.stack, k, &fine.codes[k]) / float32(len(fine.codes))
	}
	e.Apparent = fine.apparentRoughness(best.Guess)
	return e, nil
}

// residue returns what the shot shows that the guess does not.
func (e *Explanation) residue(points int) []span.Vec3 {
	m, b := e.problem.model(points), new(bench)
	m.illuminate(b, &e.Guess)
	residue := slices.Clone(b.light)
	for k := range residue {
		m.develop(&residue[k], &b.light[k], m.points, e.Curves)
		residue[k].Sub(&m.codes[k], &residue[k])
		for c := range residue[k] {
			clear(residue[k][c].Resize(points)[m.points:]) // a small golden has fewer
		}
	}
	return residue
}

// Changes returns how far each sphere is from another shot's, in codes.
func (s *Shot) Changes(from *Shot) (changes []float32) {
	v, old, stack := s.view(span.Width/4), from.view(span.Width/4), new(span.Stack)
	difference := stack.Vec3()
	for k := range v.codes {
		changes = append(changes, v.size(stack, k, difference.Sub(&v.codes[k], &old.codes[k])))
	}
	return changes
}

// Has reports whether a fault was found.
func (e *Explanation) Has(fault Fault) bool {
	return slices.ContainsFunc(e.Findings, func(f Finding) bool { return f.Fault == fault })
}
