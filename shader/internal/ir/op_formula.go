//go:build formula

package ir

import (
	"math"

	"github.com/regress/regress/internal/lane"
	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

// These go backward, so that a uniform operand that is also the result is overwritten last.

const quietNaN = 0x7fc00000

func bitsAt(x *span.Float, i int) uint32 { return math.Float32bits(x.At(i)) }

//formula:kernel
func roundToHalf(z, x *span.Float, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, lane.RoundToHalf(x.At(i)))
	}
}

//formula:kernel
func canonical(z, x *span.Float, n int) {
	for i := range lane.Backward(n) {
		value := x.At(i)
		z.Put(i, lane.If(value == value, value, math.Float32frombits(quietNaN)))
	}
}

// flushedLog2 takes a subnormal number for 0, as GPUs do.
func flushedLog2(x float32) float32 {
	result := lane.Log2(x)
	switch {
	case vec.Abs(x) < 0x1p-126:
		result = float32(math.Inf(-1))
	case x > math.MaxFloat32:
		result = x
	case !(x > 0):
		result = math.Float32frombits(quietNaN)
	}
	return result
}

//formula:kernel
func log2(z, x *span.Float, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, flushedLog2(x.At(i)))
	}
}

// pow is exp2(y log2 x), as the specifications define it. Where the exponent is a multiple of a half, it is
// rounded rightly, which takes three times as long: shaders count on pow(3, 2) being 9.
//
//formula:kernel avx512
func pow(z, x, y *span.Float, n int) {
	for i := range lane.Backward(n) {
		base, exponent := x.At(i), y.At(i)
		power := lane.Exp2(exponent * flushedLog2(base))
		isPlain := exponent+exponent == vec.Floor(exponent+exponent)
		if lane.Any(isPlain) {
			power = lane.If(isPlain, lane.Pow(base, exponent), power)
		}
		z.Put(i, power)
	}
}

//formula:kernel
func wholeQuad(z, x *span.Float, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, math.Float32frombits(bitsAt(x, i)&bitsAt(x, i^1)&bitsAt(x, i^2)&bitsAt(x, i^3)))
	}
}

// track returns the taint of a value, from that of its operands and the site that made it. An infinity's
// taint goes when the value is finite again, as 1/∞ is 0 everywhere. A NaN's stays.
//
//formula:kernel
func track(z, value, taint, site *span.Float, n int) {
	for i := range lane.Backward(n) {
		x, before := value.At(i), bitsAt(taint, i)
		after := lane.If(before != 0, before, bitsAt(site, i))
		switch {
		case x != x:
			after |= Sticky
		case vec.Abs(x) <= math.MaxFloat32:
			after = lane.If(before&Sticky != 0, before, 0)
		}
		z.Put(i, math.Float32frombits(after))
	}
}
