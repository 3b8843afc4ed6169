package span

import (
	"bytes"
	"unsafe"
)

// Mask is a span of truths, uniform or varying as a Float is. The zero value is a uniform false.
type Mask struct {
	bits Int // all of a lane's are set where it is true, and none elsewhere
}

func maskOf(bits *Int) *Mask { return (*Mask)(unsafe.Pointer(bits)) }

// AsMask returns z's bits as truths. The two share their memory, and each lane must have all its bits set or none.
func (z *Float) AsMask() *Mask { return maskOf(z.AsInt()) }

func truth(holds bool) int32 {
	if holds {
		return -1
	}
	return 0
}

// Len returns the number of lanes, or 0 if z is uniform.
func (z *Mask) Len() int { return z.bits.Len() }

// At returns lane i.
func (z *Mask) At(i int) bool { return z.bits.At(i) != 0 }

// Set makes z uniform with value k.
func (z *Mask) Set(k bool) *Mask { return maskOf(z.bits.Set(truth(k))) }

// Load copies 1 to Width values into z.
func (z *Mask) Load(values []bool) *Mask {
	z.bits.Resize(len(values))
	for i, holds := range values {
		z.bits.Put(i, truth(holds))
	}
	return z
}

// Copy sets z to x.
func (z *Mask) Copy(x *Mask) *Mask { return maskOf(z.bits.Copy(&x.bits)) }

// Any reports whether z is true in any of its first n lanes.
func (z *Mask) Any(n int) bool { return z.has(true, n) }

// All reports whether z is true in all of its first n lanes.
func (z *Mask) All(n int) bool { return !z.has(false, n) }

// None reports whether z is true in none of its first n lanes.
func (z *Mask) None(n int) bool { return !z.has(true, n) }

// has looks for a byte, since a lane's four are alike and the standard library does that with vectors.
func (z *Mask) has(value bool, n int) bool {
	if z.Len() == 0 {
		return n > 0 && z.At(0) == value
	}
	lanes := (*[4 * Width]byte)(unsafe.Pointer(&z.bits.values))
	return bytes.IndexByte(lanes[:4*n], byte(truth(value))) >= 0
}

// Less sets z to x < y. Every comparison with NaN is false.
func (z *Mask) Less(x, y *Float) *Mask {
	n := max(x.n, y.n)
	less(&z.bits, x, y, filled(n))
	return maskOf(z.bits.setLen(n))
}

// LessEqual sets z to x <= y.
func (z *Mask) LessEqual(x, y *Float) *Mask {
	n := max(x.n, y.n)
	lessEqual(&z.bits, x, y, filled(n))
	return maskOf(z.bits.setLen(n))
}

// Equal sets z to x == y.
func (z *Mask) Equal(x, y *Float) *Mask {
	n := max(x.n, y.n)
	equal(&z.bits, x, y, filled(n))
	return maskOf(z.bits.setLen(n))
}

// LessInt sets z to x < y.
func (z *Mask) LessInt(x, y *Int) *Mask {
	n := max(x.n, y.n)
	lessInt(&z.bits, x, y, filled(n))
	return maskOf(z.bits.setLen(n))
}

// LessUnsigned is LessInt for unsigned numbers.
func (z *Mask) LessUnsigned(x, y *Int) *Mask {
	n := max(x.n, y.n)
	lessUnsigned(&z.bits, x, y, filled(n))
	return maskOf(z.bits.setLen(n))
}

// EqualInt sets z to x == y.
func (z *Mask) EqualInt(x, y *Int) *Mask {
	n := max(x.n, y.n)
	equalInt(&z.bits, x, y, filled(n))
	return maskOf(z.bits.setLen(n))
}

// And sets z to x && y.
func (z *Mask) And(x, y *Mask) *Mask { return maskOf(z.bits.And(&x.bits, &y.bits)) }

// AndNot sets z to x && !y.
func (z *Mask) AndNot(x, y *Mask) *Mask { return maskOf(z.bits.AndNot(&x.bits, &y.bits)) }

// Or sets z to x || y.
func (z *Mask) Or(x, y *Mask) *Mask { return maskOf(z.bits.Or(&x.bits, &y.bits)) }

// Xor sets z to x != y.
func (z *Mask) Xor(x, y *Mask) *Mask { return maskOf(z.bits.Xor(&x.bits, &y.bits)) }

// Not sets z to !x.
func (z *Mask) Not(x *Mask) *Mask { return maskOf(z.bits.Not(&x.bits)) }

// Select sets z to yes where m is true, and to no elsewhere. If m is uniform, z is a copy of one of them.
func (z *Int) Select(m *Mask, yes, no *Int) *Int {
	switch {
	case m.Len() > 0:
		blend(z, &m.bits, yes, no, filled(m.bits.n))
		return z.setLen(m.bits.n)
	case m.At(0):
		return z.Copy(yes)
	}
	return z.Copy(no)
}

// Select is as Int.Select.
func (z *Float) Select(m *Mask, yes, no *Float) *Float {
	return z.AsInt().Select(m, yes.AsInt(), no.AsInt()).AsFloat()
}

// Select is as Int.Select.
func (z *Mask) Select(m, yes, no *Mask) *Mask { return maskOf(z.bits.Select(m, &yes.bits, &no.bits)) }
