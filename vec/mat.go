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

// Apply returns m v.
func (m Mat4) Apply(v Vec4) Vec4 { return Vec4{m[0].Dot(v), m[1].Dot(v), m[2].Dot(v), m[3].Dot(v)} }
