//go:build linux

package main

import (
	"fmt"
	"slices"
)

// neon counts the instructions of small frames on an emulated arm64. That says nothing certain
// about speed, so it has no target.
func (l *lab) neon() {
	plugin := l.built("count.so", "cc", "-O2", "-shared", "-fPIC", "bench/peers/count_instructions.c")
	for _, frame := range [][]string{
		{"scene=sweep", "size=864x288", "ibl.cube_size=32", "ibl.levels=4", "ibl.dfg.size=16", "sweep.segments=32"},
		{"scene=floor", "size=640x360"},
	} {
		count := func(tags string) (millions float64, digest string) {
			build := []string{"env", "GOARCH=arm64", "go", "build", "-C", "bench/frame", "-tags=" + tags}
			program := l.built("frame.arm64"+tags, build...)
			run := func(frames string) usage {
				emulator := []string{"env", "GOGC=off", "GOMAXPROCS=1", "qemu-aarch64", "-plugin", plugin}
				return l.run(slices.Concat(emulator, []string{program, "-n", frames, "samples=1"}, frame)...)
			}
			one, five := run("1"), run("5") // the difference leaves out all but warm frames
			const counted = `instructions (\d+)`
			return (l.number(five, counted) - l.number(one, counted)) / 4e6, l.find(five, `digest (\S+)`)
		}
		vector, digest := count("")
		portable, portableDigest := count("noasm")
		if digest != portableDigest {
			l.check(fmt.Errorf("%v: NEON and portable code draw different pictures", frame))
		}
		fmt.Printf(rowForm, "NEON instructions, "+frame[0], million.format(vector), "portable arm64",
			million.format(portable), fmt.Sprintf("%.3gx", vector/portable), "", "")
	}
}
