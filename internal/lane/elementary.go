package lane

import (
	"math"

	"github.com/regress/regress/vec"
)

// These functions reduce their argument and sum a Taylor series, with no branch that a lane could not take.
// Package span states their errors, and tests them.

// Adding one of these rounds a small number to a whole one, which then lies in the low bits of the sum.
const (
	Whole32 = 0x1.8p23
	Whole64 = 0x1.8p52
)

const signBit = 1 << 31

var infinity = math.Float32frombits(0x7f800000)

// Log2 is for positive normal numbers. It sums the series of ln m = 2 atanh((m-1)/(m+1)).
func Log2(x float32) float32 {
	const k = 2 * math.Log2E
	m, e := split(x)
	s := (m - 1) / (m + 1)
	return float32(Horner(s*s, k/7, k/5, k/3, k)*s) + float32(e)
}

// split returns a positive normal number as 2^e m, with m in [√½, √2).
func split(x float32) (m float32, e int32) {
	const rootHalf = 0x3f3504f3
	bits := int32(math.Float32bits(x))
	e = (bits - rootHalf) >> 23
	return math.Float32frombits(uint32(bits - e<<23)), e
}

// Exp2 returns 2^x.
func Exp2(x float32) float32 {
	x = limitExponent(x)
	rounded := x + Whole32
	return scaledExp2(x-(rounded-Whole32), int32(math.Float32bits(rounded)-math.Float32bits(Whole32)))
}

// limitExponent stops just past where 2^x becomes 0 or infinite. It keeps NaN.
func limitExponent[F vec.Float](x F) F { return Min(129, Max(-151, x)) }

// scaledExp2 returns 2^(whole + fraction), for a fraction in [-½, ½].
func scaledExp2(fraction float32, whole int32) float32 {
	const k = math.Ln2
	series := Horner(fraction, k*k*k*k*k*k*k/5040, k*k*k*k*k*k/720, k*k*k*k*k/120, k*k*k*k/24, k*k*k/6, k*k/2, k, 1)
	half := whole >> 1 // 2^whole itself may be out of range
	return float32(float32(series*powerOfTwo(half)) * powerOfTwo(whole-half))
}

func powerOfTwo(e int32) float32 { return math.Float32frombits(uint32(e+127) << 23) }

// Pow returns x^y. Its logarithm is a float64, since y magnifies any error in that.
func Pow(x, y float32) float32 {
	const k = 2 * math.Log2E
	isTiny := x < 0x1p-126
	m, e := split(float32(x * If[float32](isTiny, 0x1p24, 1)))
	exponent := float32(e - If[int32](isTiny, 24, 0))
	switch {
	case x == 0:
		exponent = -infinity
	case x == infinity:
		exponent = infinity
	case !(x > 0):
		exponent = math.Float32frombits(0x7fc00000) // NaN
	}
	s := (float64(m) - 1) / (float64(m) + 1)
	log := float64(Horner(s*s, k/11, k/9, k/7, k/5, k/3, k)*s) + float64(exponent)
	product := limitExponent(float64(float64(y) * log))
	rounded := product + Whole64
	power := scaledExp2(float32(product-(rounded-Whole64)), int32(math.Float64bits(rounded)))
	return If(y == 0 || x == 1, 1, power)
}

// Sin returns the sine.
func Sin(x float32) float32 {
	sin, cos, quarters := sinCos(vec.Abs(x))
	return flipSign(If(quarters&1 == 0, sin, cos), quarters<<30^math.Float32bits(x))
}

// Cos returns the cosine.
func Cos(x float32) float32 {
	sin, cos, quarters := sinCos(vec.Abs(x))
	return flipSign(If(quarters&1 == 0, cos, sin), (quarters+1)<<30)
}

// Tan returns the tangent.
func Tan(x float32) float32 {
	sin, cos, quarters := sinCos(vec.Abs(x))
	isEven := quarters&1 == 0
	return flipSign(If(isEven, sin, cos)/If(isEven, cos, sin), quarters<<31^math.Float32bits(x))
}

// flipSign negates x if the top one of the bits is set.
func flipSign(x float32, bits uint32) float32 {
	return math.Float32frombits(math.Float32bits(x) ^ bits&signBit)
}

// sinCos takes the nearest number of quarter turns from x >= 0, and returns the sine and cosine of the rest.
func sinCos(x float32) (sin, cos float32, quarters uint32) {
	const quarter = 0x1.921fb544p0 // π/2 to so few bits that its multiples are exact (Cody and Waite 1980)
	rounded := float64(float64(x)*(2/math.Pi)) + Whole64
	whole := rounded - Whole64
	r := float32(float64(x) - float64(whole*quarter) - float64(whole*(math.Pi/2-quarter)))
	quarters = uint32(math.Float64bits(rounded))
	if isLarge := x > 0x1p19; Any(isLarge) {
		rest, count := reduceLarge(float64(x))
		r, quarters = If(isLarge, rest, r), If(isLarge, count, quarters)
	}
	square := float32(r * r)
	sin = r + float32(float32(r*square)*Horner(square, 1./362880, -1./5040, 1./120, -1./6))
	cos = Horner(square, -1./3628800, 1./40320, -1./720, 1./24, -1./2, 1)
	return sin, cos, quarters
}

// twoOverPi sums to 2/π, in pieces whose products with a float32 are exact.
var twoOverPi = [...]float64{
	0xa2f983p-24, 0x6e4e44p-48, 0x1529fcp-72, 0x2757d1p-96, 0xf534ddp-120, 0xc0db62p-144, 0x95993cp-168, 0x439041p-192,
}

// reduceLarge drops whole turns from each piece of x 2/π before they can hide the rest (Payne and Hanek 1983).
func reduceLarge(x float64) (rest float32, quarters uint32) {
	var whole, fraction float64
	for _, piece := range twoOverPi {
		part := float64(x * piece)
		fraction += part - float64(4*math.RoundToEven(float64(part*0.25)))
		whole += math.RoundToEven(fraction)
		fraction -= math.RoundToEven(fraction)
	}
	return float32(fraction * (math.Pi / 2)), uint32(math.Float64bits(whole + Whole64))
}

// Asin returns the arc sine.
func Asin(x float32) float32 {
	angle, isSteep := smallAsin(vec.Abs(x))
	return flipSign(If(isSteep, math.Pi/2-(angle+angle), angle), math.Float32bits(x))
}

// Acos returns the arc cosine.
func Acos(x float32) float32 {
	angle, isSteep := smallAsin(vec.Abs(x))
	if isSteep {
		return If(x < 0, math.Pi-(angle+angle), angle+angle)
	}
	return math.Pi/2 - flipSign(angle, math.Float32bits(x))
}

// smallAsin returns asin x up to x = ½. Past that it is steep, and this returns ½ acos x = asin √((1 - x)/2).
func smallAsin(x float32) (angle float32, isSteep bool) {
	isSteep = x > 0.5
	square := If(isSteep, float32((1-x)*0.5), float32(x*x))
	s := If(isSteep, vec.Sqrt(square), x)
	series := Horner(square,
		12155./1245184, 6435./557056, 143./10240, 231./13312, 63./2816, 35./1152, 5./112, 3./40, 1./6)
	return s + float32(float32(s*square)*series), isSteep
}

// Atan2 returns the angle of the point (x, y).
func Atan2(y, x float32) float32 {
	ax, ay := vec.Abs(x), vec.Abs(y)
	near, far := If(ay < ax, ay, ax), Max(ax, ay) // a NaN goes to one of them
	t := If(near == infinity && far == infinity, 1, near/Max(0x1p-126, far))

	// Halving the angle brings t under tan(π/8), where Gregory's series is quick.
	t /= vec.Sqrt(float32(t*t)+1) + 1
	angle := float32(t * Horner(t*t, -2./15, 2./13, -2./11, 2./9, -2./7, 2./5, -2./3, 2))
	if ax < ay {
		angle = math.Pi/2 - angle
	}
	if x < 0 {
		angle = math.Pi - angle
	}
	return If(y < 0, 0-angle, angle)
}

// RoundToHalf rounds to float16, with ties to even. Adding a number whose last place is float16's does the rounding.
func RoundToHalf(x float32) float32 {
	size := vec.Abs(x)
	rounder := float32(math.Float32frombits(math.Float32bits(Clamp(size, 0x1p-14, 0x1p16))&0x7f800000) * 0x1p13)
	size = If(size >= 65520, infinity, size+rounder-rounder)
	return math.Float32frombits(math.Float32bits(size) | math.Float32bits(x)&(1<<31))
}
