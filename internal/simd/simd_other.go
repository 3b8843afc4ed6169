//go:build !amd64 || noasm

package simd

// Lanes is how many values a loop over a span takes in a turn.
const Lanes = 4

const hasAVX2 = false
