package texture

import "github.com/regress/regress/vec"

// A Face is a side of a cube: +X, -X, +Y, -Y, +Z, -Z.
type Face uint8

func (f Face) String() string { return [...]string{"+X", "-X", "+Y", "-Y", "+Z", "-Z"}[f] }

// Axes returns the directions in which s and t grow, and the face's centre
// (OpenGL 4.6 table 8.19, which every API shares).
func (f Face) Axes() (s, t, major vec.Vec3) {
	axes := &faceAxes[f]
	return axes[0], axes[1], axes[2]
}

var faceAxes = [CubeFaces][3]vec.Vec3{
	{{Z: -1}, {Y: -1}, {X: 1}}, {{Z: 1}, {Y: -1}, {X: -1}},
	{{X: 1}, {Z: 1}, {Y: 1}}, {{X: 1}, {Z: -1}, {Y: -1}},
	{{X: 1}, {Y: -1}, {Z: 1}}, {{X: -1}, {Y: -1}, {Z: -1}},
}

// Direction returns the unit vector through (x, y), in texels from the corner
// of a face of that size.
func (f Face) Direction(x, y float32, size int) vec.Vec3 {
	s, t, major := f.Axes()
	half := float32(float32(size) / 2)
	return major.Scale(half).Add(s.Scale(x - half)).Add(t.Scale(y - half)).Normalize()
}
