// Package trial is the kernel compiler's test. The functions here are ordinary Go that uses all that a formula
// may. Kernels call them, and the test holds each instruction set's results against the Go compiler's.
package trial

import (
	"math"

	"github.com/regress/regress/internal/lane"
	"github.com/regress/regress/vec"
)

// Lanes is how many the kernels work on.
const Lanes = 64

// Inputs are the operands of every lane.
type Inputs struct {
	X, Y   [Lanes]float32
	Wide   [Lanes]float64
	I, J   [Lanes]int32
	Bytes  [Lanes]uint8
	Halves [Lanes]uint16
	Codes  [Lanes][4]byte

	Eight   [8]float32
	Sixteen [16]int32
	Table   [100]vec.Vec2
	Large   [1 << 16]int32
	Scale   float64
	Count   int32
	Mode    uint8
	On      bool
	_       [2]byte
}

// Results are those of one lane.
type Results struct {
	Floats  [32]float32
	Doubles [16]float64
	Ints    [32]int32
	Codes   uint32
}

// Outputs are the results of every lane.
type Outputs struct {
	Floats  [32][Lanes]float32
	Doubles [16][Lanes]float64
	Ints    [32][Lanes]int32
	Codes   [Lanes][4]byte
}

// Put stores a lane's results.
func (o *Outputs) Put(i int, r Results) {
	for k, x := range r.Floats {
		o.Floats[k][i] = x
	}
	for k, x := range r.Doubles {
		o.Doubles[k][i] = x
	}
	for k, x := range r.Ints {
		o.Ints[k][i] = x
	}
	lane.StoreCodes(&o.Codes[i], r.Codes)
}

func rounding[F vec.Float](x, y F) [12]F {
	wide := float64(x)
	return [...]F{
		x + y, x - y, F(x*y) + x, x / y, vec.Sqrt(x), -vec.Abs(x), lane.Min(x, y), lane.Max(x, y),
		vec.Floor(x), F(math.Ceil(wide)), F(math.Trunc(wide)), F(math.RoundToEven(wide)),
	}
}

func truths(conditions ...bool) (bits int32) {
	for k, holds := range conditions {
		if holds {
			bits |= 1 << k
		}
	}
	return bits
}

// Arithmetic has every operation that works lane by lane, and enough values at once to need spilling.
func Arithmetic(in *Inputs, i int) (r Results) {
	x, y, w, a, b := in.X[i], in.Y[i], in.Wide[i], in.I[i], in.J[i]
	u, v := uint32(a), uint32(b)
	for k, value := range rounding(x, y) {
		r.Floats[k] = value
	}
	for k, value := range rounding(w, float64(y)) {
		r.Doubles[k] = value
		r.Floats[12+k] = float32(value) + r.Floats[11-k]
	}
	r.Floats[24], r.Floats[25] = float32(a), math.Float32frombits(u&^0x7f000000)
	r.Floats[26], r.Floats[27] = lane.If(w < 1, x, y), lane.If(x < y && w >= 0, 0, x)
	r.Doubles[12], r.Doubles[13] = float64(float64(a)*in.Scale), lane.If(a > b || x != y, w, math.Inf(-1))
	r.Doubles[14] = math.Float64frombits(math.Float64bits(lane.Max(w, -9))>>13<<12 + uint64(int64(a)) - uint64(u))
	r.Ints = [32]int32{
		a + b, a - b, a * b, -a, ^a, a & b, a | b, a ^ b, a &^ b, a << 3, a >> 5, int32(u >> 7),
		a << (v % 64), a >> (v % 64), int32(u >> (v % 64)), min(a, b), max(a, b), int32(min(u, v)), int32(max(u, v)),
		int32(lane.Clamp(x, -1e9, 1e9)), int32(lane.Clamp(w, -1e9, 1e9)), int32(math.Float64bits(in.Scale) >> 40),
		truths(x < y, x <= y, x == y, x != y, x > y, x >= y, w < 0.5, w <= 0, w == 1,
			a < b, a <= b, a == b, u < v, u >= v),
		truths((x < y) == (w < 0), in.On && a > 0, i < 10, !in.On), int32(i), int32(in.Bytes[i]), int32(in.Halves[i]),
	}
	r.Codes = lane.LoadCodes(&in.Codes[i]) + 0x01020304
	return r
}

// Lookups has every way to read memory.
func Lookups(in *Inputs, texels []vec.Vec4, i int) (r Results) {
	a, x := in.I[i], in.X[i]
	entry := in.Table[min(uint32(a), 99)]
	r.Floats[0], r.Floats[1], r.Floats[2] = entry.X, entry.Y, in.Eight[a&7]
	r.Floats[3], r.Floats[4], r.Floats[5] = in.X[i^1], in.X[i&^3|2], in.Y[i%16+3]
	r.Ints[0], r.Ints[1] = in.Sixteen[a&15], in.Sixteen[int(in.Count)]
	r.Ints[2], r.Ints[3] = in.Large[math.Float32bits(x)>>16], in.Large[uint32(in.J[i])>>16]

	first, second := lane.FetchPair(texels, a)
	other := lane.Fetch(texels, in.J[i])
	share, weight, isOther := lane.Spread(x), lane.Spread(in.Wide[i]), lane.Spread(a < 9)
	plain := lane.Channels(lane.Texel{1, 2, 3, x})
	var blended, summed lane.Texel
	for c := range blended {
		blended[c] = lane.If(isOther[c], plain[c], vec.Lerp(first[c], second[c], share[c]))
		summed[c] = float32(float64(float64(other[c])*weight[c]) + float64(blended[c]))
	}
	for c := range blended {
		r.Floats[8+c], r.Floats[12+c] = lane.Channels(blended)[c], lane.Channels(summed)[c]
	}
	return r
}

func classify(x float32) (float32, int32) {
	switch {
	case x < -1:
		return -x, 1
	case x > 1:
		x += 2
	}
	if x > 4 {
		return 4, 2
	}
	return x, 3
}

// Control has every kind of branch and loop.
func Control(in *Inputs, texels []vec.Vec4, i int) (r Results) {
	x, y, w := in.X[i], in.Y[i], in.Wide[i]
	r.Floats[0], r.Ints[0] = classify(x)
	step := 1
	switch in.Mode {
	case 0, 2:
		y, w = y+1, w-1
	case 1:
		y, _ = classify(y)
		step = min(int(in.Count)*3, len(texels)-7)
	default:
		w = float64(x)
	}
	for k, texel := range texels {
		x, y = y, float32(x*texel.X)+texel.Y // each takes the other's register
		if in.On || k > step {
			w += float64(texel.Z)
		}
		for range int(in.Count) {
			r.Ints[1] += in.I[i]
		}
	}
	if lane.Any(w > 3) {
		r.Floats[3] = lane.If(w > 3, x, 0)
	}
	r.Floats[1], r.Floats[2], r.Doubles[0], r.Ints[2] = x, y, w, int32(max(step>>1, 2)<<1)
	return r
}
