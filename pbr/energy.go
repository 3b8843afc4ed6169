package pbr

import (
	"math"

	"github.com/regress/regress/internal/cubemap"
	"github.com/regress/regress/internal/parallel"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// energyTolerance is the share of its light that a cube may gain or lose, just inside the 2% that is promised.
const energyTolerance = 0.019

// energyKeeper returns a function that gives a level the panorama's mean light.
// It leaves levels alone unless KeepEnergy is set, and where another setting changes the light on purpose.
func (c Cube) energyKeeper(panorama *texture.Texture, source faces) func(faces) faces {
	changesSource := c.PointSampled || c.SunLoss != 0 || c.RadianceClamp > 0 || c.Source.Undecoded != texture.Unpacked
	if !c.KeepEnergy || changesSource || c.Fast || c.GammaMips || c.BoxMips || c.BlackFrom > 0 {
		return func(level faces) faces { return level }
	}
	want := cubeMean(source) // a cube is resized without loss
	if _, notCube := panorama.Cube(); notCube != nil {
		want = panoramaMean(panorama.Surface(0, 0))
	}
	return func(level faces) faces { return restoreEnergy(level, want) }
}

// A lightSum holds red, green and blue, each weighted by solid angle, and the sum of those weights.
type lightSum [4]float64

func (s *lightSum) add(light vec.Vec4, solidAngle float32) {
	for c, value := range light.XYZ().Vec4(1).Array() {
		s[c] += float64(float64(value) * float64(solidAngle))
	}
}

func (s *lightSum) mean() vec.Vec3 {
	return vec.V3(float32(s[0]/s[3]), float32(s[1]/s[3]), float32(s[2]/s[3]))
}

// panoramaMean returns the mean light of an equirectangular picture.
func panoramaMean(panorama texture.Surface) vec.Vec3 {
	var sum lightSum
	for y, row := range panorama.Rows(texture.Rules{}) {
		sin, _ := vec.SinCos(math.Pi * (float32(y) + 0.5) / float32(panorama.Height))
		for _, p := range row {
			sum.add(cubemap.Positive(p), sin)
		}
	}
	return sum.mean()
}

// cubeMean returns the mean light of a cube.
func cubeMean(cube faces) vec.Vec3 {
	size := cube[0].Width
	rows := make([]lightSum, size)
	parallel.For(size, func(y int) {
		for x := range size {
			var texels vec.Vec4 // all faces have the same solid angle here
			for _, face := range cube {
				texels = texels.Add(face.Row(y)[x])
			}
			rows[y].add(texels.Scale(1./texture.CubeFaces), cubemap.RelativeSolidAngle(x, y, size))
		}
	})
	var sum lightSum
	for _, row := range rows {
		for c := range sum {
			sum[c] += row[c]
		}
	}
	return sum.mean()
}

// restoreEnergy returns a cube whose mean light is near want. Resampling misses some of a small sun, or counts it
// twice, and is right elsewhere. So the difference goes to the texels that are brighter than the mean.
func restoreEnergy(cube faces, want vec.Vec3) faces {
	mean := cubeMean(cube)
	missing := want.Sub(mean).Array()
	off := false
	for c, light := range want.Array() {
		off = off || vec.Abs(missing[c]) > energyTolerance*light
	}
	if !off {
		return cube
	}
	excess := func(p vec.Vec4) vec.Vec4 { return cubemap.Positive(p.Sub(mean.Vec4(0))) }
	var gain [3]float32
	for c, bright := range cubeMean(mapFaces(cube, excess)).Array() {
		if bright > vec.Abs(missing[c]) { // otherwise the bright texels hold too little to make it up
			gain[c] = missing[c] / bright
		}
	}
	return mapFaces(cube, func(p vec.Vec4) vec.Vec4 {
		return p.Add(excess(p).Mul(vec.V4(gain[0], gain[1], gain[2], 0)))
	})
}
