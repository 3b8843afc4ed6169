// Package span does arithmetic on runs of values: one for each of up to Width
// fragments or vertices. Shaders are written in its operations. A Float holds
// numbers, an Int holds integers, and a Mask holds the results of comparisons.
//
// As in math/big, z.Add(x, y) stores its result in z and returns z, and z may
// be one of the operands. Each operation rounds alike in every instruction
// set, step for step, with no fused multiply-add. Only the sign and payload of
// a NaN may differ between machines. Errors are stated for every float32, and
// special values give what package math gives, unless a method says otherwise.
//
// All lanes run together. To branch, compare into a Mask, work out both arms
// and Select between them. Mask.Any and Mask.All tell when an arm can be
// skipped, and when a loop is over:
//
//	dark := stack.Mask().Less(x, limit)
//	if dark.Any(n) {
//		x.Select(dark, stack.Float().Mul(x, gain), x)
//	}
package span

import (
	"unsafe"

	"github.com/regress/regress/internal/simd"
	"github.com/regress/regress/vec"
)

// Width is the most lanes that a span holds.
const Width = 256

// uniformLanes is how many copies of its value a uniform span keeps.
const uniformLanes = simd.Lanes

// Float is a span of numbers. It is either varying, with a value in each lane,
// or uniform, with one value for all lanes. Operations on uniform spans give a
// uniform span and cost next to nothing. Varying operands of one operation must
// have the same length. The zero value is a uniform 0.
type Float struct {
	values [Width]float32
	n      int32    // 0 if uniform
	mask   uint32   // applied to every index: 0 if uniform, else Width-1
	_      [56]byte // keeps arrays of spans aligned to cache lines
}

// Len returns the number of lanes, or 0 if z is uniform.
func (z *Float) Len() int { return int(z.n) }

// At returns lane i.
func (z *Float) At(i int) float32 { return z.values[uint8(i)&uint8(z.mask)] }

// Put sets lane i of a span that has been given its length by Resize.
func (z *Float) Put(i int, x float32) { z.values[i] = x }

// Resize gives z n lanes, and returns them for the caller to fill. With n = 0
// it makes z uniform, and every element returned must be given the same value.
func (z *Float) Resize(n int) []float32 {
	lanes := z.values[:n]
	z.setLen(int32(n))
	if n == 0 {
		return lanes[:uniformLanes]
	}
	return lanes
}

// Set makes z uniform with value k.
func (z *Float) Set(k float32) *Float {
	quads := (*[uniformLanes / 4][4]float32)(unsafe.Pointer(&z.values)) // four at a time, which takes fewer stores
	quad := [4]float32{k, k, k, k}
	for i := range quads {
		quads[i] = quad
	}
	return z.setLen(0)
}

// Load copies 1 to Width values into z.
func (z *Float) Load(values []float32) *Float {
	copy(z.Resize(len(values)), values)
	return z
}

// Store copies the first len(values) lanes out of z.
func (z *Float) Store(values []float32) {
	if z.n != 0 {
		copy(values, z.values[:len(values)])
		return
	}
	for done := copy(values, z.values[:uniformLanes]); done < len(values); done *= 2 {
		copy(values[done:], values[:done])
	}
}

// Values returns the first n lanes to read. A uniform z becomes varying.
func (z *Float) Values(n int) []float32 {
	if z.n == 0 {
		z.Store(z.values[:n])
	}
	return z.Resize(n)[:n]
}

// Copy sets z to x.
func (z *Float) Copy(x *Float) *Float {
	copy(z.Resize(x.Len()), x.values[:])
	return z
}

// Sum returns the sum of the first n lanes. It adds four interleaved partial sums.
func (z *Float) Sum(n int) float32 {
	var sums vec.Vec4
	for i := range n / 4 {
		sums = sums.Add(vec.V4(z.At(4*i), z.At(4*i+1), z.At(4*i+2), z.At(4*i+3)))
	}
	for i := n &^ 3; i < n; i++ {
		sums.X += z.At(i)
	}
	return (sums.X + sums.Y) + (sums.Z + sums.W)
}

// Map sets z to f(x), a lane at a time. It is for what has no operation of its own.
func (z *Float) Map(x *Float, f func(float32) float32) *Float {
	if x.n == 0 {
		return z.Set(f(x.At(0)))
	}
	lanes := z.Resize(x.Len())
	for i := range lanes {
		lanes[i] = f(x.At(i))
	}
	return z
}

func (z *Float) setLen(n int32) *Float {
	z.n, z.mask = n, 0
	if n != 0 {
		z.mask = Width - 1
	}
	return z
}

// filled is how many lanes an operation must set for a result of length n.
func filled(n int32) int { return int(max(n, uniformLanes)) }
