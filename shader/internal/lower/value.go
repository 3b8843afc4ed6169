package lower

import (
	"slices"

	"github.com/regress/regress/shader/internal/ir"
	"github.com/regress/regress/shader/internal/spirv"
)

type node = *ir.Node

// A scalar is a number and, under the sanitizer, its shadows. Planes that are not in use are nil.
type scalar [4]node

const (
	plain     = iota
	taint     // 0, or the site that made it undefined or not finite
	half      // what it would be if medium precision were float16
	halfTaint // 0, or a site at which that overflowed
)

// A value is the result of an instruction. Its parts are never changed.
type value struct {
	of    *Type
	parts []scalar
	place *place // if it is a pointer
}

// clean returns a scalar that nothing is wrong with.
func (l *Lowerer) clean(n node) (x scalar) {
	all := scalar{plain: n, half: n}
	if l.planes > 1 {
		all[taint], all[halfTaint] = l.b.Bits(0), l.b.Bits(0)
	}
	copy(x[:l.planes], all[:])
	return x
}

func (l *Lowerer) cleanAll(nodes []node) (all []scalar) {
	for _, n := range nodes {
		all = append(all, l.clean(n))
	}
	return all
}

func plane(scalars []scalar, which int) []node {
	nodes := make([]node, len(scalars))
	for k, x := range scalars {
		nodes[k] = x[which]
	}
	return nodes
}

// choose selects in every plane.
func (l *Lowerer) choose(truth node, yes, no scalar) (x scalar) {
	for p := range l.planes {
		x[p] = l.b.Select(truth, yes[p], no[p])
	}
	return x
}

func constant(x scalar) int {
	bits, known := x[plain].Constant()
	if !known {
		fail("a value that must be a constant is not")
	}
	return int(int32(bits))
}

func (l *Lowerer) checkSize(t *Type) {
	if t.Scalars > MaxScalars {
		fail("a value of %d numbers is over the limit of %d", t.Scalars, MaxScalars)
	}
	l.spend(t.Scalars)
}

func (l *Lowerer) filled(t *Type, with scalar) []scalar {
	l.checkSize(t)
	return slices.Repeat([]scalar{with}, t.Scalars)
}

func (l *Lowerer) find(id spirv.ID) (v value, found bool) {
	if f := l.frame; f != nil {
		if v, found = f.values[id]; found {
			if variable, kept := f.kept[id]; kept {
				v.parts = l.at.variables[variable]
			}
			return v, true
		}
	}
	v, found = l.globals[id]
	return v, found
}

func (l *Lowerer) value(id spirv.ID) value {
	v, found := l.find(id)
	if !found {
		fail("%%%d is used where it has no value", id)
	}
	return v
}

// operand returns the scalars of the present instruction's k-th word.
func (l *Lowerer) operand(k int) []scalar { return l.value(l.in.ID(k)).parts }

func (l *Lowerer) resultType() *Type { return l.typeOf(l.in.ID(0)) }

// result gives the present instruction its value.
func (l *Lowerer) result(parts ...scalar) {
	t := l.resultType()
	l.checkSize(t)
	if len(parts) != t.Scalars {
		fail("%%%d has %d numbers, but its type has %d", l.in.ID(1), len(parts), t.Scalars)
	}
	l.define(l.in.ID(1), value{of: t, parts: parts})
}

func (l *Lowerer) define(id spirv.ID, v value) {
	f := l.frame
	if f == nil {
		l.globals[id] = v
		return
	}
	f.values[id] = v
	if variable, kept := f.kept[id]; kept {
		l.at.variables[variable] = v.parts
	}
}

func (l *Lowerer) values(ids []uint32) []value {
	values := make([]value, len(ids))
	for k, id := range ids {
		values[k] = l.value(spirv.ID(id))
	}
	return values
}

// joined returns the scalars of several values, one after another.
func (l *Lowerer) joined(ids []uint32) (parts []scalar) {
	for _, v := range l.values(ids) {
		l.spend(len(v.parts))
		if len(parts) > MaxScalars {
			fail("a value is over the limit of %d numbers", MaxScalars)
		}
		parts = append(parts, v.parts...)
	}
	return parts
}
