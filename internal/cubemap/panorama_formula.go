//go:build formula

package cubemap

import (
	"math"

	"github.com/regress/regress/internal/lane"
	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

// faceAngles finds where a panorama shows n texels from (x, y) rightwards, on +X and on +Y. For each of
// those faces it sets two components: the angle about the Y axis, and v.
//
//formula:kernel avx512
func faceAngles(side, top *span.Vec3, x, y, size float32, n int) {
	for i := range lane.Each(n) {
		s, t := 2*(x+float32(i))/size-1, 2*y/size-1
		// The directions are (1, -t, -s) and (s, 1, t).
		side[0].Put(i, lane.Atan2(s, 1))
		side[1].Put(i, lane.Atan2(t, vec.Sqrt(s*s+1))*(1/math.Pi)+0.5)
		top[0].Put(i, lane.Atan2(t, s))
		top[1].Put(i, lane.Atan2(vec.Sqrt(s*s+t*t), 1)*(1/math.Pi))
	}
}
