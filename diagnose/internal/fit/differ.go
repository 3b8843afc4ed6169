package fit

import (
	"github.com/regress/regress/scene"
	"github.com/regress/regress/vec"
)

// A differ turns the scratch's light into codes, and subtracts those from the shot's.
type differ struct {
	*view
	*output
	exposure float32
	masked   bool // black points are holes, and do not count
}

func (m *model) differ(c *scene.Case, masked bool) differ {
	return differ{m.view(c.Readback), outputOf(c.Curves), c.Curves.Exposure, masked}
}

func (d *differ) weightsOf(k int) patch {
	if d.masked {
		return d.lit[k]
	}
	return d.weights[k]
}

// offset sets off to sphere k's codes less those of the scratch's light.
func (d *differ) offset(off patch, s *scratch, k int) {
	d.encode(off, s.light[k], d.taps, d.exposure)
	for i, code := range d.view.codes[k] {
		off[i] = code - off[i]
	}
}

// fitExposure returns the exposure at which the scratch's light is as bright as the shot. Rough metal, which engines
// disagree on, counts for little.
func (m *model) fitExposure(s *scratch, d *differ) float32 {
	const values = 3 * 12 // the first 12 points of each sphere are enough for a mean
	brightness := func(of func(k int) patch) (sum float32) {
		for _, k := range m.used {
			weight := 1 - float32(m.sweep.RowMetallic(k/m.sweep.Columns)*m.sweep.ColumnRoughness(k%m.sweep.Columns))
			for i, code := range of(k)[:values] {
				sum += float32(weight * weight * d.weightsOf(k)[i] * code)
			}
		}
		return sum
	}
	want := brightness(func(k int) patch { return d.view.codes[k] })
	if m.golden != nil {
		want -= brightness(func(k int) patch { return m.golden.codes[k] })
	}
	const dark = 0.01 // keeps the logarithm finite
	stops, slope := vec.Log2(d.exposure), float32(0.5)
	var lastStops, lastOff float32
	for round := range 4 { // the secant method
		exposure := vec.Exp2(stops)
		got := brightness(func(k int) patch {
			d.encode(s.codes[:values], s.light[k], d.taps, exposure)
			return s.codes
		})
		off := vec.Log2((dark + got) / (dark + max(want, 0)))
		if round > 0 {
			slope = vec.Clamp((off-lastOff)/(stops-lastStops), 0.05, 2)
		}
		lastStops, lastOff = stops, off
		stops = vec.Clamp(stops-off/slope, -8, 8)
		if abs(stops-lastStops) < 0.03 {
			break
		}
	}
	return vec.Exp2(stops)
}
