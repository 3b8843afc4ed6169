package convolve

import (
	"math/rand/v2"
	"testing"

	"github.com/regress/regress/internal/testenv"
)

func TestRowsFollowsItsDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	src := make([]float32, 3*Block)
	for i := range src {
		src[i] = random.Float32() - 0.5
	}
	for set := range testenv.Sets() {
		for count := 1; count < 20; count += 3 {
			dst, taps, step := make([]float32, 2*Block), src[count:2*count], count%5
			Rows(dst, src, taps, step)
			for i, got := range dst {
				var want float32
				for k, tap := range taps {
					want += float32(tap * src[i+k*step])
				}
				if got != want {
					t.Fatalf("%v, %d taps: value %d is %g, want %g", set, count, i, got, want)
				}
			}
		}
	}
}

func BenchmarkRows(b *testing.B) {
	dst, src, taps := make([]float32, 2*Block), make([]float32, 3*Block), make([]float32, 19)
	testenv.BenchmarkSets(b, func() { Rows(dst, src, taps, 1) })
}
