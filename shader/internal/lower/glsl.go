package lower

import (
	"math"
	"strings"

	"github.com/regress/regress/shader/internal/host"
	"github.com/regress/regress/shader/internal/ir"
	"github.com/regress/regress/shader/internal/spirv"
)

// This file and geometry.go are the instructions of GLSL.std.450.

var glslComponentwise = map[spirv.Extended]formula{
	spirv.Round: rounding(ir.RoundEven), spirv.RoundEven: rounding(ir.RoundEven), spirv.Trunc: rounding(ir.Trunc),
	spirv.Floor: rounding(ir.Floor), spirv.Ceil: rounding(ir.Ceil), spirv.Fract: fract,
	spirv.FAbs: exact(ir.Abs), spirv.SAbs: exact(ir.AbsInt), spirv.FSign: sign,
	spirv.SSign: func(m *maths, x []node) node { return m.Op(ir.MinInt, m.Op(ir.MaxInt, x[0], m.Int(-1)), m.Int(1)) },

	spirv.Radians: func(m *maths, x []node) node { return m.scale(x[0], math.Pi/180) },
	spirv.Degrees: func(m *maths, x []node) node { return m.scale(x[0], 180/math.Pi) },
	spirv.Sin:     rounding(ir.Sin), spirv.Cos: rounding(ir.Cos), spirv.Tan: rounding(ir.Tan),
	spirv.Asin: withinOne(ir.Asin), spirv.Acos: withinOne(ir.Acos), spirv.Atan2: atan2,
	spirv.Atan: func(m *maths, x []node) node { return m.float(ir.Atan2, m.clamp(x[0], -0x1p60, 0x1p60), m.Float(1)) },
	spirv.Sinh: sinh, spirv.Cosh: cosh, spirv.Tanh: tanh, spirv.Asinh: asinh, spirv.Acosh: acosh, spirv.Atanh: atanh,

	spirv.Pow: pow, spirv.Exp2: rounding(ir.Exp2), spirv.Sqrt: sqrt, spirv.InverseSqrt: inverseSqrt,
	spirv.Exp:  func(m *maths, x []node) node { return m.exp(x[0]) },
	spirv.Log:  func(m *maths, x []node) node { return m.log(positive(m, x[0], negativeLog)) },
	spirv.Log2: func(m *maths, x []node) node { return m.float(ir.Log2, positive(m, x[0], negativeLog)) },

	spirv.FMin: rounding(ir.Min), spirv.UMin: exact(ir.MinUnsigned), spirv.SMin: exact(ir.MinInt),
	spirv.FMax: rounding(ir.Max), spirv.UMax: exact(ir.MaxUnsigned), spirv.SMax: exact(ir.MaxInt),
	spirv.FClamp: clamping(ir.Less, rounding(ir.Max), rounding(ir.Min)),
	spirv.UClamp: clamping(ir.LessUnsigned, exact(ir.MaxUnsigned), exact(ir.MinUnsigned)),
	spirv.SClamp: clamping(ir.LessInt, exact(ir.MaxInt), exact(ir.MinInt)),

	spirv.FMix: mix, spirv.SmoothStep: smoothStep,
	spirv.Step:  func(m *maths, x []node) node { return m.Op(ir.AndNot, m.Float(1), m.less(x[1], x[0])) },
	spirv.Fma:   func(m *maths, x []node) node { return m.add(m.mul(x[0], x[1]), x[2]) },
	spirv.Ldexp: func(m *maths, x []node) node { return m.rounded(m.Op(ir.Ldexp, x...)) },

	spirv.FindUMsb: func(m *maths, x []node) node { return highestBit(m, x[0]) },
	spirv.FindSMsb: func(m *maths, x []node) node { return highestBit(m, m.Op(ir.Xor, x[0], m.isNegative(x[0]))) },
	spirv.FindILsb: func(m *maths, x []node) node {
		return highestBit(m, m.and(x[0], m.Op(ir.SubInt, m.Int(0), x[0])))
	},
}

// These are defined for NaN, which they pass over.
var glslPastNaN = map[spirv.Extended]formula{
	spirv.NMin: pastNaN(ir.Min), spirv.NMax: pastNaN(ir.Max),
	spirv.NClamp: clamping(ir.Less, pastNaN(ir.Max), pastNaN(ir.Min)),
}

func (l *Lowerer) extended(in *spirv.Instruction) {
	set := l.module.Sets[in.ID(2)]
	if strings.HasPrefix(set, "NonSemantic.") {
		return
	}
	if set != "GLSL.std.450" {
		fail("the instruction set %q is not supported", set)
	}
	op, ids := spirv.Extended(in.Words[3]), in.Words[4:]
	switch {
	case glslComponentwise[op] != nil:
		l.eachComponent(glslComponentwise[op], ids)
	case glslPastNaN[op] != nil:
		l.inspectWith(Float, glslPastNaN[op], ids)
	case glslVector[op] != nil:
		l.result(l.applyVector(l.resultType().leaf(), glslVector[op], l.joined(ids))...)
	case op == spirv.Cross:
		l.cross()
	case op == spirv.ModfStruct:
		l.pair(ids, fractionalPart, rounding(ir.Trunc))
	case op == spirv.FrexpStruct:
		l.pair(ids, exact(ir.Significand), exact(ir.Exponent))
	case op == spirv.Modf:
		l.withSecond(fractionalPart, rounding(ir.Trunc))
	case op == spirv.Frexp:
		l.withSecond(exact(ir.Significand), exact(ir.Exponent))
	case op == spirv.InterpolateAtCentroid:
		l.result(l.interpolate(l.pointer(4), host.AtCentroid, l.b.Int(0), l.b.Int(0))...)
	case op == spirv.InterpolateAtSample:
		l.result(l.interpolate(l.pointer(4), host.AtSample, l.operand(5)[0][plain], l.b.Int(0))...)
	case op == spirv.InterpolateAtOffset:
		offset := plane(l.operand(5), plain)
		if l.options.OpenGL {
			offset[1] = l.b.Op(ir.Neg, offset[1])
		}
		l.result(l.interpolate(l.pointer(4), host.AtOffset, offset[0], offset[1])...)
	default:
		fail("instruction %d of GLSL.std.450 is not supported", op)
	}
}

// withSecond is for an instruction that stores a second result through a pointer.
func (l *Lowerer) withSecond(returned, stored formula) {
	ids, pointer := l.in.Words[4:5], l.pointer(5)
	l.eachComponent(returned, ids)
	l.store(pointer, l.components(pointer.place.to.leaf(), pointer.place.to.Scalars, stored, ids))
}

func fract(m *maths, x []node) node { return m.sub(x[0], m.floor(x[0])) }

func fractionalPart(m *maths, x []node) node {
	size := m.abs(x[0])
	return m.withSign(m.Op(ir.AndNot, fract(m, []node{size}), m.above(size, 0x1p24)), x[0])
}

func sign(m *maths, x []node) node {
	return m.or(m.and(m.above(x[0], 0), m.Float(1)), m.and(m.below(x[0], 0), m.Float(-1)))
}

func highestBit(m *maths, n node) node { return m.Op(ir.SubInt, m.Op(ir.BitLength, n), m.Int(1)) }

func withinOne(op ir.Op) formula {
	return func(m *maths, x []node) node {
		m.undefined(m.above(m.abs(x[0]), 1), pastOne)
		return m.float(op, x[0])
	}
}

func atan2(m *maths, x []node) node {
	m.undefined(m.and(m.is(x[0], 0), m.is(x[1], 0)), noAngle)
	return m.float(ir.Atan2, x...)
}

// nearZero takes x + k x³ where a formula would lose its digits.
func nearZero(m *maths, x node, k float32, otherwise node) node {
	return m.Select(m.below(m.abs(x), 1./32), m.add(m.mul(m.scale(m.mul(x, x), k), x), x), otherwise)
}

// halfExp is e^x / 2, which does not overflow before that does.
func halfExp(m *maths, x node) node { return m.float(ir.Exp2, m.plus(m.scale(x, math.Log2E), -1)) }

func sinh(m *maths, x []node) node {
	return nearZero(m, x[0], 1./6, m.sub(halfExp(m, x[0]), halfExp(m, m.neg(x[0]))))
}

func cosh(m *maths, x []node) node { return m.add(halfExp(m, x[0]), halfExp(m, m.neg(x[0]))) }

func tanh(m *maths, x []node) node {
	small := m.exp(m.scale(m.abs(x[0]), -2))
	return nearZero(m, x[0], -1./3, m.withSign(m.div(m.sub(m.Float(1), small), m.plus(small, 1)), x[0]))
}

// logOfSum is log(x + √(x² + k)). For a large x the square would overflow, and k does not count.
func logOfSum(m *maths, x node, k float32) node {
	const large = 0x1p12
	limited := m.min(m.Float(large), x)
	near := m.log(m.add(limited, m.sqrt(m.plus(m.mul(limited, limited), k))))
	return m.Select(m.above(x, large), m.plus(m.log(x), math.Ln2), near)
}

func asinh(m *maths, x []node) node {
	return nearZero(m, x[0], -1./6, m.withSign(logOfSum(m, m.abs(x[0]), 1), x[0]))
}

func acosh(m *maths, x []node) node {
	m.undefined(m.below(x[0], 1), outsideDomain)
	return logOfSum(m, x[0], -1)
}

func atanh(m *maths, x []node) node {
	m.undefined(m.atMost(m.Float(1), m.abs(x[0])), outsideDomain)
	return nearZero(m, x[0], 1./3, m.scale(m.log(m.div(m.plus(x[0], 1), m.sub(m.Float(1), x[0]))), 0.5))
}

func pow(m *maths, x []node) node {
	m.undefined(m.below(x[0], 0), negativePower)
	m.undefined(m.and(m.is(x[0], 0), m.atMost(x[1], m.Float(0))), zeroPower)
	return m.float(ir.Pow, x...)
}

func positive(m *maths, x node, hazard *Hazard) node {
	m.undefined(m.below(x, 0), hazard)
	m.undefined(m.is(x, 0), logOfZero)
	return x
}

func sqrt(m *maths, x []node) node {
	m.undefined(m.below(x[0], 0), negativeRoot)
	return m.sqrt(x[0])
}

func inverseSqrt(m *maths, x []node) node {
	return m.div(m.Float(1), m.sqrt(positive(m, x[0], negativeRoot)))
}

func pastNaN(op ir.Op) formula {
	return func(m *maths, x []node) node { return m.Select(m.isNaN(x[1]), x[0], m.float(op, x[0], x[1])) }
}

func clamping(less ir.Op, greater, lesser formula) formula {
	return func(m *maths, x []node) node {
		m.undefined(m.Op(less, x[2], x[1]), crossedLimits)
		return lesser(m, []node{greater(m, []node{x[0], x[1]}), x[2]})
	}
}

// mix is the specification's x (1 - a) + y a, which is exact at both ends.
func mix(m *maths, x []node) node {
	return m.add(m.mul(x[0], m.sub(m.Float(1), x[2])), m.mul(x[1], x[2]))
}

func smoothStep(m *maths, x []node) node {
	m.undefined(m.atMost(x[1], x[0]), crossedEdges)
	t := m.clamp(m.div(m.sub(x[2], x[0]), m.sub(x[1], x[0])), 0, 1)
	return m.mul(m.mul(t, t), m.plus(m.scale(t, -2), 3))
}
