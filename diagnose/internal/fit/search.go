package fit

import (
	"context"
	"slices"

	"github.com/regress/regress/scene"
)

// A search looks for the candidate that costs least. It is a beam search: it keeps the best candidate for each set of
// faults, and improves the leading few until they stay the same.
type search struct {
	strictness
	*table
	base                   scene.Case // that the hypotheses depart from
	golden                 *Explanation
	change                 float32  // the mean, in codes, from the golden
	locked                 []string // keys that no convention may set
	coarsest, coarse, fine *model
	mirrorCorrelation      float32      // of the mirror ball with the panorama, in the likeliest pose
	solved                 []hypothesis // what the solvers propose, for any candidate

	exposure, holes *row

	prescreened, screened map[string][]candidate // on the coarsest model and the coarse one, by hypothesis
	scored                map[string]bool        // on the fine one
	started               []candidate            // those with faults that start found, for retry
	best                  []*beamEntry           // the cheapest first
}

// A beamEntry is the best candidate for one set of faults, and what has been tried on it.
type beamEntry struct {
	candidate
	tuned      bool // this very candidate has had its conventions and values varied
	faultTurns int  // how often it has had every fault tried on it
}

// tune varies a candidate's conventions and values. The changes that help are also tried all at once.
func (s *search) tune(from hypothesis) {
	origin := s.screen(from)[0]
	var promising []hypothesis
	together, changed := from, map[*row]bool{}
	for _, a := range s.screen(s.prescreen(from, s.variations(from), variationMargin)...) {
		if a.cost > origin.cost+screenMargin || len(promising) == mostScored {
			break
		}
		promising = append(promising, a.hypothesis)
		if a.cost > origin.cost || a.of(s.engine) != from.of(s.engine) {
			continue
		}
		for _, c := range a.hypothesis {
			if from.of(c.row) != c && !changed[c.row] {
				together, changed[c.row] = together.with(c), true
			}
		}
	}
	faults, _ := s.penalize(from)
	for _, fault := range faults { // so that the simpler diagnosis gains from these conventions too
		promising = append(promising, from.without(fault.row))
	}
	s.admit(append(promising, together))
}

// tryFaults adds every fault to a candidate, and tries every fault in place of each of its own. The candidate's
// conventions may only be mimicking a fault. So once they have settled, it also tries the faults without them, and
// under other conventions.
func (s *search) tryFaults(l *beamEntry) {
	var screened []candidate
	try := func(origin hypothesis, moves []hypothesis) { screened = append(screened, s.helpful(origin, moves)...) }
	try(l.hypothesis, s.faultMoves(l.hypothesis))
	gross := l.keeping(func(c *choice) bool { return !c.row.isFault || c.isGross() || c.row == s.exposure })
	for _, fault := range l.faults {
		try(gross.without(fault.row), s.faultMoves(gross.without(fault.row)))
	}
	if l.tuned && l == s.best[0] {
		bare := gross.keeping(func(c *choice) bool { return c.row.isFault || c.row == s.engine })
		try(bare, s.faultMoves(bare))
		healthy := l.keeping(func(c *choice) bool { return !c.row.isFault })
		try(healthy, s.dependentMoves(healthy, s.conventions...))
	}
	s.admitBest(screened)
}

func (s *search) run(ctx context.Context) {
	s.prescreened, s.screened, s.scored = map[string][]candidate{}, map[string][]candidate{}, map[string]bool{}
	s.admit(append(s.solveHoles(), nil))
	if likeliestPose := s.solved[0]; likeliestPose != nil {
		s.start(likeliestPose)
	}
	s.start(nil)
	s.improve(ctx)
	if s.best[0].misfit > s.fine.view(s.base.Readback).fairMisfit() {
		s.retry()
		s.improve(ctx)
	}
}

func (s *search) improve(ctx context.Context) {
	for range mostRounds {
		if ctx.Err() != nil || !s.step() {
			return
		}
	}
}

// retry tries more faults on the first candidates of other engines than the best one's.
// Two gross faults may hide the right engine until both are found.
func (s *search) retry() {
	tried := []*choice{s.best[0].of(s.engine)}
	slices.SortStableFunc(s.started, byCost)
	for _, a := range s.started {
		if engine := a.of(s.engine); len(tried) <= mostRetries && !slices.Contains(tried, engine) {
			tried = append(tried, engine)
			s.tryFaults(&beamEntry{candidate: a})
		}
	}
}

// start tries each engine in a pose, and then each fault on the nearest engine. A fault can make the wrong engine the
// nearest, so the faults are also tried on the golden's engine, or else on a few typical ones.
func (s *search) start(pose hypothesis) {
	screened := s.screen(append(s.alternatives(pose, s.engine), pose)...)
	nearest := screened[0].hypothesis
	s.admitBest(slices.Clone(screened))
	if screened[0].cost > s.screen(s.best[0].hypothesis)[0].cost+beamReach {
		return
	}
	screened = s.helpful(nearest, slices.Concat(s.faultMoves(nearest), s.dependentMoves(nearest, s.engine)))
	origins := []hypothesis{pose}
	if s.golden == nil {
		origins = nil
		for _, engine := range s.typicalEngines() {
			origins = append(origins, nearest.with(engine))
		}
	}
	for _, origin := range origins {
		screened = append(screened, s.helpful(origin, s.faultMoves(origin))...)
	}
	s.admitBest(screened)
	s.started = append(s.started, screened...)
}

// step improves each leading candidate once, and any that does without one of the best one's faults.
// It reports whether there was any left to improve.
// Faults are tried on a candidate when it is new, and again once its conventions have settled.
func (s *search) step() (busy bool) {
	for rank, l := range slices.Clone(s.best) {
		behind := l.cost - s.best[0].cost
		isLeading := rank < beamWidth && behind <= beamReach
		if !isLeading && (behind > simplerReach || !l.isSimplerThan(&s.best[0].candidate)) {
			continue
		}
		isNew := l.faultTurns == 0 && l == s.best[0]
		hasSettled := l.faultTurns < 2 && l.tuned && behind < faultReach
		switch {
		case isNew:
			l.faultTurns = 1
			s.tryFaults(l)
		case !l.tuned:
			l.tuned = true
			s.tune(l.hypothesis)
		case hasSettled:
			l.faultTurns = 2
			s.tryFaults(l)
		default:
			continue
		}
		busy = true
	}
	return busy
}
