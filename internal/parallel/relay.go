package parallel

import (
	"errors"
	"runtime"
	"runtime/debug"
	"sync/atomic"
)

// A Relay takes a panic from a goroutine, where it would end the program, to the one that waits for it.
// The zero value is ready to use.
type Relay struct{ first atomic.Pointer[any] }

// Catch, when a goroutine defers it, stops a panic and keeps the first.
func (r *Relay) Catch() { r.keep(recover()) }

// errPanicked is never seen by a caller, who gets the panic.
var errPanicked = errors.New("a worker panicked")

// Guard returns a job that fails where it would panic, so that the rest of its group stops.
func (r *Relay) Guard(job func() error) func() error {
	return func() (err error) {
		defer r.Catch()
		err = errPanicked
		return job()
	}
}

func (r *Relay) keep(value any) {
	if value == nil {
		return
	}
	_, hasStack := value.(crash)
	if cause, ok := value.(runtime.Error); ok && !hasStack {
		value = crash{cause, string(debug.Stack())}
	}
	r.first.CompareAndSwap(nil, &value)
}

// Caught reports whether there has been a panic.
func (r *Relay) Caught() bool { return r.first.Load() != nil }

// Throw panics with what was caught, if anything was.
func (r *Relay) Throw() {
	if value := r.first.Load(); value != nil {
		panic(*value)
	}
}

// A crash is a runtime error with the stack that it came from, without which it would not say where it was.
// The values of other panics are passed on as they are, since a caller may compare them.
type crash struct {
	cause runtime.Error
	stack string
}

func (c crash) Error() string { return c.cause.Error() + "\n\nin " + c.stack }
func (c crash) Unwrap() error { return c.cause }
func (c crash) RuntimeError() {}

// Both runs two jobs at once, and returns when both have finished.
func Both(a, b func()) {
	Workers(2, 2, func(_, i int) { [...]func(){a, b}[i]() })
}
