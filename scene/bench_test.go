//go:build unix

package scene

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"github.com/regress/regress/internal/stopwatch"
	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/pbr"
)

// BenchmarkSweepFrame does the work of bench/peers/llvmpipe_sweep.c: each pixel takes
// a trilinear fetch from a 256 cube, never at a whole level, a bilinear one
// from a 128 table, harmonics, and an sRGB encode.
func BenchmarkSweepFrame(b *testing.B) {
	c := Default()
	c.Size, c.Samples = Size{1728, 576}, 1
	c.Engine.Cube = pbr.Cube{Size: 256, Levels: 9, Bake: pbr.MapLinear}
	c.Engine.Read, c.Engine.DFG.Size, c.Engine.Diffuse = pbr.MapLinear, 128, pbr.DiffuseHarmonics
	c.Engine.Bend = pbr.NoBend
	c.Sweep.Roughness = [2]float32{0.1 / 8, 5.1 / 8} // levels 0.1 to 5.1
	c.Sweep.Metallic = [2]float32{0.999, 0}          // pure metal would skip the harmonics
	frame, err := new(Renderer).Prepare(b.Context(), c)
	if err != nil {
		b.Fatal(err)
	}
	img, err := frame.Picture(b.Context())
	b.ReportAllocs()
	var best stopwatch.Best
	for err == nil && b.Loop() {
		best.Time(func() { err = frame.drawInto(b.Context(), img) })
	}
	best.Report(b)
	if err != nil {
		b.Fatal(err)
	}
	const released = "5254d67d78d48c5e"
	if digest := fmt.Sprintf("%.8x", sha256.Sum256(img.Pix)); digest != released {
		b.Errorf("the picture's digest is %s, but the first release's was %s", digest, released)
	}
}

// BenchmarkRender is all of regress render but the PNG, with nothing cached.
func BenchmarkRender(b *testing.B) {
	for b.Loop() {
		if _, err := Render(b.Context(), Default()); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkBake is regress bake --engine filament, but for its files.
func BenchmarkBake(b *testing.B) {
	c := testenv.Must(Load("", Set("engine", "filament"), Set("env", testenv.Data(b, "env/courtyard.hdr"))))
	for b.Loop() {
		testenv.Must(new(Renderer).Bake(b.Context(), c))
	}
}
