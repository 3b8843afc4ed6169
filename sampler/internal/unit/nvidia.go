package unit

import (
	"math"
	"slices"
	"sync"

	"github.com/regress/regress/vec"
)

// NVIDIARules are what that unit's arithmetic adds to the Rules. docs/nvidia.md describes it.
type NVIDIARules struct {
	Formats        [4]NVIDIAFormat // by channel
	AnisotropyLog2 float64         // in 256ths
	BaseLevel      float64
	RefCodes       float64 // of the fixed-point format to which a reference is rounded, if RoundsRef
	RoundsRef      bool
	Tagged         bool // the colours of the store are from Tag
	_              [6]byte
}

// An NVIDIAFormat says how one channel is summed: in whole codes if it is Fixed, and otherwise after
// cutting each quad's texels to the step of its largest.
type NVIDIAFormat struct {
	GreatestCode float64
	LastPlace    float64 // of the result, as a share of its leading bit
	Finest       float64 // the least that the last place can be
	// With Graded, a quad's step is FinestSRGBStep, doubled for each of these that its largest texel reaches.
	Grades       [8]float32
	Graded       bool
	Fixed, Chops bool // Chops: a fixed sum is cut to 24 bits, and not rounded
	OwnSteps     bool // they come from the texels' tags
	_            [4]byte
}

// FinestSRGBStep is that of the darkest codes.
const FinestSRGBStep = 0x1p-14

// comparedFormat is that of float32, in which the outcomes of comparisons are summed.
var comparedFormat = NVIDIAFormat{LastPlace: 0x1p-23}

func (n *NVIDIARules) format(r *Request, channel int) *NVIDIAFormat {
	if r.Ref != nil {
		return &comparedFormat
	}
	return &n.Formats[channel]
}

// tagBits are the lowest of a texel's value. They are free in RGB9E5, whose texels have steps of their own.
const tagBits = 0xff

// Tag returns a value that carries its step, a power of two, in the form of a float32's exponent.
func Tag(value float32, step float64) float32 {
	return math.Float32frombits(math.Float32bits(value)&^tagBits | math.Float32bits(float32(step))>>23&tagBits)
}

// mostRatio is log₂ of 16, in 256ths.
const mostRatio = 1024

// NVIDIATables are the functions that the unit looks up.
type NVIDIATables struct {
	// Log2 is in 256ths, by the top 8 bits of the fraction.
	Log2 [256]float32
	// Stretch is how far apart the finer level's taps are, by the blend in 256ths.
	Stretch [257]float32
	// These are by log₂ of the ratio in 256ths: the reciprocal of its mantissa in 256ths, how many pairs of
	// taps there are, and the weight of each pair but the outermost.
	Reciprocal, Pairs, Inner [mostRatio + 1]float32
}

// Tables returns those of the unit, which must not be changed.
var Tables = sync.OnceValue(func() *NVIDIATables {
	t := new(NVIDIATables)
	for i := range t.Log2 {
		t.Log2[i] = float32(roundUp(float64(256 * vec.Log2(float64(2*i+513)/512))))
		if slices.Contains([]int{0, 61, 86, 108, 109, 110, 111, 115, 116, 117, 141, 162, 170, 255}, i) {
			t.Log2[i]--
		}
	}
	for blend := range t.Stretch {
		t.Stretch[blend] = float32(math.Floor(roundUp(float64(128*vec.Exp2(float64(blend)/256)))/2) / 64)
	}
	for ratio := range t.Pairs {
		reciprocal := roundUp(float64(256 * vec.Exp2(-float64(ratio%256)/256)))
		t.Reciprocal[ratio] = float32(reciprocal)
		t.Pairs[ratio] = float32(math.Ceil(vec.Exp2(float64(ratio)/256) / 2))
		t.Inner[ratio] = float32(math.Floor(math.Ldexp(reciprocal*TapUnit(float64(ratio))/256, -ratio/256)))
	}
	return t
})

// TapUnit is what the weights of a row of taps add up to.
func TapUnit(ratio float64) float64 {
	if ratio < 512 {
		return 512
	}
	return 1024
}

// roundUp rounds halves up.
func roundUp(x float64) float64 { return math.Floor(x + 0.5) }

// An nvidiaRow is the pairs of taps on one level.
type nvidiaRow struct {
	pairs, inner, unit floats
	step               [2]floats // between pairs, along u and v
}

func (j job) filterNVIDIA(r *Request) {
	j.taps = [2]summary{}
	shareNVIDIA(j.batch, &j.Rules, j.n)
	for which := range j.taps {
		if greatest(&j.taps[which]) <= 0 {
			continue
		}
		for slice := range j.slices() {
			weighNVIDIA(j.batch, &j.Rules, which, 0, 0, slice, j.n)
			j.tap(r, which)
		}
	}
}

// spreadNVIDIA lays pairs of taps along the axis, on both levels.
func (j job) spreadNVIDIA(r *Request) {
	shareNVIDIA(j.batch, &j.Rules, j.n)
	j.taps = [2]summary{}
	layRows(j.batch, &j.Rules, Tables(), j.n)
	for which := range j.taps {
		for pair := range greatest(&j.taps[which]) {
			for _, side := range [2]int{-1, 1} {
				weighNVIDIA(j.batch, &j.Rules, which, pair, side, 0, j.n)
				j.tap(r, which)
			}
		}
	}
}
