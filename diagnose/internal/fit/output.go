package fit

import (
	"math"

	"github.com/regress/regress/scene"
	"github.com/regress/regress/vec"
)

// An output is a case's output transform, tabulated: it takes light to unrounded codes.
type output struct {
	// mixing is the curves, if their tone curve mixes the channels. The table then only encodes.
	mixing *scene.Curves
	codes  [octaves << stepBits]float32
}

// The table is indexed by a float's exponent and the top of its mantissa. That is nearly a logarithm, and
// costs one shift. It covers light from 2^-14 to 2^8, in 256 steps an octave.
const (
	darkest  = 1.0 / (1 << 14)
	octaves  = 22
	stepBits = 8
	dropped  = 23 - stepBits // bits of the mantissa
)

var (
	firstIndex = int32(math.Float32bits(darkest) >> dropped)
	outputs    memo[scene.Curves, *output]
)

// outputOf returns the transform at an exposure of 1.
func outputOf(curves scene.Curves) *output {
	curves.Exposure, curves.Decode = 1, 0      // neither affects the table, so cases that differ in them share it
	if curves.Response != (scene.Response{}) { // each measured curve is new, so keeping them would only fill memory
		return newOutput(curves)
	}
	return outputs.get(curves, func() *output { return newOutput(curves) })
}

func newOutput(curves scene.Curves) *output {
	o := new(output)
	// The curve mixes the channels if red depends on green and blue.
	if curves.Display(vec.V3(0.5, 0.1, 0.1)).X != curves.Display(vec.V3(0.5, 2, 2)).X {
		mixing := curves
		o.mixing, curves = &mixing, scene.Curves{Exposure: 1, Encode: curves.Encode}
	}
	for i := 1; i < len(o.codes); i++ {
		// The middle of step i. Entry 0 stays black.
		light := math.Float32frombits(uint32(firstIndex+int32(i))<<dropped | 1<<(dropped-1))
		o.codes[i] = 255 * curves.Encode.Encode(vec.Clamp(curves.Display(vec.V3(light, light, light)).X, 0, 1))
	}
	return o
}

func (o *output) code(light float32) float32 {
	i := int32(math.Float32bits(light))>>dropped - firstIndex // negative light has a negative index
	return o.codes[min(max(i, 0), int32(len(o.codes)-1))]
}

// encode sets codes to what light becomes at an exposure. Each point has that many taps in a row.
func (o *output) encode(codes, light patch, taps int, exposure float32) {
	if o.mixing == nil && taps == 1 {
		for i, x := range light[:len(codes)] {
			codes[i] = o.code(x * exposure)
		}
		return
	}
	clear(codes)
	for i := range len(codes) / 3 * taps {
		p := vec.V3(light[3*i], light[3*i+1], light[3*i+2]).Scale(exposure)
		if o.mixing != nil {
			p = o.mixing.Display(p)
		}
		for c, x := range p.Array() {
			codes[i/taps*3+c] += o.code(x) / float32(taps)
		}
	}
}
