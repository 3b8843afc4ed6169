package fit

import (
	"cmp"
	"slices"

	"github.com/regress/regress/internal/parallel"
)

func byCost(a, b candidate) int { return cmp.Compare(a.cost, b.cost) }

// tryAll tries each hypothesis on a model, in parallel.
func (s *search) tryAll(m *model, hypotheses []hypothesis) [][]candidate {
	results := make([][]candidate, len(hypotheses))
	parallel.For(len(hypotheses), func(i int) {
		memory := scratches.Get().(*scratch)
		defer scratches.Put(memory)
		results[i] = s.try(m, memory, hypotheses[i])
	})
	return results
}

// tryAllCached is tryAll for hypotheses that may have been tried before.
func (s *search) tryAllCached(known map[string][]candidate, m *model, hypotheses []hypothesis) [][]candidate {
	keys := make([]string, len(hypotheses))
	var fresh []hypothesis
	for i, h := range hypotheses {
		keys[i] = h.key()
		if _, tried := known[keys[i]]; !tried {
			known[keys[i]] = nil
			fresh = append(fresh, h)
		}
	}
	for i, candidates := range s.tryAll(m, fresh) {
		known[fresh[i].key()] = candidates
	}
	results := make([][]candidate, len(keys))
	for i, key := range keys {
		results[i] = known[key]
	}
	return results
}

// screen returns the coarse candidates of hypotheses, the cheapest first.
func (s *search) screen(hypotheses ...hypothesis) []candidate {
	candidates := slices.Concat(s.tryAllCached(s.screened, s.coarse, hypotheses)...)
	slices.SortStableFunc(candidates, byCost)
	return candidates
}

// prescreen returns the moves that, on the cheapest model, have no more misfit than their origin plus a margin, or
// that cost less.
func (s *search) prescreen(origin hypothesis, moves []hypothesis, margin float32) (kept []hypothesis) {
	results := s.tryAllCached(s.prescreened, s.coarsest, append(moves, origin))
	before := results[len(moves)]
	if before == nil {
		return nil
	}
	least := slices.MinFunc(before, byCost)
	isNear := func(a candidate) bool {
		return a.cost-a.penalty < least.cost-least.penalty+margin || a.cost < least.cost
	}
	for i, move := range moves {
		if slices.ContainsFunc(results[i], isNear) {
			kept = append(kept, move)
		}
	}
	return kept
}

// admit scores hypotheses in full. One joins the beam if it is the cheapest so far with its faults.
func (s *search) admit(hypotheses []hypothesis) {
	hypotheses = slices.DeleteFunc(hypotheses, func(h hypothesis) bool {
		key := h.key()
		known := s.scored[key]
		s.scored[key] = true
		return known
	})
	for _, a := range slices.Concat(s.tryAll(s.fine, hypotheses)...) {
		faultNames := a.faultNames()
		i := slices.IndexFunc(s.best, func(l *beamEntry) bool { return l.faultNames() == faultNames })
		if i < 0 {
			s.best = append(s.best, &beamEntry{candidate: a})
		} else if a.cost < s.best[i].cost-leastGain {
			s.best[i].candidate, s.best[i].tuned = a, false
		}
	}
	slices.SortStableFunc(s.best, func(a, b *beamEntry) int { return byCost(a.candidate, b.candidate) })
}

// helpful screens moves, and returns those that cut their origin's misfit, whatever their penalties.
func (s *search) helpful(origin hypothesis, moves []hypothesis) []candidate {
	before := s.screen(origin)
	if before == nil {
		return nil
	}
	return slices.DeleteFunc(s.screen(s.prescreen(origin, moves, faultMargin)...), func(a candidate) bool {
		return a.cost-a.penalty > before[0].cost-before[0].penalty-leastHelp
	})
}

// admitBest admits the best two candidates for each set of faults, of those that cost little more than the best.
func (s *search) admitBest(screened []candidate) {
	var chosen []hypothesis
	count := map[string]int{}
	slices.SortStableFunc(screened, byCost)
	for _, a := range screened {
		if a.cost > screened[0].cost+beamReach || len(chosen) == 2*mostScored {
			break
		}
		count[a.faultNames()]++
		if count[a.faultNames()] <= 2 {
			chosen = append(chosen, a.hypothesis)
		}
	}
	s.admit(chosen)
}
