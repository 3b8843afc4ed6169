//go:build formula

package span

import (
	"math"

	"github.com/regress/regress/internal/lane"
)

//formula:kernel
func addInt(z, x, y *Int, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, x.At(i)+y.At(i))
	}
}

//formula:kernel
func subInt(z, x, y *Int, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, x.At(i)-y.At(i))
	}
}

//formula:kernel
func mulInt(z, x, y *Int, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, x.At(i)*y.At(i))
	}
}

//formula:kernel
func divInt(z, x, y *Int, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, quotient(float64(x.At(i)), float64(y.At(i))))
	}
}

//formula:kernel
func divUnsigned(z, x, y *Int, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, quotient(unsigned(x.At(i)), unsigned(y.At(i))))
	}
}

//formula:kernel
func remInt(z, x, y *Int, n int) {
	for i := range lane.Backward(n) {
		a, b := x.At(i), y.At(i)
		z.Put(i, a-b*quotient(float64(a), float64(b)))
	}
}

//formula:kernel
func remUnsigned(z, x, y *Int, n int) {
	for i := range lane.Backward(n) {
		a, b := x.At(i), y.At(i)
		z.Put(i, a-b*quotient(unsigned(a), unsigned(b)))
	}
}

//formula:kernel
func negInt(z, x *Int, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, -x.At(i))
	}
}

//formula:kernel
func absInt(z, x *Int, n int) {
	for i := range lane.Backward(n) {
		a := x.At(i)
		z.Put(i, max(a, -a))
	}
}

//formula:kernel
func minInt(z, x, y *Int, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, min(x.At(i), y.At(i)))
	}
}

//formula:kernel
func minUnsigned(z, x, y *Int, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, int32(min(uint32(x.At(i)), uint32(y.At(i)))))
	}
}

//formula:kernel
func maxInt(z, x, y *Int, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, max(x.At(i), y.At(i)))
	}
}

//formula:kernel
func maxUnsigned(z, x, y *Int, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, int32(max(uint32(x.At(i)), uint32(y.At(i)))))
	}
}

//formula:kernel
func and(z, x, y *Int, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, x.At(i)&y.At(i))
	}
}

//formula:kernel
func andNot(z, x, y *Int, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, x.At(i)&^y.At(i))
	}
}

//formula:kernel
func or(z, x, y *Int, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, x.At(i)|y.At(i))
	}
}

//formula:kernel
func xor(z, x, y *Int, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, x.At(i)^y.At(i))
	}
}

//formula:kernel
func not(z, x *Int, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, ^x.At(i))
	}
}

//formula:kernel
func shiftLeft(z, x, y *Int, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, x.At(i)<<(y.At(i)&31))
	}
}

//formula:kernel
func shiftRight(z, x, y *Int, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, x.At(i)>>(y.At(i)&31))
	}
}

//formula:kernel
func shiftRightUnsigned(z, x, y *Int, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, int32(uint32(x.At(i))>>(y.At(i)&31)))
	}
}

//formula:kernel avx512
func floatToInt(z *Int, x *Float, n int) {
	for i := range lane.Backward(n) {
		const lastBelow = 0x1p31 - 0x1p7 // the greatest float32 that fits
		a := x.At(i)
		whole := int32(lane.Clamp(lane.If(a == a, a, 0), -0x1p31, lastBelow))
		z.Put(i, lane.If(a > lastBelow, math.MaxInt32, whole))
	}
}

//formula:kernel avx512
func floatToUnsigned(z *Int, x *Float, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, lowBits(lane.Clamp(float64(x.At(i)), 0, math.MaxUint32)))
	}
}

//formula:kernel avx512
func intToFloat(z *Float, x *Int, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, float32(x.At(i)))
	}
}

//formula:kernel avx512
func unsignedToFloat(z *Float, x *Int, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, float32(unsigned(x.At(i))))
	}
}

// unsigned returns the number that x's bits are as a uint32.
func unsigned(x int32) float64 { return float64(x^math.MinInt32) + 0x1p31 }

// lowBits returns the whole part of x, modulo 2³².
func lowBits(x float64) int32 { return int32(math.Float64bits(math.Trunc(x) + lane.Whole64)) }

// quotient divides 32-bit integers, which no instruction set does on vectors. A float64 is too fine for
// rounding to carry such a quotient to the next whole number.
func quotient(x, y float64) int32 { return lane.If(y == 0, -1, lowBits(x/y)) }
