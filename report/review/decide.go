package review

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/regress/regress/internal/plaintext"
	"github.com/regress/regress/internal/store"
)

// An action is done to an item while its work is held.
type action func(*queue, *item) error

// A receipt says for which entries an action was done, and why not for the others.
type receipt struct {
	Done     []string `json:"done"`
	Problems []string `json:"problems"`
	Changes  changes  `json:"changes"`
}

// perform does an action to each entry that it can. It stops between two of them if the context ends.
func (q *queue) perform(ctx context.Context, act action, ids []string) receipt {
	q.deciding.RLock()
	defer q.deciding.RUnlock()
	r := receipt{Done: []string{}, Problems: []string{}}
	for _, id := range ids {
		if err := ctx.Err(); err != nil {
			r.Problems = append(r.Problems, "the rest were left as they are, because regress review is stopping")
			break
		}
		if err := q.performOne(act, id); err != nil {
			r.Problems = append(r.Problems, plaintext.OneLine(err.Error()))
		} else {
			r.Done = append(r.Done, id)
		}
	}
	return r
}

func (q *queue) performOne(act action, id string) error {
	it, err := q.find(id)
	if err != nil {
		return err
	}
	it.work.Lock()
	defer it.work.Unlock()
	return act(q, it)
}

func (q *queue) accept(it *item) error { return q.decide(it, accepted, it.slot.Accept) }
func (q *queue) reject(it *item) error { return q.decide(it, rejected, it.slot.Reject) }

// decide acts only on the very picture that was judged.
func (q *queue) decide(it *item, d decision, act func(store.Choice) (store.Decision, error)) error {
	switch {
	case it.entry.Decision != "":
		return fmt.Errorf("%s: it is %s already", it.entry.Name, it.entry.Decision)
	case it.entry.Status == waiting:
		return fmt.Errorf("%s: it has not been judged yet", it.entry.Name)
	}
	done, err := act(store.Choice{Shown: it.digest, Journal: q.journal})
	if errors.Is(err, store.ErrNotPending) || errors.Is(err, store.ErrNotShown) {
		q.settle(it, gone)
	}
	if err != nil {
		return err
	}
	it.done = done
	q.settle(it, d)
	return nil
}

func (q *queue) undo(it *item) error {
	if d := it.entry.Decision; d != accepted && d != rejected {
		return fmt.Errorf("%s: there is nothing to undo", it.entry.Name)
	}
	if err := it.done.Undo(); err != nil {
		return err
	}
	if file, err := os.Stat(it.slot.Pending); err == nil { // or the next scan finds it gone
		it.file = file
	}
	q.settle(it, "")
	return nil
}
