package metric

import (
	"iter"
	"math"
	"sync"

	"github.com/regress/regress/internal/parallel"
	"github.com/regress/regress/internal/quantize"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// light returns a surface's linear values as floats. Pixels that are alike get
// the same bytes: there is one NaN and one zero. Colour is kept under an alpha
// of 0, where OpenEXR's premultiplied light still shows.
func light(s texture.Surface) []byte {
	const quietNaN = 0x7fc00000
	if !s.Format.HighRange() {
		s = texture.FromImage(s.Picture()).Surface(0, 0) // codes are sRGB, whatever their label
	}
	pix := make([]byte, 0, int(floats)*s.Width*s.Height)
	for _, row := range s.Rows(texture.Rules{}) {
		for _, texel := range row {
			for _, value := range texel.Array() {
				bits := math.Float32bits(value)
				if value != value {
					bits = quietNaN
				} else if value == 0 {
					bits = 0
				}
				pix = le.AppendUint32(pix, bits)
			}
		}
	}
	return pix
}

// channels returns pixel i of each picture of a pair of floats.
func (p *pair) channels(i int) (both [2][4]float32) {
	for k := range both {
		pixel := p.run(k, i, 1)
		for c := range both[k] {
			both[k][c] = math.Float32frombits(le.Uint32(pixel[4*c:]))
		}
	}
	return both
}

// nonFinite reports whether pixel i differs by a NaN or an infinity.
func (p *pair) nonFinite(i int) bool {
	if p.depth != floats {
		return false
	}
	both := p.channels(i)
	for c, a := range both[0] {
		if b := both[1][c]; math.Float32bits(a) != math.Float32bits(b) && !(vec.Finite(a) && vec.Finite(b)) {
			return true
		}
	}
	return false
}

// nonFinites returns the index of each such pixel.
func (p *pair) nonFinites() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := 0; p.depth == floats && i < area(p.bounds); i++ {
			if p.nonFinite(i) && !yield(i) {
				return
			}
		}
	}
}

// Exposures lie this many stops apart, so a value that one clips is at least code 99 in the next.
const stopsApart = 3

// exposures returns the scales other than 1 that bring each value that differs between 1/8 and 1.
// Those for negative values are negative.
func (p *pair) exposures() (scales []float32) {
	var needed [2][128/stopsApart + 2]bool // by sign, and steps down
	for i := range area(p.bounds) {
		both := p.channels(i)
		for c := range both[0] {
			for k := range both {
				if value := both[k][c]; value != both[1-k][c] && (value < 0 || value > 1) && vec.Finite(value) {
					_, stops := math.Frexp(float64(value))
					needed[math.Float32bits(value)>>31][blocks(max(stops, 0), stopsApart)] = true
				}
			}
		}
	}
	for negative := range needed {
		for steps, need := range needed[negative] {
			if need {
				scales = append(scales, float32(math.Ldexp(float64(1-2*negative), -stopsApart*steps)))
			}
		}
	}
	return scales
}

var srgb = sync.OnceValue(func() *quantize.Table { return quantize.New(texture.SRGB.Threshold) })

// expose returns a pair of floats, scaled and then encoded as sRGB. NaN is black.
func (p *pair) expose(scale float32) *view {
	width, size := p.bounds.Dx(), int(codes8)*area(p.bounds)
	v := &view{pix: [2][]byte{make([]byte, size), make([]byte, size)}, bounds: p.bounds, light: true}
	parallel.With(p.bounds.Dy(), func(planes *[4][]float32, y int) {
		for k := range p.pix {
			row := p.run(k, y*width, width)
			for c := range planes {
				planes[c] = planes[c][:0]
				for x := range width {
					planes[c] = append(planes[c], math.Float32frombits(le.Uint32(row[16*x+4*c:]))*scale)
				}
			}
			srgb().Pack(v.row(k, y), planes[0], planes[1], planes[2], planes[3])
		}
	})
	return v
}
