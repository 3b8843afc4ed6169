package vec

import "math"

// The functions below sum Taylor series in float64 after exact range
// reduction, so they have no fitted constants. The errors that they state are
// measured in math_test.go; a float32 result is within one ulp.

// Float is either floating-point type.
type Float interface{ float32 | float64 }

// Sqrt returns the correctly rounded square root.
func Sqrt[F Float](x F) F { return F(math.Sqrt(float64(x))) }

// Abs returns the magnitude of x.
func Abs[F Float](x F) F { return F(math.Abs(float64(x))) }

// Floor returns the greatest whole number that is not above x.
func Floor[F Float](x F) F { return F(math.Floor(float64(x))) }

// Finite reports whether x is neither infinite nor NaN.
func Finite[F Float](x F) bool { return x-x == 0 }

// Lerp returns a + (b - a) t.
func Lerp[F Float](a, b, t F) F { return a + F((b-a)*t) }

// Clamp limits x to [lo, hi]. NaN gives lo, so the result is safe to convert
// to an integer.
func Clamp[F Float](x, lo, hi F) F {
	if !(x > lo) {
		return lo
	}
	if x > hi {
		return hi
	}
	return x
}

// Exp2 returns 2^x, with a relative error under 1e-15.
func Exp2[F Float](x F) F {
	if x != x {
		return x
	}
	v := Clamp(float64(x), -1100, 1100)
	whole := math.RoundToEven(v)
	return F(math.Ldexp(horner(expSeries, float64((v-whole)*math.Ln2)), int(whole)))
}

// Exp returns e^x, with a relative error under 1e-15 (1 + |x|).
func Exp[F Float](x F) F { return F(Exp2(float64(float64(x) * math.Log2E))) }

// Log2 returns the binary logarithm, with a relative error under 1e-15. It is
// exact at powers of two, -Inf at 0 and NaN below.
func Log2[F Float](x F) F {
	switch {
	case x == 0:
		return F(math.Inf(-1))
	case x < 0:
		return F(math.NaN())
	case !Finite(x):
		return x
	}
	m, e := math.Frexp(float64(x))
	if m < math.Sqrt2/2 {
		m, e = m+m, e-1
	}
	s := (m - 1) / (m + 1) // ln m = 2 atanh s
	return F(float64(e) + float64(2*math.Log2E*s*horner(atanhSeries, s*s)))
}

// Pow returns x^y for x >= 0, with a relative error under 1e-15 (1 + |y log2 x|).
func Pow[F Float](x, y F) F {
	if y == 0 {
		return 1
	}
	return F(Exp2(float64(float64(y) * Log2(float64(x)))))
}

// SinCos returns the sine and cosine, with an absolute error under 1e-15 (1 + |x|).
func SinCos[F Float](x F) (sin, cos F) {
	if !Finite(x) {
		return F(math.NaN()), F(math.NaN())
	}
	quarters := float64(float64(x) * (2 / math.Pi))
	whole := math.RoundToEven(quarters)
	r := float64((quarters - whole) * (math.Pi / 2))
	s, c := F(r*horner(sinSeries, r*r)), F(horner(cosSeries, r*r))
	switch whole - float64(4*math.Floor(whole/4)) {
	case 0:
		return s, c
	case 1:
		return c, -s
	case 2:
		return -s, -c
	}
	return -c, s
}

// Atan2 returns the angle of the finite point (x, y) in [-π, π], with an
// absolute error under 1e-15. The origin has angle 0.
func Atan2[F Float](y, x F) F {
	ax, ay := math.Abs(float64(x)), math.Abs(float64(y))
	if ax == 0 && ay == 0 {
		return 0
	}
	t, angle := min(ax, ay)/max(ax, ay), 0.0
	if t > 2-sqrt3 { // tan(π/12): turn back by π/6
		t, angle = (float64(t*sqrt3)-1)/(t+sqrt3), math.Pi/6
	}
	angle += float64(t * horner(atanhSeries, -t*t))
	if ay > ax {
		angle = math.Pi/2 - angle
	}
	if x < 0 {
		angle = math.Pi - angle
	}
	return F(math.Copysign(angle, float64(y)))
}

// Acos returns the arc cosine of x limited to [-1, 1], with an absolute error
// under 1e-15.
func Acos[F Float](x F) F {
	c := Clamp(float64(x), -1, 1)
	return F(Atan2(math.Sqrt((1-c)*(1+c)), c))
}

const sqrt3 = 1.73205080756887729352744634150587237

// Coefficients from the highest power down.
var (
	expSeries = []float64{1. / 6227020800, 1. / 479001600, 1. / 39916800, 1. / 3628800, 1. / 362880,
		1. / 40320, 1. / 5040, 1. / 720, 1. / 120, 1. / 24, 1. / 6, 1. / 2, 1, 1}
	sinSeries = []float64{-1. / 1307674368000, 1. / 6227020800, -1. / 39916800, 1. / 362880,
		-1. / 5040, 1. / 120, -1. / 6, 1}
	cosSeries = []float64{1. / 20922789888000, -1. / 87178291200, 1. / 479001600, -1. / 3628800,
		1. / 40320, -1. / 720, 1. / 24, -1. / 2, 1}
	atanhSeries = []float64{1. / 25, 1. / 23, 1. / 21, 1. / 19, 1. / 17, 1. / 15, 1. / 13, 1. / 11,
		1. / 9, 1. / 7, 1. / 5, 1. / 3, 1}
)

func horner(coefficients []float64, x float64) float64 {
	sum := coefficients[0]
	for _, c := range coefficients[1:] {
		sum = float64(sum*x) + c
	}
	return sum
}
