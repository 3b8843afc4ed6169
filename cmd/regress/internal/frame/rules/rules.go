// Package rules says what is wrong with the state at a frame's draws.
//
// A rule raises a suspicion at a draw, and gives its verdict at the end, when it is known what else the frame did with
// the image: a view of one level is a bug, unless the other levels are read through other views.
package rules

import (
	"cmp"
	"slices"

	"github.com/regress/regress/cmd/regress/internal/frame"
	"github.com/regress/regress/sampler"
)

// A verdict is how sure a finding is. The zero value acquits.
type verdict struct {
	found bool
	doubt string // why it is only a warning
}

var proven = verdict{found: true}

func unless(doubt string) verdict { return verdict{true, doubt} }

// A suspicion is a finding that awaits its verdict.
type suspicion struct {
	sampler.Finding
	subject subject
	holder  string // the sampler object at fault, if one is
	judge   func(frame.History) verdict
	draws   draws
}

func always(v verdict) func(frame.History) verdict { return func(frame.History) verdict { return v } }

// A situation is all that the rules for a use look at, so that they run once for each, and not for each draw.
type situation struct {
	frame.Use
	frame.Storage
	surroundings
	empty    frame.Levels
	feedback bool // the draw writes to the same image
	label    string
	look     frame.Look
}

// surroundings are what a draw does besides one use.
type surroundings struct {
	api          sampler.API
	curves       frame.Curves
	linearTarget bool // a target holds floats, or encodes
	prefiltered  bool // a cube with mips is sampled
	decodesFlat  bool // a 2D texture is decoded from sRGB
}

func surroundingsOf(d *frame.Draw) surroundings {
	s := surroundings{api: d.API, curves: d.Curves}
	for _, t := range d.Targets {
		s.linearTarget = s.linearTarget || t.Encodes || t.View.Format.Class == frame.Float
	}
	for i := range d.Uses {
		v := d.Uses[i].View
		s.prefiltered = s.prefiltered || v.Shape.IsCube() && v.Image.Levels > 1
		s.decodesFlat = s.decodesFlat || !v.Shape.IsCube() && v.Format.SRGB
	}
	return s
}

// A Linter watches draws. The zero value is ready to use.
type Linter struct {
	uses    map[situation][]*suspicion
	targets map[targetSituation][]*suspicion
	pending []*suspicion
	causes  causes
}

// most bounds the situations that are remembered and the suspicions that wait, and so the dead images that they keep.
const most = 1 << 14

// Watch looks at a draw.
func (l *Linter) Watch(d *frame.Draw) {
	if len(l.pending) > most {
		l.settle()
	}
	if l.uses == nil || len(l.uses)+len(l.targets) > most {
		l.uses, l.targets = map[situation][]*suspicion{}, map[targetSituation][]*suspicion{}
	}
	around := surroundingsOf(d)
	for _, use := range d.Uses {
		image := use.View.Image
		s := situation{
			Use: use, Storage: image.Storage, surroundings: around, empty: image.Empty(),
			label: image.Label, look: image.Look,
			feedback: slices.ContainsFunc(d.Targets, func(t frame.Target) bool { return t.View.Image == image }),
		}
		raise(l, l.uses, s, d, situation.suspicions)
	}
	linear, highRange := d.ReadsLinearLight(), slices.ContainsFunc(d.Uses, isHighRange)
	for _, target := range d.Targets {
		s := targetSituation{target, d.API, d.Curves, linear, highRange}
		raise(l, l.targets, s, d, targetSituation.suspicions)
	}
}

func raise[S comparable](l *Linter, known map[S][]*suspicion, s S, d *frame.Draw, rule func(S) []*suspicion) {
	raised, seen := known[s]
	if !seen {
		raised = rule(s)
		known[s] = raised
		l.pending = append(l.pending, raised...)
	}
	for _, suspect := range raised {
		suspect.draws.add(d)
	}
}

func (s situation) suspicions() []*suspicion {
	raised := s.stateSuspicions()
	raised = append(raised, s.unfilled()...)
	raised = append(raised, s.roleSuspicions()...)
	for _, suspect := range raised {
		suspect.subject = subject{image: s.View.Image, uniform: s.Uniform, slot: s.Slot}
		judge := suspect.judge
		suspect.judge = func(h frame.History) verdict {
			v := judge(h)
			v.doubt = cmp.Or(s.Doubt, v.doubt)
			return v
		}
	}
	return raised
}

func (l *Linter) settle() {
	for _, suspect := range l.pending {
		if v := suspect.judge(suspect.subject.image.History); v.found {
			l.causes.add(suspect, v.doubt)
		}
	}
	l.uses, l.targets, l.pending = nil, nil, nil
}

// Findings returns one finding for each cause, with the warnings last.
func (l *Linter) Findings() []Finding {
	l.settle()
	return l.causes.findings()
}
