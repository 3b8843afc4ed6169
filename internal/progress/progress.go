// Package progress lets long work say how far it has come, through its context, and be left unfinished.
package progress

import (
	"context"
	"sync/atomic"

	"github.com/regress/regress/internal/parallel"
)

// A Meter holds the task in hand. The zero value is ready to use, by any number of goroutines.
type Meter struct{ task atomic.Pointer[Task] }

type meterKey struct{}

// Attach returns a context whose tasks show on the meter.
func (m *Meter) Attach(ctx context.Context) context.Context {
	return context.WithValue(ctx, meterKey{}, m)
}

// Read returns the task's name, or nothing if none has begun, and its steps.
func (m *Meter) Read() (name string, done, total int) {
	if t := m.task.Load(); t != nil {
		return t.name, int(t.done.Load()), t.total
	}
	return "", 0, 0
}

// A Task is a piece of work. It is nil if no meter shows it.
type Task struct {
	name  string
	total int
	done  atomic.Int64
}

// Begin starts a task of that many steps, or of 0 if they cannot be counted.
// One that begins while another has steps left is part of that, and is not shown.
func Begin(ctx context.Context, name string, total int) *Task {
	m, attached := ctx.Value(meterKey{}).(*Meter)
	if !attached {
		return nil
	}
	if _, done, total := m.Read(); done < total {
		return nil
	}
	t := &Task{name: name, total: total}
	m.task.Store(t)
	return t
}

// Advance counts steps as done.
func (t *Task) Advance(steps int) {
	if t != nil {
		t.done.Add(int64(steps))
	}
}

// Await runs work that may not heed its context, and stops waiting for it once that is cancelled.
// The process may then end in the middle of it, so it must write no file.
func Await[T any](ctx context.Context, name string, work func() (T, error)) (T, error) {
	var result, none T
	finished := make(chan error, 1)
	Begin(ctx, name, 0)
	var relay parallel.Relay
	guarded := relay.Guard(func() (err error) {
		result, err = work()
		return err
	})
	go func() { finished <- guarded() }()
	select {
	case err := <-finished:
		relay.Throw()
		return result, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}
