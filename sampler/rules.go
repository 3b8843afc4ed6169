package sampler

import (
	"math"
	"slices"

	"github.com/regress/regress/sampler/internal/unit"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// This file puts a state and a profile into the terms of package unit.

func (s *Sampler) newUnit(store unit.Store) *unit.Unit {
	return &unit.Unit{Rules: s.rules(), Store: store, MipWeights: s.profile.MipWeights, InFloat32: s.inFloat32()}
}

// inFloat32 reports whether the binding is a plain linear filter. Goldens depend on the answer, byte for byte.
func (s *Sampler) inFloat32() bool {
	t, state, p := s.texture, &s.state, &s.profile
	oddTexture := t.OneD || s.isVolume() || t.Format.Encoded() && (p.PolynomialSRGB || p.DecodeLast)
	oddState := s.bordered() || state.Unnormalized || state.Reduction != Average
	oddRules := p.Arithmetic != Exact || p.RawExplicit || p.OneLevelMags || p.TiesToX || p.HalfCoordinates
	return state.Min == Linear && state.Mag == Linear && !oddTexture && !oddState && !oddRules && len(p.MipWeights) == 0
}

func (s *Sampler) bordered() bool {
	state := &s.state
	alongW := state.AddressW == Border && s.isVolume()
	return !s.seamless() && (state.AddressU == Border || state.AddressV == Border || alongW)
}

var (
	unitModes = [...]unit.Mode{
		Repeat: unit.Repeat, Mirror: unit.Mirror, Clamp: unit.Clamp, Border: unit.Border, MirrorOnce: unit.MirrorOnce,
	}
	unitLayers = [...]unit.Rounding{
		LayersHalfUp: unit.HalfUp, LayersHalfEven: unit.HalfEven, LayersTruncated: unit.Down,
	}
	unitScheme = [...]unit.Scheme{SchemeGL: unit.WholeRatio, SchemeVulkan: unit.LengthRatio, SchemeD3D: unit.AreaRatio}
)

func (s *Sampler) rules() unit.Rules {
	t, state, p := s.texture, &s.state, &s.profile
	width, height, depth := t.Size(state.BaseLevel)
	r := unit.Rules{
		Size:      [3]int32{int32(width), int32(height), int32(depth)},
		LastLevel: int32(s.top - state.BaseLevel),
		LastLayer: float32(t.Layers - 1),
		Cube:      s.isCube(), Volume: s.isVolume(), OneD: t.OneD, Arrayed: t.Layers > 1,

		Unnormalized: state.Unnormalized, Half: p.HalfCoordinates, TiesToX: p.TiesToX, Layers: unitLayers[p.Layers],

		MaxAnisotropy: max(1, float64(state.MaxAnisotropy)), Anisotropic: state.MaxAnisotropy > 1,
		Scheme: unitScheme[p.Anisotropy], LinearLog2: p.LinearLog2,

		Magnifies: s.magnifiesUpTo(), MinNearest: state.Min == Nearest, MagNearest: state.Mag == Nearest,
		Mip: s.mipRounding(), PlainMipWeights: p.MipWeightsPlain,

		Passes: state.Comparison.outcomes(), ClampsRef: t.Format.Precision().Unorm(),

		Combiner:       s.combiner(),
		BlendsExtremes: p.BlendsReductions && !s.filtersInBytes(), AveragesComparisons: p.BlendsReductions,
	}
	for k, mode := range state.addresses() {
		r.Modes[k] = unitModes[mode]
		if s.seamless() {
			r.Modes[k] = unit.Seamless
		}
	}
	if p.Arithmetic == NVIDIA {
		r.IsNVIDIA, r.NVIDIA = true, s.nvidiaRules()
	}
	return r
}

func (s *Sampler) mipRounding() unit.Rounding {
	switch {
	case s.state.Mip == MipNone:
		return unit.ToZero
	case s.state.Mip == MipLinear:
		return unit.Unrounded
	case s.profile.MipTiesUp:
		return unit.HalfUp
	}
	return unit.HalfDown
}

func (s *Sampler) combiner() unit.Combiner {
	switch s.texture.Format.Precision() {
	case texture.Sint:
		return unit.Signed
	case texture.Uint:
		return unit.Unsigned
	}
	return [...]unit.Combiner{Average: unit.Average, Minimum: unit.Least, Maximum: unit.Greatest}[s.state.Reduction]
}

func (c Comparison) outcomes() unit.Outcomes {
	passes := func(ref float32) bool { return c.test(ref, 0).X == 1 }
	return unit.Outcomes{Less: passes(-1), Equal: passes(0), Greater: passes(1), Unordered: passes(float32(math.NaN()))}
}

func (s *Sampler) nvidiaRules() unit.NVIDIARules {
	n, codes := s.numbers, nvidiaCodes(s.texture.Format)
	r := unit.NVIDIARules{
		AnisotropyLog2: anisotropyLog2(s.state.MaxAnisotropy), BaseLevel: float64(s.state.BaseLevel),
		RefCodes: codes, RoundsRef: codes != 0, Tagged: s.tagged(),
	}
	for c := range r.Formats {
		r.Formats[c] = unit.NVIDIAFormat{
			Fixed: n.fixed[c], GreatestCode: n.greatestCode, Chops: n.greatestCode > 0x1p16,
			LastPlace: math.Ldexp(1, 1-n.bits), Finest: n.finest(), OwnSteps: r.Tagged && c < 3,
		}
		if n.srgb && c < 3 {
			r.Formats[c].Graded, r.Formats[c].Grades = true, s.srgbGrades()
		}
	}
	return r
}

// srgbGrades returns the decoded values at which the step of NVIDIA's table doubles.
func (s *Sampler) srgbGrades() (grades [8]float32) {
	for k := range grades {
		grades[k] = float32(math.Inf(1))
		step := math.Ldexp(unit.FinestSRGBStep, k)
		if code := slices.IndexFunc(nvidiaSRGB()[:], func(e srgbEntry) bool { return e.step > step }); code >= 0 {
			grades[k] = s.decode(vec.Vec4{X: float32(code) / 255}).X
		}
	}
	return grades
}

// tagged reports whether each decoded channel must carry the step to which NVIDIA's unit cuts it. In RGB9E5 that step
// comes from the shared exponent, which the channel's value does not show.
func (s *Sampler) tagged() bool {
	return s.profile.Arithmetic == NVIDIA && s.texture.Format.Layout == texture.RGB9E5
}
