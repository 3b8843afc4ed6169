package fit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/regress/regress/pbr"
	"github.com/regress/regress/scene"
	"github.com/regress/regress/vec"
)

// curveMoves returns a hypothesis under each tone curve that we know, and under one that is measured from the shot.
func (s *search) curveMoves(from hypothesis) (moves []hypothesis) {
	r := s.solvedBy("curves")
	from = from.without(r)
	for _, tone := range pbr.Tones() {
		if tone != s.base.Curves.Tone {
			moves = append(moves, from.with(r.forms[0].with(tone.String())))
		}
	}
	from = from.without(s.exposure)
	c, _ := s.caseOf(from)
	if response, ok := s.fine.response(&c); ok {
		moves = append(moves, from.with(r.forms[1].with(strings.ReplaceAll(fmt.Sprintf("%.3g", response), " ", ","))))
	}
	return moves
}

// response measures what a case's light is shown as: at each knot, the median gain of the light that is near it.
func (m *model) response(c *scene.Case) (response scene.Response, ok bool) {
	const firstKnot, leastSamples = -8, 12 // in stops, and at a knot
	memory, v := scratches.Get().(*scratch), m.view(c.Readback)
	defer scratches.Put(memory)
	m.illuminate(memory, c, false)
	type sample struct{ stops, shown float32 } // the first is from the knot
	var near [len(response)][]sample
	for k, codes := range v.codes {
		for i, code := range codes {
			stops := vec.Log2(max(memory.light[k][i/3*3*v.taps+i%3]*c.Curves.Exposure, 1e-6)) - firstKnot
			if knot := int(vec.Floor(stops + 0.5)); knot >= 0 && knot < len(near) {
				near[knot] = append(near[knot], sample{stops - float32(knot), c.Curves.Encode.Decode(code / 255)})
			}
		}
	}
	// The medians of the light and of what it is shown as lie on the curve, since that only rises.
	var stops, shown []float32
	for knot, samples := range near {
		if len(samples) >= leastSamples {
			stops = append(stops, float32(knot)+median(samples, func(s sample) float32 { return s.stops }))
			shown = append(shown, vec.Log2(max(median(samples, func(s sample) float32 { return s.shown }), 1e-5)))
		}
	}
	if len(stops) < 2 {
		return response, false
	}
	least := float32(0)
	for knot := range response {
		i, _ := slices.BinarySearch(stops, float32(knot))
		i = min(max(i, 1), len(stops)-1)
		at := vec.Lerp(shown[i-1], shown[i], (float32(knot)-stops[i-1])/max(stops[i]-stops[i-1], 0.1))
		least = vec.Clamp(vec.Exp2(at), least, 2)
		response[knot] = least
	}
	return response, true
}

func median[T any](items []T, of func(T) float32) float32 {
	values := make([]float32, len(items))
	for i, item := range items {
		values[i] = of(item)
	}
	slices.Sort(values)
	return values[len(values)/2]
}
