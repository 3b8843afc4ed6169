package parallel

import (
	"sync/atomic"
	"testing"
)

func TestRunsDoEachJobOnce(t *testing.T) {
	for workers := 1; workers <= 5; workers++ {
		for n := range 100 {
			counts := make([]atomic.Int32, n)
			Runs(workers, n, func(_, i int) { counts[i].Add(1) })
			for i := range counts {
				if count := counts[i].Load(); count != 1 {
					t.Fatalf("%d threads did job %d of %d %d times", workers, i, n, count)
				}
			}
		}
	}
}
