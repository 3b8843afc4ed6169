// Package parallel spreads independent jobs over GOMAXPROCS threads.
//
// If a job panics the threads stop early, and then the caller panics.
package parallel

import (
	"cmp"
	"runtime"
	"sync"
	"sync/atomic"
)

// For calls job for each i from 0 to n-1, and returns when all have finished.
func For(n int, job func(i int)) {
	Workers(runtime.GOMAXPROCS(0), n, func(_, i int) { job(i) })
}

// With is For with a scratch value for each thread, zero at first.
func With[Scratch any](n int, job func(scratch *Scratch, i int)) {
	scratch := make([]*Scratch, min(n, runtime.GOMAXPROCS(0)))
	for worker := range scratch {
		scratch[worker] = new(Scratch)
	}
	Workers(len(scratch), n, func(worker, i int) { job(scratch[worker], i) })
}

// Workers is For on a given number of threads. It tells each job which one it runs on.
func Workers(workers, n int, job func(worker, i int)) {
	if min(workers, n) <= 1 { // a panic then keeps its own stack
		for i := range n {
			job(0, i)
		}
		return
	}
	var next atomic.Int64
	var relay Relay
	work := func(worker int) {
		defer relay.Catch()
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			job(worker, i)
			if relay.Caught() { // only now, since later jobs may wait for one that has been taken
				return
			}
		}
	}
	var group sync.WaitGroup
	for worker := 1; worker < min(workers, n); worker++ {
		group.Go(func() { work(worker) })
	}
	work(0)
	group.Wait()
	relay.Throw()
}

// Batches is For for jobs that need much memory. It runs consecutive ones together while their sizes add up to no
// more than a budget, and starts no batch after one that failed. It returns the error of the first job that did.
//
// If there are several, it collects garbage after each: the collector would wait for as much again as is kept.
func Batches(sizes []int, budget int, job func(i int) error) error {
	for first := 0; first < len(sizes); {
		end, total := first+1, sizes[first]
		for end < len(sizes) && total+sizes[end] <= budget {
			total += sizes[end]
			end++
		}
		errs := make([]error, end-first)
		For(len(errs), func(i int) { errs[i] = job(first + i) })
		if err := cmp.Or(errs...); err != nil {
			return err
		}
		if end < len(sizes) || first > 0 {
			runtime.GC()
		}
		first = end
	}
	return nil
}

// Runs is Workers for jobs whose neighbours share data. A thread takes consecutive
// ones, and fewer at a time as the end nears, so that all threads finish together.
func Runs(workers, n int, job func(worker, i int)) {
	var next atomic.Int64
	Workers(workers, min(workers, n), func(worker, _ int) {
		defer next.Store(int64(n)) // which stops the others after a panic, and otherwise changes nothing
		for {
			length := 1 + max(0, n-int(next.Load()))/(4*workers)
			first := int(next.Add(int64(length))) - length
			if first >= n {
				return
			}
			for i := first; i < min(first+length, n); i++ {
				job(worker, i)
			}
		}
	})
}
