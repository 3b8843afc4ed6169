package pbr

import (
	"fmt"
	"math"
	"os/exec"
	"testing"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// errorAgainstBruteForce is the relative L1 error of green, over some texels of
// a level. toPanorama takes the cube's directions to the panorama's.
func errorAgainstBruteForce(
	panorama *texture.Image, cube *texture.Texture, level int, roughness float32, toPanorama func(vec.Vec3) vec.Vec3,
) float64 {
	width, _, _ := cube.Size(level)
	directions := texture.Paint(panorama.Width, panorama.Height, func(x, y int) vec.Vec4 {
		d := panoramaDirection(x, y, panorama.Width)
		return d.Vec4(vec.Sqrt(1 - d.Y*d.Y))
	})
	a2 := math.Pow(float64(roughness), 4)
	visited := 0
	var miss, total float64
	eachTexel(cube, level, func(n, got vec.Vec3, _ float64) {
		visited++
		if visited%(width*width/16+1) != 0 {
			return
		}
		n = toPanorama(n)
		var sum, weights float64
		for i, l := range directions.Pix {
			if nl := float64(n.Dot(l.XYZ())); nl > 0 {
				d := (1+nl)/2*(a2-1) + 1
				weight := nl / (d * d) * float64(l.W)
				sum, weights = sum+weight*float64(panorama.Pix[i].Y), weights+weight
			}
		}
		miss, total = miss+math.Abs(float64(got.Y)-sum/weights), total+sum/weights
	})
	return miss / total
}

func unturned(d vec.Vec3) vec.Vec3 { return d }

func TestPrefilterIsNoWorseThanCmgen(t *testing.T) {
	path, dir := testenv.Data(t, "env/courtyard.hdr"), t.TempDir()
	testenv.Slow(t)
	testenv.Tools(t, "cmgen")
	testenv.Must(exec.Command("cmgen", "-q", "-s", "256", "-f", "exr", "--no-mirror", "--ibl-ld="+dir, path).Output())
	panorama, cube := testenv.Must(texture.Load(path)), testenv.Must(EngineNamed("filament")).Cube
	baked := testenv.Must(Bake(t.Context(), panorama, cube)).Radiance
	swapXZ := func(d vec.Vec3) vec.Vec3 { return vec.V3(d.Z, d.Y, d.X) }
	pixels := panorama.Surface(0, 0).Decode(texture.Rules{})
	for level := 1; level < cube.Levels; level++ {
		faces := testenv.Must(texture.Load(fmt.Sprintf("%s/courtyard/m%d_{face}.exr", dir, level)))
		ours := errorAgainstBruteForce(pixels, baked, level, cube.Roughness(level), unturned)
		theirs := errorAgainstBruteForce(pixels, faces, 0, cube.Roughness(level), swapXZ)
		t.Logf("level %d: ours %.4f, cmgen's %.4f", level, ours, theirs)
		// An error above a fifth would mean that its cube is turned wrongly here.
		if ours > theirs || theirs > 0.2 {
			t.Errorf("level %d is worse", level)
		}
	}
}
