package fit

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/regress/regress/scene"
	"github.com/regress/regress/vec"
)

// A candidate is a hypothesis that has been scored against the shot.
type candidate struct {
	hypothesis
	faults []*choice // those of its choices that would be named
	// cost is the penalty plus the mean logarithm of each sphere's misfit. That is the negative log-likelihood if each
	// sphere has noise of its own, unknown size, so a sphere that our model cannot draw has little say.
	cost    float32
	penalty float32
	misfit  float32 // the mean, in codes
}

// faultNames joins the names of the faults. Candidates with the same names compete for one place in the beam.
func (a *candidate) faultNames() string {
	var names []string
	for _, c := range a.faults {
		names = append(names, string(c.row.Name))
	}
	return strings.Join(names, "+")
}

// isSimplerThan reports whether a candidate has all of another's faults but one, and no more.
func (a *candidate) isSimplerThan(other *candidate) bool {
	isOwn := func(fault *choice) bool {
		return !slices.ContainsFunc(other.faults, func(c *choice) bool { return c.row == fault.row })
	}
	return len(a.faults) == len(other.faults)-1 && !slices.ContainsFunc(a.faults, isOwn)
}

// caseOf returns the base with a hypothesis's choices, and whether that can be drawn.
func (s *search) caseOf(h hypothesis) (c scene.Case, ok bool) {
	c = s.base
	h.applyTo(&c)
	return c, c.Engine.Levels <= bits.Len(uint(c.Engine.Size)) && c.Engine.ReadOffset >= -16
}

// isSoft reports whether a hypothesis takes the picture to be slightly blurred. Beside a golden that is blurred, the
// choice of softness means the opposite.
func (s *search) isSoft(h hypothesis) bool {
	return (h.of(s.softness.row) != nil) != (s.golden != nil && s.golden.soft)
}

// penalize returns the choices of a hypothesis that are faults, and the penalty of it all.
func (s *search) penalize(h hypothesis) (faults []*choice, penalty float32) {
	tolerated := s.tolerated
	if slices.ContainsFunc(h, (*choice).isGross) {
		tolerated = s.toleratedBesideGross
	}
	for _, c := range h {
		hides := func(other *choice) bool { return other.isGross() && slices.Contains(other.row.Hides, c.row.Name) }
		own := c.row.Penalty + c.Penalty
		switch {
		case !c.row.isFault:
			penalty += s.convention + own
		case c.isTuned() && c.excess() <= tolerated:
			share := c.excess() / tolerated
			penalty += float32(s.convention*share) + float32(slightShare*own*share*share)
		case slices.ContainsFunc(h, hides):
			penalty += float32(hiddenShare * own)
		default:
			faults = append(faults, c)
			penalty += own + s.convention
			if s.golden == nil {
				penalty += c.row.LonePenalty
			}
		}
	}
	return faults, penalty + float32(laterFaultPenalty*float32(max(len(faults)-1, 0)))
}

// score compares the scratch's light, which must be the hypothesis's, with the shot.
func (s *search) score(m *model, memory *scratch, h hypothesis, d *differ) candidate {
	a := candidate{hypothesis: h}
	m.findResiduals(memory, d)
	for _, k := range m.used {
		misfit := d.misfit(memory, k)
		a.misfit += misfit
		a.cost += vec.Log2(misfit + s.floor)
	}
	a.faults, a.penalty = s.penalize(h)
	a.misfit /= float32(len(m.used))
	a.cost = a.cost/float32(len(m.used)) + a.penalty
	return a
}

// try scores a hypothesis as it is, at the exposure that suits it, and at the nearest one that would be no fault.
func (s *search) try(m *model, memory *scratch, h hypothesis) []candidate {
	c, ok := s.caseOf(h)
	if !ok {
		return nil
	}
	m.illuminate(memory, &c, s.isSoft(h))
	d := m.differ(&c, h.of(s.holes) != nil)
	candidates := []candidate{s.score(m, memory, h, &d)}

	gain := s.exposure.forms[0]
	fitted := gain.at(m.fitExposure(memory, &d) / s.base.Curves.Exposure)
	choices := []*choice{fitted}
	if fitted.excess() > 1 {
		choices = append(choices, gain.atDistance(0.95*gain.edge(fitted.amount-1))) // just inside the healthy range
	}
	for _, choice := range choices {
		if exposure := s.base.Curves.Exposure * choice.amount; abs(exposure/c.Curves.Exposure-1) > 0.01 {
			d.exposure = exposure
			candidates = append(candidates, s.score(m, memory, h.with(choice), &d))
		}
	}
	return candidates
}
