//go:build formula

package ir

import (
	"github.com/regress/regress/internal/lane"
	"github.com/regress/regress/span"
)

//formula:kernel avx512
func mulAdd(z, a, b, c *span.Float, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, a.At(i)*b.At(i)+c.At(i))
	}
}

//formula:kernel avx512
func mulSub(z, a, b, c *span.Float, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, a.At(i)*b.At(i)-c.At(i))
	}
}

//formula:kernel avx512
func subMul(z, a, b, c *span.Float, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, c.At(i)-a.At(i)*b.At(i))
	}
}

//formula:kernel avx512
func mulMul(z, a, b, c *span.Float, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, a.At(i)*b.At(i)*c.At(i))
	}
}

//formula:kernel avx512
func addAdd(z, a, b, c *span.Float, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, a.At(i)+b.At(i)+c.At(i))
	}
}

//formula:kernel avx512
func clamp(z, a, b, c *span.Float, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, lane.Min(lane.Max(a.At(i), b.At(i)), c.At(i)))
	}
}

//formula:kernel
func dot2(z, a, b, c, d *span.Float, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, a.At(i)*b.At(i)+c.At(i)*d.At(i))
	}
}

//formula:kernel avx512
func dot3(z, a, b, c, d, e, f *span.Float, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, a.At(i)*b.At(i)+c.At(i)*d.At(i)+e.At(i)*f.At(i))
	}
}
