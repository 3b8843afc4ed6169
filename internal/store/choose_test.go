package store

import (
	"fmt"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/regress/regress/internal/testenv"
)

func TestANameFindsOnePicture(t *testing.T) {
	t.Chdir(t.TempDir())
	put("chart.png", 1) // no golden, though it is above them
	if runtime.GOOS == "windows" {
		t.Skip("no file there can have ? in its name")
	}
	put("g/what?.png", 1)
	var slots []Slot
	for _, name := range []string{"a%7Cb", "ui/menu", "whats", "caf\xe9"} {
		slots = append(slots, NewSlot("p", name, filepath.Join("g", name+".png"), ""))
	}
	slots = append(slots,
		NewSlot(".", "testdata/golden/chart", filepath.Join(GoTestDir, "chart.png"), ""),
		NewSlot("p", "ui/menu", "g/ui/menu.png", "mac"),
		NewSlot("p", "sky", "g/sky.png", "mac"),
		NewSlot("p", "sky", "g/sky.png", "linux"))
	for name, want := range map[string]int{"a|b": 0, "A|B": 0, "Menu": 1, "caf\ufffd": 3, "chart": 4} {
		if got, err := Choose(slots, name); len(got) != 1 || got[0] != slots[want] {
			t.Errorf("%q finds %v, %v", name, got, err)
		}
	}
	for name, cause := range map[string]string{"sky": "--variant", "enu": "no picture", "what?": "no picture"} {
		_, err := Choose(slots, name)
		testenv.WantError(t, err, cause)
	}
}

// BenchmarkChoose names 1,000 pictures among 10,000, by the ends of their paths.
func BenchmarkChoose(b *testing.B) {
	var slots []Slot
	var names []string
	for i := range 10_000 {
		name := fmt.Sprintf("%d/t%d", i%10, i)
		slots = append(slots, NewSlot("p", name, filepath.Join("g", name+".png"), ""))
		names = append(names, fmt.Sprint("t", i))
	}
	for b.Loop() {
		testenv.Must(Choose(slots, names[:1000]...))
	}
}

// Allocations stand for work here, since they can be counted where time cannot.
func TestANameCostsTheSameAmongManyPictures(t *testing.T) {
	cost := func(count int) float64 {
		slots := make([]Slot, count)
		for i := range slots {
			slots[i] = Slot{Name: fmt.Sprint("%41/t", i), Golden: "g/t.png"}
		}
		x := newIndex(slots)
		return testing.AllocsPerRun(1, func() { testenv.Must(x.find("t0")) })
	}
	if few, many := cost(10), cost(2000); many > 2*few {
		t.Errorf("a name takes %g allocations among 10 pictures, and %g among 2,000", few, many)
	}
}
