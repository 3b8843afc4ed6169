package main

import (
	"math"
	"strings"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func spanOperations() {
	for _, op := range []struct {
		name string
		emit func(x, y value) vector
	}{{"add", add}, {"sub", sub}, {"mul", mul}, {"div", div}, {"min", lesser}, {"max", greater}} {
		elementwise(op.name, "x, y", "", func(v []value) vector { return op.emit(v[0], v[1]) })
	}
	elementwise("mulAdd", "x, y, a", "", func(v []value) vector { return add(mul(v[0], v[1]), v[2]) })
	elementwise("affine", "x", "scale, offset", func(v []value) vector { return add(mul(v[1], v[0]), v[2]) })
	elementwise("lerp", "x, y, t", "", func(v []value) vector { return lerp(v[0], v[1], v[2]) })
	elementwise("clamp", "x", "lo, hi", func(v []value) vector { return clamp(v[0], v[1], v[2]) })
	elementwise("ifLess", "x, y, yes, no", "", func(v []value) vector { return choose(less(v[0], v[1]), v[2], v[3]) })
	elementwise("abs", "x", "", func(v []value) vector { return abs(v[0]) })
	elementwise("sqrt", "x", "", func(v []value) vector { return sqrt(v[0]) })
	elementwise("log2", "x", "", func(v []value) vector { return log2(v[0]) })
	elementwise("ddx", "x", "", func(v []value) vector { return difference(load(v[0]), 0x55) })
	elementwise("ddy", "x", "", func(v []value) vector { return difference(load(v[0]), 0xaa) })
	elementwise("floor", "x", "", func(v []value) vector {
		whole := ctx.YMM()
		ctx.VROUNDPS(operand.U8(9), v[0], whole) // down, with no exception
		return whole
	})
	function("normalize", "z, x *Vec3, n int32", normalize)
	function("dot", "z *Float, x, y *Vec3, n int32", dot)
	function("plane", "z *Float, p *Vec3, a, b, c, d float32, n int32", plane)
	function("quadric", "z *Float, p *Vec3, q *Quadric, n int32", quadric)
}

// spanLoop emits a loop that sets the components of z to what f makes of the operands, which may be
// uniform. It takes two vectors a turn, and goes backwards for the reason given at span's lastQuad.
func spanLoop(operands []memory, f func(v []value) []vector) {
	const turn = 2 * vectorLen
	offset, none := ctx.GP64(), ctx.GP64()
	ctx.Load(ctx.Param("n"), offset)
	ctx.XORQ(none, none)
	ctx.SUBQ(operand.U8(1), offset)
	ctx.CMOVQLT(none, offset)
	ctx.ANDQ(operand.I8(-turn/4), offset)
	at, steps := make([]memory, len(operands)), make([]reg.GPVirtual, len(operands))
	for i, span := range operands {
		at[i], steps[i] = memory{Base: ctx.GP64()}, ctx.GP64()
		ctx.MOVL(span.Offset(maskField), steps[i].As32())
		ctx.MOVQ(offset, at[i].Base)
		ctx.ANDQ(steps[i], at[i].Base)
		ctx.LEAQ(span.Idx(at[i].Base, 4), at[i].Base)
		ctx.ANDQ(operand.U8(turn), steps[i])
	}
	z := pointer("z")
	ctx.Label("turn")
	for half := range 2 {
		var v []value
		for _, span := range at {
			v = append(v, span.Offset(half*vectorLen))
		}
		store(z.Offset(half*vectorLen), offset, f(v)...)
	}
	for i := range at {
		ctx.SUBQ(steps[i], at[i].Base)
	}
	ctx.SUBQ(operand.U8(turn/4), offset)
	ctx.JGE(operand.LabelRef("turn"))
}

func components(name string) []memory {
	base := pointer(name)
	return []memory{base, base.Offset(floatSize), base.Offset(2 * floatSize)}
}

// elementwise emits z = f(spans..., scalars...).
func elementwise(name, spans, scalars string, f func([]value) vector) {
	parameters := "z, " + spans + " *Float, "
	if scalars != "" {
		parameters += scalars + " float32, "
	}
	names := func(list string) []string { return strings.Fields(strings.ReplaceAll(list, ",", "")) }
	function(name, parameters+"n int32", func() {
		var inputs []memory
		var uniforms []value
		for _, name := range names(spans) {
			inputs = append(inputs, pointer(name))
		}
		for _, name := range names(scalars) {
			uniforms = append(uniforms, scalar(name))
		}
		spanLoop(inputs, func(v []value) []vector { return []vector{f(append(v, uniforms...))} })
	})
}

func log2(x value) vector {
	const rootHalf, k = 0x3f3504f3, 2 * math.Log2E
	x = clamp(x, constant(0x1p-126), constant(math.MaxFloat32))
	e := shiftRight(subInt(x, bits(rootHalf)), 23)
	m := subInt(x, shiftLeft(e, 23))
	s := div(sub(m, constant(1)), add(m, constant(1)))
	sum, s2 := load(constant(k/7)), mul(s, s)
	for _, c := range []float32{k / 5, k / 3, k} {
		sum = add(mul(sum, s2), constant(c))
	}
	return add(mul(sum, s), toFloat(e))
}

// difference takes the first lane of each quad from another.
func difference(x vector, other uint8) vector { return sub(permute(x, other), permute(x, 0)) }

func dot3(x, y, z, a, b, c value) vector { return add(add(mul(x, a), mul(y, b)), mul(z, c)) }

func normalize() {
	spanLoop(components("x"), func(v []value) []vector {
		x, y, z := load(v[0]), load(v[1]), load(v[2])
		k := div(constant(1), sqrt(add(dot3(x, y, z, x, y, z), constant(0x1p-126))))
		return []vector{mul(x, k), mul(y, k), mul(z, k)}
	})
}

func dot() {
	spanLoop(append(components("x"), components("y")...), func(v []value) []vector {
		return []vector{dot3(v[0], v[1], v[2], v[3], v[4], v[5])}
	})
}

func plane() {
	a, b, c, d := scalar("a"), scalar("b"), scalar("c"), scalar("d")
	spanLoop(components("p"), func(v []value) []vector { return []vector{add(dot3(a, b, c, v[0], v[1], v[2]), d)} })
}

func quadric() {
	coefficients := pointer("q")
	var q [10]vector
	for i := range q {
		q[i] = broadcast(coefficients.Offset(4 * i))
	}
	spanLoop(components("p"), func(v []value) []vector {
		x, y, z := load(v[0]), load(v[1]), load(v[2])
		sum := mul(x, add(dot3(x, y, z, q[0], q[1], q[2]), q[3]))
		sum = add(sum, mul(y, add(add(mul(y, q[4]), mul(z, q[5])), q[6])))
		sum = add(sum, mul(z, add(mul(z, q[7]), q[8])))
		return []vector{add(sum, q[9])}
	})
}
