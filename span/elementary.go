package span

// Log2 sets z to the binary logarithm of x limited to the positive normal numbers
// (NaN counts as 0). The error is under 2e-7 plus half an ulp.
func (z *Float) Log2(x *Float) *Float {
	log2(z, x, filled(x.n))
	return z.setLen(x.n)
}

// Exp2 sets z to 2^x, within 1.5 ulps. It is exact at whole numbers.
func (z *Float) Exp2(x *Float) *Float {
	exp2(z, x, filled(x.n))
	return z.setLen(x.n)
}

// Pow sets z to x^y, within 2 ulps. As on a GPU, -0 counts as 0, and a negative x gives NaN unless y is 0.
func (z *Float) Pow(x, y *Float) *Float {
	n := max(x.n, y.n)
	pow(z, x, y, filled(n))
	return z.setLen(n)
}

// Sin sets z to the sine of x, within 2 ulps however large x is.
func (z *Float) Sin(x *Float) *Float {
	sin(z, x, filled(x.n))
	return z.setLen(x.n)
}

// Cos sets z to the cosine of x, within 2 ulps.
func (z *Float) Cos(x *Float) *Float {
	cos(z, x, filled(x.n))
	return z.setLen(x.n)
}

// Tan sets z to the tangent of x, within 4 ulps.
func (z *Float) Tan(x *Float) *Float {
	tan(z, x, filled(x.n))
	return z.setLen(x.n)
}

// Asin sets z to the arc sine of x, within 3 ulps. Outside [-1, 1] it is NaN.
func (z *Float) Asin(x *Float) *Float {
	asin(z, x, filled(x.n))
	return z.setLen(x.n)
}

// Acos sets z to the arc cosine of x, within 2 ulps. Outside [-1, 1] it is NaN.
func (z *Float) Acos(x *Float) *Float {
	acos(z, x, filled(x.n))
	return z.setLen(x.n)
}

// Atan2 sets z to the angle of the point (x, y) in [-π, π]. The error is under 5e-7, unless both are below 2⁻¹²⁶.
// The sign of a zero is ignored, and the origin has angle 0. The stack is not used.
func (z *Float) Atan2(stack *Stack, y, x *Float) *Float {
	n := max(x.n, y.n)
	atan2(z, y, x, filled(n))
	return z.setLen(n)
}
