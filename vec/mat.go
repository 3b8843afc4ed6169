package vec

// Mat4 is a matrix stored by rows, which multiplies column vectors.
//
// Projections map to the clip space of package raster: x to the right, y down
// and depth from 0 (near) to w (far). The camera looks along -Z with +Y up.
type Mat4 [4]Vec4

// Identity returns the matrix that changes nothing.
func Identity() Mat4 { return Scaling(Vec3{1, 1, 1}) }

// Scaling returns a scale along each axis.
func Scaling(s Vec3) Mat4 { return Mat4{{X: s.X}, {Y: s.Y}, {Z: s.Z}, {W: 1}} }

// Translation returns a move by t.
func Translation(t Vec3) Mat4 {
	return Mat4{{X: 1, W: t.X}, {Y: 1, W: t.Y}, {Z: 1, W: t.Z}, {W: 1}}
}

// Rotation returns the turn of a quaternion (x, y, z, w) of any length but 0.
func Rotation(q Vec4) Mat4 {
	v, k := q.XYZ(), 2/q.Dot(q)
	var m Mat4
	for i, axis := range [...]Vec3{{X: 1}, {Y: 1}, {Z: 1}} { // a row is an axis turned back
		twist := axis.Cross(v)
		m[i] = axis.Add(twist.Scale(q.W).Add(twist.Cross(v)).Scale(k)).Vec4(0)
	}
	m[3].W = 1
	return m
}

// LookAt returns the view matrix of a camera at eye that faces target.
func LookAt(eye, target, up Vec3) Mat4 {
	back := eye.Sub(target).Normalize()
	right := up.Cross(back).Normalize()
	row := func(axis Vec3) Vec4 { return axis.Vec4(-axis.Dot(eye)) }
	return Mat4{row(right), row(back.Cross(right)), row(back), {W: 1}}
}

// Orthographic returns a parallel projection of a centred view of that size.
func Orthographic(width, height, near, far float32) Mat4 {
	return Mat4{{X: 2 / width}, {Y: -2 / height}, {Z: 1 / (near - far), W: near / (near - far)}, {W: 1}}
}

// Perspective returns a projection with a vertical field of view in radians.
func Perspective(fovY, aspect, near, far float32) Mat4 {
	sin, cos := SinCos(fovY / 2)
	depth := far / (near - far)
	return Mat4{{X: cos / sin / aspect}, {Y: -cos / sin}, {Z: depth, W: near * depth}, {Z: -1}}
}

// Mul returns the matrix that applies n, then m.
func (m Mat4) Mul(n Mat4) Mat4 {
	for i, row := range m {
		m[i] = n[0].Scale(row.X).Add(n[1].Scale(row.Y)).Add(n[2].Scale(row.Z)).Add(n[3].Scale(row.W))
	}
	return m
}

// Transpose returns m with rows and columns swapped.
func (m Mat4) Transpose() (t Mat4) {
	for i := range t {
		t[i] = Vec4{m[0].Array()[i], m[1].Array()[i], m[2].Array()[i], m[3].Array()[i]}
	}
	return t
}

// Cofactors returns the inverse transpose of m's upper 3 x 3 times its
// determinant, which takes normals along, and that determinant.
func (m Mat4) Cofactors() (Mat4, float32) {
	a, b, c := m[0].XYZ(), m[1].XYZ(), m[2].XYZ()
	return Mat4{b.Cross(c).Vec4(0), c.Cross(a).Vec4(0), a.Cross(b).Vec4(0), {W: 1}}, a.Dot(b.Cross(c))
}

// Apply returns m v.
func (m Mat4) Apply(v Vec4) Vec4 { return Vec4{m[0].Dot(v), m[1].Dot(v), m[2].Dot(v), m[3].Dot(v)} }
