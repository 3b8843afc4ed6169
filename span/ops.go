package span

import (
	"math"

	"github.com/regress/regress/internal/simd"
	"github.com/regress/regress/vec"
)

//go:generate go run -C ../internal/asmgen . span

// Add sets z to x + y.
func (z *Float) Add(x, y *Float) *Float {
	n := max(x.n, y.n)
	if simd.AVX2 {
		addAVX2(z, x, y, n)
		return z.setLen(n)
	}
	for i := lastQuad(n); i >= 0; i-- {
		z.quads[i] = x.quad(i).Add(*y.quad(i))
	}
	return z.setLen(n)
}

// Sub sets z to x - y.
func (z *Float) Sub(x, y *Float) *Float {
	n := max(x.n, y.n)
	if simd.AVX2 {
		subAVX2(z, x, y, n)
		return z.setLen(n)
	}
	for i := lastQuad(n); i >= 0; i-- {
		z.quads[i] = x.quad(i).Sub(*y.quad(i))
	}
	return z.setLen(n)
}

// Mul sets z to x y.
func (z *Float) Mul(x, y *Float) *Float {
	n := max(x.n, y.n)
	if simd.AVX2 {
		mulAVX2(z, x, y, n)
		return z.setLen(n)
	}
	for i := lastQuad(n); i >= 0; i-- {
		z.quads[i] = x.quad(i).Mul(*y.quad(i))
	}
	return z.setLen(n)
}

// Div sets z to x / y.
func (z *Float) Div(x, y *Float) *Float {
	n := max(x.n, y.n)
	if simd.AVX2 {
		divAVX2(z, x, y, n)
		return z.setLen(n)
	}
	for i := lastQuad(n); i >= 0; i-- {
		z.quads[i] = divide(*x.quad(i), *y.quad(i))
	}
	return z.setLen(n)
}

// MulAdd sets z to x y + a, rounding twice.
func (z *Float) MulAdd(x, y, a *Float) *Float {
	n := max(x.n, y.n, a.n)
	if simd.AVX2 {
		mulAddAVX2(z, x, y, a, n)
		return z.setLen(n)
	}
	for i := lastQuad(n); i >= 0; i-- {
		z.quads[i] = x.quad(i).Mul(*y.quad(i)).Add(*a.quad(i))
	}
	return z.setLen(n)
}

// Affine sets z to x scale + offset, rounding twice.
func (z *Float) Affine(x *Float, scale, offset float32) *Float {
	n := x.n
	if simd.AVX2 {
		affineAVX2(z, x, scale, offset, n)
		return z.setLen(n)
	}
	for i := lastQuad(n); i >= 0; i-- {
		z.quads[i] = x.quad(i).Scale(scale).Add(splat(offset))
	}
	return z.setLen(n)
}

// Lerp sets z to x + (y - x) t.
func (z *Float) Lerp(x, y, t *Float) *Float {
	n := max(x.n, y.n, t.n)
	if simd.AVX2 {
		lerpAVX2(z, x, y, t, n)
		return z.setLen(n)
	}
	for i := lastQuad(n); i >= 0; i-- {
		z.quads[i] = y.quad(i).Sub(*x.quad(i)).Mul(*t.quad(i)).Add(*x.quad(i))
	}
	return z.setLen(n)
}

// Min sets z to x where x < y, and to y elsewhere, as where either is NaN.
func (z *Float) Min(x, y *Float) *Float {
	n := max(x.n, y.n)
	if simd.AVX2 {
		minAVX2(z, x, y, n)
		return z.setLen(n)
	}
	for i := lastQuad(n); i >= 0; i-- {
		a, b := x.quad(i), y.quad(i)
		z.quads[i] = vec.Vec4{X: lesser(a.X, b.X), Y: lesser(a.Y, b.Y), Z: lesser(a.Z, b.Z), W: lesser(a.W, b.W)}
	}
	return z.setLen(n)
}

// Max sets z to x where x > y, and to y elsewhere, as where either is NaN.
func (z *Float) Max(x, y *Float) *Float {
	n := max(x.n, y.n)
	if simd.AVX2 {
		maxAVX2(z, x, y, n)
		return z.setLen(n)
	}
	for i := lastQuad(n); i >= 0; i-- {
		a, b := x.quad(i), y.quad(i)
		z.quads[i] = vec.Vec4{X: greater(a.X, b.X), Y: greater(a.Y, b.Y), Z: greater(a.Z, b.Z), W: greater(a.W, b.W)}
	}
	return z.setLen(n)
}

// Clamp sets z to x limited to [lo, hi]. NaN gives lo.
func (z *Float) Clamp(x *Float, lo, hi float32) *Float {
	n := x.n
	if simd.AVX2 {
		clampAVX2(z, x, lo, hi, n)
		return z.setLen(n)
	}
	for i := lastQuad(n); i >= 0; i-- {
		a := x.quad(i)
		z.quads[i] = vec.Vec4{X: clamp(a.X, lo, hi), Y: clamp(a.Y, lo, hi), Z: clamp(a.Z, lo, hi), W: clamp(a.W, lo, hi)}
	}
	return z.setLen(n)
}

// IfLess sets z to yes where x < y, and to no elsewhere.
func (z *Float) IfLess(x, y, yes, no *Float) *Float {
	n := max(x.n, y.n, yes.n, no.n)
	if simd.AVX2 {
		ifLessAVX2(z, x, y, yes, no, n)
		return z.setLen(n)
	}
	for i := lastQuad(n); i >= 0; i-- {
		a, b, p, q := x.quad(i), y.quad(i), yes.quad(i), no.quad(i)
		z.quads[i] = vec.Vec4{
			X: choose(a.X < b.X, p.X, q.X), Y: choose(a.Y < b.Y, p.Y, q.Y),
			Z: choose(a.Z < b.Z, p.Z, q.Z), W: choose(a.W < b.W, p.W, q.W),
		}
	}
	return z.setLen(n)
}

// Abs sets z to the magnitude of x.
func (z *Float) Abs(x *Float) *Float {
	n := x.n
	if simd.AVX2 {
		absAVX2(z, x, n)
		return z.setLen(n)
	}
	for i := lastQuad(n); i >= 0; i-- {
		a := x.quad(i)
		z.quads[i] = vec.Vec4{X: vec.Abs(a.X), Y: vec.Abs(a.Y), Z: vec.Abs(a.Z), W: vec.Abs(a.W)}
	}
	return z.setLen(n)
}

// Floor sets z to the greatest whole number that is not above x.
func (z *Float) Floor(x *Float) *Float {
	n := x.n
	if simd.AVX2 {
		floorAVX2(z, x, n)
		return z.setLen(n)
	}
	for i := lastQuad(n); i >= 0; i-- {
		a := x.quad(i)
		z.quads[i] = vec.Vec4{X: vec.Floor(a.X), Y: vec.Floor(a.Y), Z: vec.Floor(a.Z), W: vec.Floor(a.W)}
	}
	return z.setLen(n)
}

// Sqrt sets z to the square root of x.
func (z *Float) Sqrt(x *Float) *Float {
	n := x.n
	if simd.AVX2 {
		sqrtAVX2(z, x, n)
		return z.setLen(n)
	}
	for i := lastQuad(n); i >= 0; i-- {
		z.quads[i] = squareRoot(*x.quad(i))
	}
	return z.setLen(n)
}

// Log2 sets z to the binary logarithm of x limited to the positive normal numbers
// (NaN counts as 0). The error is under 2e-7 plus half an ulp.
func (z *Float) Log2(x *Float) *Float {
	n := x.n
	if simd.AVX2 {
		log2AVX2(z, x, n)
		return z.setLen(n)
	}
	for i := lastQuad(n); i >= 0; i-- {
		a := x.quad(i)
		z.quads[i] = vec.Vec4{X: log2(a.X), Y: log2(a.Y), Z: log2(a.Z), W: log2(a.W)}
	}
	return z.setLen(n)
}

// DDX sets z to the change of x across the top row of each 2 x 2 quad, whose
// lanes are in reading order: Direct3D's coarse derivative.
func (z *Float) DDX(x *Float) *Float {
	n := x.n
	if simd.AVX2 {
		ddxAVX2(z, x, n)
		return z.setLen(n)
	}
	for i := lastQuad(n); i >= 0; i-- {
		z.quads[i] = splat(x.quad(i).Y - x.quad(i).X)
	}
	return z.setLen(n)
}

// DDY sets z to the change of x down the left column of each quad.
func (z *Float) DDY(x *Float) *Float {
	n := x.n
	if simd.AVX2 {
		ddyAVX2(z, x, n)
		return z.setLen(n)
	}
	for i := lastQuad(n); i >= 0; i-- {
		z.quads[i] = splat(x.quad(i).Z - x.quad(i).X)
	}
	return z.setLen(n)
}

func divide(a, b vec.Vec4) vec.Vec4 {
	return vec.Vec4{X: a.X / b.X, Y: a.Y / b.Y, Z: a.Z / b.Z, W: a.W / b.W}
}

func squareRoot(a vec.Vec4) vec.Vec4 {
	return vec.Vec4{X: vec.Sqrt(a.X), Y: vec.Sqrt(a.Y), Z: vec.Sqrt(a.Z), W: vec.Sqrt(a.W)}
}

func choose(condition bool, yes, no float32) float32 {
	if condition {
		return yes
	}
	return no
}

// These follow VMINPS and VMAXPS, which Go's min and max do not.
func lesser(x, y float32) float32     { return choose(x < y, x, y) }
func greater(x, y float32) float32    { return choose(x > y, x, y) }
func clamp(x, lo, hi float32) float32 { return lesser(greater(x, lo), hi) }

// log2 splits x into 2^e m with m in [√½, √2), and sums the series of
// ln m = 2 atanh((m-1)/(m+1)).
func log2(x float32) float32 {
	const rootHalf, k = 0x3f3504f3, 2 * math.Log2E
	bits := int32(math.Float32bits(clamp(x, 0x1p-126, math.MaxFloat32)))
	e := (bits - rootHalf) >> 23
	m := math.Float32frombits(uint32(bits - e<<23))
	s := (m - 1) / (m + 1)
	sum, s2 := float32(k/7), s*s
	for _, c := range [...]float32{k / 5, k / 3, k} {
		sum = float32(sum*s2) + c
	}
	return float32(sum*s) + float32(e)
}
