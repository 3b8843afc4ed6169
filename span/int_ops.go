package span

// Add sets z to x + y.
func (z *Int) Add(x, y *Int) *Int {
	n := max(x.n, y.n)
	addInt(z, x, y, filled(n))
	return z.setLen(n)
}

// Sub sets z to x - y.
func (z *Int) Sub(x, y *Int) *Int {
	n := max(x.n, y.n)
	subInt(z, x, y, filled(n))
	return z.setLen(n)
}

// Mul sets z to x y.
func (z *Int) Mul(x, y *Int) *Int {
	n := max(x.n, y.n)
	mulInt(z, x, y, filled(n))
	return z.setLen(n)
}

// Div sets z to x / y, rounded towards 0. Dividing by 0 gives -1.
func (z *Int) Div(x, y *Int) *Int {
	n := max(x.n, y.n)
	divInt(z, x, y, filled(n))
	return z.setLen(n)
}

// DivUnsigned is Div for unsigned numbers. Dividing by 0 gives the greatest.
func (z *Int) DivUnsigned(x, y *Int) *Int {
	n := max(x.n, y.n)
	divUnsigned(z, x, y, filled(n))
	return z.setLen(n)
}

// Rem sets z to what Div leaves over, which has the sign of x. Dividing by 0 leaves x.
func (z *Int) Rem(x, y *Int) *Int {
	n := max(x.n, y.n)
	remInt(z, x, y, filled(n))
	return z.setLen(n)
}

// RemUnsigned sets z to what DivUnsigned leaves over.
func (z *Int) RemUnsigned(x, y *Int) *Int {
	n := max(x.n, y.n)
	remUnsigned(z, x, y, filled(n))
	return z.setLen(n)
}

// Neg sets z to -x.
func (z *Int) Neg(x *Int) *Int {
	negInt(z, x, filled(x.n))
	return z.setLen(x.n)
}

// Abs sets z to the magnitude of x, which is to be read as unsigned if x may be -2³¹.
func (z *Int) Abs(x *Int) *Int {
	absInt(z, x, filled(x.n))
	return z.setLen(x.n)
}

// Min sets z to the lesser of x and y.
func (z *Int) Min(x, y *Int) *Int {
	n := max(x.n, y.n)
	minInt(z, x, y, filled(n))
	return z.setLen(n)
}

// MinUnsigned is Min for unsigned numbers.
func (z *Int) MinUnsigned(x, y *Int) *Int {
	n := max(x.n, y.n)
	minUnsigned(z, x, y, filled(n))
	return z.setLen(n)
}

// Max sets z to the greater of x and y.
func (z *Int) Max(x, y *Int) *Int {
	n := max(x.n, y.n)
	maxInt(z, x, y, filled(n))
	return z.setLen(n)
}

// MaxUnsigned is Max for unsigned numbers.
func (z *Int) MaxUnsigned(x, y *Int) *Int {
	n := max(x.n, y.n)
	maxUnsigned(z, x, y, filled(n))
	return z.setLen(n)
}

// And sets z to x & y.
func (z *Int) And(x, y *Int) *Int {
	n := max(x.n, y.n)
	and(z, x, y, filled(n))
	return z.setLen(n)
}

// AndNot sets z to x &^ y.
func (z *Int) AndNot(x, y *Int) *Int {
	n := max(x.n, y.n)
	andNot(z, x, y, filled(n))
	return z.setLen(n)
}

// Or sets z to x | y.
func (z *Int) Or(x, y *Int) *Int {
	n := max(x.n, y.n)
	or(z, x, y, filled(n))
	return z.setLen(n)
}

// Xor sets z to x ^ y.
func (z *Int) Xor(x, y *Int) *Int {
	n := max(x.n, y.n)
	xor(z, x, y, filled(n))
	return z.setLen(n)
}

// Not sets z to ^x.
func (z *Int) Not(x *Int) *Int {
	not(z, x, filled(x.n))
	return z.setLen(x.n)
}

// ShiftLeft sets z to x << y. Every shift takes y modulo 32, as Direct3D does.
func (z *Int) ShiftLeft(x, y *Int) *Int {
	n := max(x.n, y.n)
	shiftLeft(z, x, y, filled(n))
	return z.setLen(n)
}

// ShiftRight sets z to x >> y, and fills with the sign.
func (z *Int) ShiftRight(x, y *Int) *Int {
	n := max(x.n, y.n)
	shiftRight(z, x, y, filled(n))
	return z.setLen(n)
}

// ShiftRightUnsigned sets z to x >> y, and fills with zeros.
func (z *Int) ShiftRightUnsigned(x, y *Int) *Int {
	n := max(x.n, y.n)
	shiftRightUnsigned(z, x, y, filled(n))
	return z.setLen(n)
}

// FromFloat sets z to x, rounded towards 0 and limited to what an int32 holds. NaN gives 0.
func (z *Int) FromFloat(x *Float) *Int {
	floatToInt(z, x, filled(x.n))
	return z.setLen(x.n)
}

// FromFloatUnsigned sets z to x, rounded towards 0 and limited to what a uint32 holds. NaN gives 0.
func (z *Int) FromFloatUnsigned(x *Float) *Int {
	floatToUnsigned(z, x, filled(x.n))
	return z.setLen(x.n)
}

// FromInt sets z to the number nearest to x.
func (z *Float) FromInt(x *Int) *Float {
	intToFloat(z, x, filled(x.n))
	return z.setLen(x.n)
}

// FromUnsigned is FromInt for unsigned numbers.
func (z *Float) FromUnsigned(x *Int) *Float {
	unsignedToFloat(z, x, filled(x.n))
	return z.setLen(x.n)
}
