package cubemap

import (
	"math"
	"slices"
	"testing"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// The panorama's light is 1 plus its direction, so a face that is misplaced or turned shows.
func TestEachTexelShowsItsDirectionInEveryInstructionSet(t *testing.T) {
	const width, size = 256, 32
	const tolerance = 0.005 // a fifth of a pixel, since rows near the poles are blurred
	img := texture.Paint(width, width/2, func(x, y int) vec.Vec4 {
		sinTheta, cosTheta := math.Sincos((float64(y) + 0.5) / width * 2 * math.Pi)
		sinPhi, cosPhi := math.Sincos(((float64(x)+0.5)/width - 0.5) * 2 * math.Pi)
		return vec.V4(float32(1+sinTheta*cosPhi), float32(1+cosTheta), float32(1+sinTheta*sinPhi), 1)
	})
	panorama := testenv.Must(texture.New(texture.Format{Layout: texture.RGB32F}, []*texture.Image{img}))
	var portable Faces
	for set := range testenv.Sets() {
		cube := testenv.Must(Project(t.Context(), panorama, size))
		if portable == nil {
			portable = cube
		}
		for face, got := range cube {
			if !slices.Equal(got.Pix, portable[face].Pix) {
				t.Errorf("%v gives another face %d", set, face)
			}
			for i, texel := range got.Pix {
				direction := texture.Face(face).Direction(float32(i%size)+0.5, float32(i/size)+0.5, size)
				if want := direction.Add(vec.V3(1, 1, 1)); !(texel.XYZ().Sub(want).Length() < tolerance) {
					t.Fatalf("face %d, texel %d: got %v, want %v", face, i, texel, want)
				}
			}
		}
	}
}
