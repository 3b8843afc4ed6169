package sampler

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// A Capture is a real device's answers to some lookups.
type Capture struct {
	Texture *texture.Texture
	State   State
	Lookups []Lookup
	Results []vec.Vec4
}

// A Fit is how well a profile explains a capture. A lookup's error is its worst
// channel's, relative to the device's value where that is above 1.
type Fit struct {
	Profile    string // with any quirks, as "gl+amd-mip-plateaus"
	Exact      int    // lookups that agree bit for bit
	Mean, Max  float64
	Mismatches []Mismatch // past the tolerance, the worst first
}

// A Mismatch is a lookup on which a profile and a device disagree.
type Mismatch struct {
	Row             int // from 0
	Device, Profile vec.Vec4
	Error           float64
}

// Fit compares the capture with a profile.
func (c Capture) Fit(profile Profile, tolerance float64) (Fit, error) {
	if len(c.Results) != len(c.Lookups) || len(c.Lookups) == 0 {
		return Fit{}, fmt.Errorf("there are %d results for %d lookups", len(c.Results), len(c.Lookups))
	}
	s, err := Bind(c.Texture, c.State, profile)
	if err != nil {
		return Fit{}, err
	}
	return c.fit(s, tolerance, 1), nil
}

func (c Capture) fit(s *Sampler, tolerance float64, stride int) Fit {
	fit := Fit{Profile: s.profile.Name}
	var t Trace
	for row := 0; row < len(c.Lookups); row += stride {
		s.trace(&t, c.Lookups[row])
		e := difference(c.Results[row], t.Result)
		fit.Mean, fit.Max = fit.Mean+e*float64(stride)/float64(len(c.Lookups)), max(fit.Max, e)
		if e == 0 {
			fit.Exact++
		} else if e > tolerance {
			fit.Mismatches = append(fit.Mismatches, Mismatch{row, c.Results[row], t.Result, e})
		}
	}
	slices.SortStableFunc(fit.Mismatches, func(a, b Mismatch) int { return cmp.Compare(b.Error, a.Error) })
	return fit
}

// difference counts 1 for a NaN or an infinity that only one side has.
func difference(device, profile vec.Vec4) (worst float64) {
	for c, want := range device.Array() {
		switch got := profile.Array()[c]; {
		case got == want || got != got && want != want:
		case !vec.Finite(got) || !vec.Finite(want):
			worst = max(worst, 1)
		default:
			worst = max(worst, math.Abs(float64(got)-float64(want))/max(1, math.Abs(float64(want))))
		}
	}
	return worst
}

// BestFit tries first, then every built-in profile, each with whichever quirks
// help it, and returns the one with the least mean error. A quirk must take a
// fifth off that error, so the plainest explanation wins.
func (c Capture) BestFit(first Profile, quirks []Quirk, tolerance float64) (Fit, error) {
	if _, err := c.Fit(first, tolerance); err != nil {
		return Fit{}, err
	}
	const searched = 1024 // about how many of the lookups each candidate is tried on
	const gain = 0.8      // the share of the error that a quirk may leave
	shared, _ := Bind(c.Texture, c.State, first)
	mean := func(p Profile) float64 {
		s, err := Bind(c.Texture, c.State, p)
		if err != nil {
			return math.Inf(1)
		}
		s.shareTexels(shared)
		return c.fit(s, math.Inf(1), len(c.Lookups)/searched+1).Mean
	}
	best, least := first, math.Inf(1)
	for _, p := range append([]Profile{first}, profiles...) {
		cost, penalty := mean(p), 1.0
		for improved := true; improved && cost > 0; {
			base, bar := p, gain*cost
			improved = false
			for _, quirk := range quirks {
				if e := mean(base.With(quirk)); e < bar {
					p, improved = base.With(quirk), true
					cost, bar = e, e
				}
			}
			if improved {
				penalty /= gain
			}
		}
		cost = (cost + 1e-12) * penalty // the small term lets the penalty decide between perfect fits
		if cost < least {
			best, least = p, cost
		}
	}
	return c.Fit(best, tolerance)
}

// shareTexels saves decoding a texture again for another profile.
func (s *Sampler) shareTexels(other *Sampler) {
	if !s.texture.Format.Compressed() || s.profile.storedRules() == other.profile.storedRules() {
		s.stored = other.stored
	}
}
