// Package review serves the pending pictures of a directory to a browser on the same
// machine, which can accept them, reject them and undo either.
package review

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/regress/regress/internal/parallel"
	"github.com/regress/regress/internal/store"
	"github.com/regress/regress/report/internal/page"
	"github.com/regress/regress/suite"
)

// waiting is the status of a picture that has not been judged yet.
const waiting suite.Status = "waiting"

// A decision is what has become of a pending picture. It is empty while the picture is pending.
type decision string

const (
	accepted decision = "accepted"
	rejected decision = "rejected"
	gone     decision = "gone" // it was decided on elsewhere, or a later run replaced it
)

// An entry is what the page is told of a pending picture.
type entry struct {
	page.Entry
	ID       string   `json:"id"`
	Revision int      `json:"revision"` // the queue's, when this last changed
	Decision decision `json:"decision"`
}

// changes are the entries that have changed since some revision.
type changes struct {
	Revision int     `json:"revision"`
	Entries  []entry `json:"entries"`
}

// An item is one pending picture. Requests name it by its ID, so no path ever comes from outside.
type item struct {
	id   string
	slot store.Slot

	work           sync.Mutex // held to judge, show or decide it. It guards the fields down to the entry.
	file           fs.FileInfo
	digest, golden string // of the picture and the golden that were judged; the first is empty until then
	done           store.Decision

	entry entry // to write it, hold both work and the queue's mutex
}

// A queue is the pending pictures that have been found, in order.
type queue struct {
	dir     string
	judge   *judge
	journal *store.Journal
	found   chan struct{} // tells judgeAll that there are new items

	deciding sync.RWMutex // shared by the decisions that are being written

	scanning sync.Mutex
	byPath   map[string]*item // the latest at each path; guarded by scanning

	mutex    sync.Mutex
	items    []*item
	byID     map[string]*item
	revision int
}

// scan brings the queue up to date with the directory. It reads no picture.
func (q *queue) scan(ctx context.Context) error {
	q.scanning.Lock()
	defer q.scanning.Unlock()
	slots, err := store.Waiting(ctx, q.dir)
	if err != nil {
		return err
	}
	for path, it := range q.byPath {
		if !q.isCurrent(it) {
			delete(q.byPath, path)
		}
	}
	for _, slot := range slots {
		if q.byPath[slot.Pending] != nil {
			continue
		}
		if file, err := os.Stat(slot.Pending); err == nil { // or it has just been decided on
			q.byPath[slot.Pending] = q.add(slot, file)
		}
	}
	select {
	case q.found <- struct{}{}:
	default:
	}
	return nil
}

// isCurrent reports whether an item still stands for what is at its path, and marks it gone if not.
func (q *queue) isCurrent(it *item) bool {
	it.work.Lock()
	defer it.work.Unlock()
	file, err := os.Stat(it.slot.Pending)
	switch it.entry.Decision {
	case accepted, rejected:
		if errors.Is(err, fs.ErrNotExist) {
			return true
		}
	case "":
		if err == nil && file.Size() == it.file.Size() && file.ModTime().Equal(it.file.ModTime()) {
			return true
		}
	}
	q.settle(it, gone)
	return false
}

func (q *queue) add(slot store.Slot, file fs.FileInfo) *item {
	it := &item{id: rand.Text(), slot: slot, file: file}
	it.entry = entry{ID: it.id, Entry: page.NewEntry(suite.CaseResult{Name: nameOf(slot), Status: waiting})}
	q.mutex.Lock()
	defer q.mutex.Unlock()
	q.revision++
	it.entry.Revision = q.revision
	q.items = append(q.items, it)
	q.byID[it.id] = it
	return it
}

// nameOf tells apart the pictures that several variants left for one test.
func nameOf(slot store.Slot) string {
	if slot.Variant == "" {
		return slot.Name
	}
	return slot.Name + " (" + string(slot.Variant) + ")"
}

// publish changes an item's entry, for every page to see. The caller holds its work.
func (q *queue) publish(it *item, change func(*entry)) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	change(&it.entry)
	q.revision++
	it.entry.Revision = q.revision
}

// settle publishes a decision.
func (q *queue) settle(it *item, d decision) {
	q.publish(it, func(e *entry) {
		e.Decision = d
		switch d {
		case accepted:
			e.Advice = "It is the golden now: " + it.done.Golden
		case rejected:
			e.Advice = "The pending picture is deleted, and the golden is as it was."
		case gone:
			e.Advice = "It was decided on elsewhere, or a later run has replaced it. Reload the page."
		default:
			e.Advice = ""
		}
	})
}

// since returns what has changed after a revision. A page that knows nothing yet is not told of what is gone.
func (q *queue) since(revision int) changes {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	all := changes{q.revision, []entry{}}
	for _, it := range q.items {
		if it.entry.Revision > revision && (revision > 0 || it.entry.Decision != gone) {
			all.Entries = append(all.Entries, it.entry)
		}
	}
	return all
}

var errUnknown = errors.New("there is no such entry: reload the page")

func (q *queue) find(id string) (*item, error) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if it := q.byID[id]; it != nil {
		return it, nil
	}
	return nil, errUnknown
}

// judgeAll judges the items in order as they are found, until the context ends.
func (q *queue) judgeAll(ctx context.Context) {
	// One core is left for the picture that is being looked at. The limit bounds the memory.
	workers := make(chan struct{}, min(max(runtime.GOMAXPROCS(0)-1, 1), 8))
	var relay parallel.Relay
	defer relay.Throw()
	running, ctx := errgroup.WithContext(ctx)
	defer running.Wait()
	for next := 0; ; {
		select {
		case <-ctx.Done():
			return
		case <-q.found:
		}
		q.mutex.Lock()
		fresh := slices.Clone(q.items[next:])
		q.mutex.Unlock()
		next += len(fresh)
		for _, it := range fresh {
			select {
			case <-ctx.Done():
				return
			case workers <- struct{}{}:
			}
			running.Go(relay.Guard(func() error {
				q.judgeOnce(ctx, it)
				<-workers
				return nil
			}))
		}
	}
}

func (q *queue) judgeOnce(ctx context.Context, it *item) {
	it.work.Lock()
	defer it.work.Unlock()
	if it.entry.Status == waiting {
		q.look(ctx, it)
	}
}

// look reads a pending item's pictures, and judges them unless they are the ones that were judged
// before. It returns nil if the item is not pending. The caller holds its work.
func (q *queue) look(ctx context.Context, it *item) *pair {
	if it.entry.Decision != "" {
		return nil
	}
	p := readPair(it.slot)
	if errors.Is(p.actual.Problem, fs.ErrNotExist) || it.digest != "" && it.digest != p.actual.digest {
		q.settle(it, gone)
		return nil
	}
	if it.digest != "" && it.golden == p.stored.digest {
		return p
	}
	judged := q.judge.entry(ctx, it.slot, p)
	if ctx.Err() != nil { // the search for its cause was cut short
		return nil
	}
	it.digest, it.golden = p.actual.digest, p.stored.digest
	q.publish(it, func(e *entry) { e.Entry = judged })
	return p
}

// exhibit returns an item's pictures as the page takes them, or nil if it is not pending.
func (q *queue) exhibit(ctx context.Context, it *item) *page.Exhibit {
	it.work.Lock()
	p := q.look(ctx, it)
	c := it.entry.CaseResult
	it.work.Unlock()
	if p == nil {
		return nil
	}
	if c.Status == suite.New {
		p.stored.Problem = nil // the entry says so
	}
	e := page.NewExhibit(c, page.Sources{Actual: p.actual.Source, Stored: []page.Source{p.stored.Source}})
	e.FitAlone(c)
	return e
}
