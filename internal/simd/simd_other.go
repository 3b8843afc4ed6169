//go:build !amd64 || noasm

package simd

const hasAVX2 = false
