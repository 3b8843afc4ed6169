package bc

import (
	"github.com/regress/regress/texture/internal/unorm"
	"github.com/regress/regress/vec"
)

// The constants in this file are fitted to captures of an H100, which the tests replay.

// nvidiaColour is the hardware's exactColour, for the fractions 0/1, 1/2 and 1/3.
// Red and blue are mixed as 5-bit codes and scaled by 33/4 after; green is
// widened first and mixed with a weight in 1/256.
func nvidiaColour(p, q rgb565, step, steps int) vec.Vec4 {
	redOrBlue := func(p, q int) float32 { return unorm8[(p*(steps-step)+q*step)*66/steps>>3] }
	green := unorm.Widen(p.g, 6)
	d, weight := unorm.Widen(q.g, 6)-green, [...]int{1: 0, 2: 128, 3: 80}[steps]
	green += (weight*d + d/4 + 128) >> 8
	return vec.V4(redOrBlue(p.r, q.r), unorm8[green], redOrBlue(p.b, q.b), 1)
}

// nvidiaRamp returns the alphas of a BC3 block, mixed with weights in 1/2048.
func nvidiaRamp(p, q int) ramp {
	weights := []int{0, 2048, 385, 770, 1278, 1663}
	if p > q {
		weights = []int{0, 2048, 289, 578, 892, 1156, 1470, 1759}
	}
	values := ramp{7: 1}
	for index, weight := range weights {
		values[index] = unorm8[p+((q-p)*weight+1024)>>11]
	}
	return values
}
