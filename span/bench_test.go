package span

import (
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/regress/regress/internal/simd"
	"github.com/regress/regress/internal/testenv"
)

// BenchmarkOperations reports each set's best time for an operation on full spans, taking the sets in turn.
func BenchmarkOperations(b *testing.B) {
	v := &new(Stack).spans
	runs := map[string]func(){}
	for name, op := range operations {
		runs[name] = func() { op.run((*operands)(v[:])) }
	}
	for name, op := range intOperations {
		runs["Int/"+name] = func() { op.run(v[0].AsInt(), v[1].AsInt(), v[2].AsInt()) }
	}
	runs["DDX"], runs["DDY"] = func() { v[0].DDX(&v[1]) }, func() { v[0].DDY(&v[1]) }
	runs["DDXFine"], runs["DDYFine"] = func() { v[0].DDXFine(&v[1]) }, func() { v[0].DDYFine(&v[1]) }
	for name, f := range elementaries {
		runs[name] = func() { f.run(&v[0], &v[1], &v[2]) }
	}
	for _, name := range slices.Sorted(maps.Keys(runs)) {
		b.Run(name, func(b *testing.B) {
			const repeats = 100
			best := map[simd.Set]time.Duration{}
			for b.Loop() {
				for set := range testenv.Sets() {
					for k := range len(operands{}) {
						v[k].Set(0.9).Values(Width)
					}
					start := time.Now()
					for range repeats {
						runs[name]()
					}
					if took := time.Since(start); best[set] == 0 || took < best[set] {
						best[set] = took
					}
				}
			}
			for set, took := range best {
				b.ReportMetric(float64(took)/repeats, set.String()+"-ns")
			}
		})
	}
}
