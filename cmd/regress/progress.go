package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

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

// drawProgress redraws one line until ctx ends, and then erases it. Quick work shows nothing.
func drawProgress(ctx context.Context, w io.Writer, meter *progress.Meter) {
	const interval, barLength = 250 * time.Millisecond, 20
	start, width := time.Now(), 0
	for ticks := time.Tick(interval); ; {
		select {
		case <-ticks:
			line, done, total := meter.Read()
			if total > 0 {
				line += fmt.Sprintf(" %3d%% |%-*s|", 100*done/total, barLength, strings.Repeat("#", barLength*done/total))
			}
			line += fmt.Sprintf(" %.0fs", time.Since(start).Seconds())
			width = max(width, len(line))
			fmt.Fprintf(w, "\r%-*s", width, line)
		case <-ctx.Done():
			if width > 0 {
				fmt.Fprintf(w, "\r%*s\r", width+len("^C"), "")
			}
			return
		}
	}
}
