package amber

import (
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/vec"
)

// A Sampler is a named state.
type Sampler struct {
	Name  string
	State sampler.State
}

var (
	filters   = map[string]sampler.Filter{"nearest": sampler.Nearest, "linear": sampler.Linear}
	addresses = map[string]sampler.Address{
		"repeat": sampler.Repeat, "mirrored_repeat": sampler.Mirror,
		"clamp_to_edge": sampler.Clamp, "clamp_to_border": sampler.Border,
		"mirror_clamp_to_edge":   sampler.MirrorOnce,
		"mirrored_clamp_to_edge": sampler.MirrorOnce, // as Amber's manual spells it
	}
	borders = map[string]vec.Vec4{
		"float_transparent_black": {}, "int_transparent_black": {},
		"float_opaque_black": vec.V4(0, 0, 0, 1), "int_opaque_black": vec.V4(0, 0, 0, 1),
		"float_opaque_white": vec.V4(1, 1, 1, 1), "int_opaque_white": vec.V4(1, 1, 1, 1),
	}
	comparisons = map[string]sampler.Comparison{
		"never": sampler.Never, "always": sampler.Always, "equal": sampler.Equal, "not_equal": sampler.NotEqual,
		"less": sampler.Less, "less_or_equal": sampler.LessEqual,
		"greater": sampler.Greater, "greater_or_equal": sampler.GreaterEqual,
	}
)

func (p *parser) sampler() {
	name, line := p.word("the sampler's name"), p.last.line
	s := sampler.State{Min: sampler.Nearest, Mag: sampler.Nearest, Mip: sampler.MipNearest, MaxLOD: sampler.AtMost(1)}
	compares, comparison := false, sampler.Never
	for option := range p.options() {
		switch option {
		case "MAG_FILTER":
			s.Mag = choose(&p.reader, "a filter", filters)
		case "MIN_FILTER":
			s.Min = choose(&p.reader, "a filter", filters)
		case "ADDRESS_MODE_U":
			s.AddressU = choose(&p.reader, "an address mode", addresses)
		case "ADDRESS_MODE_V":
			s.AddressV = choose(&p.reader, "an address mode", addresses)
		case "ADDRESS_MODE_W":
			s.AddressW = choose(&p.reader, "an address mode", addresses)
		case "BORDER_COLOR":
			s.Border = choose(&p.reader, "a border colour", borders)
		case "MIN_LOD":
			s.MinLOD = p.float(option)
		case "MAX_LOD":
			s.MaxLOD = sampler.AtMost(p.float(option))
		case "NORMALIZED_COORDS":
			s.Unnormalized = false
		case "UNNORMALIZED_COORDS":
			s.Unnormalized, s.MinLOD, s.MaxLOD = true, 0, sampler.AtMost(0)
		case "COMPARE":
			compares = p.onOff(option)
		case "COMPARE_OP":
			comparison = choose(&p.reader, "a comparison", comparisons)
		default:
			p.unknown("an option of a sampler", "MAG_FILTER", "MIN_FILTER", "ADDRESS_MODE_U", "ADDRESS_MODE_V",
				"ADDRESS_MODE_W", "BORDER_COLOR", "MIN_LOD", "MAX_LOD", "NORMALIZED_COORDS", "UNNORMALIZED_COORDS",
				"COMPARE", "COMPARE_OP")
		}
	}
	if compares {
		s.Comparison = comparison
	}
	if s.MinLOD > s.MaxLOD.Value() {
		p.fail("MIN_LOD %v is above MAX_LOD %v", s.MinLOD, s.MaxLOD)
	}
	declare(p, line, "sampler", p.Samplers, name, &Sampler{name, s})
}
