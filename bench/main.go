//go:build linux

// Bench runs each benchmark beside its peer, and prints each figure beside its target.
// It exits with 1 if any is missed. Run it from the root of the checkout, as bench/run does.
//
// The peers need a C compiler, npm, and Debian's libegl-dev, libopengl-dev, libgl-dev,
// libegl-mesa0, libgl1-mesa-dri, libfilament-tools and python3-opencv.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"slices"
)

type part struct {
	name string
	run  func(*lab)
}

var parts = []part{
	{"sweep", (*lab).sweep}, {"model", (*lab).model}, {"process", (*lab).process}, {"golden", (*lab).golden},
	{"bake", (*lab).bake}, {"ssim", (*lab).ssim}, {"compare", (*lab).compare},
	{"scaling", (*lab).scaling}, {"8k", (*lab).eightK}, {"pairs", (*lab).pairs}, {"approve", (*lab).approve},
}

func main() {
	log.SetFlags(0)
	rounds := flag.Int("rounds", 5, "how many turns each program takes")
	flag.Parse()
	var names []string
	for _, p := range parts {
		names = append(names, p.name)
	}
	if *rounds < 1 || slices.ContainsFunc(flag.Args(), func(name string) bool { return !slices.Contains(names, name) }) {
		log.Fatalf("usage: bench/run [-rounds N] [PART...], with parts from %v", names)
	}
	dir, err := os.MkdirTemp("", "bench")
	if err != nil {
		log.Fatal(err)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	l := &lab{ctx: ctx, dir: dir, rounds: *rounds}
	fmt.Printf(rowForm, "", "ours", "", "beside", "figure", "at most", "")
	for _, p := range parts {
		if flag.NArg() == 0 || slices.Contains(flag.Args(), p.name) {
			p.run(l)
		}
	}
	if l.check(os.RemoveAll(dir)); l.missed {
		os.Exit(1)
	}
}
