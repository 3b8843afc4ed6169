//go:build formula

package span

import (
	"math"

	"github.com/regress/regress/internal/lane"
	"github.com/regress/regress/vec"
)

// These all go backward, so that a uniform operand that is also the result is overwritten last.

//formula:kernel avx512
func add(z, x, y *Float, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, x.At(i)+y.At(i))
	}
}

//formula:kernel avx512
func sub(z, x, y *Float, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, x.At(i)-y.At(i))
	}
}

//formula:kernel avx512
func mul(z, x, y *Float, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, x.At(i)*y.At(i))
	}
}

//formula:kernel
func div(z, x, y *Float, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, x.At(i)/y.At(i))
	}
}

//formula:kernel avx512
func mulAdd(z, x, y, a *Float, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, x.At(i)*y.At(i)+a.At(i))
	}
}

//formula:kernel
func affine(z, x *Float, scale, offset float32, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, x.At(i)*scale+offset)
	}
}

//formula:kernel avx512
func lerp(z, x, y, t *Float, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, vec.Lerp(x.At(i), y.At(i), t.At(i)))
	}
}

//formula:kernel
func lesser(z, x, y *Float, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, lane.Min(x.At(i), y.At(i)))
	}
}

//formula:kernel
func greater(z, x, y *Float, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, lane.Max(x.At(i), y.At(i)))
	}
}

//formula:kernel
func clamp(z, x *Float, lo, hi float32, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, lane.Clamp(x.At(i), lo, hi))
	}
}

//formula:kernel avx512
func ifLess(z, x, y, yes, no *Float, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, lane.If(x.At(i) < y.At(i), yes.At(i), no.At(i)))
	}
}

//formula:kernel avx512
func neg(z, x *Float, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, -x.At(i))
	}
}

//formula:kernel
func abs(z, x *Float, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, vec.Abs(x.At(i)))
	}
}

//formula:kernel avx512
func floor(z, x *Float, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, vec.Floor(x.At(i)))
	}
}

//formula:kernel avx512
func ceil(z, x *Float, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, float32(math.Ceil(float64(x.At(i)))))
	}
}

//formula:kernel avx512
func trunc(z, x *Float, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, float32(math.Trunc(float64(x.At(i)))))
	}
}

//formula:kernel avx512
func roundToEven(z, x *Float, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, float32(math.RoundToEven(float64(x.At(i)))))
	}
}

//formula:kernel
func sqrt(z, x *Float, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, vec.Sqrt(x.At(i)))
	}
}

//formula:kernel avx512
func ddx(z, x *Float, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, x.At(i&^3|1)-x.At(i&^3))
	}
}

//formula:kernel avx512
func ddy(z, x *Float, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, x.At(i&^3|2)-x.At(i&^3))
	}
}

//formula:kernel avx512
func ddxFine(z, x *Float, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, x.At(i|1)-x.At(i&^1))
	}
}

//formula:kernel avx512
func ddyFine(z, x *Float, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, x.At(i|2)-x.At(i&^2))
	}
}
