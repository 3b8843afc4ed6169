package parallel

import (
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/regress/regress/internal/testenv"
)

func TestAPanicReachesTheCallerOnceEveryWorkerHasStopped(t *testing.T) {
	const workers = 4
	for guilty := range workers {
		var started sync.WaitGroup
		var finished atomic.Int32
		started.Add(workers)
		got := testenv.Panic(func() {
			Workers(workers, workers, func(worker, _ int) {
				started.Done()
				started.Wait()
				if worker == guilty {
					panic(guilty)
				}
				runtime.Gosched()
				finished.Add(1)
			})
		})
		if got != guilty || finished.Load() != workers-1 {
			t.Errorf("worker %d: recovered %v after %d others", guilty, got, finished.Load())
		}
	}
}

func readPast(values []int) int { return values[len(values)] }

func TestARuntimeErrorSaysWhereItWas(t *testing.T) {
	got := testenv.Panic(func() {
		Both(func() {}, func() { Runs(2, 9, func(_, _ int) { readPast(nil) }) })
	})
	err, ok := got.(runtime.Error)
	if !ok || !strings.Contains(err.Error(), "index out of range") || strings.Count(err.Error(), "readPast") != 1 {
		t.Errorf("recovered %v", got)
	}
}

func TestAGuardedJobFailsAndIsThrownLater(t *testing.T) {
	var relay Relay
	if err := relay.Guard(func() error { return nil })(); err != nil || relay.Caught() {
		t.Errorf("a healthy job gave %v", err)
	}
	err := relay.Guard(func() error { panic("lost") })()
	if got := testenv.Panic(relay.Throw); err == nil || got != "lost" {
		t.Errorf("the job gave %v, and the relay %v", err, got)
	}
}
