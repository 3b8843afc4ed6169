//go:build unix

// Package stopwatch keeps the best times of a benchmark, which a busy machine moves less than the mean.
package stopwatch

import (
	"cmp"
	"syscall"
	"time"
)

// Best is the least of each time, in milliseconds. The zero value has seen no run.
type Best struct{ CPU, Wall float64 }

// Time runs work once. Its CPU time is that of the whole process.
func (b *Best) Time(work func()) {
	cpuStart, start := cpuTime(), time.Now()
	work()
	cpu, wall := 1000*(cpuTime()-cpuStart).Seconds(), 1000*time.Since(start).Seconds()
	b.CPU, b.Wall = min(cpu, cmp.Or(b.CPU, cpu)), min(wall, cmp.Or(b.Wall, wall))
}

// Report gives the times to a testing.B.
func (b Best) Report(to interface{ ReportMetric(float64, string) }) {
	to.ReportMetric(b.CPU, "best-cpu-ms")
	to.ReportMetric(b.Wall, "best-wall-ms")
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		panic(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
