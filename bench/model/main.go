//go:build linux

// Model makes a textured glTF model, and times a warm frame of it beside llvmpipe, on one
// thread each. It prints our best CPU milliseconds, theirs, and the percentage of values on
// which the pictures agree. It fails if that is low.
package main

import (
	"context"
	"flag"
	"fmt"
	"image"
	"log"
	"path/filepath"
	"runtime"

	"github.com/regress/regress/internal/stopwatch"
	"github.com/regress/regress/pbr"
	"github.com/regress/regress/scene"
	"github.com/regress/regress/texture"
)

const width, height = 1280, 720

var (
	frames = flag.Int("n", 20, "how many frames to time")
	unlit  = flag.Bool("unlit", false, "draw the texture alone")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if flag.NArg() != 2 {
		log.Fatal("usage: model [-n FRAMES] [-unlit] LLVMPIPE_MODEL DIR")
	}
	ctx, peer, dir := context.Background(), flag.Arg(0), flag.Arg(1)
	m, colours, renderer := newMesh(), newMap(), new(scene.Renderer)
	c := scene.Default()
	c.Model, c.Size, c.Samples = writeGLTF(dir, m, colours, !*unlit), scene.Size{Width: width, Height: height}, 1
	c.Engine = pbr.Engine{Cube: pbr.Cube{Size: 256, Levels: 6}, ReadPower: 1, DFG: pbr.Table{Size: 128}, BlendF0: true}
	frame := must(renderer.Prepare(ctx, c))
	theirTime, theirs := runPeer(peer, dir, peerInput(c, m, colours, must(renderer.Environment(ctx, c)), !*unlit))

	runtime.GOMAXPROCS(1)
	ours, best := must(frame.Picture(ctx)), stopwatch.Best{}
	for range *frames {
		best.Time(func() { ours = must(frame.Picture(ctx)) })
	}
	check(texture.Save(filepath.Join(dir, "regress.png"), texture.FromImage(ours)))
	check(texture.Save(filepath.Join(dir, "llvmpipe.png"), texture.FromImage(theirs)))
	share := agreement(ours, theirs)
	if share < leastAgreement {
		log.Fatalf("the pictures in %s disagree: only %.2f%% of their values are within %d codes",
			dir, 100*share, tolerance)
	}
	fmt.Printf("regress_cpu_ms %.2f\nllvmpipe_cpu_ms %.2f\nagreement %.3f%%\n", best.CPU, theirTime, 100*share)
}

// llvmpipe approximates the sRGB curve and the level of detail.
const tolerance, leastAgreement = 2, 0.999

// agreement returns the share of colour values that are within the tolerance.
func agreement(a, b *image.NRGBA) float64 {
	near := 0
	for i, code := range a.Pix {
		if i%4 != 3 && max(code, b.Pix[i])-min(code, b.Pix[i]) <= tolerance {
			near++
		}
	}
	return float64(near) / (3 * width * height)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
