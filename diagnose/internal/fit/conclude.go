package fit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/regress/regress/internal/cause"
	"github.com/regress/regress/internal/config"
)

// conclude returns the cheapest candidate that the shot's description does not contradict.
// If none within reach is such, it returns the cheapest, with what that leaves unexplained.
func (s *search) conclude() *Explanation {
	first := s.explanation(s.best[0].candidate)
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
		if other := s.explanation(l.candidate); other.Unexplained == "" && other.Reproduced {
			return other
		}
	}
	return first
}

// nameByLook names a wrong roughness from the description alone, where no form of the fault reproduces the shot. With
// no golden it names only steps, since healthy engines are also sharper or blurrier than physics.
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
	e.Findings = s.findingOfLook(look, e)
	return true
}

// findingOfLook returns the finding of the row that has a look.
func (s *search) findingOfLook(look cause.Look, e *Explanation) []Finding {
	r := s.faults[slices.IndexFunc(s.faults, func(r *row) bool { return r.Looks == look })]
	return []Finding{{Name: r.Name, Detail: e.Description.roughnessInWords(s.fine.sweep, s.golden)}}
}

// likeliest returns the one fault that explains much of what a healthy candidate leaves, whatever its penalty. Failing
// that, if some columns are sharper and some blurrier, it names the rounding of the level.
func (s *search) likeliest(healthy *Explanation) []Finding {
	for _, l := range s.best {
		if len(l.faults) == 1 && l.misfit < likelyShare*healthy.Misfit {
			return s.explanation(l.candidate).Findings
		}
	}
	if healthy.Description.movedBothWays(s.golden.Description) && !healthy.Description.isVague(s.golden.Description) {
		return s.findingOfLook(cause.Stepped, healthy)
	}
	return nil
}

// expected returns the description that a healthy shot would have.
func (s *search) expected() Description {
	if s.golden == nil {
		return idealDescription(s.fine.sweep)
	}
	return s.golden.Description.atExposure(s.base.Curves.Exposure)
}

// explanation shades a candidate in full, describes the shot, and keeps those of its faults that are borne out.
func (s *search) explanation(a candidate) *Explanation {
	m, memory := s.fine, new(scratch)
	c, _ := s.caseOf(a.hypothesis)
	c.Environment.Turn = wrap(c.Environment.Turn, 360)
	m.illuminate(memory, &c, s.isSoft(a.hypothesis))
	d := m.differ(&c, a.of(s.holes) != nil)
	predicted := newPatches(m.spheres(), d.points)
	for k := range predicted {
		d.encode(predicted[k], memory.light[k], d.taps, d.exposure)
	}
	holes := m.holesIn(predicted, memory.read, c.Readback)
	if holes != "" && !d.masked { // the search missed them, since a few pixels hardly change the misfit
		d.masked = true
		a = s.score(m, memory, a.with(s.hole()), &d)
	}

	e := &Explanation{Case: c, Misfit: a.misfit, model: m, soft: s.isSoft(a.hypothesis), locked: slices.Clone(s.locked)}
	isAlike := d.correlation(predicted) >= leastShotCorrelation
	e.Reflects = s.golden != nil || s.mirrorCorrelation >= leastMirrorCorrelation || isAlike
	m.findResiduals(memory, &d)
	for k, codes := range predicted {
		e.Misfits = append(e.Misfits, d.misfit(memory, k))
		copy(codes, d.view.codes[k]) // from here on, predicted includes our model's known errors
		codes.subtract(memory.residuals[k], 1)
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
			continue // what is black is dark in the candidate too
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

// misfitWithout returns the misfit of a candidate, less one of its faults.
func (s *search) misfitWithout(a candidate, fault *choice) float32 {
	memory := scratches.Get().(*scratch)
	defer scratches.Put(memory)
	if candidates := s.try(s.fine, memory, a.without(fault.row)); candidates != nil {
		return candidates[0].misfit
	}
	return a.misfit
}

// describe measures the shot. It compares that with what a healthy shot would give, and with what the candidate's own
// codes give.
func (s *search) describe(e *Explanation, predicted []patch, masked bool) {
	m := s.fine
	frame := e.Case // only its pose, colours and output transform are used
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
