//go:build formula

package span

import (
	"math"

	"github.com/regress/regress/internal/lane"
)

//formula:kernel avx512
func log2(z, x *Float, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, lane.Log2(lane.Clamp(x.At(i), 0x1p-126, math.MaxFloat32)))
	}
}

//formula:kernel avx512
func exp2(z, x *Float, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, lane.Exp2(x.At(i)))
	}
}

//formula:kernel avx512
func pow(z, x, y *Float, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, lane.Pow(x.At(i), y.At(i)))
	}
}

//formula:kernel avx512
func sin(z, x *Float, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, lane.Sin(x.At(i)))
	}
}

//formula:kernel avx512
func cos(z, x *Float, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, lane.Cos(x.At(i)))
	}
}

//formula:kernel avx512
func tan(z, x *Float, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, lane.Tan(x.At(i)))
	}
}

//formula:kernel avx512
func asin(z, x *Float, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, lane.Asin(x.At(i)))
	}
}

//formula:kernel avx512
func acos(z, x *Float, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, lane.Acos(x.At(i)))
	}
}

//formula:kernel avx512
func atan2(z, y, x *Float, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, lane.Atan2(y.At(i), x.At(i)))
	}
}
