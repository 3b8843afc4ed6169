// Package simd chooses between the assembly kernels and their portable twins.
package simd

// AVX2 reports whether the assembly runs. Tests clear it to reach the twins.
var AVX2 = hasAVX2
