package span

import "github.com/regress/regress/vec"

// Vec3 is a span of vectors or colours, one Float for each component.
type Vec3 [3]Float

// Vec4 is a span of homogeneous points, or of colours with alpha.
type Vec4 [4]Float

// Len returns the number of lanes, or 0 if every component is uniform.
func (z *Vec3) Len() int { return int(z.len()) }

func (z *Vec3) len() int32 { return max(z[0].n, z[1].n, z[2].n) }

// At returns lane i.
func (z *Vec3) At(i int) vec.Vec3 { return vec.V3(z[0].At(i), z[1].At(i), z[2].At(i)) }

// At returns lane i.
func (z *Vec4) At(i int) vec.Vec4 { return z.XYZ().At(i).Vec4(z[3].At(i)) }

// Resize gives each component n lanes, or makes it uniform if n is 0, and leaves the values as they are.
func (z *Vec3) Resize(n int) *Vec3 {
	for c := range z {
		z[c].Resize(n)
	}
	return z
}

// Put sets lane i, of components that have been given their length by Resize.
func (z *Vec3) Put(i int, v vec.Vec3) {
	z[0].Put(i, v.X)
	z[1].Put(i, v.Y)
	z[2].Put(i, v.Z)
}

// Put sets lane i, of components that have been given their length by Resize.
func (z *Vec4) Put(i int, v vec.Vec4) {
	z.XYZ().Put(i, v.XYZ())
	z[3].Put(i, v.W)
}

// XYZ returns the first three components, which it shares with z.
func (z *Vec4) XYZ() *Vec3 { return (*Vec3)(z[:3]) }

// Set makes z uniform with value v.
func (z *Vec3) Set(v vec.Vec3) *Vec3 {
	for c, k := range v.Array() {
		z[c].Set(k)
	}
	return z
}

// Set makes z uniform with value v.
func (z *Vec4) Set(v vec.Vec4) *Vec4 {
	z.XYZ().Set(v.XYZ())
	z[3].Set(v.W)
	return z
}

// Add sets z to x + y.
func (z *Vec3) Add(x, y *Vec3) *Vec3 {
	for c := range z {
		z[c].Add(&x[c], &y[c])
	}
	return z
}

// Sub sets z to x - y.
func (z *Vec3) Sub(x, y *Vec3) *Vec3 {
	for c := range z {
		z[c].Sub(&x[c], &y[c])
	}
	return z
}

// Mul sets z to the product of x and y, component by component.
func (z *Vec3) Mul(x, y *Vec3) *Vec3 {
	for c := range z {
		z[c].Mul(&x[c], &y[c])
	}
	return z
}

// Scale sets z to k x. k must not be a component of z.
func (z *Vec3) Scale(x *Vec3, k *Float) *Vec3 {
	for c := range z {
		z[c].Mul(&x[c], k)
	}
	return z
}

// ScaleAdd sets z to k x + a. k must not be a component of z.
func (z *Vec3) ScaleAdd(x *Vec3, k *Float, a *Vec3) *Vec3 {
	for c := range z {
		z[c].MulAdd(&x[c], k, &a[c])
	}
	return z
}

// Lerp sets z to x + (y - x) t. t must not be a component of z.
func (z *Vec3) Lerp(x, y *Vec3, t *Float) *Vec3 {
	for c := range z {
		z[c].Lerp(&x[c], &y[c], t)
	}
	return z
}

// Cross sets z, which must be neither x nor y, to their vector product.
func (z *Vec3) Cross(stack *Stack, x, y *Vec3) *Vec3 {
	defer stack.Release(stack.Mark())
	other := stack.Float()
	for c := range z {
		i, j := (c+1)%3, (c+2)%3
		z[c].Sub(z[c].Mul(&x[i], &y[j]), other.Mul(&x[j], &y[i]))
	}
	return z
}

// DDX sets z to the DDX of each component of x.
func (z *Vec3) DDX(x *Vec3) *Vec3 {
	for c := range z {
		z[c].DDX(&x[c])
	}
	return z
}

// DDY sets z to the DDY of each component of x.
func (z *Vec3) DDY(x *Vec3) *Vec3 {
	for c := range z {
		z[c].DDY(&x[c])
	}
	return z
}

// Normalize sets z to x scaled to length 1. The zero vector stays zero.
func (z *Vec3) Normalize(x *Vec3) *Vec3 {
	n := x.len()
	normalize(z, x, filled(n))
	return z.Resize(int(n))
}

// Dot sets z to the scalar product of x and y.
func (z *Float) Dot(x, y *Vec3) *Float {
	n := max(x.len(), y.len())
	dot(z, x, y, filled(n))
	return z.setLen(n)
}

// Plane sets z to row · (p, 1): one row of a matrix applied to a point.
func (z *Float) Plane(p *Vec3, row vec.Vec4) *Float {
	n := p.len()
	plane(z, p, &row, filled(n))
	return z.setLen(n)
}

// Transform sets z to m (p, 1). p must not be part of z.
func (z *Vec4) Transform(m vec.Mat4, p *Vec3) *Vec4 {
	for c, row := range m {
		z[c].Plane(p, row)
	}
	return z
}

// A Quadric is a polynomial of degree two in x, y and z. Each field is the
// coefficient of the term that it names. Nine spherical harmonics make one.
type Quadric struct{ XX, XY, XZ, X, YY, YZ, Y, ZZ, Z, One float32 }

// At returns q(p).
func (q *Quadric) At(p vec.Vec3) float32 {
	x := p.Dot(vec.V3(q.XX, q.XY, q.XZ)) + q.X
	y := float32(p.Y*q.YY) + float32(p.Z*q.YZ) + q.Y
	z := float32(p.Z*q.ZZ) + q.Z
	return p.Dot(vec.V3(x, y, z)) + q.One
}

// Quadric sets z to q(p).
func (z *Float) Quadric(p *Vec3, q *Quadric) *Float {
	n := p.len()
	quadric(z, p, q, filled(n))
	return z.setLen(n)
}
