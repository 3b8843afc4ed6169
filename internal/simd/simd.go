// Package simd chooses which instruction set the kernels run in.
package simd

// A Set is an instruction set. On one architecture, a greater set includes the lesser ones.
type Set uint8

const (
	Portable Set = iota
	NEON
	AVX2
	AVX512
)

func (s Set) String() string { return [...]string{"portable", "NEON", "AVX2", "AVX-512"}[s] }

// Level is the best set that is available. Only tests change it.
var Level = Available[len(Available)-1]
