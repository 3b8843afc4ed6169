package scene

import (
	"bytes"
	"errors"
	"sync"
	"testing"

	"github.com/regress/regress/internal/testenv"
)

func TestACacheKeepsWhatWasLastUsedAndNoError(t *testing.T) {
	var c cache[int, int]
	made := 0
	count := func() (int, error) { made++; return made, nil }
	c.get(0, func() (int, error) { return 0, errors.New("cancelled") })
	for key := range 2 * cacheSize {
		c.get(key, count)
		if first, err := c.get(0, count); first != 1 || err != nil {
			t.Fatalf("after %d keys, the one in use gives %d, %v", key+1, first, err)
		}
	}
	if again, _ := c.get(1, count); again != made || made != 2*cacheSize+1 {
		t.Errorf("an idle key gives %d, after %d were made", again, made)
	}
}

func TestGoroutinesShareARenderer(t *testing.T) {
	renderer := new(Renderer)
	var group sync.WaitGroup
	for _, fault := range []string{"max-lod-zero", "max-lod-zero", "srgb-decode-missing", "srgb-decode-missing"} {
		c := testenv.Must(Load("", Set("size", "90x30"), Set("env", letteredCube),
			Set("ibl.cube_size", "8"), Set("ibl.levels", "3"), Inject(fault)))
		group.Go(func() {
			shared := testenv.Must(testenv.Must(renderer.Prepare(t.Context(), c)).Picture(t.Context()))
			if !bytes.Equal(shared.Pix, testenv.Must(Render(t.Context(), c)).Pix) {
				t.Errorf("%s differs from a picture drawn alone", fault)
			}
		})
	}
	group.Wait()
}

// Under the race detector, this also checks that the draws share no findings and no tracer unguarded.
func TestGoroutinesShareAFrame(t *testing.T) {
	overflowing := testenv.Own("bugs/half-precision.broken.toml")
	for view, findings := range map[string]int{"color": 1, "lod": 0} {
		c := testenv.Must(Load(overflowing, Set("view", view)))
		want := testenv.Must(testenv.Must(shared.Prepare(t.Context(), c)).Picture(t.Context()))
		frame := testenv.Must(shared.Prepare(t.Context(), c))
		var group sync.WaitGroup
		for range 4 {
			group.Go(func() {
				if !bytes.Equal(testenv.Must(frame.Picture(t.Context())).Pix, want.Pix) {
					t.Errorf("view %s differs from a picture drawn alone", view)
				}
				if got := frame.FindingsSoFar(); len(got) != findings {
					t.Errorf("view %s: want %d findings, got %v", view, findings, got)
				}
			})
		}
		group.Wait()
	}
}
