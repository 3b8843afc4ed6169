//go:build !noasm

package simd

import "golang.org/x/sys/cpu"

// Lanes is how many values a loop over a span takes in a turn.
const Lanes = 16

var hasAVX2 = cpu.X86.HasAVX2
