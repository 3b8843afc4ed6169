//go:build linux

package main

// exr compares two 8K renders that differ everywhere, stored as halves and as floats.
func (l *lab) exr() {
	render := func(name string, flags ...string) (halves, floats string) {
		halves, floats = l.path(name+".half.exr"), l.path(name+".exr")
		l.run(append([]string{l.regress(), "render", "--size=7680x4320", "--sky", "-o", floats}, flags...)...)
		l.run(l.regress(), "convert", floats, halves, "--format=rgba16f")
		return halves, floats
	}
	goldenHalves, goldenFloats := render("golden")
	halves, floats := render("turned", "--fault=env-rotated")
	best := inTurn(min(l.rounds, 2),
		l.whole(1, l.regress(), "compare", goldenHalves, halves),
		l.whole(1, l.regress(), "compare", goldenFloats, floats))
	for i, storage := range []string{"halves", "floats"} {
		l.limit("compare 8K OpenEXR "+storage+", CPU", milliseconds, best[i].cpu, 5000)
		l.limit("  peak memory", megabytes, best[i].peak, 1500)
	}
}
