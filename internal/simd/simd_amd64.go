//go:build !noasm

package simd

import "golang.org/x/sys/cpu"

// Lanes is the most values that a loop over a span takes in a turn.
const Lanes = 16

// Available lists the sets that this build can run on this processor, from the least.
var Available = available()

func available() []Set {
	x := &cpu.X86
	avx2 := x.HasAVX2 && x.HasBMI1 && x.HasBMI2 // which came together
	switch {
	// VBMI is not used. It tells Ice Lake and Zen 4 from earlier processors, which slow their clocks for AVX-512.
	case avx2 && x.HasAVX512DQ && x.HasAVX512VL && x.HasAVX512VBMI:
		return []Set{Portable, AVX2, AVX512}
	case avx2:
		return []Set{Portable, AVX2}
	}
	return []Set{Portable}
}
