//go:build linux

package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/regress/regress/golden"
	"github.com/regress/regress/internal/change/slip"
)

// A target is how a frame must compare with its two peers.
type target struct {
	ofLlvmpipe float64 // the most time, as a multiple of llvmpipe's
	speedUp    float64 // the least speed, as a multiple of the release's
}

// frameRows prints a frame's CPU time beside each peer's.
func (l *lab) frameRows(work string, ours, llvmpipe, released float64, t target) {
	l.ratio(work+", CPU", milliseconds, ours, "llvmpipe", llvmpipe, t.ofLlvmpipe)
	l.speedUp(ours, releaseCommit, released, t.speedUp)
}

func (l *lab) samePicture(work string, same bool) {
	if !same {
		l.check(fmt.Errorf("%s: the picture is not that of %s", work, releaseCommit))
	}
}

// sweepBenchmark fails unless it draws the release's picture.
const sweepBenchmark = "^BenchmarkSweepFrame$"

func (l *lab) sweepWith(work, tags string, t target) {
	best := inTurn(l.rounds,
		l.benchmark(l.tests(checkout, "scene", tags), sweepBenchmark, 1),
		func() usage {
			return usage{cpu: l.number(l.run(l.llvmpipe("sweep"), "-n", fmt.Sprint(l.frames)), `warm_cpu_ms (\S+)`)}
		},
		l.benchmark(l.tests(l.release(), "scene", tags), sweepBenchmark, 1))
	l.frameRows(work, best[0].cpu, best[1].cpu, best[2].cpu, t)
}

func (l *lab) sweep() { l.sweepWith("warm sweep frame", "", target{0.19, 1.25}) }
func (l *lab) noasm() { l.sweepWith("sweep under noasm", "noasm", target{0.8, 1}) }

func (l *lab) threads() {
	tests := l.tests(checkout, "scene", "")
	best := inTurn(l.rounds, l.benchmark(tests, sweepBenchmark, 2), l.benchmark(tests, sweepBenchmark, 1))
	l.ratio("sweep on two threads, wall", milliseconds, best[0].wall, "one thread", best[1].wall, 0.6)
}

// model returns a part. Its program times llvmpipe too, and fails unless their pictures agree.
func model(shading string, t target) func(*lab) {
	return func(l *lab) {
		var last usage
		measure := func(tree, out string) func() usage {
			return func() usage {
				last = l.run(l.program(tree, "bench/model"), fmt.Sprint("-n=", l.frames),
					fmt.Sprint("-unlit=", shading == "unlit"), l.llvmpipe("model"), l.path(out))
				return usage{cpu: l.number(last, `regress_cpu_ms (\S+)`)}
			}
		}
		theirs := func() usage { return usage{cpu: l.number(last, `llvmpipe_cpu_ms (\S+)`)} }
		best := inTurn(l.rounds, measure(checkout, "rings"), theirs, measure(l.release(), "released-rings"))
		work := "textured model, " + shading
		l.samePicture(work, bytes.Equal(l.pixels("rings/regress.png"), l.pixels("released-rings/regress.png")))
		l.frameRows(work, best[0].cpu, best[1].cpu, best[2].cpu, t)
	}
}

func (l *lab) pixels(file string) []byte {
	picture, err := golden.Load(l.path(file))
	l.check(err)
	return slip.Straight(picture).Pix
}

var floorCase = []string{"scene=floor", "size=1920x1080", "samples=1"}

// floor returns a part, for some settings and the nearest state of llvmpipe_floor.c. That program's
// camera sees less floor, so its time is scaled to as many covered pixels.
func floor(name, state string, t target, settings ...string) func(*lab) {
	return func(l *lab) {
		covered := l.number(l.drawFrames(checkout, 1, floorCase), `pixels (\S+)`)
		digests := map[string]string{}
		measure := func(tree string) func() usage {
			return func() usage {
				u := l.drawFrames(tree, l.frames, slices.Concat(floorCase, settings))
				digests[tree] = l.find(u, `digest (\S+)`)
				return usage{cpu: l.number(u, `cpu_ms (\S+)`)}
			}
		}
		best := inTurn(l.rounds, measure(checkout), func() usage {
			u := l.run(l.llvmpipe("floor"), state, fmt.Sprint(min(l.frames, 5)))
			return usage{cpu: l.number(u, `cpu_ms (\S+)`) * covered / l.number(u, `pixels (\S+)`)}
		}, measure(l.release()))
		l.samePicture("floor, "+name, digests[checkout] == digests[l.release()])
		l.frameRows("floor, "+name, best[0].cpu, best[1].cpu, best[2].cpu, t)
	}
}

// drawFrames stops early where they are slow, as some of the release's take seconds.
func (l *lab) drawFrames(tree string, frames int, settings []string) usage {
	command := []string{l.program(tree, "bench/frame"), fmt.Sprint("-n=", frames), "-within=1s"}
	return l.run(append(command, settings...)...)
}

const releaseCommit = "6fe3614"

// release returns a folder with the first release, from git's history, and today's bench/frame.
func (l *lab) release() string {
	tree := l.path(releaseCommit)
	if os.Mkdir(tree, 0o777) == nil {
		l.run("git", "archive", "-o", tree+".tar", releaseCommit)
		l.run("tar", "-xf", tree+".tar", "-C", tree)
		l.check(os.CopyFS(filepath.Join(tree, "bench/frame"), os.DirFS("bench/frame")))
	}
	return tree
}
