//go:build linux

// Frame times a warm frame on one thread, for a case that is given as KEY=VALUE. It prints the best CPU
// milliseconds, a digest of the picture, and the pixels of the picture that are not black.
//
// It is also built against the first release, and so can use only what that had.
package main

import (
	"context"
	"crypto/sha256"
	"flag"
	"fmt"
	"image"
	"log"
	"runtime"
	"slices"
	"time"

	"github.com/regress/regress/internal/stopwatch"
	"github.com/regress/regress/scene"
)

func main() {
	log.SetFlags(0)
	frames := flag.Int("n", 20, "how many frames to draw")
	patience := flag.Duration("within", time.Hour, "start no frame after this long")
	flag.Parse()
	var overrides []scene.Override
	for _, assignment := range flag.Args() {
		overrides = append(overrides, scene.Assign(assignment))
	}
	ctx := context.Background()
	frame := must(new(scene.Renderer).Prepare(ctx, must(scene.Load("", overrides...))))

	runtime.GOMAXPROCS(1)
	var best stopwatch.Best
	var picture *image.NRGBA
	for i, start := 0, time.Now(); i == 0 || i < *frames && time.Since(start) < *patience; i++ {
		best.Time(func() { picture = must(frame.Picture(ctx)) })
	}
	lit := 0
	for pixel := range slices.Chunk(picture.Pix, 4) {
		if [3]byte(pixel) != [3]byte{} {
			lit++
		}
	}
	fmt.Printf("cpu_ms %.2f\ndigest %x\npixels %d\n", best.CPU, sha256.Sum256(picture.Pix), lit)
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
