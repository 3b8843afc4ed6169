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
		elementwise(op.name, "x, y", "", func(v []vector) vector { return op.emit(v[0], v[1]) })
	}
	elementwise("mulAdd", "x, y, a", "", func(v []vector) vector { return add(mul(v[0], v[1]), v[2]) })
	elementwise("affine", "x", "scale, offset", func(v []vector) vector { return add(mul(v[0], v[1]), v[2]) })
	elementwise("lerp", "x, y, t", "", func(v []vector) vector { return lerp(v[0], v[1], v[2]) })
	elementwise("clamp", "x", "lo, hi", func(v []vector) vector { return clamp(v[0], v[1], v[2]) })
	elementwise("ifLess", "x, y, yes, no", "", func(v []vector) vector { return choose(less(v[0], v[1]), v[2], v[3]) })
	elementwise("abs", "x", "", func(v []vector) vector { return abs(v[0]) })
	elementwise("sqrt", "x", "", func(v []vector) vector { return sqrt(v[0]) })
	elementwise("log2", "x", "", func(v []vector) vector { return log2(v[0]) })
	elementwise("ddx", "x", "", func(v []vector) vector { return sub(permute(v[0], 0x55), permute(v[0], 0)) })
	elementwise("ddy", "x", "", func(v []vector) vector { return sub(permute(v[0], 0xaa), permute(v[0], 0)) })
	elementwise("floor", "x", "", func(v []vector) vector {
		ctx.VROUNDPS(operand.U8(9), v[0], v[0]) // down, with no exception
		return v[0]
	})
	function("normalize", "z, x *Vec3, n int32", normalize)
	function("dot", "z *Float, x, y *Vec3, n int32", dot)
	function("plane", "z *Float, p *Vec3, a, b, c, d float32, n int32", plane)
	function("quadric", "z *Float, p *Vec3, q *Quadric, n int32", quadric)
}

// elementwise emits z = f(spans..., scalars...).
func elementwise(name, spans, scalars string, f func([]vector) vector) {
	parameters := "z, " + spans + " *Float, "
	if scalars != "" {
		parameters += scalars + " float32, "
	}
	names := func(list string) []string { return strings.Fields(strings.ReplaceAll(list, ",", "")) }
	function(name, parameters+"n int32", func() {
		z := pointer("z")
		var inputs []cursor
		var uniforms []vector
		for _, name := range names(spans) {
			inputs = append(inputs, newCursor(pointer(name)))
		}
		for _, name := range names(scalars) {
			uniforms = append(uniforms, scalar(name))
		}
		eachVector(func(lane reg.GPVirtual) {
			var operands []vector
			for _, input := range inputs {
				operands = append(operands, input.at(lane))
			}
			store(z, lane, f(append(operands, uniforms...)))
		})
	})
}

func log2(x vector) vector {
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

func dot3(x, y, z, a, b, c value) vector { return add(add(mul(x, a), mul(y, b)), mul(z, c)) }

func normalize() {
	dst, source := pointer("z"), cursors("x")
	eachVector(func(lane reg.GPVirtual) {
		x, y, z := at(source, lane)
		k := div(constant(1), sqrt(add(dot3(x, y, z, x, y, z), constant(0x1p-126))))
		store(dst, lane, mul(x, k), mul(y, k), mul(z, k))
	})
}

func dot() {
	dst, p, q := pointer("z"), cursors("x"), cursors("y")
	eachVector(func(lane reg.GPVirtual) {
		x, y, z := at(p, lane)
		a, b, c := at(q, lane)
		store(dst, lane, dot3(x, y, z, a, b, c))
	})
}

func plane() {
	dst, p := pointer("z"), cursors("p")
	a, b, c, d := scalar("a"), scalar("b"), scalar("c"), scalar("d")
	eachVector(func(lane reg.GPVirtual) {
		x, y, z := at(p, lane)
		store(dst, lane, add(dot3(x, y, z, a, b, c), d))
	})
}

func quadric() {
	dst, p, coefficients := pointer("z"), cursors("p"), pointer("q")
	var q [10]vector
	for i := range q {
		q[i] = broadcast(coefficients.Offset(4 * i))
	}
	eachVector(func(lane reg.GPVirtual) {
		x, y, z := at(p, lane)
		sum := mul(x, add(dot3(x, y, z, q[0], q[1], q[2]), q[3]))
		sum = add(sum, mul(y, add(add(mul(y, q[4]), mul(z, q[5])), q[6])))
		sum = add(sum, mul(z, add(mul(z, q[7]), q[8])))
		store(dst, lane, add(sum, q[9]))
	})
}
