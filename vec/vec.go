// Package vec has small float32 vectors and matrices, and elementary functions
// that give the same bits on every machine.
//
// Go may fuse a*b + c into one rounding on some targets. Every product here is
// wrapped in a conversion, which forbids that, so sums of these methods'
// results are safe too. The package leaves out quaternion algebra, general
// linear algebra and anything that works on long arrays (see package span).
package vec

// Vec2 is a point or a direction in a plane.
type Vec2 struct{ X, Y float32 }

// Vec3 is a point, a direction, or a colour with R, G and B in X, Y and Z.
type Vec3 struct{ X, Y, Z float32 }

// Vec4 is a homogeneous point, or a colour with straight alpha in W.
type Vec4 struct{ X, Y, Z, W float32 }

// V3 returns the vector (x, y, z).
func V3(x, y, z float32) Vec3 { return Vec3{x, y, z} }

// V4 returns the vector (x, y, z, w).
func V4(x, y, z, w float32) Vec4 { return Vec4{x, y, z, w} }

// Add returns a + b.
func (a Vec3) Add(b Vec3) Vec3 { return Vec3{a.X + b.X, a.Y + b.Y, a.Z + b.Z} }

// Sub returns a - b.
func (a Vec3) Sub(b Vec3) Vec3 { return Vec3{a.X - b.X, a.Y - b.Y, a.Z - b.Z} }

// Mul returns the product of a and b, component by component.
func (a Vec3) Mul(b Vec3) Vec3 {
	return Vec3{float32(a.X * b.X), float32(a.Y * b.Y), float32(a.Z * b.Z)}
}

// Scale returns k a.
func (a Vec3) Scale(k float32) Vec3 {
	return Vec3{float32(a.X * k), float32(a.Y * k), float32(a.Z * k)}
}

// Lerp returns a + (b - a) t.
func (a Vec3) Lerp(b Vec3, t float32) Vec3 { return a.Add(b.Sub(a).Scale(t)) }

// Dot returns the scalar product.
func (a Vec3) Dot(b Vec3) float32 { return float32(a.X*b.X) + float32(a.Y*b.Y) + float32(a.Z*b.Z) }

// Cross returns the right-handed vector product.
func (a Vec3) Cross(b Vec3) Vec3 {
	return Vec3{
		float32(a.Y*b.Z) - float32(a.Z*b.Y),
		float32(a.Z*b.X) - float32(a.X*b.Z),
		float32(a.X*b.Y) - float32(a.Y*b.X),
	}
}

// Length returns the Euclidean length.
func (a Vec3) Length() float32 { return Sqrt(a.Dot(a)) }

// Normalize returns a scaled to length 1. The zero vector stays zero.
func (a Vec3) Normalize() Vec3 {
	length := a.Length()
	if length == 0 {
		return Vec3{}
	}
	return a.Scale(1 / length)
}

// Vec4 returns a with a fourth component.
func (a Vec3) Vec4(w float32) Vec4 { return Vec4{a.X, a.Y, a.Z, w} }

// Array returns the components in order.
func (a Vec3) Array() [3]float32 { return [3]float32{a.X, a.Y, a.Z} }

// Add returns a + b.
func (a Vec4) Add(b Vec4) Vec4 { return Vec4{a.X + b.X, a.Y + b.Y, a.Z + b.Z, a.W + b.W} }

// Sub returns a - b.
func (a Vec4) Sub(b Vec4) Vec4 { return Vec4{a.X - b.X, a.Y - b.Y, a.Z - b.Z, a.W - b.W} }

// Mul returns the product of a and b, component by component.
func (a Vec4) Mul(b Vec4) Vec4 {
	return Vec4{float32(a.X * b.X), float32(a.Y * b.Y), float32(a.Z * b.Z), float32(a.W * b.W)}
}

// Scale returns k a.
func (a Vec4) Scale(k float32) Vec4 {
	return Vec4{float32(a.X * k), float32(a.Y * k), float32(a.Z * k), float32(a.W * k)}
}

// Lerp returns a + (b - a) t.
func (a Vec4) Lerp(b Vec4, t float32) Vec4 { return a.Add(b.Sub(a).Scale(t)) }

// Dot returns the scalar product.
func (a Vec4) Dot(b Vec4) float32 { return a.XYZ().Dot(b.XYZ()) + float32(a.W*b.W) }

// XYZ returns the first three components.
func (a Vec4) XYZ() Vec3 { return Vec3{a.X, a.Y, a.Z} }

// Array returns the components in order.
func (a Vec4) Array() [4]float32 { return [4]float32{a.X, a.Y, a.Z, a.W} }
