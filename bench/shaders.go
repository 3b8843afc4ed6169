//go:build linux

package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// engineShader returns a part, for one of the programs of three.js and Babylon.js.
func engineShader(name string) func(*lab) {
	return func(l *lab) {
		data := os.Getenv("REGRESS_DATA")
		if data == "" {
			l.check(errors.New("the engines' shaders are in the folder that REGRESS_DATA names"))
		}
		ours, theirs := l.program(checkout, "bench/shader"), l.llvmpipe("shader")
		dir, picture, frames := l.path(name), l.path(name+".ppm"), fmt.Sprint(min(l.frames, 5))
		l.run(ours, "-prepare", filepath.Join(data, "shaders/engines", name), dir)
		l.run(theirs, dir, "1", picture)
		l.run(ours, "-n=1", "-like", picture, dir)

		warm := func(command ...string) func() usage {
			return func() usage { return usage{cpu: l.number(l.run(command...), `cpu_ms (\S+)`)} }
		}
		best := inTurn(l.rounds,
			l.whole(0, ours, "-n=1", dir), l.whole(0, ours, "-n=1", "-glsl", dir), l.whole(0, theirs, dir, "1"),
			warm(ours, "-n="+frames, dir), warm(ours, "-n="+frames, "-sanitize", dir), warm(theirs, dir, frames))
		l.ratio(name+", first frame, CPU", milliseconds, best[0].cpu, "llvmpipe", best[2].cpu, 0.3)
		l.aside("  from GLSL", best[1].cpu, best[2].cpu)
		l.ratio(name+", warm frame, CPU", milliseconds, best[3].cpu, "llvmpipe", best[5].cpu, 1.5)
		l.aside("  with the sanitizer", best[4].cpu, best[5].cpu)
	}
}
