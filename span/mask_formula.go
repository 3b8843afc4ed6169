//go:build formula

package span

import (
	"github.com/regress/regress/internal/lane"
)

//formula:kernel
func less(z *Int, x, y *Float, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, truth(x.At(i) < y.At(i)))
	}
}

//formula:kernel
func lessEqual(z *Int, x, y *Float, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, truth(x.At(i) <= y.At(i)))
	}
}

//formula:kernel
func equal(z *Int, x, y *Float, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, truth(x.At(i) == y.At(i)))
	}
}

//formula:kernel
func lessInt(z, x, y *Int, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, truth(x.At(i) < y.At(i)))
	}
}

//formula:kernel
func lessUnsigned(z, x, y *Int, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, truth(uint32(x.At(i)) < uint32(y.At(i))))
	}
}

//formula:kernel
func equalInt(z, x, y *Int, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, truth(x.At(i) == y.At(i)))
	}
}

//formula:kernel avx512
func blend(z, mask, yes, no *Int, n int) {
	for i := range lane.Backward(n) {
		m := mask.At(i)
		z.Put(i, yes.At(i)&m|no.At(i)&^m)
	}
}
