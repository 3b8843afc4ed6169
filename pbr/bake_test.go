package pbr

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

func TestEveryLevelKeepsTheEnergyOfOnePixel(t *testing.T) {
	testenv.Slow(t)
	const width, height, sky, sun = 512, 256, 0.1, 1e5
	random := rand.New(rand.NewPCG(1, 2))
	for trial := range 8 {
		x, y := random.IntN(width), random.IntN(height)
		img := texture.Paint(width, height, func(int, int) vec.Vec4 { return vec.V4(sky, sky, sky, 1) })
		img.Row(y)[x].X += sun
		pixel := 2 * math.Pi / width * (math.Cos(math.Pi*float64(y)/height) - math.Cos(math.Pi*float64(y+1)/height))
		want := [2]float64{4*math.Pi*sky + pixel*sun, 4 * math.Pi * sky}

		engine := standard.Resized(32 << (trial % 4))
		engine.KeepEnergy = true
		env := testenv.Must(Bake(t.Context(), testenv.Must(texture.New(floats, []*texture.Image{img})), engine.Cube))
		for level := range env.Radiance.Levels {
			var got [2]float64
			eachTexel(env.Radiance, level, func(_, value vec.Vec3, solidAngle float64) {
				got[0] += float64(value.X) * solidAngle
				got[1] += float64(value.Y) * solidAngle
			})
			for c := range got {
				if share := got[c] / want[c]; !(math.Abs(share-1) <= 0.02) {
					t.Errorf("sun at (%d, %d), size %d: level %d has %.3f of channel %d",
						x, y, engine.Size, level, share, c)
				}
			}
		}
	}
}

// Under the light 1 + direction, the cosine lobe scales the slope by 2/3 each time that it is applied.
func TestCascadeAndAmbientCubeHaveTheirClosedForms(t *testing.T) {
	_, panorama := paintPanorama(256, func(d vec.Vec3) vec.Vec3 { return d.Add(vec.V3(1, 1, 1)) })
	cube := Cube{Size: 64, Levels: 3, Bake: table(0, 1, 1), CascadeFrom: 2, AmbientCube: true}
	env := testenv.Must(Bake(t.Context(), panorama, cube))
	check := func(what string, got, want float32) {
		if vec.Abs(got-want) > 0.006 {
			t.Fatalf("%s: got %g, want %g", what, got, want)
		}
	}
	eachTexel(env.Radiance, 1, func(n, got vec.Vec3, _ float64) { check("level 1", got.Y, 1+n.Y*2/3) })
	eachTexel(env.Radiance, 2, func(n, got vec.Vec3, _ float64) { check("level 2", got.Y, 1+n.Y*4/9) })
	eachTexel(env.Irradiance, 0, func(n, got vec.Vec3, _ float64) { check("the map", got.Y, 1+n.Y*vec.Abs(n.Y)*2/3) })
}
