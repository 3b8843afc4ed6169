package span

// Add sets z to x + y.
func (z *Float) Add(x, y *Float) *Float {
	n := max(x.n, y.n)
	add(z, x, y, filled(n))
	return z.setLen(n)
}

// Sub sets z to x - y.
func (z *Float) Sub(x, y *Float) *Float {
	n := max(x.n, y.n)
	sub(z, x, y, filled(n))
	return z.setLen(n)
}

// Mul sets z to x y.
func (z *Float) Mul(x, y *Float) *Float {
	n := max(x.n, y.n)
	mul(z, x, y, filled(n))
	return z.setLen(n)
}

// Div sets z to x / y.
func (z *Float) Div(x, y *Float) *Float {
	n := max(x.n, y.n)
	div(z, x, y, filled(n))
	return z.setLen(n)
}

// MulAdd sets z to x y + a, rounding twice.
func (z *Float) MulAdd(x, y, a *Float) *Float {
	n := max(x.n, y.n, a.n)
	mulAdd(z, x, y, a, filled(n))
	return z.setLen(n)
}

// Affine sets z to x scale + offset, rounding twice.
func (z *Float) Affine(x *Float, scale, offset float32) *Float {
	affine(z, x, scale, offset, filled(x.n))
	return z.setLen(x.n)
}

// Lerp sets z to x + (y - x) t.
func (z *Float) Lerp(x, y, t *Float) *Float {
	n := max(x.n, y.n, t.n)
	lerp(z, x, y, t, filled(n))
	return z.setLen(n)
}

// Min sets z to x where x < y, and to y elsewhere, as where either is NaN.
func (z *Float) Min(x, y *Float) *Float {
	n := max(x.n, y.n)
	lesser(z, x, y, filled(n))
	return z.setLen(n)
}

// Max sets z to x where x > y, and to y elsewhere, as where either is NaN.
func (z *Float) Max(x, y *Float) *Float {
	n := max(x.n, y.n)
	greater(z, x, y, filled(n))
	return z.setLen(n)
}

// Clamp sets z to x limited to [lo, hi]. NaN gives lo.
func (z *Float) Clamp(x *Float, lo, hi float32) *Float {
	clamp(z, x, lo, hi, filled(x.n))
	return z.setLen(x.n)
}

// IfLess sets z to yes where x < y, and to no elsewhere.
func (z *Float) IfLess(x, y, yes, no *Float) *Float {
	n := max(x.n, y.n, yes.n, no.n)
	ifLess(z, x, y, yes, no, filled(n))
	return z.setLen(n)
}

// Neg sets z to -x.
func (z *Float) Neg(x *Float) *Float {
	neg(z, x, filled(x.n))
	return z.setLen(x.n)
}

// Abs sets z to the magnitude of x.
func (z *Float) Abs(x *Float) *Float {
	abs(z, x, filled(x.n))
	return z.setLen(x.n)
}

// Floor sets z to the greatest whole number that is not above x.
func (z *Float) Floor(x *Float) *Float {
	floor(z, x, filled(x.n))
	return z.setLen(x.n)
}

// Ceil sets z to the least whole number that is not below x.
func (z *Float) Ceil(x *Float) *Float {
	ceil(z, x, filled(x.n))
	return z.setLen(x.n)
}

// Trunc sets z to x without its fraction.
func (z *Float) Trunc(x *Float) *Float {
	trunc(z, x, filled(x.n))
	return z.setLen(x.n)
}

// RoundToEven sets z to the whole number nearest to x, or to the even one of two.
func (z *Float) RoundToEven(x *Float) *Float {
	roundToEven(z, x, filled(x.n))
	return z.setLen(x.n)
}

// Sqrt sets z to the square root of x.
func (z *Float) Sqrt(x *Float) *Float {
	sqrt(z, x, filled(x.n))
	return z.setLen(x.n)
}

// DDX sets z to the change of x across the top row of each 2 x 2 quad, whose
// lanes are in reading order: Direct3D's coarse derivative.
func (z *Float) DDX(x *Float) *Float {
	ddx(z, x, filled(x.n))
	return z.setLen(x.n)
}

// DDY sets z to the change of x down the left column of each quad.
func (z *Float) DDY(x *Float) *Float {
	ddy(z, x, filled(x.n))
	return z.setLen(x.n)
}

// DDXFine sets z to the change of x across each lane's own row of its quad.
func (z *Float) DDXFine(x *Float) *Float {
	ddxFine(z, x, filled(x.n))
	return z.setLen(x.n)
}

// DDYFine sets z to the change of x down each lane's own column of its quad.
func (z *Float) DDYFine(x *Float) *Float {
	ddyFine(z, x, filled(x.n))
	return z.setLen(x.n)
}
