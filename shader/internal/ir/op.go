package ir

import (
	"math"
	"math/bits"

	"github.com/x448/float16"

	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

// An Op is what a node does. Every value is 32 bits in each lane, and a truth has all of them set or none.
type Op uint8

const (
	opConstant Op = iota
	opInput
	opCall
	opResult // one of a call's
	opPhi
	opLoop
	opRepeat
	opSkip
	opFused

	// These make a float by arithmetic.
	Add
	Sub
	Mul
	Div
	Min // gives the second if either is NaN
	Max
	Floor
	Ceil
	Trunc
	RoundEven
	Sqrt
	Exp2
	Log2
	Pow
	Sin
	Cos
	Tan
	Asin
	Acos
	Atan2
	Ldexp
	RoundToHalf
	DDX
	DDY
	DDXFine
	DDYFine

	// These keep or make exact bits.
	opCopy
	opSelect
	Neg
	Abs
	Canonical // gives every NaN the same bits
	Less
	LessEqual
	Equal
	ToInt
	ToUnsigned
	FromInt
	FromUnsigned
	ToHalfBits
	FromHalfBits
	Significand
	Exponent
	AddInt
	SubInt
	MulInt
	MulHigh
	MulHighUnsigned
	DivInt
	DivUnsigned
	RemInt
	RemUnsigned
	AbsInt
	MinInt
	MaxInt
	MinUnsigned
	MaxUnsigned
	LessInt
	LessUnsigned
	EqualInt
	And
	AndNot
	Or
	Xor
	ShiftLeft
	ShiftRight
	ShiftRightUnsigned
	BitCount
	BitReverse
	BitLength
	WholeQuad // is true where a truth holds in all four lanes of the quad
	Track     // see track
)

func (op Op) isArithmetic() bool { return op >= Add && op < opCopy }

// An operation sets z. The operands that it lacks may be anything.
type operation func(z, a, b, c *span.Float)

// The adapters below let span's methods and scalar functions be operations.

func floats1(f func(z, x *span.Float) *span.Float) operation {
	return func(z, a, _, _ *span.Float) { f(z, a) }
}

func floats2(f func(z, x, y *span.Float) *span.Float) operation {
	return func(z, a, b, _ *span.Float) { f(z, a, b) }
}

func ints2(f func(z, x, y *span.Int) *span.Int) operation {
	return func(z, a, b, _ *span.Float) { f(z.AsInt(), a.AsInt(), b.AsInt()) }
}

func comparesFloats(f func(z *span.Mask, x, y *span.Float) *span.Mask) operation {
	return func(z, a, b, _ *span.Float) { f(z.AsMask(), a, b) }
}

func comparesInts(f func(z *span.Mask, x, y *span.Int) *span.Mask) operation {
	return func(z, a, b, _ *span.Float) { f(z.AsMask(), a.AsInt(), b.AsInt()) }
}

// eachLane is for what shaders seldom do.
func eachLane(f func(x, y uint32) uint32) operation {
	return func(z, a, b, _ *span.Float) {
		var results [span.Width]int32
		n := max(a.Len(), b.Len())
		for i := range max(n, 1) {
			results[i] = int32(f(uint32(a.AsInt().At(i)), uint32(b.AsInt().At(i))))
		}
		if n == 0 {
			z.AsInt().Set(results[0])
		} else {
			z.AsInt().Load(results[:n])
		}
	}
}

func kernel1(f func(z, x *span.Float, n int)) operation {
	return func(z, a, _, _ *span.Float) {
		n := a.Len()
		f(z, a, max(n, 1))
		resize(z, n)
	}
}

func kernel2(f func(z, x, y *span.Float, n int)) operation {
	return func(z, a, b, _ *span.Float) {
		n := max(a.Len(), b.Len())
		f(z, a, b, max(n, 1))
		resize(z, n)
	}
}

func kernel3(f func(z, a, b, c *span.Float, n int)) operation {
	return func(z, a, b, c *span.Float) {
		n := max(a.Len(), b.Len(), c.Len())
		f(z, a, b, c, max(n, 1))
		resize(z, n)
	}
}

// resize gives z its length after a kernel has filled it. Until then, z may still be an operand.
func resize(z *span.Float, n int) {
	z.Resize(max(n, 1))
	if n == 0 {
		z.AsInt().Set(z.AsInt().At(0))
	}
}

func choose(z, mask, yes, no *span.Float) {
	switch {
	case mask.Len() != 0:
		z.Select(mask.AsMask(), yes, no)
	case mask.AsMask().At(0):
		z.Copy(yes)
	default:
		z.Copy(no)
	}
}

func frexp(x uint32) (significand float32, exponent int) {
	m, exponent := math.Frexp(float64(math.Float32frombits(x)))
	return float32(m), exponent
}

var operations = [...]operation{
	Add: func(z, a, b, _ *span.Float) { z.Add(a, b) },
	Sub: func(z, a, b, _ *span.Float) { z.Sub(a, b) },
	Mul: func(z, a, b, _ *span.Float) { z.Mul(a, b) },
	Div: floats2((*span.Float).Div),
	Min: floats2((*span.Float).Min),
	Max: floats2((*span.Float).Max),

	Floor:       floats1((*span.Float).Floor),
	Ceil:        floats1((*span.Float).Ceil),
	Trunc:       floats1((*span.Float).Trunc),
	RoundEven:   floats1((*span.Float).RoundToEven),
	RoundToHalf: kernel1(roundToHalf),

	Sqrt:  floats1((*span.Float).Sqrt),
	Exp2:  floats1((*span.Float).Exp2),
	Log2:  kernel1(log2),
	Pow:   kernel2(pow),
	Sin:   floats1((*span.Float).Sin),
	Cos:   floats1((*span.Float).Cos),
	Tan:   floats1((*span.Float).Tan),
	Asin:  floats1((*span.Float).Asin),
	Acos:  floats1((*span.Float).Acos),
	Atan2: func(z, y, x, _ *span.Float) { z.Atan2(nil, y, x) },

	DDX:     floats1((*span.Float).DDX),
	DDY:     floats1((*span.Float).DDY),
	DDXFine: floats1((*span.Float).DDXFine),
	DDYFine: floats1((*span.Float).DDYFine),

	opCopy:    floats1((*span.Float).Copy),
	opSelect:  choose,
	Neg:       floats1((*span.Float).Neg),
	Abs:       floats1((*span.Float).Abs),
	Canonical: kernel1(canonical),
	WholeQuad: kernel1(wholeQuad),
	Track:     kernel3(track),

	Less:         comparesFloats((*span.Mask).Less),
	LessEqual:    comparesFloats((*span.Mask).LessEqual),
	Equal:        comparesFloats((*span.Mask).Equal),
	LessInt:      comparesInts((*span.Mask).LessInt),
	LessUnsigned: comparesInts((*span.Mask).LessUnsigned),
	EqualInt:     comparesInts((*span.Mask).EqualInt),

	ToInt:        func(z, a, _, _ *span.Float) { z.AsInt().FromFloat(a) },
	ToUnsigned:   func(z, a, _, _ *span.Float) { z.AsInt().FromFloatUnsigned(a) },
	FromInt:      func(z, a, _, _ *span.Float) { z.FromInt(a.AsInt()) },
	FromUnsigned: func(z, a, _, _ *span.Float) { z.FromUnsigned(a.AsInt()) },

	AddInt:      ints2((*span.Int).Add),
	SubInt:      ints2((*span.Int).Sub),
	MulInt:      ints2((*span.Int).Mul),
	DivInt:      ints2((*span.Int).Div),
	DivUnsigned: ints2((*span.Int).DivUnsigned),
	RemInt:      ints2((*span.Int).Rem),
	RemUnsigned: ints2((*span.Int).RemUnsigned),
	AbsInt:      func(z, a, _, _ *span.Float) { z.AsInt().Abs(a.AsInt()) },
	MinInt:      ints2((*span.Int).Min),
	MaxInt:      ints2((*span.Int).Max),
	MinUnsigned: ints2((*span.Int).MinUnsigned),
	MaxUnsigned: ints2((*span.Int).MaxUnsigned),

	And:                ints2((*span.Int).And),
	AndNot:             ints2((*span.Int).AndNot),
	Or:                 ints2((*span.Int).Or),
	Xor:                ints2((*span.Int).Xor),
	ShiftLeft:          ints2((*span.Int).ShiftLeft),
	ShiftRight:         ints2((*span.Int).ShiftRight),
	ShiftRightUnsigned: ints2((*span.Int).ShiftRightUnsigned),

	MulHigh:         eachLane(func(x, y uint32) uint32 { return uint32(int64(int32(x)) * int64(int32(y)) >> 32) }),
	MulHighUnsigned: eachLane(func(x, y uint32) uint32 { return uint32(uint64(x) * uint64(y) >> 32) }),
	BitCount:        eachLane(func(x, _ uint32) uint32 { return uint32(bits.OnesCount32(x)) }),
	BitReverse:      eachLane(func(x, _ uint32) uint32 { return bits.Reverse32(x) }),
	BitLength:       eachLane(func(x, _ uint32) uint32 { return uint32(bits.Len32(x)) }),

	ToHalfBits: eachLane(func(x, _ uint32) uint32 {
		return uint32(float16.Fromfloat32(math.Float32frombits(x)).Bits())
	}),
	FromHalfBits: eachLane(func(x, _ uint32) uint32 {
		return math.Float32bits(float16.Frombits(uint16(x)).Float32())
	}),
	Significand: eachLane(func(x, _ uint32) uint32 {
		if significand, _ := frexp(x); vec.Finite(significand) {
			return math.Float32bits(significand)
		}
		return x
	}),
	Exponent: eachLane(func(x, _ uint32) uint32 {
		_, exponent := frexp(x)
		return uint32(exponent)
	}),
	Ldexp: eachLane(func(x, exponent uint32) uint32 {
		limited := min(max(int(int32(exponent)), -400), 400)
		return math.Float32bits(float32(math.Ldexp(float64(math.Float32frombits(x)), limited)))
	}),
}
