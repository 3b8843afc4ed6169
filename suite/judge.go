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
	"github.com/regress/regress/internal/progress"
	"github.com/regress/regress/internal/store"
)

// A target is a stored picture, and the rules for judging against it.
type target struct {
	against, file string
	rules         golden.Rules
}

// judge gives the verdict on got. The stored picture comes as golden.Load returned it.
func (t target) judge(want image.Image, err error, got image.Image) (Judgement, Status) {
	if errors.Is(err, fs.ErrNotExist) {
		return t.unscored("there is no golden yet"), New
	}
	j := Judgement{Against: t.against, File: t.file}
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
	j := Judgement{Against: t.against, File: t.file, Verdict: golden.Fail(problem, t.rules.Limits)}
	j.Packing = t.rules.Packing // so that a report shows the picture as light
	return j
}

// each judges n cases in parallel, but only so many at once, to bound the memory. An error stops it.
func each(ctx context.Context, n, atOnce int, judge func(i int) (CaseResult, error)) ([]CaseResult, error) {
	cases, task := make([]CaseResult, n), progress.Begin(ctx, "judging", n)
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(min(atOnce, runtime.GOMAXPROCS(0)))
	for i := 0; i < n && running.Err() == nil; i++ {
		group.Go(func() (err error) {
			if running.Err() != nil { // it was cancelled while this waited its turn
				return nil
			}
			cases[i], err = judge(i)
			for k := range cases[i].Judgements {
				cases[i].Judgements[k].trim()
			}
			task.Advance(1)
			return err
		})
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

// settle acts on the verdict against a golden: it updates it, or keeps the
// picture that save writes as pending, or clears one that is stale. The slot may
// have no pending file. It returns the new status, and whether the picture is pending.
func (o *Options) settle(j *Judgement, status Status, slot store.Slot, save func(path string) error) (_ Status, pending bool) {
	var err error
	stale := status == New || status == Changed
	if stale && o.Update {
		if err := save(slot.Golden); err != nil {
			j.Verdict = golden.Fail(err.Error(), j.Limits)
			return Broken, false
		}
		if status == New {
			j.Problem = "this is its first golden"
		}
		// The scores stay, to say how far the golden has moved.
		status, stale, j.Pass, j.Updated = Updated, false, true, true
	}
	switch {
	case slot.Pending == "":
		return status, false
	case stale:
		err = slot.Keep(nil, save)
	default:
		err = slot.Clear()
	}
	if err != nil { // the verdict stands, in a read-only checkout too
		j.Warnings = append(j.Warnings, err.Error())
	}
	return status, stale && err == nil
}

// unused returns the result for a golden that nothing is judged against, which it deletes if asked to.
func (o *Options) unused(slot store.Slot) (CaseResult, error) {
	j := target{against: Golden, file: slot.Golden}.unscored("nothing is judged against this golden")
	j.Pass = true
	result := CaseResult{Name: slot.Name, Pass: true, Status: Unused, Judgements: []Judgement{j}}
	if !o.Prune {
		return result, nil
	}
	result.Judgements[0].Problem, result.Pruned = "this golden was unused, and is now deleted", true
	return result, errors.Join(store.Remove(slot.Golden), slot.Clear())
}
