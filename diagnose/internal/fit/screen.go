package fit

import (
	"cmp"
	"slices"

	"github.com/regress/regress/internal/parallel"
)

func byCost(a, b account) int { return cmp.Compare(a.cost, b.cost) }

// tryAll tries each hypothesis on a model, in parallel.
func (s *search) tryAll(m *model, hypotheses []hypothesis) [][]account {
	results := make([][]account, len(hypotheses))
	parallel.For(len(hypotheses), func(i int) {
		memory := scratches.Get().(*scratch)
		defer scratches.Put(memory)
		results[i] = s.try(m, memory, hypotheses[i])
	})
	return results
}

// remembering is tryAll for hypotheses that may have been tried before.
func (s *search) remembering(known map[string][]account, m *model, hypotheses []hypothesis) [][]account {
	keys := make([]string, len(hypotheses))
	var fresh []hypothesis
	for i, h := range hypotheses {
		keys[i] = h.key()
		if _, tried := known[keys[i]]; !tried {
			known[keys[i]] = nil
			fresh = append(fresh, h)
		}
	}
	for i, accounts := range s.tryAll(m, fresh) {
		known[fresh[i].key()] = accounts
	}
	results := make([][]account, len(keys))
	for i, key := range keys {
		results[i] = known[key]
	}
	return results
}

// screen returns the coarse accounts of hypotheses, the cheapest first.
func (s *search) screen(hypotheses ...hypothesis) []account {
	accounts := slices.Concat(s.remembering(s.screened, s.coarse, hypotheses)...)
	slices.SortStableFunc(accounts, byCost)
	return accounts
}

// sift returns the moves that have no more misfit than their origin plus a margin, or that cost less.
func (s *search) sift(origin hypothesis, moves []hypothesis, margin float32) (kept []hypothesis) {
	results := s.remembering(s.sifted, s.sieve, append(moves, origin))
	before := results[len(moves)]
	if before == nil {
		return nil
	}
	least := slices.MinFunc(before, byCost)
	isNear := func(a account) bool {
		return a.cost-a.penalty < least.cost-least.penalty+margin || a.cost < least.cost
	}
	for i, move := range moves {
		if slices.ContainsFunc(results[i], isNear) {
			kept = append(kept, move)
		}
	}
	return kept
}

// admit scores hypotheses in full, and keeps those that lead their verdicts.
func (s *search) admit(hypotheses []hypothesis) {
	hypotheses = slices.DeleteFunc(hypotheses, func(h hypothesis) bool {
		key := h.key()
		known := s.scored[key]
		s.scored[key] = true
		return known
	})
	for _, a := range slices.Concat(s.tryAll(s.fine, hypotheses)...) {
		verdict := a.verdict()
		i := slices.IndexFunc(s.best, func(l *leader) bool { return l.verdict() == verdict })
		if i < 0 {
			s.best = append(s.best, &leader{account: a})
		} else if a.cost < s.best[i].cost-leastGain {
			s.best[i].account, s.best[i].tuned = a, false
		}
	}
	slices.SortStableFunc(s.best, func(a, b *leader) int { return byCost(a.account, b.account) })
}

// helpful screens moves, and returns those that cut their origin's misfit, whatever their penalties.
func (s *search) helpful(origin hypothesis, moves []hypothesis) []account {
	before := s.screen(origin)
	if before == nil {
		return nil
	}
	return slices.DeleteFunc(s.screen(s.sift(origin, moves, faultMargin)...), func(a account) bool {
		return a.cost-a.penalty > before[0].cost-before[0].penalty-leastHelp
	})
}

// admitBest admits the best two of each verdict that is within reach.
func (s *search) admitBest(screened []account) {
	var chosen []hypothesis
	count := map[string]int{}
	slices.SortStableFunc(screened, byCost)
	for _, a := range screened {
		if a.cost > screened[0].cost+beamReach || len(chosen) == 2*mostScored {
			break
		}
		count[a.verdict()]++
		if count[a.verdict()] <= 2 {
			chosen = append(chosen, a.hypothesis)
		}
	}
	s.admit(chosen)
}
