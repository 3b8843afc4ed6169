package span

import "unsafe"

// Int is a span of 32-bit integers, uniform or varying as a Float is. Arithmetic wraps around, and is defined for
// every input. Lanes are signed, except to the operations that have Unsigned in their names.
type Int struct {
	values [Width]int32
	n      int32
	mask   uint32
	_      [56]byte
}

// AsInt returns z's bits as integers. The two share their memory, so this costs nothing.
func (z *Float) AsInt() *Int { return (*Int)(unsafe.Pointer(z)) }

// AsFloat is the reverse of Float.AsInt.
func (z *Int) AsFloat() *Float { return (*Float)(unsafe.Pointer(z)) }

// Len returns the number of lanes, or 0 if z is uniform.
func (z *Int) Len() int { return int(z.n) }

// At returns lane i.
func (z *Int) At(i int) int32 { return z.values[uint8(i)&uint8(z.mask)] }

// Put sets lane i of a span that has been given its length by Resize.
func (z *Int) Put(i int, x int32) { z.values[i] = x }

// Resize is as Float.Resize.
func (z *Int) Resize(n int) []int32 { return z.values[:len(z.AsFloat().Resize(n))] }

// Set makes z uniform with value k.
func (z *Int) Set(k int32) *Int {
	lanes := z.Resize(0)
	for i := range lanes {
		lanes[i] = k
	}
	return z
}

// Load copies 1 to Width values into z.
func (z *Int) Load(values []int32) *Int {
	copy(z.Resize(len(values)), values)
	return z
}

// Values returns the first n lanes to read. A uniform z becomes varying.
func (z *Int) Values(n int) []int32 { return z.values[:len(z.AsFloat().Values(n))] }

// Copy sets z to x.
func (z *Int) Copy(x *Int) *Int { return z.AsFloat().Copy(x.AsFloat()).AsInt() }

func (z *Int) setLen(n int32) *Int { return z.AsFloat().setLen(n).AsInt() }
