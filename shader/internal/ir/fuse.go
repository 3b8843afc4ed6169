package ir

import (
	"slices"

	"github.com/regress/regress/internal/simd"
	"github.com/regress/regress/span"
)

// A fusion is several operations in one pass over memory. They still round one after the other.
type fusion uint8

const (
	unfused      fusion = iota
	productPlus         // a b + c
	productMinus        // a b - c
	minusProduct        // c - a b
	productOf3          // a b c
	sumOf3              // a + b + c
	clamped             // min(max(a, b), c)
	dotOf2              // a b + c d
	dotOf3              // a b + c d + e f
)

// A form is what a node does, before or after it is fused.
type form struct {
	op    Op
	fused fusion
}

// A rule has a node take in one of its operands, whose own operands then come before the node's others.
type rule struct {
	outer  form
	places []int // where the operand may stand
	inner  form
	result fusion
}

var rules = []rule{
	{form{op: Add}, []int{0, 1}, form{op: Mul}, productPlus},
	{form{opFused, productPlus}, []int{2}, form{op: Mul}, dotOf2},
	{form{opFused, productPlus}, []int{2}, form{opFused, dotOf2}, dotOf3},
	{form{op: Sub}, []int{0}, form{op: Mul}, productMinus},
	{form{op: Sub}, []int{1}, form{op: Mul}, minusProduct},
	{form{op: Mul}, []int{0, 1}, form{op: Mul}, productOf3},
	{form{op: Add}, []int{0, 1}, form{op: Add}, sumOf3},
	{form{op: Min}, []int{0}, form{op: Max}, clamped},
}

func (n *Node) form() form { return form{n.op, n.fused} }

func fuse(nodes []*Node) {
	for _, n := range nodes {
		if n.uses == 0 || n.invariant {
			continue
		}
		for _, r := range rules {
			r.apply(n)
		}
	}
}

func (r rule) apply(n *Node) {
	if n.form() != r.outer {
		return
	}
	for _, place := range r.places {
		inner := n.args[place]
		if inner.form() == r.inner && inner.uses == 1 && inner.scope == n.scope && !inner.invariant {
			n.op, n.fused = opFused, r.result
			n.args = slices.Concat(inner.args, n.args[:place], n.args[place+1:])
			inner.uses = 0
			return
		}
	}
}

// run sets z from the registers r that x lists.
func (f fusion) run(z *span.Float, r []*span.Float, x []int32) {
	a, b, c := r[x[0]], r[x[1]], r[x[2]]
	lanes := max(a.Len(), b.Len(), c.Len())
	for _, register := range x[3:] {
		lanes = max(lanes, r[register].Len())
	}
	n := max(lanes, simd.Lanes) // a uniform span keeps that many copies
	switch f {
	case productPlus:
		mulAdd(z, a, b, c, n)
	case productMinus:
		mulSub(z, a, b, c, n)
	case minusProduct:
		subMul(z, a, b, c, n)
	case productOf3:
		mulMul(z, a, b, c, n)
	case sumOf3:
		addAdd(z, a, b, c, n)
	case clamped:
		clamp(z, a, b, c, n)
	case dotOf2:
		dot2(z, a, b, c, r[x[3]], n)
	case dotOf3:
		dot3(z, a, b, c, r[x[3]], r[x[4]], r[x[5]], n)
	}
	z.Resize(lanes)
}
