package fit

import (
	"slices"

	"github.com/regress/regress/pbr"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// A Fault is one of the catalogue's that a screenshot can show.
type Fault string

const (
	MaxLODZero    Fault = "max-lod-zero"
	TooSharp      Fault = "roughness-mip-too-sharp"
	TooBlurry     Fault = "roughness-mip-too-blurry"
	MipNearest    Fault = "mip-nearest"
	DecodeMissing Fault = "srgb-decode-missing"
	DecodeTwice   Fault = "srgb-decode-twice"
	EncodeMissing Fault = "srgb-encode-missing"
	EncodeTwice   Fault = "srgb-encode-twice"
	Flipped       Fault = "env-flipped-y"
	Mirrored      Fault = "env-mirrored"
	Rotated       Fault = "env-rotated"
	Clamped       Fault = "env-clamped-ldr"
	Exposure      Fault = "exposure"
	ToneMapped    Fault = "tone-mapped"
	NoDiffuse     Fault = "diffuse-missing"
	CubeSeams     Fault = "cube-seams"
	FlippedTable  Fault = "dfg-flipped"
	GammaMips     Fault = "gamma-mips"
)

// A standard is what a guess is held to: a base that is right, and how far healthy engines stray from it.
type standard struct {
	base              Guess
	exposure          float32 // in stops
	sharper, blurrier float32 // in stops of roughness
	floor             float32 // the misfit, in codes, below which less means nothing
	stepped           float32 // added to the price of mip-nearest, which a healthy engine's own mapping can pass for
	habit             float32 // the price of a convention that is not the base's
}

// A suspect is a fault, with its price: by how many stops it must cut the misfit to be believed.
type suspect struct {
	fault Fault
	price float32
	in    func(g *Guess, s *standard) bool
	undo  func(g, base *Guess)
}

func undoLookup(g, base *Guess) {
	nearest, seams := g.Lookup.Nearest, g.Lookup.Seams
	g.Lookup = base.Lookup
	g.Lookup.Nearest, g.Lookup.Seams = nearest, seams
}

// setting is a suspect that is one field's having a wrong value.
func setting[T comparable](fault Fault, price float32, field func(*Guess) *T, wrong func(T) bool) suspect {
	return suspect{
		fault, price,
		func(g *Guess, s *standard) bool { return wrong(*field(g)) && !wrong(*field(&s.base)) },
		func(g, base *Guess) { *field(g) = *field(base) },
	}
}

func is[T comparable](value T) func(T) bool { return func(v T) bool { return v == value } }

func isSet[T comparable](v T) bool { return v != *new(T) }

func decode(g *Guess) *texture.Curve { return &g.Decode }
func encode(g *Guess) *texture.Curve { return &g.Encode }

var suspects = []suspect{
	{MaxLODZero, 0.05, func(g *Guess, s *standard) bool { return g.Lookup.IsStuck() && !s.base.Lookup.IsStuck() }, undoLookup},
	{TooSharp, 0.2, func(g *Guess, s *standard) bool {
		return !g.Lookup.IsStuck() && g.stretch()-s.base.stretch() < -s.sharper
	}, undoLookup},
	{TooBlurry, 0.22, func(g *Guess, s *standard) bool {
		return !g.Lookup.IsStuck() && g.stretch()-max(s.base.stretch(), 0) > s.blurrier
	}, undoLookup},
	setting(MipNearest, 0.15, func(g *Guess) *Rounding { return &g.Lookup.Nearest }, isSet),
	setting(DecodeMissing, 0.25, decode, is(texture.NoCurve)),
	setting(DecodeTwice, 0.25, decode, is(texture.Twice)),
	setting(EncodeMissing, 0.25, encode, is(texture.NoCurve)),
	setting(EncodeTwice, 0.25, encode, is(texture.Twice)),
	{Flipped, 0.2, func(g *Guess, s *standard) bool { return g.Pose.Flipped != s.base.Pose.Flipped }, func(g, base *Guess) { g.Pose.Flipped = base.Pose.Flipped }},
	{Mirrored, 0.15, func(g *Guess, s *standard) bool { return g.Pose.Mirrored != s.base.Pose.Mirrored }, func(g, base *Guess) { g.Pose.Mirrored = base.Pose.Mirrored }},
	{Rotated, 0.15, func(g *Guess, s *standard) bool { return vec.Abs(g.Pose.TurnFrom(s.base.Pose)) >= 3 }, func(g, base *Guess) { g.Pose = g.Pose.turned(-g.Pose.TurnFrom(base.Pose)) }},
	setting(Clamped, 0.25, func(g *Guess) *float32 { return &g.Clamp }, isSet),
	{Exposure, 0.28, func(g *Guess, s *standard) bool { return s.exposureOff(g) > 1 }, func(g, base *Guess) { g.Exposure = base.Exposure }},
	{ToneMapped, 0.38, func(g *Guess, s *standard) bool { return g.Tone != s.base.Tone }, func(g, base *Guess) { g.Tone = base.Tone }},
	setting(NoDiffuse, 0.25, func(g *Guess) *bool { return &g.NoDiffuse }, isSet),
	setting(CubeSeams, 0.25, func(g *Guess) *sampler.Seams { return &g.Lookup.Seams }, isSet),
	setting(FlippedTable, 0.4, func(g *Guess) *bool { return &g.FlippedTable }, isSet),
	setting(GammaMips, 0.6, func(g *Guess) *bool { return &g.GammaMips }, isSet),
}

// exposureOff returns how many tolerances the exposure is from the base's.
func (s *standard) exposureOff(g *Guess) float32 {
	tolerance, base := s.exposure, &s.base
	switch {
	case g.Tone != base.Tone && g.Tone != pbr.NoTone: // engines scale light in their own ways before a curve
		tolerance = 0.2
	case g.Clamp != base.Clamp || g.NoDiffuse != base.NoDiffuse || g.Lookup.IsStuck() != base.Lookup.IsStuck() ||
		g.Pose.Flipped != base.Pose.Flipped || vec.Abs(wrap(g.Pose.Turn-base.Pose.Turn, 360)) > 10 || g.Pose.Mirrored != base.Pose.Mirrored:
		tolerance = loneExposure // a golden's exposure made up for errors in light that is no longer seen
	}
	return vec.Abs(vec.Log2(g.Exposure/base.Exposure)) / tolerance
}

// loneExposure is the tolerance, in stops, of a shot with no golden.
const loneExposure = 0.12

// A faultSet has a bit for each of the suspects.
type faultSet uint32

func (f faultSet) suspects() (in []suspect) {
	for i, suspect := range suspects {
		if f>>i&1 != 0 {
			in = append(in, suspect)
		}
	}
	return in
}

// charge returns a guess's faults, and the price of those and of all else in it that is unusual.
func (s *standard) charge(g *Guess) (faults faultSet, price float32) {
	for i, suspect := range suspects {
		if suspect.in(g, s) {
			faults, price = faults|1<<i, price+suspect.price
		}
	}
	preset, l, base := &s.base.Engine, g.Lookup, s.base.Lookup
	if i := slices.IndexFunc(presets, func(e pbr.Engine) bool { return e.Name == g.Engine.Name }); i >= 0 && g.Engine.Name != preset.Name {
		preset = &presets[i]
	}
	for _, unusual := range [...]bool{
		g.Engine.Name != s.base.Engine.Name, g.Engine.Scattering != preset.Scattering, g.Engine.Diffuse != preset.Diffuse,
		g.Engine.Bend != preset.Bend, g.Engine.Rim != preset.Rim, g.Engine.PointSampled != preset.PointSampled, g.Sun != s.base.Sun, g.Soft != s.base.Soft, g.Decode != s.base.Decode, g.Encode != s.base.Encode,
		l.Linear != base.Linear, l.Power != base.Power, l.Scale != base.Scale, l.Offset != base.Offset, l.MaxLOD != base.MaxLOD,
	} {
		if unusual {
			price += s.habit
		}
	}
	if l.Nearest != 0 && base.Nearest == 0 {
		price += s.stepped
	}
	if l.IsStuck() && g.Clamp != s.base.Clamp {
		price += 0.4 // in mirrors a clamp mostly hides the glow that our coarse level 0 gives small lights
	}
	if most := l.MaxLOD.Value(); most > 0 && vec.Finite(most) && l.MaxLOD != base.MaxLOD {
		price += 0.15 // it is far rarer than 0, and level 1 can pass for a soft level 0
	}
	return faults, price + float32(min(s.exposureOff(g), 1)*s.habit)
}

// Faults returns those that can be found.
func Faults() (all []Fault) {
	for _, s := range suspects {
		all = append(all, s.fault)
	}
	return all
}
