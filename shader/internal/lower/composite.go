package lower

import (
	"math"
	"slices"

	"github.com/regress/regress/shader/internal/ir"
	"github.com/regress/regress/shader/internal/spirv"
)

func (l *Lowerer) construct(in *spirv.Instruction) { l.result(l.joined(in.Words[2:])...) }

// within returns the first scalar of a part of a type, and how many it has.
func within(t *Type, indices []uint32) (first, count int) {
	for _, index := range indices {
		if int(index) >= t.Count {
			fail("a composite has no part %d", index)
		}
		part, offset, _ := t.Part(int(index), Layout{})
		t, first = part, first+offset/4
	}
	return first, t.Scalars
}

func (l *Lowerer) undefinedScalar() scalar {
	return l.doubted(l.clean(l.b.Bits(0)), l.b.Truth(true), uninitialized, "a value")
}

func (l *Lowerer) compositeInstruction(in *spirv.Instruction) bool {
	switch in.Op {
	case spirv.OpUndef:
		l.result(l.filled(l.resultType(), l.undefinedScalar())...)
	case spirv.OpCopyObject, spirv.OpCopyLogical:
		v := l.value(in.ID(2))
		if v.place == nil {
			l.result(v.parts...)
		} else {
			l.define(in.ID(1), v)
		}
	case spirv.OpCompositeConstruct, spirv.OpSampledImage:
		l.construct(in)
	case spirv.OpImage:
		l.result(l.operand(2)[0])
	case spirv.OpCompositeExtract:
		whole := l.value(in.ID(2))
		first, count := within(whole.of, in.Words[3:])
		l.result(whole.parts[first:][:count]...)
	case spirv.OpCompositeInsert:
		first, count := within(l.resultType(), in.Words[4:])
		parts := slices.Clone(l.operand(3))
		copy(parts[first:][:count], l.operand(2))
		l.result(parts...)
	case spirv.OpVectorShuffle:
		l.shuffle(in)
	case spirv.OpVectorExtractDynamic:
		parts, index := l.operand(2), l.operand(3)[0]
		x := parts[0]
		for c, part := range parts {
			x = l.choose(l.b.Op(ir.EqualInt, index[plain], l.b.Int(c)), part, x)
		}
		l.result(l.indexed([]scalar{x}, index, len(parts))...)
	case spirv.OpVectorInsertDynamic:
		parts, index := slices.Clone(l.operand(2)), l.operand(4)[0]
		for c, part := range parts {
			parts[c] = l.choose(l.b.Op(ir.EqualInt, index[plain], l.b.Int(c)), l.operand(3)[0], part)
		}
		l.result(l.indexed(parts, index, len(parts))...)
	case spirv.OpTranspose:
		parts, rows := l.operand(2), l.resultType().Count
		var transposed []scalar
		for row := range rows {
			transposed = append(transposed, matrixRow(parts, rows, row)...)
		}
		l.result(transposed...)
	case spirv.OpSelect:
		l.selection()
	default:
		return false
	}
	return true
}

// matrixRow returns one of a matrix that has so many.
func matrixRow[T any](matrix []T, rows, row int) (parts []T) {
	for k := row; k < len(matrix); k += rows {
		parts = append(parts, matrix[k])
	}
	return parts
}

func (l *Lowerer) shuffle(in *spirv.Instruction) {
	both := l.joined(in.Words[2:4])
	var parts []scalar
	for _, index := range in.Words[4:] {
		if index == math.MaxUint32 {
			parts = append(parts, l.undefinedScalar())
		} else {
			parts = append(parts, both[index])
		}
	}
	l.result(parts...)
}

// indexed taints what comes of indexing a vector with so many components.
func (l *Lowerer) indexed(parts []scalar, index scalar, count int) []scalar {
	l.sink(index, Int, "an index of a vector")
	for k := range parts {
		parts[k] = l.doubted(parts[k], l.b.Op(ir.LessUnsigned, l.b.Int(count-1), index[plain]), badIndex, "a vector")
	}
	return parts
}

// selection has the taint of the side that is chosen, and that of the condition.
func (l *Lowerer) selection() {
	truths, yes, no := l.operand(2), l.operand(3), l.operand(4)
	parts := make([]scalar, len(yes))
	for k := range parts {
		truth := truths[min(k, len(truths)-1)]
		x := l.choose(truth[plain], yes[k], no[k])
		if l.planes > taint {
			x[taint] = l.worst(x[taint], truth[taint])
		}
		if l.planes > half {
			x[half] = l.b.Select(truth[half], yes[k][half], no[k][half])
			x[halfTaint] = l.worst(l.b.Select(truth[half], yes[k][halfTaint], no[k][halfTaint]), truth[halfTaint])
		}
		parts[k] = x
	}
	l.result(parts...)
}
