package scene

import (
	"math"
	"path/filepath"
	"testing"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// Sampling alone loses 3% of this sun. The harmonics' first coefficient is the mean light.
func TestBakedAssetsKeepASunOfOnePixel(t *testing.T) {
	const width, height, row, sun = 512, 256, 113, 30000
	img := texture.NewImage(width, height)
	img.Row(row)[384] = vec.V4(sun, sun, sun, 1)
	path := filepath.Join(t.TempDir(), "sun.exr")
	panorama := testenv.Must(texture.New(texture.Format{Layout: texture.RGB32F}, []*texture.Image{img}))
	testenv.Must(0, texture.Save(path, panorama))

	c := testenv.Must(Load("", Set("env", path), Assign("ibl.cube_size=64"), Assign("ibl.levels=2")))
	got := float64(testenv.Must(new(Renderer).Bake(t.Context(), c)).Harmonics[0][0])
	want := sun * (math.Cos(math.Pi*row/height) - math.Cos(math.Pi*(row+1)/height)) / 2 / width
	if math.Abs(got/want-1) > 0.02 {
		t.Errorf("the bake has %.3f of the light", got/want)
	}
}
