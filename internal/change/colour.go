package change

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/regress/regress/internal/cause"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// recolourings returns the candidates in which each pixel of the shot follows from the same pixel of the golden.
func (s *survey) recolourings(failed bool) []candidate {
	candidates := slices.Concat(s.swaps(), s.encodings(), s.premultiplications(), s.gains(), s.curves())
	if failed {
		return candidates
	}
	// A change that a gate passes shows mostly on outlines. Drivers and font libraries shade those
	// by curves of their own, so a free curve has to fit closely, and to show inside shapes as well.
	return slices.DeleteFunc(candidates, func(a candidate) bool {
		if a.left > mostLeftUnfailed {
			return true
		}
		inside, outlines := s.gap(a.predict, unchanged)
		if a.freedom == anyCurve && (a.left > looseCurve || inside <= curveGap) {
			return true
		}
		return a.freedom > fixed && outlines <= outlineGap
	})
}

// gap returns how far apart two predictions are, in codes. Inside shapes that is their mean distance. On outlines
// it is the mean of their signed difference, in which sharper or softer anti-aliasing cancels.
func (s *survey) gap(a, b prediction) (inside, outlines float64) {
	const fewest = 16
	page := commonest(s.changed, unchanged) // any fitted candidate gets this right, so it tells nothing
	var distances, insiders, drift, midtones int
	for i := range s.changed {
		one := &s.changed[i]
		p, q := a(one), b(one)
		if !one.outline && one.golden.shown() != page {
			distances += distance(p, q)
			insiders++
		}
		if !one.outline {
			continue
		}
		for c := range 3 {
			if one.golden.code(c) >= darkest && one.golden.code(c) <= white-darkest {
				drift += int(p.code(c)) - int(q.code(c))
				midtones++
			}
		}
	}
	return share(distances, max(insiders, fewest)), share(abs(drift), max(midtones, fewest))
}

// withoutBackdrop leaves out a plain background that stayed as it was behind a scene that changed.
// A clear colour does not pass through a renderer's shaders.
func (s *survey) withoutBackdrop() *survey {
	colours := map[pixel]bool{}
	for _, one := range s.changed {
		colours[one.golden] = true
	}
	backdrop := commonest(s.kept, unchanged)
	if s.extent < wideExtent || len(colours) < sceneColours || shareOf(s.kept, unchanged, backdrop) < 0.5 {
		return s
	}
	isBackdrop := func(one sample) bool { return distance(one.golden.shown(), backdrop) <= rounding }
	return s.of(s.changed, slices.DeleteFunc(slices.Clone(s.kept), isBackdrop))
}

// channelOrders are the shot's channels in terms of the golden's. The likeliest come first, and win a tie.
var channelOrders = []struct{ order, detail string }{
	{"BGRA", "red and blue"},
	{"GRBA", "red and green"},
	{"RBGA", "green and blue"},
	{"GBRA", "RGB became GBR"},
	{"BRGA", "RGB became BRG"},
	{"ARGB", "RGBA became ARGB"},
	{"ABGR", "RGBA became ABGR"},
	{"GBAR", "RGBA became GBAR"},
}

func (s *survey) swaps() (candidates []candidate) {
	for _, swap := range channelOrders {
		var from [4]int
		for c, letter := range swap.order {
			from[c] = strings.IndexRune("RGBA", letter)
		}
		candidates = append(candidates, s.candidate(ChannelsSwapped, swap.detail, fixed, func(s *sample) pixel {
			p := s.golden
			return rgba(p.code(from[0]), p.code(from[1]), p.code(from[2]), p.code(from[3])).shown()
		}))
	}
	return candidates
}

type encoding struct {
	name   cause.Name
	detail string
	table  *table
}

var encodings = sync.OnceValue(func() []encoding {
	power := func(exponent float32) *table { return tableOf(func(x float32) float32 { return vec.Pow(x, exponent) }) }
	return []encoding{
		{EncodeMissing, "", tableOf(texture.SRGB.Decode)},
		{EncodeTwice, "", tableOf(texture.SRGB.Encode)},
		{EncodeMissing, "as a power of 2.2", power(2.2)},
		{EncodeTwice, "as a power of 1/2.2", power(1 / 2.2)},
	}
})

func (s *survey) encodings() (candidates []candidate) {
	for _, e := range encodings() {
		candidates = append(candidates, s.candidate(e.name, e.detail, fixed, through(e.table, e.table, e.table)))
	}
	return candidates
}

// premultiplications scale colour by alpha or by its inverse, in codes or in light.
func (s *survey) premultiplications() (candidates []candidate) {
	if !slices.ContainsFunc(s.changed, func(one sample) bool { return one.golden.alpha() != white }) {
		return nil
	}
	for _, space := range gainSpaces {
		try := func(detail string, gain func(alpha float32) float32) {
			candidates = append(candidates, s.candidate(AlphaPremultiplied, detail, fixed, func(s *sample) pixel {
				p := s.golden
				by := gain(float32(max(p.alpha(), 1)) / white)
				scale := func(channel int) uint8 { return space.scale(p.code(channel), by) }
				return rgba(scale(0), scale(1), scale(2), p.alpha()).shown()
			}))
		}
		try("once too often", func(alpha float32) float32 { return alpha })
		try("once too seldom", func(alpha float32) float32 { return 1 / alpha })
	}
	return candidates
}

// A gainSpace is where a gain may have been applied.
type gainSpace struct {
	suffix string
	value  func(code uint8) float32
	code   func(value float32) uint8
}

var (
	inLight    = gainSpace{"", func(code uint8) float32 { return lights()[code] }, encode}
	inCodes    = gainSpace{", on the codes", func(code uint8) float32 { return float32(code) / white }, toCode}
	gainSpaces = []gainSpace{inLight, inCodes}
)

func (g gainSpace) scale(code uint8, gain float32) uint8 { return g.code(g.value(code) * gain) }

func (g gainSpace) table(gain float32) *table {
	var t table
	for code := range t {
		t[code] = g.scale(uint8(code), gain)
	}
	return &t
}

// gain returns the weighted median of the shot over the golden in some channels. Clipped values give only a lower
// bound, which is returned if there is nothing else. It is 1 if no sample is bright enough.
func (g gainSpace) gain(samples []sample, channels ...int) float32 {
	type ratio struct {
		value  float32
		weight int
	}
	var ratios []ratio
	var total, clipped int // weights
	atLeast := float32(1)
	for _, s := range samples {
		for _, c := range channels {
			from, to := s.golden.code(c), s.shot.code(c)
			if from < darkest || s.golden.alpha() < darkest {
				continue
			}
			value := g.value(to) / g.value(from)
			weight := s.weight * int(scaled(from, s.golden.alpha()))
			if to >= white-1 {
				atLeast = max(atLeast, value)
				clipped += weight
				continue
			}
			ratios = append(ratios, ratio{value, weight})
			total += weight
		}
	}
	slices.SortFunc(ratios, func(a, b ratio) int { return cmp.Compare(a.value, b.value) })
	below := 0
	for _, r := range ratios {
		below += r.weight
		if 2*below < total {
			continue
		}
		if clipped > total {
			return max(r.value, 1) // white has stayed white
		}
		return r.value
	}
	return atLeast
}

// gains returns an exposure and a tint in each space.
func (s *survey) gains() (candidates []candidate) {
	few := s.thinned(3).changed
	for _, space := range gainSpaces {
		gain := space.gain(few, 0, 1, 2)
		all := space.table(gain)
		detail := fmt.Sprintf("gain %.2f%s", gain, space.suffix)
		if gain >= leastGain {
			candidates = append(candidates, s.candidate(Exposure, detail, oneNumber, through(all, all, all)))
		}

		red, green, blue := space.gain(few, 0), space.gain(few, 1), space.gain(few, 2)
		if max(red, green, blue) > leastTint*min(red, green, blue) {
			detail := fmt.Sprintf("gains of %.2f red, %.2f green and %.2f blue%s", red, green, blue, space.suffix)
			tinted := through(space.table(red), space.table(green), space.table(blue))
			candidates = append(candidates, s.candidate(Tint, detail, aFewNumbers, tinted))
		}
	}
	return candidates
}
