package lower

import (
	"math"
	"slices"

	"github.com/regress/regress/shader/internal/ir"
	"github.com/regress/regress/shader/internal/spirv"
)

// The formulas below are made of one operation.

func exact(op ir.Op) formula    { return func(m *maths, x []node) node { return m.Op(op, x...) } }
func rounding(op ir.Op) formula { return func(m *maths, x []node) node { return m.float(op, x...) } }
func swapped(op ir.Op) formula  { return func(m *maths, x []node) node { return m.Op(op, x[1], x[0]) } }
func negated(f formula) formula { return func(m *maths, x []node) node { return m.Not(f(m, x)) } }

func first(_ *maths, x []node) node { return x[0] }

func lessOrGreater(m *maths, x []node) node { return m.or(m.less(x[0], x[1]), m.less(x[1], x[0])) }

func dividing(op ir.Op) formula {
	return func(m *maths, x []node) node {
		m.undefined(m.isZero(x[1]), zeroDivisor)
		switch op {
		case ir.DivInt:
			overflows := m.and(m.Op(ir.EqualInt, x[0], m.Bits(1<<31)), m.Op(ir.EqualInt, x[1], m.Int(-1)))
			m.undefined(overflows, tooNegative)
		case ir.RemInt:
			m.undefined(m.isNegative(m.or(x[0], x[1])), negativeMod)
		}
		return m.Op(op, x...)
	}
}

// signedModulo has the sign of the divisor.
func signedModulo(m *maths, x []node) node {
	rest := dividing(ir.RemInt)(m, x)
	crosses := m.Op(ir.AndNot, m.isNegative(m.Op(ir.Xor, rest, x[1])), m.isZero(rest))
	return m.Op(ir.AddInt, rest, m.and(crosses, x[1]))
}

func remainder(round ir.Op) formula {
	return func(m *maths, x []node) node { return m.sub(x[0], m.mul(x[1], m.float(round, m.div(x[0], x[1])))) }
}

func shifting(op ir.Op) formula {
	return func(m *maths, x []node) node {
		m.undefined(m.exceeds(x[1], 31), longShift)
		return m.Op(op, x...)
	}
}

func converting(op ir.Op, above, below float32) formula {
	return func(m *maths, x []node) node {
		m.undefined(m.Not(m.and(m.above(x[0], above), m.below(x[0], below))), noSuchInt)
		return m.Op(op, x[0])
	}
}

// lowBits has count ones, for a count of up to 32.
func lowBits(m *maths, offset, count node) node {
	reach := m.Op(ir.MaxUnsigned, m.Op(ir.AddInt, offset, count), m.Op(ir.MaxUnsigned, offset, count))
	m.undefined(m.exceeds(reach, 32), longBitField)
	return m.or(m.Not(m.Op(ir.ShiftLeft, m.Int(-1), count)), m.exceeds(count, 31))
}

func insertBits(m *maths, x []node) node {
	field := m.Op(ir.ShiftLeft, lowBits(m, x[2], x[3]), x[2])
	return m.or(m.Op(ir.AndNot, x[0], field), m.and(m.Op(ir.ShiftLeft, x[1], x[2]), field))
}

func extractBits(m *maths, x []node) node {
	return m.and(m.Op(ir.ShiftRightUnsigned, x[0], x[1]), lowBits(m, x[1], x[2]))
}

func extractSignedBits(m *maths, x []node) node {
	spare := m.Op(ir.SubInt, m.Int(32), x[2])
	return m.Op(ir.ShiftRight, m.Op(ir.ShiftLeft, extractBits(m, x), spare), spare)
}

// quantize may take a subnormal half for 0, and does.
func quantize(m *maths, x []node) node {
	rounded := m.Op(ir.RoundToHalf, x[0])
	return m.Select(m.below(m.abs(rounded), 0x1p-14), m.withSign(m.Float(0), x[0]), rounded)
}

var componentwise = map[spirv.Op]formula{
	spirv.OpFAdd: rounding(ir.Add), spirv.OpFSub: rounding(ir.Sub), spirv.OpFMul: rounding(ir.Mul),
	spirv.OpFDiv: rounding(ir.Div), spirv.OpFRem: remainder(ir.Trunc), spirv.OpFMod: remainder(ir.Floor),
	spirv.OpFNegate: exact(ir.Neg), spirv.OpQuantizeToF16: quantize,
	spirv.OpVectorTimesScalar: rounding(ir.Mul), spirv.OpMatrixTimesScalar: rounding(ir.Mul),

	spirv.OpIAdd: exact(ir.AddInt), spirv.OpISub: exact(ir.SubInt), spirv.OpIMul: exact(ir.MulInt),
	spirv.OpSDiv: dividing(ir.DivInt), spirv.OpUDiv: dividing(ir.DivUnsigned),
	spirv.OpSRem: dividing(ir.RemInt), spirv.OpUMod: dividing(ir.RemUnsigned), spirv.OpSMod: signedModulo,
	spirv.OpSNegate: func(m *maths, x []node) node { return m.Op(ir.SubInt, m.Int(0), x[0]) },

	spirv.OpConvertFToS: converting(ir.ToInt, -0x1.000002p31, 0x1p31), spirv.OpConvertSToF: exact(ir.FromInt),
	spirv.OpConvertFToU: converting(ir.ToUnsigned, -1, 0x1p32), spirv.OpConvertUToF: exact(ir.FromUnsigned),

	spirv.OpBitwiseOr: exact(ir.Or), spirv.OpBitwiseXor: exact(ir.Xor), spirv.OpNot: negated(first),
	spirv.OpShiftLeftLogical: shifting(ir.ShiftLeft), spirv.OpShiftRightLogical: shifting(ir.ShiftRightUnsigned),
	spirv.OpShiftRightArithmetic: shifting(ir.ShiftRight),
	spirv.OpBitFieldInsert:       insertBits, spirv.OpBitFieldUExtract: extractBits,
	spirv.OpBitFieldSExtract: extractSignedBits, spirv.OpBitReverse: exact(ir.BitReverse),
	spirv.OpBitCount: exact(ir.BitCount),

	spirv.OpLogicalNot:   negated(first),
	spirv.OpLogicalEqual: exact(ir.EqualInt), spirv.OpLogicalNotEqual: exact(ir.Xor),

	spirv.OpIEqual: exact(ir.EqualInt), spirv.OpINotEqual: negated(exact(ir.EqualInt)),
	spirv.OpSLessThan: exact(ir.LessInt), spirv.OpSGreaterThanEqual: negated(exact(ir.LessInt)),
	spirv.OpSGreaterThan: swapped(ir.LessInt), spirv.OpSLessThanEqual: negated(swapped(ir.LessInt)),
	spirv.OpULessThan: exact(ir.LessUnsigned), spirv.OpUGreaterThanEqual: negated(exact(ir.LessUnsigned)),
	spirv.OpUGreaterThan: swapped(ir.LessUnsigned), spirv.OpULessThanEqual: negated(swapped(ir.LessUnsigned)),

	// An unordered comparison is the opposite of the ordered one that says the contrary.
	spirv.OpFOrdLessThan: exact(ir.Less), spirv.OpFUnordGreaterThanEqual: negated(exact(ir.Less)),
	spirv.OpFOrdGreaterThan: swapped(ir.Less), spirv.OpFUnordLessThanEqual: negated(swapped(ir.Less)),
	spirv.OpFOrdLessThanEqual: exact(ir.LessEqual), spirv.OpFUnordGreaterThan: negated(exact(ir.LessEqual)),
	spirv.OpFOrdGreaterThanEqual: swapped(ir.LessEqual), spirv.OpFUnordLessThan: negated(swapped(ir.LessEqual)),
	spirv.OpFOrdNotEqual: lessOrGreater, spirv.OpFUnordEqual: negated(lessOrGreater),
}

func (l *Lowerer) arithmeticInstruction(in *spirv.Instruction) bool {
	switch in.Op {
	case spirv.OpExtInst:
		l.extended(in)
	case spirv.OpBitcast:
		l.bitcast(in)
	case spirv.OpFOrdEqual:
		l.equality(exact(ir.Equal))
	case spirv.OpFUnordNotEqual:
		l.equality(negated(exact(ir.Equal)))
	case spirv.OpIsNan:
		l.inspect(func(m *maths, x []node) node { return m.isNaN(x[0]) })
	case spirv.OpIsInf:
		l.inspect(func(m *maths, x []node) node { return m.above(m.abs(x[0]), math.MaxFloat32) })
	case spirv.OpLogicalAnd, spirv.OpBitwiseAnd:
		l.logic(ir.And)
	case spirv.OpLogicalOr:
		l.logic(ir.Or)
	case spirv.OpAll:
		l.reduce(ir.And)
	case spirv.OpAny:
		l.reduce(ir.Or)
	case spirv.OpIAddCarry:
		l.pair(in.Words[2:], exact(ir.AddInt), func(m *maths, x []node) node {
			return m.and(m.Op(ir.LessUnsigned, m.Op(ir.AddInt, x...), x[0]), m.Int(1))
		})
	case spirv.OpISubBorrow:
		l.pair(in.Words[2:], exact(ir.SubInt), func(m *maths, x []node) node {
			return m.and(m.Op(ir.LessUnsigned, x...), m.Int(1))
		})
	case spirv.OpUMulExtended:
		l.pair(in.Words[2:], exact(ir.MulInt), exact(ir.MulHighUnsigned))
	case spirv.OpSMulExtended:
		l.pair(in.Words[2:], exact(ir.MulInt), exact(ir.MulHigh))
	case spirv.OpDot:
		l.result(l.apply(Float, dotProduct, l.joined(in.Words[2:])...))
	case spirv.OpVectorTimesMatrix:
		l.multiply(1)
	case spirv.OpMatrixTimesVector:
		l.multiply(l.resultType().Count)
	case spirv.OpMatrixTimesMatrix, spirv.OpOuterProduct:
		l.multiply(l.resultType().Elem.Count)
	default:
		return l.derivative(in)
	}
	return true
}

func (l *Lowerer) bitcast(in *spirv.Instruction) {
	v := l.value(in.ID(2))
	parts := slices.Clone(v.parts)
	for k := 0; k < len(parts) && v.of.leaf() == Float; k++ {
		parts[k][plain] = l.b.Op(ir.Canonical, parts[k][plain])
	}
	l.result(parts...)
}

// equality knows x != x for the test of NaN that it is.
func (l *Lowerer) equality(f formula) {
	if slices.Equal(plane(l.operand(2), plain), plane(l.operand(3), plain)) {
		l.inspect(f)
	} else {
		l.eachComponent(f, l.in.Words[2:])
	}
}

// inspect is for tests of NaN and infinity, which those do not taint.
func (l *Lowerer) inspect(f formula) { l.inspectWith(Bool, f, l.in.Words[2:]) }

func (l *Lowerer) inspectWith(kind Kind, f formula, ids []uint32) {
	results := l.components(kind, l.resultType().Scalars, f, ids)
	for k := 0; k < len(results) && l.sanitizes(); k++ {
		t := results[k][taint]
		results[k][taint] = l.b.Op(ir.AndNot, t, l.b.Op(ir.LessUnsigned, t, l.b.Bits(undefinedBits)))
	}
	l.result(results...)
}

// settle is And or Or. A clean operand that settles the result alone keeps it clean.
func (l *Lowerer) settle(op ir.Op, x, y scalar) scalar {
	result := l.apply(Int, exact(op), x, y)
	if !l.sanitizes() || result[taint].Is(0) {
		return result
	}
	for _, operand := range [...]scalar{x, y} {
		settles := l.b.Op(ir.EqualInt, operand[plain], l.b.Truth(op == ir.Or))
		isClean := l.b.Op(ir.EqualInt, operand[taint], l.b.Bits(0))
		result[taint] = l.b.Op(ir.AndNot, result[taint], l.b.Op(ir.And, settles, isClean))
	}
	return result
}

func (l *Lowerer) logic(op ir.Op) {
	results, others := slices.Clone(l.operand(2)), l.operand(3)
	for k := range results {
		results[k] = l.settle(op, results[k], others[k])
	}
	l.result(results...)
}

func (l *Lowerer) reduce(op ir.Op) {
	truths := l.operand(2)
	result := truths[0]
	for _, x := range truths[1:] {
		result = l.settle(op, result, x)
	}
	l.result(result)
}

// pair is for a result that is a structure of two vectors.
func (l *Lowerer) pair(ids []uint32, formulas ...formula) {
	var parts []scalar
	for k, f := range formulas {
		t := l.resultType().Members[k].Type
		parts = append(parts, l.components(t.leaf(), t.Scalars, f, ids)...)
	}
	l.result(parts...)
}

// multiply takes both operands for matrices, of which the left has so many rows.
func (l *Lowerer) multiply(rows int) {
	left, right := l.operand(2), l.operand(3)
	if len(left) < rows || max(len(left), len(right)) > 16 {
		fail("a product's operands are not vectors or matrices that fit")
	}
	var product []scalar
	for column := range slices.Chunk(right, len(left)/rows) {
		for row := range rows {
			product = append(product, l.apply(Float, dotProduct, slices.Concat(matrixRow(left, rows, row), column)...))
		}
	}
	l.result(product...)
}

func (l *Lowerer) derivative(in *spirv.Instruction) bool {
	// Where the shader leaves the choice, derivatives are coarse, as the level of detail's are.
	across, down := ir.DDX, ir.DDY
	if in.Op == spirv.OpDPdxFine || in.Op == spirv.OpDPdyFine || in.Op == spirv.OpFwidthFine {
		across, down = ir.DDXFine, ir.DDYFine
	}
	var f formula
	switch in.Op {
	case spirv.OpDPdx, spirv.OpDPdxFine, spirv.OpDPdxCoarse:
		f = rounding(across)
	case spirv.OpDPdy, spirv.OpDPdyFine, spirv.OpDPdyCoarse:
		f = rounding(down)
		if l.options.OpenGL {
			f = func(m *maths, x []node) node { return m.neg(m.float(down, x[0])) }
		}
	case spirv.OpFwidth, spirv.OpFwidthFine, spirv.OpFwidthCoarse:
		f = func(m *maths, x []node) node { return m.add(m.abs(m.float(across, x[0])), m.abs(m.float(down, x[0]))) }
	default:
		return false
	}
	l.needQuads()
	divergent := l.inPartOfQuad()
	l.eachComponent(func(m *maths, x []node) node {
		m.undefined(divergent, divergentDerivative)
		return f(m, x)
	}, in.Words[2:])
	return true
}

func (l *Lowerer) needQuads() {
	if l.entry.Model != spirv.Fragment {
		fail("only a fragment shader has derivatives")
	}
	l.Derivatives = true
}
