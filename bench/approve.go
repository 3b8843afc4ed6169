//go:build linux

package main

import (
	"fmt"
	"slices"
)

// approve accepts some of 10,000 pending pictures by name, and all of them. Each turn starts from a fresh run.
func (l *lab) approve() {
	const pending, named = 10_000, 1000
	picture := l.path("small.png")
	l.run(l.regress(), "render", "--scene=floor", "--size=16x16", "-o", picture)
	shots, turns := l.copies(picture, pending), 0
	approving := func(names ...string) func() usage {
		return func() usage {
			turns++
			goldens, dir := l.directory(fmt.Sprint("goldens", turns)), l.path(fmt.Sprint("pending", turns))
			l.runExpecting(1, l.regress(), "compare", goldens, shots, "--pending", dir)
			return l.run(slices.Concat([]string{l.regress(), "approve", "--dir", dir}, names)...)
		}
	}
	var names []string
	for i := range named {
		names = append(names, fmt.Sprint(i*pending/named))
	}
	best := inTurn(min(l.rounds, 2), approving(names...), approving())
	l.ratio("approve 1,000 names of 10,000, wall", milliseconds, best[0].wall, "all", best[1].wall, 1)
}
