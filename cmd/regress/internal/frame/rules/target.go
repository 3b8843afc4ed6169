package rules

import (
	"cmp"
	"strings"

	"github.com/regress/regress/cmd/regress/internal/frame"
	"github.com/regress/regress/sampler"
)

// A targetSituation is all that the rules for a target look at.
type targetSituation struct {
	frame.Target
	api       sampler.API
	curves    frame.Curves
	linear    bool // the draw reads what was decoded from sRGB
	highRange bool // it reads colours in floats
}

func isHighRange(u frame.Use) bool {
	return u.View.Format.Class == frame.Float && u.View.Format.Channels > 2
}

// suspicions finds linear light that is stored in 8 bits, to be shown as if it were sRGB.
func (s targetSituation) suspicions() []*suspicion {
	format := s.View.Format
	if s.Encodes || s.Storage || format.Class != frame.Bytes || format.Channels < 3 || s.curves&frame.Encodes != 0 {
		return nil
	}
	const name, effect = "srgb-encode-missing", ", so linear light is stored as it is, and the picture is too dark"
	var raised *suspicion
	switch {
	case format.SRGB:
		message := "it is " + format.Name + ", but FRAMEBUFFER_SRGB is disabled and the shader does not encode" + effect
		raised = suspect(name, message, "call glEnable(GL_FRAMEBUFFER_SRGB) before the draw", s.judgeDisabled)
	case s.linear && strings.HasSuffix(s.Slot, frame.ColourSlot(0)):
		message := "the draw reads decoded sRGB, but " + cmp.Or(format.Name, "the window") + " does not encode" + effect
		raised = suspect(name, message, wordsOf(s.api).target, s.judgePlain)
	default:
		return nil
	}
	raised.subject = subject{image: s.View.Image, slot: s.Slot}
	return []*suspicion{raised}
}

func (s targetSituation) judgeDisabled(frame.History) verdict {
	switch {
	case !s.linear && s.highRange:
		return unless("that its floats are linear light is a guess")
	case !s.linear:
		return verdict{}
	case s.curves == 0:
		return unless("the shader is not in the capture, and may encode")
	}
	return proven
}

func (s targetSituation) judgePlain(h frame.History) verdict {
	switch {
	case h.Viewed != 0: // a later pass may encode, and is judged itself
		return verdict{}
	case s.curves == 0:
		return unless("the shader is not in the capture, and may encode")
	}
	return unless("that the shader does not encode is a guess, from its constants")
}
