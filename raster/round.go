package raster

import (
	"cmp"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/regress/regress/internal/parallel"
	"github.com/regress/regress/internal/progress"
	"github.com/regress/regress/raster/internal/scan"
	"github.com/regress/regress/raster/internal/stored"
)

// heldBytes is about how much all threads may hold, in the vertices and bins of draws with a Pipeline,
// before those are drawn. Only tests change it.
var heldBytes = 128 << 20

// A round is one visit to every tile. Most frames take one, and those whose instances would fill the memory take more.
type round struct {
	sources     []*worker // whose bins are drawn
	first, last bool

	changesColour [MaxOutputs]bool
	changesDepth  bool
}

func (r *round) clears(a *Attachment) bool { return r.first && a.Clear != nil }

var errUnfinished = errors.New("an earlier draw was not finished")

// bin runs the geometry stage. Each worker bins consecutive draws, so their bins in turn are in submission order.
func (f *frame) bin() error {
	for _, w := range f.workers {
		w.binning.Add(1)
	}
	parallel.Workers(len(f.workers), len(f.workers), func(_, index int) {
		w := f.workers[index]
		defer w.binning.Done()
		w.binner.reset(f.view, f.piped)
		w.failure = errUnfinished // which is what the others see if a shader panics
		var failure error
		first, end := index*len(f.draws)/len(f.workers), (index+1)*len(f.draws)/len(f.workers)
		for i := first; i < end && failure == nil && f.ctx.Err() == nil; i++ {
			if f.draws[i].Pipeline == nil {
				failure = w.binner.add(i, &f.draws[i], &f.shaded[i])
			} else {
				failure = w.binner.front.add(f, i)
			}
		}
		w.failure = failure
	})
	return binned(f.workers)
}

// binned waits for some workers to finish binning, and returns their first failure.
func binned(workers []*worker) error {
	for _, w := range workers {
		w.binning.Wait()
		if w.failure != nil {
			return w.failure
		}
	}
	return nil
}

// spill draws all that comes before a binner's place in its present draw, and lets go of that memory.
func (f *frame) spill(b *binner, draw int) error {
	index := slices.IndexFunc(f.workers, func(w *worker) bool { return &w.binner == b })
	if err := binned(f.workers[:index]); err != nil {
		return err
	}
	if !f.attached() && f.saved == nil {
		f.saved = make([]*savedTile, f.view.tiles())
	}
	err := f.draw(f.workers[:index+1], false)
	for _, w := range f.workers[:index+1] {
		clear(w.binner.bins)
		clear(w.binner.labels)
	}
	clear(f.shaded[:draw])
	b.held = 0
	return err
}

// draw runs one round over the bins of some workers.
func (f *frame) draw(sources []*worker, last bool) error {
	r := &round{sources: sources, first: !f.begun, last: last, changesDepth: f.changesDepth()}
	for i := range f.Colors {
		r.changesColour[i] = f.changesColour(i)
	}
	f.begun = true
	var task *progress.Task
	if last {
		task = progress.Begin(f.ctx, "drawing", f.view.tiles())
	}
	parallel.Runs(len(f.workers), f.view.tiles(), func(w, index int) {
		if !f.stopped(index) {
			f.workers[w].tile.render(f, r, index)
			task.Advance(1)
		}
	})
	return cmp.Or(f.failure.err, f.ctx.Err())
}

// A failure is the first that a shader reported in the first tile that has one, whichever thread came first.
type failure struct {
	lock  sync.Mutex
	after atomic.Int64 // 1 more than the tile's index; 0 if there is none
	err   error
}

func (f *frame) fail(tile int, err error) {
	f.failure.lock.Lock()
	defer f.failure.lock.Unlock()
	if err != nil && !f.failure.stops(tile) {
		f.failure.after.Store(int64(tile) + 1)
		f.failure.err = err
	}
}

func (f *failure) stops(tile int) bool {
	after := f.after.Load()
	return after != 0 && int64(tile)+1 >= after
}

// stopped reports whether a tile need not be finished.
func (f *frame) stopped(tile int) bool { return f.failure.stops(tile) || f.ctx.Err() != nil }

// A savedTile is a tile between rounds, if there are no attachments to keep it.
type savedTile struct {
	codes    *scan.Codes
	planes   []samplePlanes
	stencils []stored.Stencils
	hasDepth bool
	colours  int
}

// savedBytes is about how much a sample takes in a savedTile: four floats of colour, a depth and a stencil.
const savedBytes = 21

func (t *tile) save() {
	f := t.frame
	if f.saved[t.index] == nil {
		f.saved[t.index] = new(savedTile)
	}
	s := f.saved[t.index]
	s.planes = append(s.planes[:0], t.planes[:f.Samples]...)
	s.stencils = append(s.stencils[:0], t.back.stencils[:f.Samples]...)
	s.hasDepth, s.colours = t.hasDepth, t.colours
	if f.encodesEarly {
		codes := t.codes
		s.codes = &codes
	}
}

func (t *tile) restore(s *savedTile) {
	copy(t.planes[:], s.planes)
	copy(t.back.stencils[:], s.stencils)
	t.hasDepth, t.colours = s.hasDepth, s.colours
	if s.codes != nil {
		t.codes = *s.codes
	}
}
