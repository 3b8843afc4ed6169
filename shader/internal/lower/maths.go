package lower

import (
	"math"

	"github.com/regress/regress/shader/internal/ir"
)

// maths is what the instructions' formulas are written in. A formula is run once for the real values, and under
// the sanitizer again for those in half precision.
type maths struct {
	*ir.Builder
	half       bool // operands and results are rounded to float16
	overflowed node // where one of those was then not finite. It may be nil
	doubts     []doubt
}

// A doubt is where a formula's result is not defined.
type doubt struct {
	where  node
	hazard *Hazard
}

type (
	formula       func(m *maths, x []node) node
	vectorFormula func(m *maths, x []node) []node
)

func (m *maths) undefined(where node, hazard *Hazard) {
	m.doubts = append(m.doubts, doubt{where, hazard})
}

func (m *maths) rounded(x node) node {
	if !m.half {
		return x
	}
	x = m.Op(ir.RoundToHalf, x)
	if m.overflowed == nil {
		m.overflowed = m.Truth(false)
	}
	m.overflowed = m.or(m.overflowed, m.Not(m.isFinite(x)))
	return x
}

// float does an operation on floats, in the precision of the instruction.
func (m *maths) float(op ir.Op, args ...node) node {
	for k := range args {
		args[k] = m.rounded(args[k])
	}
	return m.rounded(m.Op(op, args...))
}

func (m *maths) add(x, y node) node { return m.float(ir.Add, x, y) }
func (m *maths) sub(x, y node) node { return m.float(ir.Sub, x, y) }
func (m *maths) mul(x, y node) node { return m.float(ir.Mul, x, y) }
func (m *maths) div(x, y node) node { return m.float(ir.Div, x, y) }
func (m *maths) min(x, y node) node { return m.float(ir.Min, x, y) }
func (m *maths) max(x, y node) node { return m.float(ir.Max, x, y) }
func (m *maths) sqrt(x node) node   { return m.float(ir.Sqrt, x) }
func (m *maths) floor(x node) node  { return m.float(ir.Floor, x) }
func (m *maths) abs(x node) node    { return m.Op(ir.Abs, x) }
func (m *maths) neg(x node) node    { return m.Op(ir.Neg, x) }

func (m *maths) scale(x node, k float32) node       { return m.mul(x, m.Float(k)) }
func (m *maths) plus(x node, k float32) node        { return m.add(x, m.Float(k)) }
func (m *maths) clamp(x node, lo, hi float32) node  { return m.min(m.max(x, m.Float(lo)), m.Float(hi)) }
func (m *maths) exp(x node) node                    { return m.float(ir.Exp2, m.scale(x, math.Log2E)) }
func (m *maths) log(x node) node                    { return m.scale(m.float(ir.Log2, x), math.Ln2) }
func (m *maths) withSign(size, sign node) node      { return m.or(size, m.and(sign, m.Bits(1<<31))) }
func (m *maths) less(x, y node) node                { return m.Op(ir.Less, x, y) }
func (m *maths) atMost(x, y node) node              { return m.Op(ir.LessEqual, x, y) }
func (m *maths) below(x node, k float32) node       { return m.less(x, m.Float(k)) }
func (m *maths) above(x node, k float32) node       { return m.less(m.Float(k), x) }
func (m *maths) is(x node, k float32) node          { return m.Op(ir.Equal, x, m.Float(k)) }
func (m *maths) isNaN(x node) node                  { return m.Not(m.Op(ir.Equal, x, x)) }
func (m *maths) isFinite(x node) node               { return m.atMost(m.abs(x), m.Float(math.MaxFloat32)) }
func (m *maths) and(x, y node) node                 { return m.Op(ir.And, x, y) }
func (m *maths) or(x, y node) node                  { return m.Op(ir.Or, x, y) }
func (m *maths) isZero(n node) node                 { return m.Op(ir.EqualInt, n, m.Int(0)) }
func (m *maths) isNegative(n node) node             { return m.Op(ir.LessInt, n, m.Int(0)) }
func (m *maths) exceeds(n node, k int) node         { return m.Op(ir.LessUnsigned, m.Int(k), n) }
func (m *maths) shift(op ir.Op, n node, k int) node { return m.Op(op, n, m.Int(k)) }

// dot adds from the first product to the last.
func (m *maths) dot(x, y []node) node {
	sum := m.mul(x[0], y[0])
	for k := 1; k < len(x); k++ {
		sum = m.add(m.mul(x[k], y[k]), sum)
	}
	return sum
}

// halves cuts operands into two vectors.
func halves(x []node) (first, second []node) { return x[:len(x)/2], x[len(x)/2:] }

func dotProduct(m *maths, x []node) node { return m.dot(halves(x)) }

// apply runs a formula whose result is of that kind.
func (l *Lowerer) apply(kind Kind, f formula, args ...scalar) scalar {
	return l.applyVector(kind, func(m *maths, x []node) []node { return []node{f(m, x)} }, args)[0]
}

// applyVector runs a formula of which each result depends on every operand.
func (l *Lowerer) applyVector(kind Kind, f vectorFormula, args []scalar) []scalar {
	m := &maths{Builder: l.b, half: l.relaxed && l.options.Half}
	values := f(m, plane(args, plain))
	results := make([]scalar, len(values))
	for k, x := range values {
		results[k][plain] = x
	}
	if l.planes > taint {
		l.followTaints(results, kind, args, m.doubts)
	}
	if l.planes > half {
		m = &maths{Builder: l.b, half: l.relaxed}
		for k, x := range f(m, plane(args, half)) {
			results[k][half], results[k][halfTaint] = x, l.worst(plane(args, halfTaint)...)
			if m.overflowed != nil {
				results[k][halfTaint] = l.worst(results[k][halfTaint], m.and(m.overflowed, l.site(halfOverflow, "")))
			}
		}
	}
	return results
}

// eachComponent gives the instruction the result of a formula on each component. A scalar operand serves them all.
func (l *Lowerer) eachComponent(f formula, ids []uint32) {
	t := l.resultType()
	l.result(l.components(t.leaf(), t.Scalars, f, ids)...)
}

func (l *Lowerer) components(kind Kind, count int, f formula, ids []uint32) []scalar {
	results, args := make([]scalar, min(count, 16)), make([]scalar, len(ids))
	operands := l.values(ids)
	for c := range results {
		for k, operand := range operands {
			args[k] = operand.parts[min(c, len(operand.parts)-1)]
		}
		results[c] = l.apply(kind, f, args...)
	}
	return results
}
