package change

import (
	"fmt"
	"slices"

	"github.com/regress/regress/internal/cause"
)

// A prediction is what the shot should show at a sample, premultiplied.
type prediction func(*sample) pixel

// A candidate is a slip of the whole picture, and how well it takes the golden to the shot.
type candidate struct {
	name   cause.Name
	detail string
	// freedom ranks candidates by how much they can bend to fit. A freer one has to fit clearly better.
	freedom freedom
	predict prediction
	fit
}

type freedom int

const (
	fixed freedom = iota
	oneNumber
	aFewNumbers
	anyCurve
)

// A fit is a candidate's error, as shares of the difference between the two pictures.
type fit struct {
	left   float64 // what remains where they differ
	broken float64 // what it adds where they agreed
}

// cost discounts a little error where the pictures agreed, since a HUD is drawn over a frame and shares none of its
// bugs.
func (f fit) cost() float64 { return f.left + max(float64(hudDiscount*f.broken), f.broken-hudShare) }

// errorOf sums the error of a prediction. One code is allowed for rounding, and the cap keeps a few wild pixels from
// deciding.
func errorOf(samples []sample, predict prediction) (sum int) {
	for i := range samples {
		s := &samples[i]
		sum += s.weight * min(max(distance(predict(s), s.shot.shown())-1, 0), errorCap)
	}
	return sum
}

func unchanged(s *sample) pixel { return s.golden.shown() }

func (s *survey) fit(predict prediction) fit {
	left := share(errorOf(s.changed, predict), s.changedError)
	if left > hopeless {
		return fit{left: left}
	}
	return fit{left, share(max(errorOf(s.kept, predict)-s.keptError, 0), s.changedError)}
}

func (s *survey) candidate(name cause.Name, detail string, freedom freedom, predict prediction) candidate {
	return candidate{name, detail, freedom, predict, s.fit(predict)}
}

// simplest returns the candidate that fits best, unless a less free one fits nearly as well. Of equals, the first wins.
func (s *survey) simplest(candidates []candidate) (best candidate, found bool) {
	for _, level := range [...]freedom{fixed, oneNumber, aFewNumbers, anyCurve} {
		simpler, hasSimpler := best, found
		for _, a := range candidates {
			if a.freedom != level || a.left > mostLeft || a.broken > mostBroken {
				continue
			}
			if hasSimpler && !s.displaces(a, simpler) {
				continue
			}
			if !found || a.cost()+tie < best.cost() {
				best, found = a, true
			}
		}
	}
	return best, found
}

// displaces reports whether a freer candidate fits so much better than a simpler one that it is to be preferred.
func (s *survey) displaces(freer, simpler candidate) bool {
	isBetter := float64(freer.cost()*clearlyBetter) < simpler.cost()
	switch gained := simpler.left - freer.left; {
	case freer.freedom < anyCurve || simpler.freedom == aFewNumbers:
		return float64(freer.cost()*clearlyBetter)+negligible < simpler.cost()
	case !isBetter || simpler.freedom == fixed && gained < coincidence:
		return false
	case gained > decisive && freer.left < gained/10:
		return true
	}
	// A free curve also fits the driver's noise, so it has to be another curve, not only a closer one.
	inside, outlines := s.gap(freer.predict, simpler.predict)
	return inside > curveGap || outlines > outlineGap
}

// wholeSlip looks for one thing that was done to the whole picture. Unless the pair is known to have failed, that has
// to be more than a driver might do. Moves are slow to search, so they are tried only if nothing else fits well.
func (s *survey) wholeSlip(failed bool) (candidate, bool) {
	if weightOf(s.changed) < min(fewestChanged, area(s.golden.bounds())/4) || len(s.changed) == 0 {
		return candidate{}, false
	}
	candidates := slices.Concat(s.flips(), s.withoutBackdrop().recolourings(failed))
	if best, ok := s.simplest(candidates); (!ok || best.left > settled) && s.edgeExtent >= leastMoved {
		candidates = append(candidates, s.moves(failed)...)
	}
	return s.simplest(candidates)
}

// causes returns the candidate's own, or the two flips of a half turn.
func (a candidate) causes() []Cause {
	evidence := fmt.Sprintf("doing that to the golden removes %.0f%% of the difference", 100*(1-a.left))
	if a.broken > notablyBroken {
		evidence += ", though a part of the picture is as it was"
	}
	named := func(name cause.Name) Cause { return Cause{Name: name, Detail: a.detail, Evidence: evidence} }
	if a.name == halfTurn {
		return []Cause{named(FlippedY), named(FlippedX)}
	}
	return []Cause{named(a.name)}
}
