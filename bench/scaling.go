//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// scaling times whole processes. Their bake is tiny, so that it hides no growth.
func (l *lab) scaling() {
	render := func(flag string) func() usage {
		return l.whole(0, l.regress(), "render", "-o", l.path("x.png"),
			"--set=ibl.cube_size=32", "--set=ibl.levels=4", flag)
	}
	l.tenfold("pixels", render("--size=1728x576"), render("--size=5464x1821"))
	l.tenfold("triangles", render("--set=sweep.segments=64"), render("--set=sweep.segments=200"))
	l.tenfold("cases", l.whole(0, l.regress(), "check", l.suite(10)), l.whole(0, l.regress(), "check", l.suite(100)))
}

func (l *lab) tenfold(what string, usual, large func() usage) {
	best := inTurn(min(l.rounds, 3), usual, large)
	l.ratio("ten times the "+what+", CPU", milliseconds, best[1].cpu, "the usual", best[0].cpu, 10)
	l.ratio("  peak memory", megabytes, best[1].peak, "the usual", best[0].peak, 10)
}

// suite writes that many sweeps, each of its own colour, with their goldens.
func (l *lab) suite(cases int) string {
	dir := l.directory(fmt.Sprint("suite", cases))
	for i := range cases {
		const template = "version = 1\n[sweep]\nbase_color = '#e0b0%02x'\n[ibl]\ncube_size = 32\nlevels = 4\n"
		text := fmt.Appendf(nil, template, i)
		l.check(os.WriteFile(filepath.Join(dir, fmt.Sprint(i, ".toml")), text, 0o666))
	}
	l.run(l.regress(), "check", dir, "--update")
	return dir
}

func (l *lab) directory(name string) string {
	l.check(os.Mkdir(l.path(name), 0o777))
	return l.path(name)
}

func (l *lab) eightK() {
	for _, size := range []string{"7680x2560", "7680x4320"} {
		used := l.run(l.regress(), "render", "--size", size, "-o", l.path("x.png"))
		l.limit("a sweep of "+size+", peak memory", megabytes, used.peak, 1000)
	}
	used := l.run(l.regress(), "render", "--size=7680x4320", "-o", l.path("x.exr"))
	l.limit("  as 32-bit floats", megabytes, used.peak, 1000)
}

// pairs compares directories in which every pair fails, which is the most that a report has to show.
func (l *lab) pairs() {
	const flat = 1.25 // the collector's timing moves a peak by about this much
	golden, actual := l.differingPair("864x288")
	compare := func(n int) []string {
		return []string{l.regress(), "compare", l.copies(golden, n), l.copies(actual, n)}
	}
	few, many := compare(100), compare(1000)
	peak := func(c []string, flags ...string) float64 { return l.runExpecting(1, slices.Concat(c, flags)...).peak }
	l.ratio("compare 1,000 pairs, peak memory", megabytes, peak(many), "100 pairs", peak(few), flat)
	l.ratio("  with --report", megabytes, peak(many, "--report", l.path("many")),
		"100 pairs", peak(few, "--report", l.path("few")), flat)
}

func (l *lab) copies(picture string, n int) string {
	dir := l.directory(fmt.Sprint(n, "-", filepath.Base(picture)))
	for i := range n {
		l.check(os.Link(picture, filepath.Join(dir, fmt.Sprint(i, ".png"))))
	}
	return dir
}
