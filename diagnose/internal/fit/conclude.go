package fit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/regress/regress/internal/cause"
	"github.com/regress/regress/internal/config"
)

// conclude returns the cheapest account that the shot's description does not contradict.
// If none within reach is such, it returns the cheapest, with what that leaves unexplained.
func (s *search) conclude() *Explanation {
	first := s.explanation(s.best[0].account)
	if len(first.Findings) == 0 && s.nameByLook(first) {
		return first
	}
	if !first.Reproduced && (len(first.Findings) == 0 || first.Unexplained != "") {
		return cmp.Or(s.withHoles(), first)
	}
	if first.Unexplained == "" || !first.Reproduced {
		return first
	}
	for _, l := range s.best[1:min(beamWidth, len(s.best))] {
		if l.cost > s.best[0].cost+faultReach {
			break
		}
		if other := s.explanation(l.account); other.Unexplained == "" && other.Reproduced {
			return other
		}
	}
	return first
}

// nameByLook names a wrong roughness that none of our forms of it reproduces, from the description alone.
// With no golden only steps are named so, since healthy engines are also sharper or blurrier than physics.
func (s *search) nameByLook(e *Explanation) (named bool) {
	expected := e.predicted
	if s.golden != nil {
		expected = s.golden.Description
	}
	look := e.Description.look(expected, s.changed.roughness)
	if e.Description.gainDepartures(expected, s.fine.sweep, onlyRoughness) != nil || e.Description.isVague(expected) {
		return false
	}
	if look == "" || e.IsClose || s.golden == nil && (look != cause.Stepped || !e.Reproduced) {
		return false
	}
	e.Findings = s.looking(look, e)
	return true
}

// looking returns the finding of the row that has a look.
func (s *search) looking(look cause.Look, e *Explanation) []Finding {
	r := s.faults[slices.IndexFunc(s.faults, func(r *row) bool { return r.Looks == look })]
	return []Finding{{Name: r.Name, Detail: e.Description.looks(s.fine.sweep, s.golden)}}
}

// likeliest returns the one fault that explains much of what a healthy account leaves, whatever its penalty.
// Failing that, columns that have moved both ways in roughness have been rounded to levels.
func (s *search) likeliest(healthy *Explanation) []Finding {
	for _, l := range s.best {
		if len(l.faults) == 1 && l.misfit < likelyShare*healthy.Misfit {
			return s.explanation(l.account).Findings
		}
	}
	if healthy.Description.movedBothWays(s.golden.Description) && !healthy.Description.isVague(s.golden.Description) {
		return s.looking(cause.Stepped, healthy)
	}
	return nil
}

// expected returns the description that a healthy shot would have.
func (s *search) expected() Description {
	if s.golden == nil {
		return physics(s.fine.sweep)
	}
	return s.golden.Description.atExposure(s.base.Curves.Exposure)
}

func (s *search) explanation(a account) *Explanation {
	m, memory := s.fine, new(scratch)
	c, _ := s.caseOf(a.hypothesis)
	c.Environment.Turn = wrap(c.Environment.Turn, 360)
	m.illuminate(memory, &c, s.isSoft(a.hypothesis))
	d := m.development(&c, a.of(s.holes) != nil)
	predicted := newPatches(m.spheres(), d.points)
	for k := range predicted {
		d.develop(predicted[k], memory.light[k], d.taps, d.exposure)
	}
	holes := m.holesIn(predicted, memory.read, c.Readback)
	if holes != "" && !d.masked { // they are too small to move the misfit
		d.masked = true
		a = s.score(m, memory, a.with(s.hole()), &d)
	}

	e := &Explanation{Case: c, Misfit: a.misfit, model: m, soft: s.isSoft(a.hypothesis), locked: slices.Clone(s.locked)}
	isAlike := d.likeness(predicted) >= leastLikeness
	e.Reflects = s.golden != nil || s.mirrorCorrelation >= leastCorrelation || isAlike
	m.hold(memory, &d)
	for k, codes := range predicted {
		e.Misfits = append(e.Misfits, d.misfit(memory, k))
		copy(codes, d.view.codes[k]) // from here on it includes what is forgiven
		codes.subtract(memory.left[k], 1)
	}
	e.Reproduced = e.Reflects && e.Misfit < d.fairMisfit()
	s.describe(e, predicted, d.masked)
	if s.golden != nil {
		e.IsClose, e.IsExact = e.Misfit < closeShare*s.change, e.Misfit < exactShare*s.change
		e.Moved = strings.Join(config.Diff(&s.base, &c), ", ")
	}

	mayBeRight := s.golden != nil || isAlike && e.Unexplained == ""
	for _, fault := range a.faults {
		if fault.row == s.holes && holes == "" {
			continue // what is black is dark in the account too
		}
		finding := Finding{Name: fault.row.Name, Detail: s.detail(fault, e), Without: s.misfitWithout(a, fault)}
		if fault.row == s.holes {
			finding.Detail = holes
		}
		if e.Reproduced || mayBeRight && finding.Without > convincingCut*e.Misfit {
			e.Findings = append(e.Findings, finding)
		}
		e.locked = append(e.locked, fault.keys...)
	}
	e.IsClose = e.IsClose && len(e.Findings) == len(a.faults)
	return e
}

// misfitWithout returns the misfit of an account, less one of its faults.
func (s *search) misfitWithout(a account, fault *choice) float32 {
	memory := scratches.Get().(*scratch)
	defer scratches.Put(memory)
	if accounts := s.try(s.fine, memory, a.without(fault.row)); accounts != nil {
		return accounts[0].misfit
	}
	return a.misfit
}

// describe measures the shot, and holds that against what it should be and against the account's own codes.
func (s *search) describe(e *Explanation, predicted []patch, masked bool) {
	m := s.fine
	frame := e.Case // which lends only what is needed to find the light in the picture
	frame.Environment.Clamp = s.base.Environment.Clamp
	if frame.Curves.Tone == s.base.Curves.Tone && frame.Curves.Response == s.base.Curves.Response {
		frame.Curves.Exposure = s.base.Curves.Exposure
	}
	describer := m.describer(&frame, masked)
	e.Description = describer.describe(m.view(frame.Readback).codes)

	e.Departures = e.Description.departures(s.expected(), m.sweep, s.changed)
	e.predicted = describer.describe(predicted)
	e.Unexplained = e.Description.departures(e.predicted, m.sweep, contradiction)

	worst := slices.Index(e.Misfits, slices.Max(e.Misfits))
	if e.Unexplained == "" && e.Misfits[worst] > oddSphere+float32(oddSphereMultiple*e.Misfit) {
		roughness := m.sweep.ColumnRoughness(worst % m.sweep.Columns)
		metallic := m.sweep.RowMetallic(worst / m.sweep.Columns)
		e.Unexplained = fmt.Sprintf(
			"the sphere of roughness %.3g and metallic %.3g is %.0f codes from what the others imply",
			roughness, metallic, e.Misfits[worst])
	}
}

func mean(values []float32) (mean float32) {
	for _, x := range values {
		mean += x / float32(len(values))
	}
	return mean
}
