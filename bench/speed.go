//go:build linux

package main

import (
	"errors"
	"math/rand/v2"
	"path/filepath"
	"slices"

	"github.com/regress/regress/golden"
	"github.com/regress/regress/internal/change/slip"
)

func (l *lab) process() {
	best := inTurn(2*l.rounds, l.whole(0, l.regress(), "render", "-o", l.path("x.png")), func() usage {
		return usage{cpu: l.number(l.run(l.llvmpipe("sweep"), "-n", "0"), `first_frame_cpu_ms (\S+)`)}
	})
	l.ratio("render, whole process, CPU", milliseconds, best[0].cpu, "llvmpipe's first", best[1].cpu, 2)
}

func (l *lab) golden() {
	best := inTurn(l.rounds, l.whole(0, "env", "-C", "golden", "GOMAXPROCS=2", l.tests(checkout, "golden", "")))
	l.limit("go test ./golden, wall", milliseconds, best[0].wall, 5000)
}

// diagnose times whole processes, on three.js's pictures of the sweep.
func (l *lab) diagnose() {
	const golden, shot = "testdata/shots/three/terrace/healthy.png", "testdata/shots/three/terrace/max-lod-zero.png"
	best := inTurn(l.rounds,
		l.whole(1, l.regress(), "diagnose", shot), l.whole(1, l.regress(), "diagnose", shot, "--golden", golden))
	l.limit("diagnose a sweep, wall", milliseconds, best[0].wall, 2000)
	l.limit("  beside its golden", milliseconds, best[1].wall, 2000)
}

func (l *lab) bake() {
	panorama := l.path("terrace.hdr")
	l.run(l.regress(), "convert", "builtin:terrace", panorama)
	best := inTurn(min(l.rounds, 3),
		l.whole(0, l.regress(), "bake", panorama, "--engine=filament", "--face-size=256", "-o", l.path("terrace.ktx2")),
		l.whole(0, "cmgen", "-q", "-s", "256", "-f", "hdr", "--ibl-ld="+l.path("cmgen"), panorama))
	l.ratio("bake, CPU", milliseconds, best[0].cpu, "cmgen", best[1].cpu, 0.05)
}

func (l *lab) ssim() {
	best := inTurn(l.rounds, l.benchmark(l.tests(checkout, "metric", ""), "^Benchmark1080p$/^SSIM$", 1), func() usage {
		return usage{cpu: l.number(l.run("/usr/bin/python3", "bench/peers/ssim_opencv.py"), `cpu_ms (\S+)`)}
	})
	l.ratio("SSIM at 1080p, CPU", milliseconds, best[0].cpu, "OpenCV", best[1].cpu, 0.2)
}

func (l *lab) compare() {
	l.run("npm", "install", "--prefix", l.dir, "odiff-bin@4.5.0")
	odiff, _ := filepath.Glob(l.path("node_modules/@odiff/*/odiff")) // the native program, without Node's start-up
	if len(odiff) == 0 {
		l.check(errors.New("odiff has no program for this machine"))
	}
	const odiffDiffers = 22
	want, unexplained := l.differingPair("1920x1080")
	race := func(cause, got string) {
		ours, theirs := l.whole(1, l.regress(), "compare", want, got), l.whole(odiffDiffers, odiff[0], want, got)
		best := inTurn(6*l.rounds, ours, theirs)
		l.ratio("compare at 1080p, "+cause+", wall", milliseconds, best[0].wall, "odiff", best[1].wall, 1.5)
	}
	race("unknown", unexplained)
	// These causes take the longest to find.
	for _, cause := range []string{"shifted", "resized", "blurrier"} {
		race(cause, l.slipped(want, cause))
	}
}

// slipped saves a picture with a slip laid over it.
func (l *lab) slipped(file, cause string) string {
	picture, err := golden.Load(file)
	l.check(err)
	slips := slip.All(rand.New(rand.NewPCG(1, 1)))
	one := slips[slices.IndexFunc(slips, func(s slip.Slip) bool { return s.Name == cause })]
	out := l.path(cause + ".png")
	l.check(golden.Save(out, one.Apply(slip.Straight(picture))))
	return out
}

// differingPair draws two pictures that differ everywhere, so that nothing can be skipped.
func (l *lab) differingPair(size string) (golden, actual string) {
	golden, actual = l.path(size+".golden.png"), l.path(size+".png")
	l.run(l.regress(), "render", "--size", size, "--sky", "-o", golden)
	l.run(l.regress(), "render", "--size", size, "--sky", "--fault=env-rotated", "-o", actual)
	return golden, actual
}
