package pbr

import (
	"testing"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// Each texel of the panorama holds its own direction, so a level says where each of its texels came from.
func TestMisloadedFacesShowTheDirectionsThatTheyShould(t *testing.T) {
	_, panorama := paintPanorama(256, func(d vec.Vec3) vec.Vec3 { return d.Add(vec.V3(1, 1, 1)) })
	onZ := func(from func(d vec.Vec3) vec.Vec3) func(vec.Vec3) vec.Vec3 {
		return func(d vec.Vec3) vec.Vec3 {
			if d.Z < max(vec.Abs(d.X), vec.Abs(d.Y)) {
				return d
			}
			return from(d)
		}
	}
	// On +Z, right is +X and up is +Y (OpenGL 4.6 table 8.19).
	for _, c := range []struct {
		swap, flip string
		from       func(vec.Vec3) vec.Vec3
	}{
		{"none", "+Z", onZ(func(d vec.Vec3) vec.Vec3 { return vec.V3(d.X, -d.Y, d.Z) })},
		{"none", "+z:mirrored", onZ(func(d vec.Vec3) vec.Vec3 { return vec.V3(-d.X, d.Y, d.Z) })},
		{"none", "+z:90", onZ(func(d vec.Vec3) vec.Vec3 { return vec.V3(-d.Y, d.X, d.Z) })},
		{"+y, -y", "all", func(d vec.Vec3) vec.Vec3 { return vec.V3(d.X, -d.Y, d.Z) }},
		{"+x,-x", "all:mirrored", func(d vec.Vec3) vec.Vec3 { return vec.V3(-d.X, d.Y, d.Z) }},
	} {
		var upload Upload
		testenv.Must(0, upload.SwapFaces.UnmarshalText([]byte(c.swap)))
		testenv.Must(0, upload.FlipFaces.UnmarshalText([]byte(c.flip)))
		for _, cube := range []Cube{{Size: 32, Levels: 1, Source: upload}, {Size: 32, Levels: 1, Baked: upload}} {
			worst := float32(0)
			eachTexel(testenv.Must(Bake(t.Context(), panorama, cube)).Radiance, 0, func(d, got vec.Vec3, _ float64) {
				worst = max(worst, got.Sub(vec.V3(1, 1, 1)).Sub(c.from(d)).Length())
			})
			if worst > 0.01 {
				t.Errorf("swapping %s and flipping %s: a texel is %g off", c.swap, c.flip, worst)
			}
		}
	}
}

func TestFacesAreWrittenAsTheyAreRead(t *testing.T) {
	for _, text := range []string{"none", "all:180", "+y:90,-z:transposed"} {
		var flips FaceFlips
		if err := flips.UnmarshalText([]byte(text)); err != nil || flips.String() != text {
			t.Errorf("%s became %v: %v", text, flips, err)
		}
	}
	testenv.WantError(t, new(FaceFlips).UnmarshalText([]byte("z")), "not one of +x, -x")
	testenv.WantError(t, new(FacePair).UnmarshalText([]byte("+x")), "want two faces")
}

func TestUndecodedRGBMLosesItsScale(t *testing.T) {
	_, panorama := paintPanorama(64, func(vec.Vec3) vec.Vec3 { return vec.V3(3, 1.5, 0.75) })
	env := testenv.Must(Bake(t.Context(), panorama, Cube{Size: 4, Levels: 1, Baked: Upload{Undecoded: texture.RGBM}}))
	eachTexel(env.Radiance, 0, func(_, got vec.Vec3, _ float64) {
		if got.Sub(vec.V3(1, 0.5, 0.25)).Length() > 0.01 {
			t.Fatalf("got %v", got)
		}
	})
}
