package fit

import (
	"slices"
	"strings"

	"github.com/regress/regress/scene"
)

// typicalEngines returns the choices of a few presets that between them are near to most engines.
func (s *search) typicalEngines() []*choice {
	return slices.DeleteFunc(slices.Clone(s.engine.forms[0].listed), func(c *choice) bool {
		return !slices.Contains(typicalEngines, c.key)
	})
}

// changes reports whether a choice makes any difference to a case.
func changes(c *scene.Case, choice *choice) bool {
	changed := *c
	hypothesis{choice}.applyTo(&changed)
	return changed.Engine != c.Engine || changed.Curves != c.Curves || changed.Environment != c.Environment ||
		changed.Material != c.Material || changed.Readback != c.Readback ||
		changed.Samplers.Env != c.Samplers.Env || changed.Samplers.DFG != c.Samplers.DFG
}

// alternatives returns a hypothesis with each listed choice of a row, where that changes it.
func (s *search) alternatives(from hypothesis, r *row) (moves []hypothesis) {
	rest := from.without(r)
	c, _ := s.caseOf(rest)
	isLocked := func(key string) bool { return slices.Contains(s.locked, key) }
	for _, f := range r.forms {
		if f.Subtle && s.golden == nil {
			continue
		}
		for _, choice := range f.listed {
			if changes(&c, choice) && (r.isFault || !slices.ContainsFunc(choice.keys, isLocked)) {
				moves = append(moves, rest.with(choice))
			}
		}
	}
	return moves
}

// variations returns the hypotheses that differ from one in a convention, in a value, or by a choice less.
func (s *search) variations(from hypothesis) (moves []hypothesis) {
	moves = append(s.alternatives(from, s.engine), from.with(s.softness))
	isEngines := func(c *choice) bool { return !c.row.isFault && c.keys != nil && strings.HasPrefix(c.keys[0], "ibl.") }
	if plain := slices.DeleteFunc(slices.Clone(from), isEngines); len(plain) < len(from) {
		moves = append(moves, s.alternatives(plain, s.engine)...)
	}
	for _, r := range s.conventions {
		if s.coarse.env.hasSun || r.Name != "sun" && r.Name != "sampling" {
			moves = append(moves, s.alternatives(from, r)...)
		}
	}
	for _, c := range from {
		moves = append(moves, from.without(c.row))
		if c.isGross() {
			moves = append(moves, s.alternatives(from, c.row)...)
		}
	}
	for _, r := range s.faults {
		for _, f := range r.forms {
			for _, choice := range nearbyValues(f, from.of(r)) {
				moves = append(moves, from.with(choice))
			}
		}
	}
	return moves
}

// nearbyValues returns the values of a tuned form that are near its row's present choice, which may be nil. A value
// that is in use is moved a step each way, and to just inside its healthy range. Otherwise two healthy values are
// tried on each side of neutral.
func nearbyValues(f *form, present *choice) (near []*choice) {
	switch {
	case !f.isTuned():
		return nil
	case present != nil && present.form == f:
		distance := f.distance(present.amount)
		for _, step := range tuningSteps {
			near = append(near, f.atDistance(distance*step), f.atDistance(distance/step))
		}
		edge := f.edge(distance)
		near = append(near, f.atDistance(0.95*edge), f.atDistance(distance+float32(0.3*edge)))
		if present.excess() > 0.3 {
			near = append(near, f.atDistance(distance-float32(0.3*edge)))
		}
	case f.fixed != nil: // a slight value would bring the form's other settings in at almost no penalty
	case present == nil || present.isTuned() && present.excess() <= 1:
		for _, side := range [...]float32{-1, 1} {
			if edge := f.edge(side); edge != 0 {
				near = append(near, f.atDistance(0.25*edge), f.atDistance(0.6*edge))
			}
		}
	}
	return slices.DeleteFunc(near, func(c *choice) bool { return abs(f.distance(c.amount)) > f.farthest() })
}

// faultMoves returns a hypothesis with each fault added.
func (s *search) faultMoves(from hypothesis) (moves []hypothesis) {
	for _, r := range s.faults {
		added := s.alternatives(from, r)
		moves = append(moves, added...)
		for _, other := range r.TriedWith {
			for _, h := range added {
				moves = append(moves, s.alternatives(h, s.named(other))...)
			}
		}
	}
	for _, proposal := range s.solved {
		moves = append(moves, from.with(proposal...))
	}
	return append(moves, s.curveMoves(from)...)
}

// dependentMoves returns a hypothesis with each fault added under each value of the conventions that it depends on.
// The conventions that fit without the fault may only be mimicking it.
func (s *search) dependentMoves(from hypothesis, conventions ...*row) (moves []hypothesis) {
	for _, convention := range conventions {
		for _, r := range s.faults {
			if slices.Contains(r.DependsOn, convention.Name) {
				for _, varied := range s.alternatives(from, convention) {
					moves = append(moves, s.alternatives(varied, r)...)
				}
			}
		}
	}
	return moves
}
