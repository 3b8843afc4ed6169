package sampler

import (
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// address returns the texel that is read for a place, which may be outside its face.
func (s *Sampler) address(p Place) (_ Place, border bool) {
	width, height, depth := s.texture.Size(p.Level)
	if s.seamless() {
		if min(p.X, p.Y) < 0 || max(p.X, p.Y) >= width {
			p = s.acrossEdge(p, width)
		}
		return p, false
	}
	x, insideX := s.state.AddressU.wrap(p.X, width)
	y, insideY := s.state.AddressV.wrap(p.Y, height)
	z, insideZ := 0, true
	if s.isVolume() {
		z, insideZ = s.state.AddressW.wrap(p.Z, depth)
	}
	return Place{p.Level, p.Face, x, y, z}, !insideX || !insideY || !insideZ
}

// isCorner reports whether a place is where three faces of a seamless cube meet, and no texel is.
func (s *Sampler) isCorner(p Place) bool {
	size, _ := s.size(p.Level)
	return s.seamless() && (p.X < 0 || p.X >= size) && (p.Y < 0 || p.Y >= size)
}

// acrossEdge follows the direction of a texel's centre to the face that it really hits.
func (s *Sampler) acrossEdge(p Place, size int) Place {
	across, down, major := p.Face.Axes()
	x, y := float32(2*p.X+1-size), float32(2*p.Y+1-size)
	direction := across.Scale(x).Add(down.Scale(y)).Add(major.Scale(float32(size)))
	face := s.faceOf(direction)
	at, depth := onFace(face, direction)
	index := func(c float64) int { return int(vec.Clamp((c/depth+1)*float64(size)/2, 0, float64(size-1))) }
	return Place{p.Level, face, index(at[0]), index(at[1]), 0}
}

// faceOf returns the face that a direction hits. Ties go to z, then y, as Direct3D requires.
func (s *Sampler) faceOf(d vec.Vec3) texture.Face {
	x, y, z := vec.Abs(d.X), vec.Abs(d.Y), vec.Abs(d.Z)
	axis := 2
	if x > y && x > z || s.profile.TiesToX && x >= y && x >= z {
		axis = 0
	} else if y > z || s.profile.TiesToX && y >= z {
		axis = 1
	}
	faces := facesAlong[axis]
	if d.Array()[axis] < 0 {
		return faces.negative
	}
	return faces.positive
}

// facesAlong has the numbers of the two faces on x, y and z.
var facesAlong = [3]struct{ positive, negative texture.Face }{{0, 1}, {2, 3}, {4, 5}}

// onFace returns a vector's components along a face's axes.
func onFace(face texture.Face, d vec.Vec3) (st pair, major float64) {
	// Picked out, not multiplied, so that a NaN or an infinity stays in its own component.
	along := func(axis vec.Vec3) float64 {
		switch {
		case axis.X != 0:
			return float64(axis.X * d.X)
		case axis.Y != 0:
			return float64(axis.Y * d.Y)
		}
		return float64(axis.Z * d.Z)
	}
	s, t, m := face.Axes()
	return pair{along(s), along(t)}, along(m)
}
