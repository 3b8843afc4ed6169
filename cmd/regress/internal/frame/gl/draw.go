package gl

import (
	"maps"
	"slices"

	"github.com/regress/regress/cmd/regress/internal/frame"
	"github.com/regress/regress/cmd/regress/internal/frame/call"
	"github.com/regress/regress/sampler"
)

var targetNames = append(numbered(colourSlots, frame.ColourSlot), "depth")

func (t *Tracker) begin(c *call.Call) {
	t.draw = frame.Draw{Call: c.Number, API: sampler.GL, Uses: t.draw.Uses[:0], Targets: t.draw.Targets[:0]}
	if len(t.groups) > 0 {
		t.draw.Marker = t.groups[len(t.groups)-1]
	}
}

func (t *Tracker) drawCall(c *call.Call) {
	if t.compiling {
		return
	}
	t.begin(c)
	switch {
	case t.program != nil:
		t.run(t.program)
	case t.pipeline != nil && t.pipeline.stages != [6]*program{}:
		for i, p := range t.pipeline.stages[:computeStage] {
			if !slices.Contains(t.pipeline.stages[:i], p) {
				t.run(p)
			}
		}
	case t.assembly:
		t.recorder.Skip("draws with assembly programs")
	default:
		t.runFixedFunction()
	}
	if !t.discards {
		t.addTargets()
	}
	t.recorder.Draw(&t.draw)
}

func (t *Tracker) dispatch(c *call.Call) {
	t.begin(c)
	if t.program == nil && t.pipeline != nil {
		t.run(t.pipeline.stages[computeStage])
	}
	t.run(t.program)
	t.recorder.Draw(&t.draw)
}

func (t *Tracker) run(p *program) {
	if p == nil {
		return
	}
	if p.opaque {
		t.recorder.Skip("programs whose source is not in the capture")
	}
	t.draw.Curves |= p.curves
	for _, u := range p.uniforms {
		if u.inactive || u.unit < 0 || u.unit >= maxUnits {
			continue
		}
		use := frame.Use{Uniform: u.Name, Lookups: u.Lookups}
		sharesUnit := func(other *uniform) bool { return other != u && !other.inactive && other.unit == u.unit }
		ownsUnit := func(other *uniform) bool { return other.assigned && sharesUnit(other) }
		if !u.assigned && slices.ContainsFunc(p.uniforms, sharesUnit) {
			if !u.located || slices.ContainsFunc(p.uniforms, ownsUnit) {
				continue // the program never set it, since the compiler left it out
			}
			use.Doubt = "the uniform was left on unit 0 with another, so it may not be read"
		}
		t.addUse(use, u.unit, u.Shape)
	}
	if p.stores {
		for _, unit := range slices.Sorted(maps.Keys(t.stores)) {
			target := frame.Target{Slot: "image " + unitNames[unit], View: t.stores[unit].view(), Storage: true}
			t.draw.Targets = append(t.draw.Targets, target)
		}
	}
}

// precedence orders the targets that a unit may have enabled at once (OpenGL 2.1 §3.8.16).
var precedence = []frame.Shape{frame.Cube, frame.Volume, frame.Rectangle, frame.Flat, frame.Line}

func (t *Tracker) runFixedFunction() {
	t.draw.Curves = frame.Seen
	use := frame.Use{Lookups: frame.ByGradients}
	if t.pushedAttributes {
		use.Doubt = "glPopAttrib may have changed what is bound"
	}
	for n := range t.units {
		if i := slices.IndexFunc(precedence, func(s frame.Shape) bool { return t.units[n].enabled[s] }); i >= 0 {
			t.addUse(use, n, precedence[i])
		}
	}
}

func (t *Tracker) addUse(use frame.Use, unit int, shape frame.Shape) {
	x := t.bound(unit, shape)
	if x.view.Image.Levels == 0 || shape == frame.Unfiltered {
		return
	}
	p := t.unit(unit).sampler
	if p == nil {
		p = &x.parameters
	}
	use.Slot, use.View, use.State, use.Sampler = unitNames[unit], x.view, p.state, p.name
	use.View.Format.SRGB = use.View.Format.SRGB && !p.skipsDecode
	use.State.BaseLevel, use.State.MaxLevel = x.base, sampler.AtMost(float32(x.top))
	if x.immutable() { // its range is clamped to what exists (OpenGL 4.6 §8.14.3)
		use.State.BaseLevel = max(min(x.base, x.view.Last()-x.view.First), 0)
		use.State.MaxLevel = sampler.AtMost(float32(max(x.top, use.State.BaseLevel)))
	}
	if shape == frame.Rectangle { // drivers ignore a sampler object's mip filter here
		use.State.Mip = sampler.MipNone
	}
	if p.compares {
		use.State.Comparison = p.test
	}
	if t.seamless || t.es || !shape.IsCube() {
		use.State.Seamless = sampler.Seamless
	}
	t.draw.Uses = append(t.draw.Uses, use)
}

func (t *Tracker) addTargets() {
	if t.drawn == nil {
		// Whether a desktop window can encode is seldom recorded, and nearly all can.
		window := frame.View{Image: t.window, Format: frame.Format{Class: frame.Bytes, Channels: 4}}
		encodes := t.encodes || t.es && t.srgbEGL
		t.draw.Targets = append(t.draw.Targets, frame.Target{Slot: targetNames[0], View: window, Encodes: encodes})
		return
	}
	for slot, a := range t.drawn.attachments {
		if a.texture != nil && !t.drawn.masked[slot] {
			encodes := a.texture.view.Format.SRGB && (t.encodes || t.es)
			target := frame.Target{Slot: targetNames[slot], View: a.view(), Encodes: encodes}
			t.draw.Targets = append(t.draw.Targets, target)
		}
	}
}
