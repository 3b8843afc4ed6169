package change

import (
	"fmt"
	"slices"
)

// crosstalks are shares of a pixel's mean light that reach each channel before the curve, as in ACES and AgX.
var crosstalks = []float32{0, 0.02, 0.08, 0.25}

// curves fits one free curve to all three channels, and returns the best if it fits well.
func (s *survey) curves() (candidates []candidate) {
	// Any colour that is found nowhere else can be given a curve of its own, so most of the picture must take part.
	if s.extent < wideExtent && s.edgeExtent < wideEdges {
		return nil
	}
	all := slices.Concat(s.changed, s.kept)
	for _, crosstalk := range crosstalks {
		curve, ok := fitCurve(all, crosstalk)
		if !ok {
			continue
		}
		detail := fmt.Sprintf("codes 64, 128 and 192 become %d, %d and %d", curve[64], curve[128], curve[192])
		a := s.candidate(ToneMapped, detail, anyCurve, func(s *sample) pixel {
			p := mixed(s.golden, crosstalk)
			return rgba(curve[p.code(0)], curve[p.code(1)], curve[p.code(2)], p.alpha()).shown()
		})
		if a.left <= mostLeftByCurve && (candidates == nil || a.cost() < candidates[0].cost()) {
			candidates = []candidate{a}
		}
	}
	return candidates
}

// mixed moves each channel's light a share of the way towards the mean of the three.
func mixed(p pixel, crosstalk float32) pixel {
	if crosstalk == 0 {
		return p
	}
	light := lights()
	mean := (light[p.code(0)] + light[p.code(1)] + light[p.code(2)]) / 3
	mix := func(code uint8) uint8 { return encode(light[code] + float32(crosstalk*(mean-light[code]))) }
	return rgba(mix(p.code(0)), mix(p.code(1)), mix(p.code(2)), p.alpha())
}

// A histogram holds a weight for each code.
type histogram [white + 1]int

// quantile returns the code below which a share of the weight lies.
func (h *histogram) quantile(share float64) int {
	total := 0
	for _, weight := range h {
		total += weight
	}
	below := 0
	for code, weight := range h {
		below += weight
		if below > 0 && float64(below) >= share*float64(total) {
			return code
		}
	}
	return 0
}

// fitCurve joins the medians of bins of the golden's codes. It fails unless the curve rises with a mean slope of 1/4
// or more.
func fitCurve(samples []sample, crosstalk float32) (*table, bool) {
	const binWidth, fewest = 12, 3
	type bin struct {
		from, to histogram
		count    int
	}
	bins := make([]bin, white/binWidth+3)
	for _, s := range samples {
		from := mixed(s.golden, crosstalk)
		if from.alpha() < darkest {
			continue
		}
		for c := range 3 {
			// Black and white have bins to themselves, or they would drown their neighbours.
			code := int(from.code(c))
			b := &bins[(code+binWidth-1)/binWidth+code/white]
			b.from[code] += s.weight
			b.to[s.shot.code(c)] += s.weight
			b.count++
		}
	}
	type knot struct{ from, to int }
	var knots []knot
	for i := range bins {
		if b := &bins[i]; b.count >= fewest {
			knots = append(knots, knot{b.from.quantile(0.5), b.to.quantile(0.5)})
		}
	}
	if len(knots) < 2 || knots[len(knots)-1].to-knots[0].to < (knots[len(knots)-1].from-knots[0].from)/4 {
		return nil, false
	}
	var curve table
	for code := range curve {
		for len(knots) > 2 && code > knots[1].from {
			knots = knots[1:]
		}
		a, b := knots[0], knots[1]
		to := float32(a.to) + float32((b.to-a.to)*(code-a.from))/float32(b.from-a.from)
		curve[code] = toCode(to / white)
	}
	return &curve, true
}
