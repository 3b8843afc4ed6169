package vec

import (
	"math"
	"math/rand/v2"
	"testing"
)

// The standard library is the oracle. It is within an ulp or so itself, which the bounds allow for.
func TestStatedErrors(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	between := func(lo, hi float64) float64 { return lo + (hi-lo)*random.Float64() }
	relative := func(got, want float64) float64 { return math.Abs(got/want - 1) }
	for name, scaledError := range map[string]func() float64{
		"Exp2": func() float64 { x := between(-200, 200); return relative(Exp2(x), math.Exp2(x)) },
		"Exp":  func() float64 { x := between(-80, 80); return relative(Exp(x), math.Exp(x)) / (1 + math.Abs(x)) },
		"Log2": func() float64 { x := math.Exp2(between(-9, 9)); return relative(Log2(x), math.Log(x)*math.Log2E) },
		"Pow": func() float64 {
			x, y := between(0, 4), between(-5, 5)
			return relative(Pow(x, y), math.Pow(x, y)) / (1 + math.Abs(y*math.Log2(x)))
		},
		"SinCos": func() float64 {
			x := between(-50, 50)
			sin, cos := SinCos(x)
			return max(math.Abs(sin-math.Sin(x)), math.Abs(cos-math.Cos(x))) / (1 + math.Abs(x))
		},
		"Atan2": func() float64 {
			y, x := between(-1, 1), between(-1, 1)
			return math.Abs(Atan2(y, x) - math.Atan2(y, x))
		},
		"Acos": func() float64 { x := between(-0.99, 0.99); return math.Abs(Acos(x) - math.Acos(x)) },
	} {
		worst := 0.0
		for range 100_000 {
			worst = max(worst, scaledError())
		}
		t.Logf("%s: %.2g", name, worst)
		if !(worst < 1e-15) {
			t.Errorf("%s is off by %g", name, worst)
		}
	}
}

func TestSpecialValues(t *testing.T) {
	inf, nan := math.Inf(1), math.NaN()
	for i, c := range [][2]float64{
		{Exp2(10.0), 1024}, {Exp2(inf), inf}, {Exp2(-inf), 0}, {Exp2(nan), nan},
		{Log2(0.125), -3}, {Log2(0.0), -inf}, {Log2(-1.0), nan}, {Log2(inf), inf},
		{Pow(0, 2.2), 0}, {Pow(0.0, 0), 1}, {Pow(1, 2.4), 1}, {Atan2(0.0, 0), 0}, {Atan2(0.0, -1), math.Pi},
		{Acos(2.0), 0}, {Clamp(nan, 3, 4), 3},
	} {
		if c[0] != c[1] && !(math.IsNaN(c[0]) && math.IsNaN(c[1])) {
			t.Errorf("case %d: got %g, want %g", i, c[0], c[1])
		}
	}
}

func TestProjectionsMapTheViewOntoClipSpace(t *testing.T) {
	view := LookAt(V3(5, 0, 0), Vec3{}, V3(0, 1, 0)) // from +X, so that -Z is to the right
	for _, c := range []struct {
		projection  Mat4
		world, want Vec3
	}{
		{Perspective(math.Pi/2, 2, 1, 9), V3(4, 1, -2), V3(1, -1, 0)},
		{Perspective(math.Pi/2, 2, 1, 9), V3(-4, -9, 18), V3(-1, 1, 1)},
		{Orthographic(4, 2, 1, 9), V3(0, 1, -2), V3(1, -1, 0.5)},
	} {
		clip := c.projection.Mul(view).Apply(c.world.Vec4(1))
		if got := clip.XYZ().Scale(1 / clip.W); got.Sub(c.want).Length() > 1e-6 {
			t.Errorf("%v lands at %v, want %v", c.world, got, c.want)
		}
	}
}
