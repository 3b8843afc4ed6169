package ggx

import (
	"math/rand/v2"
	"testing"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

func randomScene(lanes, count int) (normal *span.Vec3, lights []Light) {
	random := rand.New(rand.NewPCG(1, 2))
	direction := func() vec.Vec3 {
		return vec.V3(random.Float32()-0.5, random.Float32()-0.5, random.Float32()-0.5).Normalize()
	}
	normal = new(span.Vec3)
	for c := range normal {
		normal[c].Resize(lanes)
	}
	for i := range lanes {
		normal.Put(i, direction())
	}
	for range count {
		lights = append(lights, Light{direction(), direction().Vec4(random.Float32())})
	}
	return normal, lights
}

func TestGatherFollowsItsDefinition(t *testing.T) {
	const lanes = 37
	normal, lights := randomScene(lanes, 20)
	sharpness := new(span.Float).Abs(&normal[0])
	for set := range testenv.Sets() {
		var sum span.Vec4
		Gather(&sum, normal, lights, sharpness)
		for i := range lanes {
			var want vec.Vec4
			for _, light := range lights {
				chord := normal.At(i).Sub(light.Direction)
				if q := chord.Dot(chord); q < 2 {
					d := float32(q*sharpness.At(i)) + 1
					want = want.Add(light.Power.Scale((2 - q) / (d * d)))
				}
			}
			if got := sum.At(i); got != want {
				t.Fatalf("%v: lane %d is %v, want %v", set, i, got, want)
			}
		}
	}
}

func BenchmarkGather(b *testing.B) {
	normal, lights := randomScene(64, 300)
	sum, sharpness := new(span.Vec4), new(span.Float).Set(3)
	testenv.BenchmarkSets(b, func() { Gather(sum, normal, lights, sharpness) })
}
