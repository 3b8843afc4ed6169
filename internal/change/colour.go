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

// recolourings returns the accounts in which each pixel of the shot follows from the same pixel of the golden.
func (s *survey) recolourings(failed bool) []account {
	accounts := slices.Concat(s.swaps(), s.encodings(), s.premultiplications(), s.gains(), s.curves())
	if failed {
		return accounts
	}
	// Drivers and font libraries differ in how they shade an edge, which looks a little like a curve.
	return slices.DeleteFunc(accounts, func(a account) bool { return a.left > mostLeftUnfailed })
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
	scene := *s
	scene.kept = slices.DeleteFunc(slices.Clone(s.kept), func(one sample) bool {
		return distance(one.golden.shown(), backdrop) <= rounding
	})
	return &scene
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

func (s *survey) swaps() (accounts []account) {
	judge := s.judge()
	for _, swap := range channelOrders {
		var from [4]int
		for c, letter := range swap.order {
			from[c] = strings.IndexRune("RGBA", letter)
		}
		fit := judge(func(s *sample) pixel {
			return pixel{s.golden[from[0]], s.golden[from[1]], s.golden[from[2]], s.golden[from[3]]}.shown()
		})
		accounts = append(accounts, account{ChannelsSwapped, swap.detail, fixed, fit})
	}
	return accounts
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

func (s *survey) encodings() (accounts []account) {
	judge := s.judge()
	for _, e := range encodings() {
		accounts = append(accounts, account{e.name, e.detail, fixed, judge(through(e.table, e.table, e.table))})
	}
	return accounts
}

// premultiplications scale colour by alpha or by its inverse, in codes or in light.
func (s *survey) premultiplications() (accounts []account) {
	if !slices.ContainsFunc(s.changed, func(one sample) bool { return one.golden[3] != white }) {
		return nil
	}
	judge := s.judge()
	for _, space := range gainSpaces {
		try := func(detail string, gain func(alpha float32) float32) {
			fit := judge(func(s *sample) pixel {
				p := s.golden
				by := gain(float32(max(p[3], 1)) / white)
				return pixel{space.scale(p[0], by), space.scale(p[1], by), space.scale(p[2], by), p[3]}.shown()
			})
			accounts = append(accounts, account{AlphaPremultiplied, detail, fixed, fit})
		}
		try("once too often", func(alpha float32) float32 { return alpha })
		try("once too seldom", func(alpha float32) float32 { return 1 / alpha })
	}
	return accounts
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

// gain returns the weighted median of the shot over the golden in some channels. It is 1 if nothing tells.
func (g gainSpace) gain(samples []sample, channels ...int) float32 {
	type ratio struct {
		value  float32
		weight int
	}
	var ratios []ratio
	total, atLeast := 0, float32(1)
	for _, s := range samples {
		for _, c := range channels {
			from, to := s.golden[c], s.shot[c]
			if from < darkest || s.golden[3] < darkest {
				continue
			}
			value := g.value(to) / g.value(from)
			if to >= white-1 { // clipped
				atLeast = max(atLeast, value)
				continue
			}
			weight := s.weight * int(scaled(from, s.golden[3]))
			ratios = append(ratios, ratio{value, weight})
			total += weight
		}
	}
	slices.SortFunc(ratios, func(a, b ratio) int { return cmp.Compare(a.value, b.value) })
	below := 0
	for _, r := range ratios {
		below += r.weight
		if 2*below >= total {
			return r.value
		}
	}
	return atLeast
}

// gains returns an exposure and a tint in each space.
func (s *survey) gains() (accounts []account) {
	judge := s.judge()
	few := s.thinned(3).changed
	for _, space := range gainSpaces {
		gain := space.gain(few, 0, 1, 2)
		all := space.table(gain)
		detail := fmt.Sprintf("gain %.2f%s", gain, space.suffix)
		accounts = append(accounts, account{Exposure, detail, oneNumber, judge(through(all, all, all))})

		red, green, blue := space.gain(few, 0), space.gain(few, 1), space.gain(few, 2)
		if max(red, green, blue) > leastTint*min(red, green, blue) {
			detail := fmt.Sprintf("gains of %.2f red, %.2f green and %.2f blue%s", red, green, blue, space.suffix)
			fit := judge(through(space.table(red), space.table(green), space.table(blue)))
			accounts = append(accounts, account{Tint, detail, aFewNumbers, fit})
		}
	}
	return accounts
}
