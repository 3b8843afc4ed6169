// Package power raises many numbers to one power. It gives the float32 that
// vec.Pow would lead to, bit for bit, in about a tenth of the time.
package power

import (
	"math"
	"sync"

	"github.com/regress/regress/vec"
)

const (
	leastOctave, octaves = -40, 64
	sliceBits            = 7 // an octave is cut into 128 slices
	// margin is well above the error of the estimate, 3e-14, and of vec.Pow, 1e-13.
	margin = 1e-12
)

// A Law is the function scale x^exponent + offset.
type Law struct {
	exponent, scale, offset float64

	once     sync.Once
	byOctave [octaves]float64
	bySlice  [1 << sliceBits]struct{ inverse, power float64 } // of the slice's middle
	binomial [4]float64
}

// New takes an exponent from 0 to 3, and a positive scale.
func New(exponent, scale, offset float64) *Law {
	return &Law{exponent: exponent, scale: scale, offset: offset}
}

func (l *Law) tabulate() {
	for i := range l.byOctave {
		l.byOctave[i] = l.scale * vec.Exp2(float64(l.exponent*float64(leastOctave+i)))
	}
	for i := range l.bySlice {
		middle := 1 + float64((float64(i)+0.5)/(1<<sliceBits))
		l.bySlice[i].inverse, l.bySlice[i].power = 1/middle, vec.Pow(middle, l.exponent)
	}
	coefficient := 1.0
	for i := range l.binomial {
		coefficient *= (l.exponent - float64(i)) / float64(i+1)
		l.binomial[i] = coefficient
	}
}

// At evaluates the law for x >= 0. It trusts a quick estimate if all that lies
// within its error rounds to one float32 (Ziv 1991), as nearly always.
func (l *Law) At(x float64) float32 {
	bits := math.Float64bits(x)
	if octave := bits>>52 - (1023 + leastOctave); octave < octaves {
		l.once.Do(l.tabulate)
		slice, c := &l.bySlice[bits>>(52-sliceBits)%(1<<sliceBits)], &l.binomial
		r := float64(math.Float64frombits(bits%(1<<52)|1023<<52)*slice.inverse) - 1
		r2 := float64(r * r)
		series := 1 + float64(r*c[0]) + float64(r2*(c[1]+float64(r*c[2])+float64(r2*c[3])))
		estimate := l.byOctave[octave] * slice.power * series
		low := float32(float64(estimate*(1-margin)) + l.offset)
		if low == float32(float64(estimate*(1+margin))+l.offset) {
			return low
		}
	}
	return float32(float64(l.scale*vec.Pow(x, l.exponent)) + l.offset)
}
