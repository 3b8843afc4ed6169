package parallel

import (
	"fmt"
	"runtime"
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

func TestBatchesKeepToTheirBudgetAndStopAtAnError(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(8))
	sizes := []int{4, 4, 4, 25, 1, 2, 3, 4, 1}
	var running, started atomic.Int64
	err := Batches(sizes, 10, func(i int) error {
		started.Add(1)
		defer running.Add(int64(-sizes[i]))
		if total := running.Add(int64(sizes[i])); total > int64(max(10, sizes[i])) {
			t.Errorf("job %d brings the total to %d", i, total)
		}
		runtime.Gosched()
		if i >= 5 {
			return fmt.Errorf("job %d", i)
		}
		return nil
	})
	if fmt.Sprint(err) != "job 5" || started.Load() != 8 {
		t.Errorf("got %v after %d jobs, want the error of job 5 after 8", err, started.Load())
	}
}
