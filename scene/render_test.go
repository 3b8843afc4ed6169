package scene

import (
	"bytes"
	"image"
	"math"
	"runtime"
	"testing"

	"github.com/regress/regress/golden"
	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

var shared Renderer // so that tests bake the same things once

func prepare(t *testing.T, assignments ...string) *Frame {
	var overrides []Override
	for _, a := range assignments {
		overrides = append(overrides, Assign(a))
	}
	return testenv.Must(shared.Prepare(t.Context(), testenv.Must(Load("", overrides...))))
}

func picture(t *testing.T, assignments ...string) *image.NRGBA {
	return testenv.Must(prepare(t, assignments...).Picture(t.Context()))
}

func TestWhiteFurnace(t *testing.T) {
	worst := func(scattering string) (miss float32) {
		frame := prepare(t, "env="+Furnace, "sweep.base_color=#fff", "samples=1",
			"ibl.cube_size=32", "ibl.scattering="+scattering)
		lit := 0
		for _, p := range testenv.Must(frame.Light(t.Context())).Pix {
			if p.X != 0 {
				miss, lit = max(miss, vec.Abs(p.X-1), vec.Abs(p.Z-1)), lit+1
			}
		}
		if want := 27 * math.Pi * 43.2 * 43.2; math.Abs(float64(lit)/want-1) > 0.01 {
			t.Errorf("%d pixels are lit, want %.0f", lit, want)
		}
		return miss
	}
	if miss := worst("scaled"); !(miss < 0.001) {
		t.Errorf("with multiple scattering, a pixel is %g from 1", miss)
	}
	// Height-correlated GGX at roughness 1, seen head on, reflects 1 - ln 2.
	if miss := worst("single"); vec.Abs(miss-math.Ln2) > 0.015 {
		t.Errorf("single scattering loses at most %g, want ln 2", miss)
	}
}

func TestRealPanoramaMatchesBlender(t *testing.T) {
	testenv.Slow(t)
	want := testenv.Must(golden.Load(testenv.Data(t, "cycles/courtyard.png")))
	verdict := testenv.Must(golden.Judge(want, picture(t, "env="+testenv.Data(t, "env/courtyard.hdr")), golden.Rules{}))
	t.Logf("ssim %.4f", verdict.SSIM)
	if verdict.SSIM < 0.975 {
		t.Errorf("ssim %.4f", verdict.SSIM)
	}
}

func TestThreadsAndAssemblyChangeNoBit(t *testing.T) {
	light := func(threads int) []byte {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(threads))
		c := testenv.Must(Load("", Assign("ibl.cube_size=32"), Assign("ibl.dfg.size=8"), Assign("size=300x100")))
		img := testenv.Must(testenv.Must(new(Renderer).Prepare(t.Context(), c)).Light(t.Context()))
		return testenv.Must(texture.New(texture.Format{Layout: texture.RGBA32F}, []*texture.Image{img})).Levels[0]
	}
	want := light(1)
	if !bytes.Equal(light(7), want) {
		t.Error("seven threads changed the light")
	}
	testenv.Portable(func() {
		if !bytes.Equal(light(2), want) {
			t.Error("the portable path changed the light")
		}
	})
}

func TestSpheresStayRoundAndInTheirCells(t *testing.T) {
	c := Default()
	c.Sweep.Columns, c.Sweep.Rows = 2, 1
	img := picture(t, "sweep.columns=2", "sweep.rows=1", "size=200x300", "env="+Furnace, "ibl.cube_size=32")
	for i, want := range []image.Rectangle{image.Rect(5, 105, 95, 195), image.Rect(105, 105, 195, 195)} {
		var lit image.Rectangle
		for cell, p := c.Sweep.Cells(Size{200, 300}).Region(i), 0; p < 200*300; p++ {
			if pixel := image.Rect(p%200, p/200, p%200+1, p/200+1); pixel.In(cell) && img.Pix[4*p] != 0 {
				lit = lit.Union(pixel)
			}
		}
		if lit != want {
			t.Errorf("sphere %d covers %v, want %v", i, lit, want)
		}
	}
}

// No quarter turn or mirror may take the built-in environment near itself.
func TestTerraceHasNoSymmetry(t *testing.T) {
	const w, h = terraceWidth, terraceHeight
	img := paintTerrace()
	shown := func(x, y int) float32 { return min(img.At((x+2*w)%w, y).Y, 1) }
	for pose := 1; pose < 16; pose++ {
		var difference float32
		for i := 0; i < w*h; i += 7 {
			x, y := i%w, i/w
			if pose&4 != 0 {
				x = w - 1 - x
			}
			if pose&8 != 0 {
				y = h - 1 - y
			}
			difference += vec.Abs(shown(i%w, i/w)-shown(x+pose%4*w/4, y)) * 7 / (w * h)
		}
		if difference < 0.1 {
			t.Errorf("pose %d changes it by only %g", pose, difference)
		}
	}
}
