// Package host is what a running shader can reach beyond its registers: buffers, textures, its own arrays,
// and the sanitizer's record. Every access is checked here, whatever the module was.
package host

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/regress/regress/sampler"
	"github.com/regress/regress/span"
)

// MaxSteps limits the operations that one span of invocations may run, which take about a second.
const MaxSteps = 1 << 25

// A Host serves one machine.
type Host struct {
	Stack span.Stack
	// Dead is the lanes that must have no effect: helpers, and those that have been discarded.
	Dead span.Mask
	// Discarded is the second of those kinds alone.
	Discarded span.Mask
	Lanes     int

	*Resources
	locals []span.Float // arrays too large for registers, a word in each
	Shared []byte       // the workgroup's memory

	// Where returns a lane's pixel, its vertex and instance, or its invocation.
	Where func(lane int) [3]int
	// Interpolate works out an input at another point of the pixel.
	Interpolate func(dst *span.Float, input int, at Point, x, y *span.Float)
	// Report, if there is a sanitizer, is told of a taint that has reached a sink.
	Report func(taint uint32, sink string, where [3]int)
	// Watch, if it is set, is told of the lookups of the lanes that are Watched.
	Watch   func(resource string, line int, t sampler.Trace)
	Watched []int

	Budget  *atomic.Int64   // if it is set, the steps that are left to all who share it
	Context context.Context // may be nil
	Err     error

	steps int
}

// A Point says how the place of an interpolation is given.
type Point uint8

const (
	AtCentroid Point = iota
	AtSample
	AtOffset
)

// Start begins a span.
func (h *Host) Start(lanes int) {
	h.Lanes, h.steps = lanes, 0
	h.Dead.Set(false)
	h.Discarded.Set(false)
}

// Fail stops the shader soon. The first failure is kept.
func (h *Host) Fail(err error) {
	if h.Err == nil {
		h.Err = err
	}
}

// Spend counts steps, and reports whether the shader may go on.
func (h *Host) Spend(steps int) bool {
	h.steps += steps
	switch {
	case h.steps > MaxSteps:
		h.Fail(fmt.Errorf("it was stopped at the limit of %d steps: a loop may never end", MaxSteps))
	case h.Budget != nil && h.Budget.Add(-int64(steps)) < 0:
		h.Fail(ErrBudget)
	case h.Context != nil && h.Context.Err() != nil:
		h.Fail(h.Context.Err())
	}
	return h.Err == nil
}

// ErrBudget is the failure of a shader whose budget has run out.
var ErrBudget = errors.New("it was stopped, since all the work together is over its limit")

// Discard ends the effects of some lanes.
func (h *Host) Discard(mask *span.Mask) {
	h.Dead.Or(&h.Dead, mask)
	h.Discarded.Or(&h.Discarded, mask)
}

// acting returns the lanes of a mask that may have an effect.
func (h *Host) acting(mask *span.Mask) *span.Mask { return h.Stack.Mask().AndNot(mask, &h.Dead) }

// Sink reports the acting lanes that are tainted, each taint at its first place.
func (h *Host) Sink(mask *span.Mask, taint *span.Int, sink string) {
	tainted := h.Stack.Mask().LessUnsigned(h.Stack.Int().Set(0), taint)
	if tainted.And(tainted, h.acting(mask)).None(h.Lanes) {
		return
	}
	first := map[uint32][3]int{}
	for i := range h.Lanes {
		if !tainted.At(i) {
			continue
		}
		id, where := uint32(taint.At(i)), h.Where(i)
		if earlier, seen := first[id]; !seen || Before(where, earlier) {
			first[id] = where
		}
	}
	for id, where := range first {
		h.Report(id, sink, where)
	}
}

// Before is reading order.
func Before(a, b [3]int) bool {
	for k := 2; k >= 0; k-- {
		if a[k] != b[k] {
			return a[k] < b[k]
		}
	}
	return false
}
