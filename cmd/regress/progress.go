package main

import (
	"cmp"
	"context"
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/regress/regress/internal/progress"
)

// showProgress returns a context whose tasks show on stderr, if that is a terminal, until hide is first called.
func showProgress(ctx context.Context) (_ context.Context, hide func()) {
	if !term.IsTerminal(int(os.Stderr.Fd())) {
		return ctx, func() {}
	}
	meter := new(progress.Meter)
	shown, stop := context.WithCancel(ctx)
	var drawing sync.WaitGroup
	drawing.Go(func() { drawProgress(shown, os.Stderr, meter) })
	return meter.Attach(ctx), func() {
		stop()
		drawing.Wait()
	}
}

// withProgress runs a job that prints nothing, with its tasks shown.
func withProgress[T any](ctx context.Context, job func(context.Context) (T, error)) (T, error) {
	ctx, hide := showProgress(ctx)
	defer hide()
	return job(ctx)
}

// newBar returns a bar for a task, or a spinner if its total is not known.
func newBar(w io.Writer, name string, total int) *progressbar.ProgressBar {
	const spinner = -1
	return progressbar.NewOptions(cmp.Or(total, spinner),
		progressbar.OptionSetWriter(w), progressbar.OptionSetDescription(name),
		progressbar.OptionSetWidth(20), progressbar.OptionSetSpinnerChangeInterval(0))
}

// drawProgress keeps a bar for the task in hand until ctx ends, and then erases it. Quick work shows nothing.
func drawProgress(ctx context.Context, w io.Writer, meter *progress.Meter) {
	var bar *progressbar.ProgressBar
	erase := func() {
		if bar != nil {
			bar.Clear()
		}
	}
	defer erase()
	ticks, shown := time.Tick(250*time.Millisecond), ""
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		name, done, total := meter.Read()
		if name != shown {
			erase()
			shown, bar = name, newBar(w, name, total)
		}
		if total > 0 {
			bar.Set(min(done, total-1)) // a finished bar cannot be cleared
		} else if bar != nil {
			bar.Add(1)
		}
	}
}
