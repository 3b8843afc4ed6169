package shade

import (
	"testing"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

// quad returns the lanes of a function that is linear across and down the picture.
func quad(origin, across, down vec.Vec3) *span.Vec3 {
	lanes := new(span.Vec3).Resize(4)
	for i := range 4 {
		lanes.Put(i, origin.Add(across.Scale(float32(i%2))).Add(down.Scale(float32(i/2))))
	}
	return lanes
}

func uniform(x, y, z float32) *span.Vec3 { return new(span.Vec3).Set(vec.V3(x, y, z)) }

func TestKnownAnswers(t *testing.T) {
	for set := range testenv.Sets() {
		check := func(what string, got *span.Vec3, want vec.Vec3) {
			if !(got.At(3).Sub(want).Length() < 1e-5) {
				t.Errorf("%v, %s: got %v, want %v", set, what, got.At(3), want)
			}
		}
		dst, uv := new(span.Vec3), uniform(2, 3, 9)
		rows := [2]vec.Vec3{{X: 1, Y: 10, Z: 100}, {X: -1, Z: 0.5}}
		check("coordinates", Coordinates(dst, &uv[0], &uv[1], &rows), vec.V3(132, -1.5, 0))
		check("view", View(dst, uniform(3, 0, -4)), vec.V3(-0.6, 0, 0.8))
		check("panorama", PanoramaCoordinates(dst, uniform(0, 1, 1)), vec.V3(0.75, 0.25, 0))

		FlatNormal(dst, uniform(2, 0, 0), uniform(1, -1, 0), 1)
		check("flat normal", dst, vec.Vec3{Z: 1})

		mirror := uniform(0, 5, 0)
		Reflect(mirror, vec.V3(1, -2, 3))
		check("reflection", mirror, vec.V3(1, 2, 3))

		jumps := uniform(0.9, -0.75, 0.25)
		for c := range jumps {
			Unwrap(&jumps[c])
		}
		check("unwrapping", jumps, vec.V3(-0.1, 0.25, 0.25))

		// At a scale of 2, the texel stands for (1, 2, 1/2).
		texel, normal := uniform(0.75, 1, 0.75), uniform(0, 0, 1)
		Bump(normal, texel, 2, new(span.Vec4).Set(vec.V4(3, 0, 0, -1)))
		check("a left-handed tangent", normal, vec.V3(1, -2, 0.5).Normalize())

		wall := quad(vec.Vec3{}, vec.Vec3{X: 1}, vec.Vec3{Y: -1})
		for _, right := range []float32{1, -1} {
			normal, uv := uniform(0, 0, 1), quad(vec.Vec3{}, vec.Vec3{X: right}, vec.Vec3{Y: 3})
			BumpWithoutTangent(new(span.Stack), normal, texel, 2, wall, uv)
			check("no tangent", normal, vec.V3(right, 2, 0.5).Normalize())
		}
	}
}
