package frame

import (
	"slices"

	"github.com/regress/regress/sampler"
)

// A Sampler is a sampler object.
type Sampler struct {
	Name  string
	State sampler.State
}

// With returns the use as read through a sampler, or unpaired if that is nil.
func (u Use) With(s *Sampler) Use {
	u.Unpaired = s == nil
	if s != nil {
		u.Sampler, u.State = s.Name, s.State
	}
	return u
}

// Guess adds a use whose shader was not seen, so that any of the bound samplers may read it. likely may be nil.
func (d *Draw) Guess(u Use, likely *Sampler, bound []*Sampler) {
	// Integers are fetched with no sampler, and only depths are compared.
	bound = slices.DeleteFunc(slices.Clone(bound), func(s *Sampler) bool {
		compares := s != nil && s.State.Comparison != sampler.NoComparison
		return s == nil || u.View.Format.Class == Integer || compares && u.View.Format.Class != Depth
	})
	if !slices.Contains(bound, likely) {
		likely = nil
	}
	reachesOtherLevels := func(s *Sampler) bool {
		a, b := u.With(s), u.With(bound[0])
		return a.Reach() != b.Reach()
	}
	if len(bound) == 1 || len(bound) > 1 && u.View.Image.Levels > 1 && !slices.ContainsFunc(bound, reachesOtherLevels) {
		if likely == nil {
			likely = bound[0]
		}
		d.Uses = append(d.Uses, u.With(likely))
		return
	}
	d.Uses = append(d.Uses, u.With(nil))
	u.Doubt = "the capture does not show which sampler reads it, so this one is a guess"
	for _, s := range bound {
		if s == likely || u.View.Shape.IsCube() {
			d.Uses = append(d.Uses, u.With(s))
		}
	}
}
