package metric

import (
	"bytes"
	"math"

	"github.com/regress/regress/internal/parallel"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// light returns a surface's linear values as floats. Colour is kept under
// an alpha of 0, where OpenEXR's premultiplied light still shows.
func light(s texture.Surface) []byte {
	if !s.Format.HighRange() {
		s = texture.FromImage(s.Picture()).Surface(0, 0) // codes are sRGB, whatever their label
	}
	pix := make([]byte, 0, floats.size()*s.Width*s.Height)
	for _, row := range s.Rows(texture.Rules{}) {
		for _, texel := range row {
			for _, value := range texel.Array() {
				pix = le.AppendUint32(pix, math.Float32bits(value))
			}
		}
	}
	return pix
}

// A difference is how one pixel of a pair of floats differs, or 0 if it does not. All NaNs count as equal, and
// so do 0 and -0. Every kind has the bit of differs, so that pixels are counted with no branch.
type difference uint8

const (
	differs   difference = 0b01
	nonFinite difference = 0b11 // it differs by a NaN or an infinity
)

// A lightSurvey is what one pass over a pair of floats finds.
type lightSurvey struct {
	differences []difference // of each pixel
	ranges      []valueRange // of each run of a row, in both pictures
	exposures   exposureSet
}

// A valueRange holds a run's values, and 0.
type valueRange struct {
	lowest, highest float32
	isShared        bool // the two pictures have the same bytes there
}

// runLength is how many pixels share a valueRange.
const runLength = 64

func (p *pair) runsInRow() int { return blocks(p.bounds.Dx(), runLength) }

func (p *pair) surveyLight() *lightSurvey {
	width, height, runs := p.bounds.Dx(), p.bounds.Dy(), p.runsInRow()
	s := &lightSurvey{differences: make([]difference, width*height), ranges: make([]valueRange, runs*height)}
	byRow := make([]exposureSet, height)
	parallel.With(height, func(buffers *[2][]float32, y int) {
		for run := range runs {
			first, count := y*width+run*runLength, min(runLength, width-run*runLength)
			want, got := p.run(0, first, count), p.run(1, first, count)
			a, reach := p.depth.Values(&buffers[0], want), &s.ranges[y*runs+run]
			reach.include(a)
			reach.isShared = bytes.Equal(want, got)
			if reach.isShared {
				continue
			}
			b := p.depth.Values(&buffers[1], got)
			reach.include(b)
			byRow[y].compare(s.differences[first:][:count], a, b)
		}
	})
	for _, row := range byRow {
		s.exposures[0] |= row[0]
		s.exposures[1] |= row[1]
	}
	return s
}

func (r *valueRange) include(values []float32) {
	lowest, highest := r.lowest, r.highest
	for _, value := range values { // min and max would keep a NaN
		if value > highest {
			highest = value
		} else if value < lowest {
			lowest = value
		}
	}
	r.lowest, r.highest = lowest, highest
}

// Exposures lie this many stops apart, so a value that one clips is at least code 99 in the next.
const stopsApart = 3

// An exposureSet has a word for positive values and one for negative, with a bit for each step down.
type exposureSet [2]uint64

// compare finds how each pixel differs, and adds the exposures that bring the values that do between 1/8 and 1.
func (e *exposureSet) compare(differences []difference, want, got []float32) {
	channels := len(want) / len(differences)
	for pixel := range differences {
		var kind difference
		for c, a := range want[:channels] {
			b := got[c]
			if a == b || a != a && b != b {
				continue
			}
			kind |= differs
			// The bits of the floats from 0 to 1 are the least, since a negative one's start with its sign.
			const one = 0x3f800000
			if max(math.Float32bits(a), math.Float32bits(b)) <= one {
				continue
			}
			if !vec.Finite(a) || !vec.Finite(b) {
				kind = nonFinite
			}
			e.add(a)
			e.add(b)
		}
		differences[pixel] = kind
		want, got = want[channels:], got[channels:]
	}
}

func (e *exposureSet) add(value float32) {
	const exponentOfHalf, notFinite = 126, 255
	bits := math.Float32bits(value)
	if exponent := bits >> 23 & 0xff; (value < 0 || value > 1) && exponent != notFinite {
		stops := max(exponent, exponentOfHalf) - exponentOfHalf
		e[bits>>31] |= 1 << ((stops + stopsApart - 1) / stopsApart)
	}
}

// scales returns those of the set. The ones for negative values are negative.
func (e exposureSet) scales() (scales []float32) {
	for negative, word := range e {
		for steps := range 64 {
			if word>>steps&1 != 0 {
				scales = append(scales, float32(math.Ldexp(float64(1-2*negative), -stopsApart*steps)))
			}
		}
	}
	return scales
}

// nonFinite reports whether pixel i differs by a NaN or an infinity.
func (p *pair) nonFinite(i int) bool {
	return p.depth.isLight && p.survey().differences[i] == nonFinite
}

// nonFinites yields the index of each such pixel.
func (p *pair) nonFinites(yield func(int) bool) {
	if !p.depth.isLight {
		return
	}
	for i, kind := range p.survey().differences {
		if kind == nonFinite && !yield(i) {
			return
		}
	}
}
