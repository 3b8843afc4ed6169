//go:build linux

// Shader times one of the engines' programs on one thread, at 1024 x 1024 with 8-bit textures of 256 x 256.
// It prints the best CPU milliseconds of a frame.
//
//	shader -prepare $REGRESS_DATA/shaders/engines/three-ibl DIR
//	shader [-n FRAMES] [-glsl] [-sanitize] [-like PICTURE.ppm] DIR
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"runtime/pprof"

	"github.com/regress/regress/internal/engineshader"
	"github.com/regress/regress/internal/stopwatch"
	"github.com/regress/regress/raster"
	"github.com/regress/regress/shader"
	"github.com/regress/regress/texture"
)

const side = 1024

func main() {
	log.SetFlags(0)
	source := flag.String("prepare", "", "fill the folder from this program's files, and draw nothing")
	frames := flag.Int("n", 20, "how many frames to draw")
	fromGLSL := flag.Bool("glsl", false, "compile the GLSL, and do not read the SPIR-V")
	sanitize := flag.Bool("sanitize", false, "turn the sanitizer on")
	like := flag.String("like", "", "fail unless the picture agrees with this one of llvmpipe's")
	profile := flag.String("cpuprofile", "", "write a profile to this file")
	flag.Parse()
	dir := flag.Arg(0)
	if *source != "" {
		prepare(*source, dir)
		return
	}
	runtime.GOMAXPROCS(1)
	if *profile != "" {
		check(pprof.StartCPUProfile(must(os.Create(*profile))))
		defer pprof.StopCPUProfile()
	}
	options := shader.Options{Dialect: shader.OpenGL}
	if *sanitize {
		options.Sanitizer = new(shader.Sanitizer)
	}
	scene := must(engineshader.Load(filepath.Join(dir, "shader")))
	draws := []raster.Draw{must(scene.Draw(link(dir, *fromGLSL, options), readTextures(dir, scene)))}

	picture := stored(texture.RGBA8, side, 1, make([]byte, 4*side*side))
	colour := raster.Attachment{Surfaces: []texture.Surface{picture.Surface(0, 0)}, Clear: new([4]uint32)}
	target := raster.Target{Width: side, Height: side, Colors: []raster.Attachment{colour}}
	var renderer raster.Renderer
	var best stopwatch.Best
	for range *frames {
		best.Time(func() { check(renderer.Render(context.Background(), target, draws)) })
	}
	fmt.Printf("cpu_ms %.2f\n", best.CPU)
	if *like != "" {
		checkAgreement(picture.Levels[0], must(os.ReadFile(*like)))
	}
}

func link(dir string, fromGLSL bool, options shader.Options) *shader.Program {
	load := func(name string, stage shader.Stage) shader.Shader {
		if !fromGLSL {
			name += ".spv"
		}
		source := shader.Source{Stage: stage, Dialect: options.Dialect}
		return shader.Shader{Module: must(shader.Load(context.Background(), filepath.Join(dir, name), source))}
	}
	return must(shader.Link(load("shader.vert", shader.Vertex), load("shader.frag", shader.Fragment), options))
}

// checkAgreement allows for llvmpipe's filter weights, which have eight bits.
func checkAgreement(rgba, ppm []byte) {
	const codes, share = 3, 0.99
	rgb, near := ppm[len(ppm)-3*side*side:], 0
	for i, theirs := range rgb {
		difference := int(rgba[i/3*4+i%3]) - int(theirs)
		if max(difference, -difference) <= codes {
			near++
		}
	}
	agreeing := float64(near) / float64(len(rgb))
	fmt.Printf("agreeing %.4f\n", agreeing)
	if agreeing < share {
		log.Fatalf("only %.1f%% of the values are within %d codes of llvmpipe's", 100*agreeing, codes)
	}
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
