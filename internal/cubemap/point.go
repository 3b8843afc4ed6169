package cubemap

import (
	"math"
	"slices"

	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// babylonCorners say at which corner of its texels each face is sampled.
var babylonCorners = [texture.CubeFaces][2]int{{1, 0}, {1, 0}, {0, 0}, {1, 1}, {1, 0}, {1, 0}}

// PointSample is Project as Babylon.js 9 does it. It rounds where it should
// floor, counting rows from the bottom.
func PointSample(panorama texture.Surface, size int) (Faces, error) {
	type pick struct {
		column int
		texel  *vec.Vec4
	}
	nearest := func(share float64, length int) int { return min(int(float64(share*float64(length))+0.5), length-1) }
	cube, rows := New(size), make([][]pick, panorama.Height)
	for face, corner := range babylonCorners {
		for i := range cube[face].Pix {
			d := texture.Face(face).Direction(float32(i%size+corner[0]), float32(i/size+corner[1]), size)
			u := vec.Atan2(float64(d.Z), float64(d.X))/(2*math.Pi) + 0.5
			v := vec.Acos(float64(-d.Y)) / math.Pi
			y := panorama.Height - 1 - nearest(v, panorama.Height)
			rows[y] = append(rows[y], pick{nearest(u, panorama.Width), &cube[face].Pix[i]})
		}
	}
	for y, row := range panorama.Rows(texture.Rules{}) {
		if x := slices.IndexFunc(row, func(p vec.Vec4) bool { return !isLight(p) }); x >= 0 {
			return nil, notLight(x, y, row[x])
		}
		for _, p := range rows[y] {
			*p.texel = Positive(row[p.column])
		}
	}
	return cube, nil
}
