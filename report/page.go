package report

import (
	"context"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/regress/regress/internal/parallel"
	"github.com/regress/regress/internal/plaintext"
	"github.com/regress/regress/internal/progress"
	"github.com/regress/regress/report/internal/outcome"
	"github.com/regress/regress/report/internal/page"
	"github.com/regress/regress/suite"
)

// nearMisses is how many passing cases are shown.
const nearMisses = 20

// writePage writes the HTML report, and makes result name the gallery's copies of its pictures.
func writePage(ctx context.Context, w io.Writer, result *suite.Result, g gallery, b page.Budget) error {
	order := outcome.WorstFirst(result.Cases)
	frame := page.Static(outcome.Headline(*result), plainFailures(*result, order), result.Warnings)
	io.WriteString(w, frame.Head) // the last write reports a failure
	if err := writeCases(ctx, w, result, order, g, b); err != nil {
		return err
	}
	_, err := io.WriteString(w, frame.Tail)
	return err
}

// illustrated returns which cases get pictures: all that did not simply pass, and those that differ and came nearest
// to failing. A merged report chooses only cases that their own shard chose too, so their pictures were kept.
func illustrated(cases []suite.CaseResult, order []int) (chosen []bool, count int) {
	chosen = make([]bool, len(cases))
	differs := func(j suite.Judgement) bool { return j.Pixels > 0 }
	passing := 0
	for _, i := range order {
		switch c := cases[i]; {
		case !c.Pass || c.Status != suite.Passed:
		case passing < nearMisses && slices.ContainsFunc(c.Judgements, differs):
			passing++
		default:
			continue
		}
		chosen[i] = true
		count++
	}
	return chosen, count
}

// plainFailures is what is seen where scripts may not run, as on Jenkins by default.
func plainFailures(result suite.Result, order []int) string {
	var text strings.Builder
	for _, g := range groupsOf(result) {
		fmt.Fprintln(&text, g)
	}
	for _, i := range order {
		if c := result.Cases[i]; !c.Pass {
			fmt.Fprintf(&text, "%s: %s\n", plaintext.OneLine(c.Name), outcome.Reason(c))
		}
	}
	return text.String()
}

// writeCases writes the cases in order, with the pictures of only a few in memory at once.
// Each is encoded in parallel for the budget as it last stood, and again if that is
// gone when its turn comes, so the page does not depend on the threads.
func writeCases(ctx context.Context, w io.Writer, result *suite.Result, order []int, g gallery, b page.Budget) error {
	chosen, count := illustrated(result.Cases, order)
	side := b.PreviewSide(count)
	var left atomic.Pointer[page.Budget]
	left.Store(&b)
	var relay parallel.Relay
	defer relay.Throw()
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(min(runtime.GOMAXPROCS(0), 8))
	task, next := progress.Begin(ctx, "writing the report", len(order)), make(chan struct{})
	close(next)
	for _, i := range order {
		c, turn, done := &result.Cases[i], next, make(chan struct{})
		next = done
		group.Go(relay.Guard(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			var e *page.Exhibit
			if chosen[i] {
				all, err := g.keep(ctx, c)
				if err != nil {
					return err
				}
				e = page.NewExhibit(*c, all)
				left.Load().Fit(e, *c, side)
			} else {
				forget(c)
			}
			select {
			case <-ctx.Done():
				return ctx.Err()
			case <-turn:
			}
			if e != nil {
				b := *left.Load()
				b.Fit(e, *c, side)
				b.Spend(e)
				left.Store(&b)
			}
			err := page.WriteCase(w, entryOf(result, *c), e)
			task.Advance(1)
			close(done)
			return err
		}))
	}
	return group.Wait()
}
