// Package lane is the vocabulary of kernels beyond plain Go. A kernel is a function on single lanes,
// from which internal/kernelgen makes code for each instruction set; see docs/kernels.md.
//
// The compiler knows most of these functions by name. Their bodies say what they mean, and run under
// the build tag formula, where kernels are not compiled at all.
package lane

import (
	"encoding/binary"
	"iter"
	"unsafe"

	"github.com/regress/regress/internal/simd"
	"github.com/regress/regress/vec"
)

//go:generate go run -C ../kernelgen .

// Each counts from 0 up to n, several lanes at a time. It may run on to the next multiple of simd.Lanes.
func Each(n int) iter.Seq[int] { return Between(0, n) }

// Between is Each from any first lane. It may run on until it has counted a multiple of simd.Lanes.
func Between(first, end int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := first; i < end && yield(i); {
			i++
		}
	}
}

// Backward is Each from the last lane to the first.
func Backward(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := n - 1; i >= 0 && yield(i); {
			i--
		}
	}
}

// Span counts the lanes that a span of length n keeps: simd.Lanes of them if it is uniform, with n = 0. It goes
// backward, so that a uniform operand that is also the result is overwritten last.
func Span(n int) iter.Seq[int] { return Backward(max(n, simd.Lanes)) }

// Any reports whether a condition holds in this lane or in one that runs beside it. It is for skipping
// work that would change nothing, since how many lanes run together differs between machines.
func Any(condition bool) bool { return condition }

// If returns yes or no.
func If[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

// Pick is If for a condition that is the same in all lanes, between numbers that are cheap to work out.
// It selects, where If would branch.
func Pick[T any](condition bool, yes, no T) T { return If(condition, yes, no) }

// Min returns y if either is NaN.
func Min[F vec.Float](x, y F) F { return If(x < y, x, y) }

// Max returns y if either is NaN.
func Max[F vec.Float](x, y F) F { return If(x > y, x, y) }

// Clamp returns lo for NaN. It must not be above hi.
func Clamp[F vec.Float](x, lo, hi F) F { return Min(Max(x, lo), hi) }

// Saturate is Clamp to [0, 1].
func Saturate(x float32) float32 { return Clamp(x, 0, 1) }

// Normalize is that of package span, which needs no branch to keep the zero vector zero.
func Normalize(v vec.Vec3) vec.Vec3 {
	const tinySquare = 0x1p-126
	return v.Scale(1 / vec.Sqrt(v.Dot(v)+tinySquare))
}

// Horner sums a polynomial, whose coefficients go from the highest power down.
func Horner[F vec.Float](x F, coefficients ...F) F {
	sum := coefficients[0]
	for _, c := range coefficients[1:] {
		sum = F(sum*x) + c
	}
	return sum
}

// Pixels returns the same memory, four bytes at a time. It is for a kernel's caller.
func Pixels(codes []byte) [][4]byte {
	return unsafe.Slice((*[4]byte)(unsafe.Pointer(unsafe.SliceData(codes))), len(codes)/4)
}

// LoadCodes returns four bytes as a word, with the first in its lowest bits.
func LoadCodes(codes *[4]byte) uint32 { return binary.LittleEndian.Uint32(codes[:]) }

// StoreCodes is the reverse of LoadCodes.
func StoreCodes(codes *[4]byte, word uint32) { binary.LittleEndian.PutUint32(codes[:], word) }

// A Texel is four channels in the order that suits the machine, so that fetching one takes a single load.
// All four elements must be treated alike, and with factors from Spread, until Channels sorts them out.
type Texel = [4]float32

// Fetch returns a texel. Like every index that differs between lanes, this one is clamped.
func Fetch(texels []vec.Vec4, index int32) Texel {
	return texels[min(uint32(index), uint32(len(texels)-1))].Array()
}

// FetchPair returns a texel and the next.
func FetchPair(texels []vec.Vec4, index int32) (Texel, Texel) {
	index = int32(min(uint32(index), uint32(len(texels)-2)))
	return texels[index].Array(), texels[index+1].Array()
}

// Spread returns a lane's value for each element of a Texel.
func Spread[T any](x T) [4]T { return [4]T{x, x, x, x} }

// Channels returns red, green, blue and alpha. Given those, it returns their Texel.
func Channels(t Texel) [4]float32 { return t }
