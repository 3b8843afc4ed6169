package span

import (
	"flag"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/regress/regress/internal/lane"
	"github.com/regress/regress/internal/testenv"
)

var trials = flag.Int("trials", 400, "how many spans of arguments each elementary function is tried on")

// ulps is an error in units of the last place. Infinity counts as the number after the greatest.
func ulps(got float32, want float64) float64 {
	if got != got || want != want || want == 0 || math.IsInf(want, 0) {
		return unless(testenv.SameBits(float64(got), want), 0, math.Inf(1))
	}
	limited := func(x float64) float64 { return min(max(x, -0x1p128), 0x1p128) }
	_, exponent := math.Frexp(limited(want))
	return math.Abs(limited(float64(got))-limited(want)) / math.Ldexp(1, max(exponent-24, -149))
}

// An elementary function has its stated limit on an error, which is measured against package math.
type elementary struct {
	run   func(z, x, y *Float) *Float
	lane  func(x, y float32) float32
	error func(got float32, x, y float64) float64
	limit float64
}

func ofOne(run func(z, x *Float) *Float, f func(float32) float32, want func(float64) float64, most float64) elementary {
	return elementary{
		func(z, x, _ *Float) *Float { return run(z, x) },
		func(x, _ float32) float32 { return f(x) },
		func(got float32, x, _ float64) float64 { return ulps(got, want(x)) }, most,
	}
}

var elementaries = map[string]elementary{
	"Exp2": ofOne((*Float).Exp2, lane.Exp2, math.Exp2, 1.5),
	"Sin":  ofOne((*Float).Sin, lane.Sin, math.Sin, 2),
	"Cos":  ofOne((*Float).Cos, lane.Cos, math.Cos, 2),
	"Tan":  ofOne((*Float).Tan, lane.Tan, math.Tan, 4),
	"Asin": ofOne((*Float).Asin, lane.Asin, math.Asin, 3),
	"Acos": ofOne((*Float).Acos, lane.Acos, math.Acos, 2),
	"Pow": {(*Float).Pow, lane.Pow, func(got float32, x, y float64) float64 {
		return ulps(got, unless(x < 0 && y != 0, math.NaN(), math.Pow(math.Abs(x), y)))
	}, 2},
	"Atan2": {func(z, y, x *Float) *Float { return z.Atan2(nil, y, x) }, lane.Atan2,
		func(got float32, y, x float64) float64 {
			want := math.Atan2(unless(y == 0, 0, y), unless(x == 0, 0, x))
			switch far := max(math.Abs(x), math.Abs(y)); {
			case want != want:
				return ulps(got, want)
			case far > 0 && far < 0x1p-126:
				return 0
			}
			return math.Abs(float64(got) - want)
		}, 5e-7},
}

// The last is the float32 that lies nearest to a multiple of π/2.
var special = [16]float64{
	0, math.Copysign(0, -1), math.NaN(), math.Inf(1), math.Inf(-1), 1, -1, 0.5, 2, 128, -149,
	0x1p-149, 0x1p-126, math.MaxFloat32, math.Pi, 16367173 * 0x1p72,
}

// arguments returns special values in every pairing, and then random ones of several kinds.
func arguments(random *rand.Rand, trial, i int) (x, y float32) {
	anyFloat := func() float32 { return math.Float32frombits(random.Uint32()) }
	within := func(most float32) float32 { return most * (2*random.Float32() - 1) }
	switch {
	case trial == 0:
		return float32(special[i%16]), float32(special[i/16])
	case i%4 == 0:
		return anyFloat(), anyFloat()
	case i%4 == 1:
		return within(1), within(2)
	case i%4 == 2:
		return within(160), within(20)
	}
	x = unless(trial%2 == 0, anyFloat(), 1+within(1)/float32(trial)) // with a power that is about in range
	return x, within(160) / float32(math.Log2(math.Abs(float64(x))))
}

func TestElementaryFunctionsKeepTheirStatedErrors(t *testing.T) {
	for name, f := range elementaries {
		random, worst := rand.New(rand.NewPCG(1, 2)), 0.0
		var x, y, want, got Float
		for trial := range unless(testing.Short(), 20, *trials) {
			xs, ys, results := x.Resize(Width), y.Resize(Width), want.Resize(Width)
			for i := range Width {
				xs[i], ys[i] = arguments(random, trial, i)
				results[i] = f.lane(xs[i], ys[i])
				worst = max(worst, f.error(results[i], float64(xs[i]), float64(ys[i])))
				if !(worst <= f.limit) {
					t.Fatalf("%s(%g, %g) = %g, which is off by %g", name, xs[i], ys[i], results[i], worst)
				}
			}
			for set := range testenv.Sets() {
				for i, result := range f.run(&got, &x, &y).Values(Width) {
					if !testenv.SameBits(result, results[i]) {
						t.Fatalf("%s(%g, %g) in %v is %g, want %g", name, xs[i], ys[i], set, result, results[i])
					}
				}
			}
		}
		t.Logf("%s is off by at most %.3g", name, worst)
	}
}

func TestExp2IsExactAtWholeNumbers(t *testing.T) {
	var x Float
	for e := -149; e < 128; e++ {
		if got := x.Exp2(x.Set(float32(e))).At(0); float64(got) != math.Ldexp(1, e) || x.Len() != 0 {
			t.Errorf("2^%d = %g, in %d lanes", e, got, x.Len())
		}
	}
}
