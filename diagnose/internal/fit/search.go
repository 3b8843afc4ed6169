package fit

import (
	"cmp"
	"context"
	"slices"

	"github.com/regress/regress/internal/parallel"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/vec"
)

// A trial is a guess that has been held against the shot.
type trial struct {
	Guess
	faults faultSet
	// cost is the price plus the mean logarithm of each sphere's misfit. That is the likelihood if each sphere
	// has noise of its own, unknown size: one that our model cannot draw has little say.
	cost   float32
	misfit float32 // the mean, in codes
}

// A search looks for the guess that costs least.
type search struct {
	*model
	standard
	engines []Guess // to start from
	poses   []Pose
	tried   map[Guess]bool
	best    []trial // for each set of faults, the cheapest first
}

func (s *search) score(b *bench, g Guess) trial {
	t := trial{Guess: g}
	for k := range s.codes {
		misfit := s.misfit(b, k, g.Curves)
		t.misfit, t.cost = t.misfit+misfit, t.cost+vec.Log2(misfit+s.floor)
	}
	faults, price := s.charge(&g)
	t.faults, t.misfit, t.cost = faults, t.misfit/float32(len(s.codes)), t.cost/float32(len(s.codes))+price
	return t
}

// try scores a guess as it is, at the exposure that suits it, and at the nearest one that would be no fault.
func (s *search) try(b *bench, g Guess) (trials []trial) {
	s.illuminate(b, &g)
	metered := g
	metered.Exposure = s.meter(b, g.Curves)
	allowed := metered
	if off := s.exposureOff(&metered); off > 0.95 {
		allowed.Exposure = s.base.Exposure * vec.Pow(metered.Exposure/s.base.Exposure, 0.95/off)
	}
	for _, g := range [...]Guess{g, metered, allowed} {
		same := func(t trial) bool { return vec.Abs(t.Exposure/g.Exposure-1) < 0.01 }
		if !slices.ContainsFunc(trials, same) {
			trials = append(trials, s.score(b, g))
		}
	}
	return trials
}

func (s *search) tryAll(guesses []Guess) {
	guesses = slices.DeleteFunc(guesses, func(g Guess) bool {
		defer func() { s.tried[g] = true }()
		return s.tried[g]
	})
	results := make([][]trial, len(guesses))
	parallel.With(len(guesses), func(b *bench, i int) { results[i] = s.try(b, guesses[i]) })
	for _, t := range slices.Concat(results...) {
		const noise = 0.002
		if i := slices.IndexFunc(s.best, func(old trial) bool { return old.faults == t.faults }); i < 0 {
			s.best = append(s.best, t)
		} else if t.cost < s.best[i].cost-noise {
			s.best[i] = t
		}
	}
	slices.SortStableFunc(s.best, func(a, b trial) int { return cmp.Compare(a.cost, b.cost) })
}

// descend is a beam search: it keeps trying the moves from the best few sets of faults, until they stay the same.
func (s *search) descend(ctx context.Context, starts []Guess, width int, reach float32, moves func(trial) []Guess) {
	s.tried, s.best = map[Guess]bool{}, nil
	s.tryAll(starts)
	expanded := map[Guess]bool{}
	for round := 0; round < 12 && ctx.Err() == nil; round++ {
		var next []Guess
		for _, t := range s.best[:min(width, len(s.best))] {
			if !expanded[t.Guess] && t.cost < s.best[0].cost+reach {
				expanded[t.Guess], next = true, append(next, moves(t)...)
			}
		}
		if next == nil {
			return
		}
		s.tryAll(next)
	}
}

// run searches widely on a few points, and then closely on all.
func (s *search) run(ctx context.Context, coarse, fine *model) {
	var starts []Guess
	for _, g := range s.engines {
		for _, g.Pose = range s.poses[:min(2, len(s.poses))] {
			starts = append(starts, g)
		}
		// Mirrors fit a healthy guess so badly that the nearest one may be no guide to the engine.
		g.Pose, g.Lookup.MaxLOD = s.poses[0], sampler.AtMost(0)
		starts = append(starts, g)
	}
	s.model = coarse
	s.descend(ctx, starts, 4, 0.6, s.leaps)
	starts = nil
	for i, t := range s.best {
		if i < 8 || t.faults == 0 {
			starts = append(starts, t.Guess)
		}
	}
	s.model = fine
	s.descend(ctx, starts, 3, 0.3, s.steps)
}
