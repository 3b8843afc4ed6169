package strip

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/span"
)

var weights = Weights{0.01, 0.02, 0.05, 0.1, 0.2, 0.24}

// ssim is Wang et al. 2004, equation 13, for the window that starts at column x.
func ssim(want, got []PixelRow, x int) float64 {
	var meanA, meanB, aa, bb, ab float64
	for y := range windowSide {
		for k := range windowSide {
			luma := func(rows []PixelRow) float64 {
				p := rows[y][4*(x+k):]
				return 0.299*float64(p[0]) + 0.587*float64(p[1]) + 0.114*float64(p[2])
			}
			a, b := luma(want), luma(got)
			w := float64(weights[min(y, 2*SSIMRadius-y)]) * float64(weights[min(k, 2*SSIMRadius-k)])
			meanA, meanB = meanA+w*a, meanB+w*b
			aa, bb, ab = aa+w*a*a, bb+w*b*b, ab+w*a*b
		}
	}
	const c1, c2 = 2.55 * 2.55, 7.65 * 7.65
	squares := meanA*meanA + meanB*meanB
	return (2*meanA*meanB + c1) / (squares + c1) * (2*(ab-meanA*meanB) + c2) / (aa + bb - squares + c2)
}

func TestWindowFollowsItsDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var want, got []PixelRow
	for range 3 { // more rows than the ring holds
		a, b := randomRows(random, 0, 256), randomRows(random, 30, 100)
		want, got = append(want, a[:]...), append(got, b[:]...)
	}
	var sums [Width]float32
	for x := range sums {
		sums[x] = random.Float32()
	}
	result := inEachSet(t, func() []float32 {
		var w Window
		var dst [Width]float32
		for y := range want {
			w.Advance(&want[y], &got[y])
		}
		w.AddDissimilarity(&dst, &sums, &weights)
		return dst[:]
	})
	top := len(want) - windowSide
	for x, sum := range result {
		expected := float64(sums[x]) + 1 - ssim(want[top:], got[top:], Pad+x-SSIMRadius)
		if !(math.Abs(float64(sum)-expected) < 1e-5) {
			t.Errorf("column %d has %g, want %g", x, sum, expected)
		}
	}
}

func TestCountDiffering(t *testing.T) {
	rows := randomRows(rand.New(rand.NewPCG(7, 8)), 0, 2)
	counts := inEachSet(t, func() []int32 {
		counts := make([]int32, Padded-3)
		CountDiffering(counts, rows[0][:], rows[1][:])
		CountDiffering(counts, rows[0][:], rows[1][:])
		return counts
	})
	for x, count := range counts {
		a, b := [4]byte(rows[0][4*x:]), [4]byte(rows[1][4*x:])
		if differs := a != b && a[3]+b[3] > 0; differs && count != 2 || !differs && count != 0 {
			t.Errorf("%v and %v were counted %d times", a, b, count)
		}
	}
}

func TestPowerIsNearMathPow(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 16 {
		var base, exponent span.Float
		x, y := base.Resize(span.Width), exponent.Resize(span.Width)
		for i := range x {
			x[i], y[i] = float32(math.Exp2(40*random.Float64()-30)), random.Float32()
		}
		copy(x, []float32{0, -1, 1})
		copy(y[3:], []float32{0, 1})
		got := inEachSet(t, func() []float32 { return Power(new(span.Stack), &base, &exponent).Values(span.Width) })
		for i, v := range got {
			if want := math.Pow(float64(max(x[i], 0)), float64(y[i])); !(math.Abs(float64(v)-want) <= 3e-6*want) {
				t.Errorf("%g to the power %g: got %g, want %g", x[i], y[i], v, want)
			}
		}
	}
}

func BenchmarkKernels(b *testing.B) {
	rows, w, stack := randomRows(rand.New(rand.NewPCG(1, 2)), 0, 256), new(Window), new(span.Stack)
	x, sums, counts := stack.Uniform(0.3), new([Width]float32), make([]int32, Padded)
	x.Values(span.Width)
	order, z := (*[windowSide]int32)(ringOrder[:]), stack.Float()
	for name, work := range map[string]func(){
		"moments":       func() { w.Advance(&rows[0], &rows[1]) },
		"blurDown":      func() { blurDown(&w.means, &w.ring, order, &weights) },
		"blurAcross":    func() { blurAcross(&w.means, w.down[3:], &weights) },
		"dissimilarity": func() { dissimilarity(sums, sums, &w.means) },
		"differing":     func() { CountDiffering(counts, rows[0][:], rows[1][:]) },
		"power":         func() { power(z, x, x, span.Width) },
	} {
		b.Run(name, func(b *testing.B) { testenv.BenchmarkSets(b, work) })
	}
}
