package suite

import (
	"cmp"
	"context"
	"errors"
	"image"
	"io/fs"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/regress/regress/golden"
	"github.com/regress/regress/internal/parallel"
	"github.com/regress/regress/internal/progress"
	"github.com/regress/regress/internal/store"
)

// A target is a stored picture, and the rules for judging against it.
type target struct {
	against, file string
	rules         golden.Rules
	slot          store.Slot // of a golden; a reference has none
}

// judge gives the verdict on got. The stored picture comes as golden.Load returned it.
func (t target) judge(want image.Image, err error, got image.Image) (Judgement, Status) {
	if errors.Is(err, fs.ErrNotExist) {
		return t.unscored("there is no golden yet"), New
	}
	j := Judgement{Against: t.against, File: t.file, Variant: variantOf(t.slot, t.file)}
	for _, r := range t.rules.Ignore {
		j.Ignored = append(j.Ignored, Area{r.Min.X, r.Min.Y, r.Dx(), r.Dy()})
	}
	if err == nil {
		j.Verdict, err = golden.Judge(want, got, t.rules)
	}
	if err != nil {
		return t.unscored(err.Error()), Broken
	}
	if t.rules.Grid.X == nil {
		j.Tiles, j.FailingTiles = len(j.Regions), j.Failing()
	}
	if !j.Pass {
		return j, Changed
	}
	return j, Passed
}

func (t target) unscored(problem string) Judgement {
	verdict := golden.Fail(problem, t.rules.Limits)
	verdict.Packing = t.rules.Packing // so that a report shows the picture as light
	return Judgement{Against: t.against, File: t.file, Variant: variantOf(t.slot, t.file), Verdict: verdict}
}

// each judges n cases in parallel, but only so many at once, to bound the memory. An error stops it.
func each(ctx context.Context, n, atOnce int, judge func(i int) (CaseResult, error)) ([]CaseResult, error) {
	cases, task := make([]CaseResult, n), progress.Begin(ctx, "judging", n)
	var relay parallel.Relay
	defer relay.Throw()
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(min(atOnce, runtime.GOMAXPROCS(0)))
	for i := 0; i < n && running.Err() == nil; i++ {
		group.Go(relay.Guard(func() (err error) {
			if running.Err() != nil { // it was cancelled while this waited its turn
				return nil
			}
			cases[i], err = judge(i)
			for k := range cases[i].Judgements {
				cases[i].Judgements[k].trim()
			}
			task.Advance(1)
			return err
		}))
	}
	return cases, cmp.Or(group.Wait(), ctx.Err())
}

// trim drops all but the worst tiles, so that a result is small whatever its pictures' size.
func (j *Judgement) trim() {
	const most = 16
	if j.Tiles > 0 {
		j.Regions = j.Worst(max(1, min(j.FailingTiles, most)))
	}
}
