package golden_test

import (
	"fmt"
	"image"
	"image/color"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/regress/regress/golden"
)

// ramp runs from a grey on the left to a lighter one on the right.
func ramp(start int) *image.Gray {
	img := image.NewGray(image.Rect(0, 0, 64, 32))
	for i := range 64 * 32 {
		img.SetGray(i%64, i/64, color.Gray{uint8(start + i%64)})
	}
	return img
}

// printer stands in for the *testing.T that an example lacks.
type printer struct{ testing.TB }

func (printer) Helper()                           {}
func (printer) Logf(string, ...any)               {}
func (printer) Errorf(format string, args ...any) { fmt.Printf(format+"\n", args...) }

func ExampleAssert() {
	t := printer{}
	fmt.Println(golden.Assert(t, "ramp", ramp(100))) // against testdata/golden/ramp.png
	fmt.Println(golden.Assert(t, "ramp", ramp(100), golden.At(golden.Exact), golden.Ignoring(image.Rect(0, 0, 16, 8))))
	// Output:
	// true
	// true
}

func ExampleEquate() {
	type thumbnail struct {
		Title   string
		Picture image.Image
	}
	want := thumbnail{"dawn", ramp(100)}
	fmt.Println(cmp.Equal(want, thumbnail{"dawn", ramp(101)}, golden.Equate()))
	fmt.Println(cmp.Equal(want, thumbnail{"dawn", ramp(120)}, golden.Equate()))
	// Output:
	// true
	// false
}
