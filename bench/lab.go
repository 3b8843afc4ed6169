//go:build linux

package main

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"strconv"
	"syscall"
	"time"
)

// A lab builds and runs programs in a temporary directory. Any failure ends the process.
type lab struct {
	ctx    context.Context
	dir    string
	rounds int
	frames int  // in each round
	missed bool // some target
}

func (l *lab) check(err error) {
	if err != nil {
		os.RemoveAll(l.dir)
		log.Fatal(err)
	}
}

func (l *lab) path(name string) string { return filepath.Join(l.dir, name) }

// A usage is what a process took, and what it printed.
type usage struct {
	cpu, wall float64 // in milliseconds
	peak      float64 // resident megabytes
	output    []byte
}

func (l *lab) run(c ...string) usage { return l.runExpecting(0, c...) }

func (l *lab) runExpecting(status int, c ...string) usage {
	l.forgetPeak()
	var output bytes.Buffer
	process := exec.CommandContext(l.ctx, c[0], c[1:]...)
	process.Stdout, process.Stderr = &output, &output
	process.Env = append(os.Environ(), "MESA_SHADER_CACHE_DISABLE=true", "LP_NUM_THREADS=1")
	start := time.Now()
	err := process.Run()
	wall, state := time.Since(start), process.ProcessState
	if state.ExitCode() != status {
		l.check(fmt.Errorf("%v should exit with %d: %v\n%s", c, status, err, &output))
	}
	kibibytes := state.SysUsage().(*syscall.Rusage).Maxrss
	return usage{
		cpu: 1000 * (state.UserTime() + state.SystemTime()).Seconds(), wall: 1000 * wall.Seconds(),
		peak: float64(kibibytes) * 1024 / 1e6, output: output.Bytes(),
	}
}

// forgetPeak resets this process's peak memory, which Linux would count as each child's too.
func (l *lab) forgetPeak() {
	const resetPeak = "5" // see proc_pid_clear_refs(5)
	debug.FreeOSMemory()
	l.check(os.WriteFile("/proc/self/clear_refs", []byte(resetPeak), 0))
}

// find returns what the pattern's first group finds in a process's output.
func (l *lab) find(u usage, pattern string) string {
	match := regexp.MustCompile(pattern).FindSubmatch(u.output)
	if match == nil {
		l.check(fmt.Errorf("%q is not in:\n%s", pattern, u.output))
	}
	return string(match[1])
}

func (l *lab) number(u usage, pattern string) float64 {
	x, err := strconv.ParseFloat(l.find(u, pattern), 64)
	l.check(err)
	return x
}

// inTurn returns the best of each measurement. They take turns, so that a busy machine slows them alike.
func inTurn(rounds int, measurements ...func() usage) []usage {
	best := make([]usage, len(measurements))
	for round := range rounds {
		for i, measure := range measurements {
			u := measure()
			if round > 0 {
				old := best[i]
				u = usage{cpu: min(u.cpu, old.cpu), wall: min(u.wall, old.wall), peak: min(u.peak, old.peak)}
			}
			best[i] = u
		}
	}
	return best
}

// whole measures a process from start to end.
func (l *lab) whole(status int, c ...string) func() usage {
	return func() usage { return l.runExpecting(status, c...) }
}

// benchmark measures the best iteration of a Go benchmark.
func (l *lab) benchmark(tests, name string, threads int) func() usage {
	return func() usage {
		u := l.run(tests, "-test.run=^$", "-test.bench="+name, fmt.Sprintf("-test.benchtime=%dx", l.frames),
			fmt.Sprint("-test.cpu=", threads))
		return usage{cpu: l.number(u, `(\S+) best-cpu-ms`), wall: l.number(u, `(\S+) best-wall-ms`)}
	}
}

// built returns the path of a program, which it builds the first time by a command that takes -o last.
func (l *lab) built(name string, build ...string) string {
	if _, err := os.Stat(l.path(name)); err != nil {
		l.run(append(build, "-o", l.path(name))...)
	}
	return l.path(name)
}

// checkout is the tree of today's source.
const checkout = "."

func (l *lab) program(tree, dir string) string {
	name := filepath.Base(dir) + filepath.Base(tree) + "program"
	return l.built(name, "go", "build", "-C", filepath.Join(tree, dir), "-trimpath")
}

func (l *lab) regress() string { return l.program(checkout, "cmd/regress") }

func (l *lab) tests(tree, dir, tags string) string {
	name := dir + tags + filepath.Base(tree) + "test"
	return l.built(name, "go", "test", "-C", filepath.Join(tree, dir), "-c", "-trimpath", "-tags="+tags)
}

func (l *lab) llvmpipe(work string) string {
	return l.built("llvmpipe_"+work, "cc", "-O2", "bench/peers/llvmpipe_"+work+".c", "-lEGL", "-lOpenGL", "-lm")
}
