package power

import (
	"math"
	"testing"

	"github.com/regress/regress/vec"
)

func TestLawsEqualPow(t *testing.T) {
	for _, l := range []*Law{New(1/2.4, 1.055, -0.055), New(2.4, 1, 0), New(1/2.2, 1, 0), New(3, 1, 0)} {
		for bits := uint32(0); bits <= 0x7f800000; bits += 0x7f800000 / (255 * 1021) {
			x := float64(math.Float32frombits(bits))
			if got, want := l.At(x), float32(float64(l.scale*vec.Pow(x, l.exponent))+l.offset); got != want {
				t.Fatalf("%g to the %g: got %g, want %g", x, l.exponent, got, want)
			}
		}
		if l.At(math.Inf(1)) != float32(math.Inf(1)) || !math.IsNaN(float64(l.At(math.NaN()))) {
			t.Errorf("the power %g loses an infinity or a NaN", l.exponent)
		}
	}
}
