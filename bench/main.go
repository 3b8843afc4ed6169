//go:build linux

// Bench runs each benchmark beside its peer, and prints each figure beside its target.
// It exits with 1 if any is missed. Run it from the root of the checkout, as bench/run does.
//
// The peers need a C compiler, npm, and Debian's libegl-dev, libopengl-dev, libgl-dev,
// libegl-mesa0, libgl1-mesa-dri, libfilament-tools, python3-opencv and qemu-user.
// Frames are also timed beside the first release, which is built from git's history.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"strings"
)

type part struct {
	name string
	run  func(*lab)
}

func (p part) String() string { return p.name }

var parts = []part{
	{"sweep", (*lab).sweep}, {"noasm", (*lab).noasm}, {"threads", (*lab).threads},
	{"model-lit", model("lit", target{0.4, 1.3})},
	{"model-unlit", model("unlit", target{0.6, 1.3})},
	{"floor-trilinear", floor("trilinear", "trilinear", target{0.65, 1.4})},
	{"floor-nearest", floor("nearest", "nearest", target{2, 20},
		"sampler.material.min=nearest", "sampler.material.mag=nearest", "sampler.material.mip=nearest")},
	{"floor-border", floor("border", "border", target{2, 18}, "sampler.material.address_u=border")},
	{"floor-anisotropy", floor("anisotropy 16", "anisotropic", target{1, 10}, "sampler.material.max_anisotropy=16")},
	{"floor-quirk", floor("amd-mip-plateaus", "trilinear", target{3, 16}, "quirks=amd-mip-plateaus")},
	{"floor-nvidia", floor("nvidia", "trilinear", target{5, 35}, "profile=nvidia")},
	{"shader-three-ibl", engineShader("three-ibl")}, {"shader-babylon-ibl", engineShader("babylon-ibl")},
	{"shader-three-full", engineShader("three-full")}, {"shader-babylon-full", engineShader("babylon-full")},
	{"neon", (*lab).neon}, {"textures", (*lab).textures},
	{"process", (*lab).process}, {"golden", (*lab).golden},
	{"bake", (*lab).bake}, {"ssim", (*lab).ssim}, {"compare", (*lab).compare}, {"exr", (*lab).exr},
	{"diagnose", (*lab).diagnose},
	{"scaling", (*lab).scaling}, {"8k", (*lab).eightK}, {"pairs", (*lab).pairs}, {"approve", (*lab).approve},
}

func main() {
	log.SetFlags(0)
	rounds := flag.Int("rounds", 5, "how many turns each program takes")
	frames := flag.Int("frames", 20, "how many frames it draws in a turn")
	flag.Parse()
	chosen := choose(flag.Args())
	if *rounds < 1 || *frames < 1 || chosen == nil {
		log.Fatalf("usage: bench/run [-rounds N] [-frames N] [PART...], with parts from %v", parts)
	}
	dir, err := os.MkdirTemp("", "bench")
	if err != nil {
		log.Fatal(err)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	l := &lab{ctx: ctx, dir: dir, rounds: *rounds, frames: *frames}
	fmt.Printf(rowForm, "", "ours", "", "beside", "figure", "target", "")
	for _, p := range chosen {
		p.run(l)
	}
	l.check(os.RemoveAll(dir))
	if l.missed {
		os.Exit(1)
	}
}

// choose returns the parts with those names, or nil if one has none. A name such as floor is all that start with it.
func choose(names []string) (chosen []part) {
	if len(names) == 0 {
		return parts
	}
	for _, name := range names {
		before := len(chosen)
		for _, p := range parts {
			if p.name == name || strings.HasPrefix(p.name, name+"-") {
				chosen = append(chosen, p)
			}
		}
		if len(chosen) == before {
			return nil
		}
	}
	return chosen
}
