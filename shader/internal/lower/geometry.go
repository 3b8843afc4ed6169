package lower

import (
	"slices"

	"github.com/regress/regress/shader/internal/ir"
	"github.com/regress/regress/shader/internal/spirv"
)

// These take all their operands' scalars in one list.
var glslVector = map[spirv.Extended]vectorFormula{
	spirv.Length: length, spirv.Distance: distance, spirv.Normalize: normalize,
	spirv.FaceForward: faceForward, spirv.Reflect: reflect, spirv.Refract: refract,
	spirv.Determinant:   func(m *maths, x []node) []node { return []node{determinant(m, x)} },
	spirv.MatrixInverse: inverse,

	spirv.PackUnorm4x8: packing(0, 255), spirv.PackUnorm2x16: packing(0, 65535),
	spirv.PackSnorm4x8: packing(-1, 127), spirv.PackSnorm2x16: packing(-1, 32767),
	spirv.UnpackUnorm4x8:  unpacking(8, ir.ShiftRightUnsigned, 255),
	spirv.UnpackSnorm4x8:  unpacking(8, ir.ShiftRight, 127),
	spirv.UnpackUnorm2x16: unpacking(16, ir.ShiftRightUnsigned, 65535),
	spirv.UnpackSnorm2x16: unpacking(16, ir.ShiftRight, 32767),
	spirv.PackHalf2x16: func(m *maths, x []node) []node {
		return pack(m, each(x, func(x node) node { return m.Op(ir.ToHalfBits, m.Op(ir.Canonical, x)) }))
	},
	spirv.UnpackHalf2x16: func(m *maths, x []node) []node {
		return []node{m.Op(ir.FromHalfBits, x[0]), m.Op(ir.FromHalfBits, m.shift(ir.ShiftRightUnsigned, x[0], 16))}
	},
}

func each(x []node, f func(node) node) []node {
	results := make([]node, len(x))
	for k := range x {
		results[k] = f(x[k])
	}
	return results
}

// lessScaled returns x - k y.
func lessScaled(m *maths, x []node, k node, y []node) (difference []node) {
	for c := range x {
		difference = append(difference, m.sub(x[c], m.mul(k, y[c])))
	}
	return difference
}

func length(m *maths, x []node) []node {
	if len(x) == 1 {
		return []node{m.abs(x[0])}
	}
	return []node{m.sqrt(m.dot(x, x))}
}

func distance(m *maths, x []node) []node {
	from, to := halves(x)
	return length(m, lessScaled(m, from, m.Float(1), to))
}

func normalize(m *maths, x []node) []node {
	squared := m.dot(x, x)
	m.undefined(m.is(squared, 0), zeroLength)
	if len(x) == 1 {
		return []node{m.div(x[0], m.abs(x[0]))}
	}
	scale := m.div(m.Float(1), m.sqrt(squared))
	return each(x, func(x node) node { return m.mul(x, scale) })
}

func faceForward(m *maths, x []node) []node {
	n := len(x) / 3
	faces := m.below(m.dot(halves(x[n:])), 0)
	return each(x[:n], func(x node) node { return m.Select(faces, x, m.neg(x)) })
}

func reflect(m *maths, x []node) []node {
	incident, normal := halves(x)
	return lessScaled(m, incident, m.scale(m.dot(normal, incident), 2), normal)
}

func refract(m *maths, x []node) []node {
	incident, normal := halves(x[:len(x)-1])
	eta, cos := x[len(x)-1], m.dot(normal, incident)
	k := m.sub(m.Float(1), m.mul(m.mul(eta, eta), m.sub(m.Float(1), m.mul(cos, cos))))
	bend := m.add(m.mul(eta, cos), m.sqrt(m.max(m.Float(0), k)))
	bent := lessScaled(m, each(incident, func(x node) node { return m.mul(eta, x) }), bend, normal)
	return each(bent, func(x node) node { return m.Op(ir.AndNot, x, m.below(k, 0)) })
}

// cross has a formula for each component, as none depends on the operands' own.
func (l *Lowerer) cross() {
	a, b := l.operand(4), l.operand(5)
	var product []scalar
	for c := range 3 {
		i, j := (c+1)%3, (c+2)%3
		product = append(product, l.apply(Float, determinant, a[i], a[j], b[i], b[j]))
	}
	l.result(product...)
}

// order returns the side of a square matrix.
func order(matrix []node) int {
	n := slices.Index([]int{0, 1, 4, 9, 16}, len(matrix))
	if n < 1 {
		fail("a matrix is not square")
	}
	return n
}

// minor is the determinant without one column and one row.
func minor(m *maths, matrix []node, column, row int) node {
	n := order(matrix)
	var rest []node
	for k, x := range matrix {
		if k/n != column && k%n != row {
			rest = append(rest, x)
		}
	}
	return determinant(m, rest)
}

// determinant is Laplace's expansion along the first row.
func determinant(m *maths, matrix []node) node {
	n := order(matrix)
	if n == 1 {
		return matrix[0]
	}
	sum := m.mul(matrix[0], minor(m, matrix, 0, 0))
	for column := 1; column < n; column++ {
		term := m.mul(matrix[column*n], minor(m, matrix, column, 0))
		if column%2 == 1 {
			sum = m.sub(sum, term)
		} else {
			sum = m.add(sum, term)
		}
	}
	return sum
}

func inverse(m *maths, matrix []node) (inverted []node) {
	n, whole := order(matrix), determinant(m, matrix)
	m.undefined(m.is(whole, 0), singular)
	for k := range matrix {
		column, row := k/n, k%n
		cofactor := minor(m, matrix, row, column)
		if (column+row)%2 == 1 {
			cofactor = m.neg(cofactor)
		}
		inverted = append(inverted, m.div(cofactor, whole))
	}
	return inverted
}

// pack puts the first field in the lowest bits.
func pack(m *maths, fields []node) []node {
	bits, word := 32/len(fields), m.Int(0)
	for k, field := range fields {
		word = m.or(word, m.shift(ir.ShiftLeft, m.and(field, m.Int(1<<bits-1)), k*bits))
	}
	return []node{word}
}

func packing(least, greatestCode float32) vectorFormula {
	return func(m *maths, x []node) []node {
		full := maths{Builder: m.Builder} // a code of 16 bits is no half float
		return pack(m, each(x, func(x node) node {
			return m.Op(ir.ToInt, m.Op(ir.RoundEven, full.scale(full.clamp(x, least, 1), greatestCode)))
		}))
	}
}

func unpacking(bits int, shiftRight ir.Op, greatestCode float32) vectorFormula {
	return func(m *maths, x []node) (values []node) {
		for above := 32 - bits; above >= 0; above -= bits {
			code := m.shift(shiftRight, m.shift(ir.ShiftLeft, x[0], above), 32-bits)
			values = append(values, m.max(m.Op(ir.Div, m.Op(ir.FromInt, code), m.Float(greatestCode)), m.Float(-1)))
		}
		return values
	}
}
