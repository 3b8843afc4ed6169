//go:build !noasm

package simd

// Lanes is the most values that a loop over a span takes in a turn.
const Lanes = 16

// Available lists the sets that this build can run on this processor, from the least.
var Available = []Set{Portable, NEON}
