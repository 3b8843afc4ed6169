package rules

import (
	"fmt"

	"github.com/regress/regress/cmd/regress/internal/frame"
	"github.com/regress/regress/sampler"
)

// enoughLevels is as many as engines commonly prefilter. A chain that is cut after them is cut on purpose.
const enoughLevels = 5

// unread returns the levels that a finding says cannot be read, if they hold anything.
func (s situation) unread(name string) frame.Levels {
	within := s.Range()
	var lost frame.Levels
	switch name {
	case "max-level-low":
		lost = frame.Span(within.Last()+1, s.Levels-1)
	case "base-level-last":
		lost = frame.Span(0, within.First()-1)
	default:
		filtered := s.Use
		filtered.Lookups &^= frame.Fetched
		lost = within &^ filtered.Reach()
	}
	return lost &^ s.empty
}

// judgeUnread decides whether levels that cannot be read were meant to be.
func (s situation) judgeUnread(name string) func(frame.History) verdict {
	lost, byView := s.unread(name), name == "max-level-low" || name == "base-level-last"
	reached := s.Reach().Count()
	if byView {
		reached = s.Range().Count()
	}
	cube, asks, unseen := s.View.Shape.IsCube(), s.Lookups&frame.AtLevel != 0, s.Lookups == 0
	switch {
	case lost == 0 || !s.Lookups.WantsMips() || s.feedback:
		return nil
	case name == "max-level-low" && (s.Range().First() > 0 || reached >= enoughLevels):
		return nil
	case name == "base-level-last" && !cube:
		return nil // the last level is the mean, which exposure needs
	}
	return func(h frame.History) verdict {
		elsewhere := h.Sampled&lost != 0
		if byView {
			elsewhere = h.Viewed&lost != 0
		}
		switch {
		case h.Rendered && !asks && !(unseen && (cube || !elsewhere)):
			return verdict{} // a pass reads a target at its own size
		case elsewhere && (byView || !asks || !cube):
			return unless("other draws read those levels, so this may be meant")
		case h.Rendered && !asks && !cube:
			return unless("it is a render target, which a pass may read at its own size")
		case name == "max-lod-low" && reached >= enoughLevels, reached > 1 && !asks && !cube:
			return unless("some mips are read, so the limit may be meant")
		case !asks && !cube && s.State.Min == sampler.Nearest && s.State.Mag == sampler.Nearest && !s.Unpaired:
			return unless("nothing is filtered, so hard texels may be meant")
		case !asks && !cube && s.declinesMips() && !s.prefiltered && s.role() == noRole:
			return unless("it may be a flat picture that is drawn at its own size")
		case !asks && !cube && s.declinesMips() && s.role() == heights:
			return unless("it seems to move vertices or coordinates, which may need only level 0")
		}
		return proven
	}
}

// declinesMips reports whether the sampler says that it wants none, in the way that its API has.
func (s situation) declinesMips() bool {
	return s.State.Mip == sampler.MipNone || s.State.Mip == sampler.MipNearest && s.State.MaxLOD.Value() <= 0.5
}

// unfilled finds levels that are read, and hold nothing, though the first does.
func (s situation) unfilled() []*suspicion {
	reach := s.Reach()
	missing := reach & s.empty
	if missing == 0 || missing&frame.Level(reach.First()) != 0 || s.feedback || !s.Lookups.WantsMips() {
		return nil
	}
	tracked := s.View.Image.Tracked
	fact := "never written"
	if !tracked {
		fact = "all zeros"
	}
	message := fmt.Sprintf("%s %s, but can be read", levelsAre(missing), fact)
	if s.View.Shape.IsCube() {
		message += ", so rough surfaces are black or hold garbage"
	} else {
		message += ", so it turns black or to garbage when it is far away"
	}
	none := (reach &^ missing).Count() == 1
	asks := s.Lookups&frame.AtLevel != 0 || s.Lookups == 0 && s.View.Shape.IsCube()
	return []*suspicion{suspect("mips-unfilled", message, wordsOf(s.api).fill, func(h frame.History) verdict {
		switch {
		case h.Empty()&missing == 0, h.Rendered && (!asks || missing.First() >= enoughLevels):
			return verdict{}
		case !tracked && asks && missing.First() >= enoughLevels:
			return verdict{} // it was prefiltered before the frame
		case !tracked && !none && s.View.Format.Class != frame.Float && !s.View.Shape.IsCube():
			return verdict{} // the mean of a sparse picture rounds to 0
		case !tracked:
			return unless("the capture does not show the writes before its frame, and zeros may be meant")
		case h.Rendered && !s.View.Shape.IsCube() || !none:
			return unless("the shader may keep to the levels that are filled")
		}
		return proven
	})}
}

func levelsAre(l frame.Levels) string {
	if l.Count() == 1 {
		return fmt.Sprintf("level %v is", l)
	}
	return fmt.Sprintf("levels %v are", l)
}
