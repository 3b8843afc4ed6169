package graph

import "math"

// The operations below fold constants, and make only rewrites that keep every bit of a result.

// common is the kind in which two operands meet.
func common(x, y *Node) Kind {
	switch {
	case x.Kind == y.Kind || y.Kind.IsScalar():
		return x.Kind
	case x.Kind.IsScalar():
		return y.Kind
	}
	return Mask32 // only masks can differ in width
}

// Binary returns x op y.
func (b *Builder) Binary(op Op, x, y *Node) *Node {
	kind := common(x, y)
	x, y = b.Convert(x, kind), b.Convert(y, kind)
	p, isFixedX := x.Integer()
	q, isFixedY := y.Integer()
	commutes := op == Add || op == Mul || op == And || op == Or || op == Xor
	switch {
	case isFixedX && isFixedY && folds[op] != nil:
		return b.Integer(kind, folds[op](p, q))
	case commutes && (isFixedX || kind == Int && y.Varying && !x.Varying):
		return b.Binary(op, y, x)
	case isFixedY && q == 0 && (op == Add || op == Sub || op == Or || op == Xor):
		return x
	case isFixedY && q == 1 && op == Mul:
		return x
	case isFixedY && kind.IsBoolean() && (op == And || op == Or):
		return b.Select(b.Flag((q != 0) == (op == And)), x, y)
	case kind == Int && (x.Varying || y.Varying):
		return b.moveLane(op, x, y)
	case kind == Int && op == AndNot:
		return b.Binary(And, x, b.Unary(Not, y))
	case op == And && y.Op == Not && kind.IsMask():
		return b.Apply(AndNot, kind, 0, x, y.Args[0])
	case op == And && x.Op == Not && kind.IsMask():
		return b.Apply(AndNot, kind, 0, y, x.Args[0])
	}
	return b.Apply(op, kind, 0, x, y)
}

var folds = map[Op]func(p, q int64) int64{
	Add:    func(p, q int64) int64 { return p + q },
	Sub:    func(p, q int64) int64 { return p - q },
	Mul:    func(p, q int64) int64 { return p * q },
	Div:    func(p, q int64) int64 { return p / q },
	And:    func(p, q int64) int64 { return p & q },
	AndNot: func(p, q int64) int64 { return p &^ q },
	Or:     func(p, q int64) int64 { return p | q },
	Xor:    func(p, q int64) int64 { return p ^ q },
	Min:    func(p, q int64) int64 { return min(p, q) },
	Max:    func(p, q int64) int64 { return max(p, q) },
}

// moveLane is arithmetic on a lane's number that leaves the lanes of a turn next to each other in memory.
func (b *Builder) moveLane(op Op, lane, by *Node) *Node {
	k, isFixed := by.Integer()
	order := uint64(QuadOrder)
	if lane.Op == Reorder {
		lane, order = lane.Args[0], lane.Bits
	}
	switch {
	case by.Varying:
	case isFixed && k < 4 && (op == Or || op == Xor || op == AndNot):
		var moved uint64
		for place := range 4 {
			moved |= uint64(folds[op](int64(order>>(2*place)&3), k)) << (2 * place)
		}
		return b.Apply(Reorder, Int, moved, lane)
	case op == And && order != QuadOrder:
		return b.Apply(Reorder, Int, order, b.moveLane(op, lane, by))
	case order != QuadOrder:
	case op == Sub && isFixed:
		return b.Binary(Add, lane, b.Integer(Int, -k))
	case op == Add && isFixed && lane.Op == Add && lane.Args[1].Op == Constant:
		return b.Binary(Add, lane.Args[0], b.Binary(Add, lane.Args[1], by))
	case op == Add || op == Sub || op == And:
		return b.Apply(op, Int, 0, lane, by)
	}
	panic(Refusal("a lane's number can only be offset, masked, or moved within its quad; convert it to int32"))
}

// Shift returns x shifted. As in Go, a count past its width shifts everything out.
func (b *Builder) Shift(op Op, x, count *Node) *Node {
	p, isFixedX := x.Integer()
	n, isFixed := count.Integer()
	switch {
	case isFixed && n == 0:
		return x
	case isFixed && isFixedX && op == ShiftLeft:
		return b.Integer(x.Kind, p<<n)
	case isFixed && isFixedX && op == ShiftRight:
		return b.Integer(x.Kind, p>>n)
	case x.Kind == Int && (x.Varying || !isFixed), isFixed && n >= 32 && x.Kind == I32:
		panic(Refusal("this shift is not supported"))
	case isFixed:
		return b.Apply(op, x.Kind, uint64(n), x)
	}
	return b.Apply(op, x.Kind, 0, x, b.Binary(MinUnsigned, b.Convert(count, I32), b.Integer(I32, 32)))
}

// Unary returns op x.
func (b *Builder) Unary(op Op, x *Node) *Node {
	switch {
	case op == Not && x.Op == Not:
		return x.Args[0]
	case op == Not && x.Kind == Flag:
		return b.Binary(Xor, x, b.Flag(true))
	case op == Not && !x.Kind.IsMask():
		return b.Binary(Xor, x, b.Integer(x.Kind, -1))
	case op == Neg && !x.Kind.IsFloat():
		return b.Binary(Sub, b.Integer(x.Kind, 0), x)
	}
	return b.Apply(op, x.Kind, 0, x)
}

// Compare returns a flag for scalars, and otherwise a mask.
func (b *Builder) Compare(op Op, x, y *Node) *Node {
	kind := common(x, y)
	x, y = b.Convert(x, kind), b.Convert(y, kind)
	p, isFixedX := x.Integer()
	q, isFixedY := y.Integer()
	switch {
	case op == LessEqual && !kind.IsFloat():
		return b.Unary(Not, b.Compare(Less, y, x))
	case isFixedX && isFixedY:
		return b.Flag(op == Less && p < q || op == Equal && p == q)
	case kind.IsBoolean():
		return b.Unary(Not, b.Binary(Xor, x, y))
	case kind == Int && (x.Varying || y.Varying):
		return b.Compare(op, b.Convert(x, I32), b.Convert(y, I32))
	case kind == Int:
		return b.Apply(op, Flag, 0, x, y)
	}
	return b.Apply(op, maskFor(kind), 0, x, y)
}

func maskFor(kind Kind) Kind {
	if kind.IsWide() {
		return Mask64
	}
	return Mask32
}

// Select returns yes in the lanes where a condition holds, and no in the others.
func (b *Builder) Select(condition, yes, no *Node) *Node {
	kind := common(yes, no)
	holds, isFixed := condition.Integer()
	switch {
	case yes == no || isFixed && holds != 0:
		return yes
	case isFixed:
		return no
	case condition.Op == Not:
		return b.Select(condition.Args[0], no, yes)
	case kind.IsBoolean():
		return b.Binary(Or, b.Binary(And, condition, yes), b.Binary(And, b.Unary(Not, condition), no))
	case kind.IsScalar():
		panic(Refusal("an int cannot differ between lanes; use int32"))
	case condition.Op == Less && condition.Args[0] == yes && condition.Args[1] == no:
		return b.Binary(Min, yes, no)
	case condition.Op == Less && condition.Args[0] == no && condition.Args[1] == yes:
		return b.Binary(Max, yes, no)
	}
	return b.Apply(Select, kind, 0, b.Convert(condition, maskFor(kind)), b.Convert(yes, kind), b.Convert(no, kind))
}

// Convert returns the same number or truth as another kind. Integers are signed.
func (b *Builder) Convert(x *Node, kind Kind) *Node {
	k, isFixed := x.Integer()
	switch {
	case x.Kind == kind:
		return x
	case isFixed && kind.IsMask():
		return b.Integer(kind, -(k & 1))
	case isFixed && kind.IsFloat():
		return b.Float(kind, float64(k))
	case isFixed:
		return b.Integer(kind, k)
	case x.Op == Constant && x.Kind == F32 && kind == F64:
		return b.Float(kind, float64(math.Float32frombits(uint32(x.Bits))))
	case x.Op == Not && kind.IsMask():
		return b.Unary(Not, b.Convert(x.Args[0], kind))
	case kind == Int:
		return b.asInt(x)
	case x.Kind == Int && kind != I32:
		return b.Convert(b.Convert(x, I32), kind)
	case x.Kind == Flag && kind == Mask64:
		return b.Convert(b.Convert(x, Mask32), kind)
	case kind == F32 && isWidened(x):
		return x.Args[0]
	case kind == F32 && x.Kind == F64 && sameInBothWidths[x.Op] && isWidened(x.Args[0]):
		return b.Unary(x.Op, x.Args[0].Args[0])
	}
	return b.Apply(Convert, kind, 0, x)
}

// Package math has these only in float64, but rounding their result again gives just what float32's would.
var sameInBothWidths = map[Op]bool{Sqrt: true, Abs: true, Floor: true, Ceil: true, Trunc: true, RoundToEven: true}

func isWidened(x *Node) bool { return x.Op == Convert && x.Kind == F64 && x.Args[0].Kind == F32 }

// asInt reads a value again, into a general register.
func (b *Builder) asInt(x *Node) *Node {
	if x.Kind != I32 || x.Varying || x.Op != Load && x.Op != Parameter {
		panic(Refusal("an int cannot be made from lanes, but only straight from a parameter or from memory"))
	}
	o := x.Operation
	o.Kind = Int
	return b.node(o)
}

// Bitcast returns the same bits as another kind of the same width.
func (b *Builder) Bitcast(x *Node, kind Kind) *Node {
	switch {
	case x.Op == Constant:
		return b.Apply(Constant, kind, x.Bits)
	case x.Op == Bitcast && x.Args[0].Kind == kind:
		return x.Args[0]
	}
	return b.Apply(Bitcast, kind, 0, x)
}

// Limit returns an index that is at most last, whatever a lane holds.
func (b *Builder) Limit(index, last *Node) *Node {
	most, isFixed := last.Integer()
	if isFixed && ceiling(index) <= uint32(most) {
		return index
	}
	return b.Binary(MinUnsigned, index, b.Convert(last, I32))
}

// ceiling is the most that an I32 can be, taken as unsigned.
func ceiling(x *Node) uint32 {
	switch x.Op {
	case Constant:
		return uint32(x.Bits)
	case And:
		return min(ceiling(x.Args[0]), ceiling(x.Args[1]))
	case ShiftRightUnsigned:
		return ceiling(x.Args[0]) >> x.Bits
	}
	return math.MaxUint32
}
