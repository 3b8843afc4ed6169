package store

import (
	"bytes"
	"errors"
	"image"
	"image/png"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/regress/regress/internal/files"
	"github.com/regress/regress/internal/testenv"
)

func grey(level uint8) []byte {
	var file bytes.Buffer
	testenv.Must(0, png.Encode(&file, &image.Gray{Pix: []uint8{level}, Stride: 1, Rect: image.Rect(0, 0, 1, 1)}))
	return file.Bytes()
}

func put(path string, level uint8) { testenv.Must(0, files.Write(path, grey(level))) }

// pend makes a grey picture wait for g/NAME.png.
func pend(name string, variant Variant, level uint8) Slot {
	s := NewSlot("p", name, filepath.Join("g", name+".png"), variant)
	testenv.Must(0, s.Keep(nil, func(path string) error { return files.Write(path, grey(level)) }))
	return s
}

// tree returns the digest of every file below here.
func tree() map[string]string {
	all := map[string]string{}
	testenv.Must(0, filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			all[filepath.ToSlash(path)] = Digest(path)
		}
		return err
	}))
	return all
}

func journal(t *testing.T) *Journal {
	j := testenv.Must(NewJournal())
	t.Cleanup(func() { j.Close() })
	return j
}

// decisions are the ways in which a picture of grey 9 is decided on, with the goldens before and after.
var decisions = []struct {
	name          string
	variant       Variant
	add, reject   bool
	before, after map[string]uint8
}{
	{name: "new", after: map[string]uint8{"g/a.png": 9}},
	{name: "rejected", reject: true, before: map[string]uint8{"g/a.png": 1}, after: map[string]uint8{"g/a.png": 1}},
	{
		name:   "replaces all that was accepted",
		before: map[string]uint8{"g/a.png": 1, "g/.accepted/a.png/x.png": 2, "g/.variants/mac/a.png": 3},
		after:  map[string]uint8{"g/a.png": 9, "g/.variants/mac/a.png": 3},
	},
	{
		name: "added", add: true, before: map[string]uint8{"g/a.png": 1},
		after: map[string]uint8{"g/a.png": 1, "g/.accepted/a.png/" + digestOf(grey(9))[:12] + ".png": 9},
	},
	{name: "added to none", add: true, after: map[string]uint8{"g/a.png": 9}},
	{name: "new under a variant", variant: "mac", after: map[string]uint8{"g/a.png": 9}},
	{
		name: "variant", variant: "mac", before: map[string]uint8{"g/a.png": 1},
		after: map[string]uint8{"g/a.png": 1, "g/.variants/mac/a.png": 9},
	},
	{
		name: "needless variant", variant: "mac", before: map[string]uint8{"g/a.png": 9, "g/.variants/mac/a.png": 3},
		after: map[string]uint8{"g/a.png": 9},
	},
}

func wantTree(t *testing.T, greys map[string]uint8) {
	t.Helper()
	want := map[string]string{}
	for path, level := range greys {
		want[path] = digestOf(grey(level))
	}
	if diff := cmp.Diff(want, tree()); diff != "" {
		t.Error(diff)
	}
}

func TestEveryDecisionCanBeUndone(t *testing.T) {
	for _, c := range decisions {
		t.Run(c.name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			for path, level := range c.before {
				put(path, level)
			}
			s := pend("a", c.variant, 9)
			if listed := testenv.Must(Waiting(t.Context(), "p")); !slices.Equal(listed, []Slot{s}) {
				t.Fatalf("%v is listed as %v", s, listed)
			}
			before, decide := tree(), s.Accept
			if c.reject {
				decide = s.Reject
			}
			d := testenv.Must(decide(Choice{Add: c.add, Journal: journal(t)}))
			wantTree(t, c.after)
			testenv.Must(0, d.Undo())
			if diff := cmp.Diff(before, tree()); diff != "" {
				t.Error(diff)
			}
		})
	}
}

// Each edit is atomic, so a kill leaves the files as some of the first edits made them.
func TestAnApprovalCutShortAnywhereIsFinishedByTheNext(t *testing.T) {
	for _, c := range decisions {
		for made, last := 0, c.reject; !last; made++ {
			t.Chdir(t.TempDir())
			for path, level := range c.before {
				put(path, level)
			}
			s := pend("a", c.variant, 9)
			_, edits := s.plan(testenv.Must(s.read("")), c.add)
			for _, e := range edits[:made] {
				testenv.Must(0, e.apply())
			}
			last = made == len(edits)
			testenv.Must(AcceptAll(t.Context(), testenv.Must(Waiting(t.Context(), "p")), c.add))
			wantTree(t, c.after)
		}
	}
}

func TestOfSeveralReviewersOneWins(t *testing.T) {
	t.Chdir(t.TempDir())
	for range 10 {
		put("g/a.png", 1)
		s := pend("a", "", 9)
		deciders := []func(Choice) (Decision, error){s.Accept, s.Reject, s.Accept, s.Reject}
		var group sync.WaitGroup
		won := make(chan Decision, len(deciders))
		for _, decide := range deciders {
			group.Go(func() {
				if d, err := decide(Choice{Journal: journal(t)}); err == nil {
					won <- d
				} else if !errors.Is(err, ErrNotPending) {
					t.Error(err)
				}
			})
		}
		group.Wait()
		if len(won) != 1 {
			t.Fatalf("%d reviewers won", len(won))
		}
		if d := <-won; d.Golden == "" {
			wantTree(t, map[string]uint8{"g/a.png": 1})
		} else {
			wantTree(t, map[string]uint8{"g/a.png": 9})
		}
	}
}

func TestARefusalChangesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	refused := func(want error, act func() error) {
		t.Helper()
		before := tree()
		if err := act(); err == nil || want != nil && !errors.Is(err, want) || !maps.Equal(before, tree()) {
			t.Errorf("got %v, want %v and no change", err, want)
		}
	}
	put("g/a.png", 1)
	s := pend("a", "", 8)
	choice := Choice{Shown: Digest(s.Pending), Journal: journal(t)}
	accept := func() error { _, err := s.Accept(choice); return err }
	pend("a", "", 9)
	refused(ErrNotShown, accept)

	choice.Shown = ""
	put("g/a.png", 2)
	refused(ErrStale, accept)

	pend("a", "", 9)
	testenv.Must(0, os.WriteFile(s.Pending, grey(9)[:40], 0o666))
	refused(nil, accept)

	pend("a", "", 9)
	d := testenv.Must(s.Accept(choice))
	put("g/a.png", 3)
	refused(ErrOvertaken, d.Undo)
}

func TestAPictureThatCannotBeKeptLeavesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	s := pend("a", "", 9)
	testenv.WantError(t, s.Keep(nil, func(string) error { return errors.New("the disk is full") }), "full")
	wantTree(t, nil)
}
