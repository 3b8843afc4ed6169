//go:build formula

package scan

import (
	"math"

	"github.com/regress/regress/internal/lane"
	"github.com/regress/regress/vec"
)

//formula:kernel avx512
func project(
	xs, ys []int32, depths, inverseWs []float32, seen *summary,
	clipX, clipY, clipZ, clipW []float32, halfWidth, halfHeight float64,
) {
	for i := range lane.Each(len(xs)) {
		p, isVertex := vec.V4(clipX[i], clipY[i], clipZ[i], clipW[i]), i < len(xs)
		x, y, depth, inverseW := float64(p.X), float64(p.Y), p.Z, float32(1)
		if lane.Any(p.W != 1) {
			x, y, depth, inverseW = x/float64(p.W), y/float64(p.W), p.Z/p.W, 1/p.W
			seen.perspective[i%16] |= lane.If[int32](isVertex && p.W != 1, 1, 0)
		}
		seen.outside[i%16] |= lane.If[int32](isVertex && !InPicture(p), 1, 0)
		xs[i], ys[i], depths[i], inverseWs[i] = snap((x+1)*halfWidth), snap((y+1)*halfHeight), depth, inverseW
	}
}

func snap(x float64) int32 {
	const farthest = 1 << 23
	return int32(math.RoundToEven(lane.Clamp(x, -farthest, farthest)))
}
