package ir

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/x448/float16"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/span"
)

// eachResult runs an operation in every set, in place, on varying operands and on uniform ones.
func eachResult(op Op, a, b, c []float32, check func(lane int, got float32)) {
	for range testenv.Sets() {
		var z, y, w span.Float
		operations[op](z.Load(a), &z, y.Load(b), w.Load(c))
		for i := range a {
			check(i, z.At(i))
		}
		for i := 0; i < len(a) && op != WholeQuad; i++ {
			operations[op](z.Set(a[i]), &z, y.Set(b[i]), w.Set(c[i]))
			check(i, z.At(200))
		}
	}
}

func anyFloats() []float32 {
	random, inf := rand.New(rand.NewPCG(1, 2)), float32(math.Inf(1))
	x := []float32{0, 1, -1, 65504, 65519.996, 65520, 0x1p-24, 0x1p-25, 0x1.8p-24, 1e-40, inf, -inf, inf - inf}
	for len(x) < span.Width {
		x = append(x, math.Float32frombits(random.Uint32()), float32(random.NormFloat64()*99))
	}
	return x[:span.Width]
}

func TestFloatKernels(t *testing.T) {
	x := anyFloats()
	eachResult(RoundToHalf, x, x, x, func(i int, got float32) {
		if want := float16.Fromfloat32(x[i]).Float32(); !testenv.SameBits(got, want) {
			t.Errorf("%g rounds to %g, not %g", x[i], got, want)
		}
	})
	eachResult(Canonical, x, x, x, func(i int, got float32) {
		if bits := math.Float32bits(got); got != x[i] && (bits != 0x7fc00000 || x[i] == x[i]) {
			t.Errorf("%g becomes %#x", x[i], bits)
		}
	})
	eachResult(Log2, x, x, x, func(i int, got float32) {
		want := math.Log2(float64(x[i]))
		if math.Abs(float64(x[i])) < 0x1p-126 {
			want = math.Inf(-1)
		}
		if !testenv.SameBits(got, float32(want)) && !(math.Abs(float64(got)-want) < 2e-7*(1+math.Abs(want))) {
			t.Errorf("log2 of %g is %g, not %g", x[i], got, want)
		}
	})
}

func TestPow(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	x, y := []float32{3, 9, 0, 0, 1, -2, -2}, []float32{2, 0.5, 2.2, 0, 2.2, 2, 2.2}
	for len(x) < span.Width {
		x, y = append(x, 10*random.Float32()), append(y, float32(random.IntN(80)-40)/10)
	}
	eachResult(Pow, x, y, y, func(i int, got float32) {
		want, tolerance := math.Pow(float64(x[i]), float64(y[i])), 3e-6
		if x[i] < 0 {
			want = math.NaN()
		}
		if i < 2 {
			tolerance = 0
		}
		if !testenv.SameBits(got, float32(want)) && !(math.Abs(float64(got)-want) <= tolerance*want) {
			t.Errorf("%g to the power %g is %g, not %g", x[i], y[i], got, want)
		}
	})
}

func fromBits(words ...uint32) (x []float32) {
	for _, word := range words {
		x = append(x, math.Float32frombits(word))
	}
	return x
}

func TestTaintKernels(t *testing.T) {
	wantBits := func(want ...uint32) func(int, float32) {
		return func(i int, got float32) {
			if math.Float32bits(got) != want[i] {
				t.Errorf("lane %d is %#x, not %#x", i, math.Float32bits(got), want[i])
			}
		}
	}
	const all, site, earlier = math.MaxUint32, 9, 5
	truths := fromBits(all, all, 0, all, all, all, all, all)
	eachResult(WholeQuad, truths, truths, truths, wantBits(0, 0, 0, 0, all, all, all, all))

	inf := float32(math.Inf(1))
	values := []float32{1, 1, 1, inf, -inf, inf - inf, inf - inf}
	taints := fromBits(0, earlier, earlier|Sticky, 0, earlier, 0, earlier)
	eachResult(Track, values, taints, fromBits(site, site, site, site, site, site, site),
		wantBits(0, 0, earlier|Sticky, site, earlier, site|Sticky, earlier|Sticky))
}
