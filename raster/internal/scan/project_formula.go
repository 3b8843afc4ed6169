//go:build formula

package scan

import (
	"github.com/regress/regress/internal/lane"
	"github.com/regress/regress/vec"
)

//formula:kernel avx512
func project(
	xs, ys []int32, depths, inverseWs []float32, seen *summary,
	clipX, clipY, clipZ, clipW []float32, view *Viewport,
) {
	for i := range lane.Each(len(xs)) {
		p, isVertex := vec.V4(clipX[i], clipY[i], clipZ[i], clipW[i]), i < len(xs)
		x, y, depth, inverseW := float64(p.X), float64(p.Y), p.Z, float32(1)
		if lane.Any(p.W != 1) {
			x, y, depth, inverseW = x/float64(p.W), y/float64(p.W), p.Z/p.W, 1/p.W
			seen.perspective[i%16] |= lane.If[int32](isVertex && p.W != 1, 1, 0)
		}
		seen.outside[i%16] |= lane.If[int32](isVertex && !InPicture(p), 1, 0)
		xs[i], ys[i] = view.Snap(x, y)
		depths[i], inverseWs[i] = depth, inverseW
	}
}
