package fit

import (
	"slices"

	"github.com/regress/regress/pbr"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/texture"
)

// presets are the healthy engines.
var presets = func() (all []pbr.Engine) {
	for _, e := range pbr.Engines() {
		if isHealthy(e) {
			all = append(all, unfloored(e))
		}
	}
	return all
}()

// unfloored drops a floor on roughness that only stands for a soft level 0, since a faulty lookup would move it.
func unfloored(e pbr.Engine) pbr.Engine {
	if e.Rim == pbr.RimFloor {
		e.Rim = pbr.NoRim
	}
	return e
}

// A neighbourhood collects guesses that differ from one in a single way.
type neighbourhood struct {
	from    Guess
	guesses []Guess
}

func (n *neighbourhood) add(change func(g *Guess)) {
	g := n.from
	change(&g)
	n.guesses = append(n.guesses, g)
}

func vary[T any](n *neighbourhood, field func(*Guess) *T, values ...T) {
	for _, value := range values {
		n.add(func(g *Guess) { *field(g) = value })
	}
}

// misreadings are ways to get the level wrong that the search starts from.
var misreadings = []func(*Lookup){
	func(l *Lookup) { l.MaxLOD = sampler.AtMost(0) },
	func(l *Lookup) { l.Offset = alwaysLevelZero },
	func(l *Lookup) { l.MaxLOD = sampler.AtMost(1) },
	func(l *Lookup) { l.MaxLOD = sampler.AtMost(2) },
	func(l *Lookup) { l.MaxLOD = sampler.AtMost(3) },
	func(l *Lookup) { l.Linear = true },
	func(l *Lookup) { l.Power = 2 },
	func(l *Lookup) { l.Power = 1.5 },
	func(l *Lookup) { l.Power = 0.5 },
	func(l *Lookup) { l.Scale = 0.5 },
	func(l *Lookup) { l.Scale = 0.75 },
	func(l *Lookup) { l.Scale = 1.4 },
	func(l *Lookup) { l.Offset = -1 },
	func(l *Lookup) { l.Offset = 1 },
	func(l *Lookup) { l.Offset = 2 },
}

// common returns the moves that matter at any distance from the answer.
func (s *search) common(t trial) *neighbourhood {
	n := &neighbourhood{from: t.Guess}
	for _, suspect := range t.faults.suspects() {
		n.add(func(g *Guess) { suspect.undo(g, &s.base) })
	}
	n.add(func(g *Guess) { undoLookup(g, &s.base) })
	for _, misread := range misreadings {
		n.add(func(g *Guess) { undoLookup(g, &s.base); misread(&g.Lookup) })
	}
	for _, other := range s.engines {
		n.add(func(g *Guess) { g.Engine = other.Engine })
	}
	vary(n, func(g *Guess) *Pose { return &g.Pose }, s.poses...)
	vary(n, func(g *Guess) *pbr.Tone { return &g.Tone }, pbr.Tones()...)
	vary(n, func(g *Guess) *float32 { return &g.Clamp }, 1)
	vary(n, func(g *Guess) *pbr.Scattering { return &g.Engine.Scattering }, pbr.SingleScattering, pbr.ScaledScattering, pbr.FdezScattering)
	vary(n, func(g *Guess) *pbr.Diffuse { return &g.Engine.Diffuse }, pbr.DiffuseMap, pbr.DiffuseLastLevel, pbr.DiffuseHarmonics, pbr.DiffuseWindowed)
	n.add(func(g *Guess) { g.Soft = !g.Soft })
	n.add(func(g *Guess) { undoLookup(g, &s.base); g.Lookup.MaxLOD, g.Soft = sampler.AtMost(0), true })
	if s.env.sun > 0 && t.Clamp == 0 {
		vary(n, func(g *Guess) *bool { return &g.Engine.PointSampled }, false, true)
		i := slices.Index(suns, t.Sun)
		vary(n, func(g *Guess) *float32 { return &g.Sun }, 1, suns[max(i-1, 0)], suns[min(i+1, len(suns)-1)])
	}
	return n
}

// suns are the shares of a sun that an engine may keep: it may be clipped, or fall between samples.
var suns = []float32{0, 0.25, 0.5, 0.75, 1, 1.4, 2, 3}

// leaps are the moves of the wide search.
func (s *search) leaps(t trial) []Guess {
	n := s.common(t)
	vary(n, decode, texture.NoCurve, texture.Twice)
	for _, curve := range [...]texture.Curve{texture.SRGB, texture.NoCurve, texture.Twice} {
		n.add(func(g *Guess) { g.Encode = curve })
		n.add(func(g *Guess) { g.Encode, g.Tone = curve, s.base.Tone })
		// The same slip at both ends nearly cancels, so neither alone is a step towards it.
		n.add(func(g *Guess) { g.Decode, g.Encode, g.Tone = curve, curve, s.base.Tone })
	}
	n.add(func(g *Guess) { g.NoDiffuse = true })
	n.add(func(g *Guess) { g.FlippedTable = true })
	return n.guesses
}

// steps are the moves of the close search.
func (s *search) steps(t trial) []Guess {
	n := s.common(t)
	for _, rounding := range [...]Rounding{tiesDown, tiesUp, down} {
		n.add(func(g *Guess) { g.Lookup.Nearest = rounding })
		n.add(func(g *Guess) { undoLookup(g, &s.base); g.Lookup.Nearest = rounding })
	}
	// The habits that fit a blended lookup may be off by a fraction of a level, which would round some columns the other way.
	vary(n, func(g *Guess) *Rounding { return &g.Lookup.Nearest }, 0.3, 0.7)
	if t.misfit > 0.1 && t.Guess == s.best[0].Guess { // these take a bake of their own
		n.add(func(g *Guess) { g.Lookup.Seams = sampler.PerFace })
	}
	if t.misfit > 2 && t.Guess == s.best[0].Guess {
		n.add(func(g *Guess) {
			undoLookup(g, &s.base)
			g.GammaMips, g.Clamp, g.Tone, g.Sun = true, s.base.Clamp, s.base.Tone, 1
		})
	}
	n.add(func(g *Guess) {
		for _, curve := range [...]*texture.Curve{&g.Decode, &g.Encode} {
			if *curve == texture.SRGB || *curve == texture.Gamma22 {
				*curve = texture.SRGB + texture.Gamma22 - *curve
			}
		}
	})
	n.add(func(g *Guess) { g.Lookup.Power = 1 })
	n.add(func(g *Guess) { g.Lookup.Scale = 1 })
	n.add(func(g *Guess) { g.Lookup.Offset = 0 })
	vary(n, func(g *Guess) *pbr.Bend { return &g.Engine.Bend }, pbr.NoBend, pbr.BendSquare, pbr.BendFourth, pbr.BendFrostbite)
	vary(n, func(g *Guess) *pbr.Rim { return &g.Engine.Rim }, pbr.NoRim, pbr.RimDerivative, pbr.RimSlope)
	for _, sign := range [...]float32{-1, 1} {
		n.add(func(g *Guess) { g.Pose = g.Pose.turned(sign) })
		n.add(func(g *Guess) { g.Exposure *= 1 + float32(0.015*sign) })
		if l := t.Lookup; !l.IsStuck() {
			n.add(func(g *Guess) { g.Lookup.Power = min(l.Power*(1+float32(0.15*sign)), 4) })
			n.add(func(g *Guess) { g.Lookup.Scale = max(l.Scale+float32(0.1*sign), 0.2) })
			n.add(func(g *Guess) { g.Lookup.Offset = max(l.Offset+float32(0.25*sign), -3) })
			if l.MaxLOD != (sampler.Limit{}) {
				n.add(func(g *Guess) { g.Lookup.MaxLOD = sampler.AtMost(max(l.MaxLOD.Value()+sign, 1)) })
			}
		}
	}
	return n.guesses
}
