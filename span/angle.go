package span

import "math"

// Atan2 sets z to the angle of the finite point (x, y) in [-π, π], with an
// error under 5e-7. The origin has angle 0. It borrows from the stack, since
// it is made of other operations.
func (z *Float) Atan2(stack *Stack, y, x *Float) *Float {
	defer stack.Release(stack.Mark())
	ax, ay, t, other := stack.Float().Abs(x), stack.Float().Abs(y), stack.Float(), stack.Float()
	zero, one := stack.Uniform(0), stack.Uniform(1)
	t.Div(t.Min(ax, ay), other.Clamp(other.Max(ax, ay), tinySquare, math.MaxFloat32))

	// Halving the angle brings t under tan(π/8), where Gregory's series is quick.
	t.Div(t, other.Add(other.Sqrt(other.MulAdd(t, t, one)), one))
	square, angle := stack.Float().Mul(t, t), stack.Float().Set(0)
	for n := float32(15); n > 0; n -= 4 {
		angle.MulAdd(angle, square, other.Set(-2/n))
		angle.MulAdd(angle, square, other.Set(2/(n-2)))
	}
	angle.Mul(angle, t)
	angle.IfLess(ax, ay, other.Affine(angle, -1, math.Pi/2), angle)
	angle.IfLess(x, zero, other.Affine(angle, -1, math.Pi), angle)
	return z.IfLess(y, zero, other.Sub(zero, angle), angle)
}
