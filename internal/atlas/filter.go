package atlas

import (
	"github.com/regress/regress/internal/lane"
	"github.com/regress/regress/vec"
)

// Straddle finds the two texels around a coordinate, which is clamped to [0, 1]. It returns the first,
// which may be -1, and the share of the second.
func Straddle(coordinate float32, size int32) (first int32, share float32) {
	x := float32(lane.Clamp(coordinate, 0, 1)*float32(size)) + 0.5
	second := int32(x)
	return second - 1, x - float32(second)
}

// Bilerp blends four texels that are in reading order.
func Bilerp(a, b, c, d, across, down float32) float32 {
	return vec.Lerp(vec.Lerp(a, b, across), vec.Lerp(c, d, across), down)
}
