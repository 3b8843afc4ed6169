package sampler

import (
	"math"

	"github.com/regress/regress/vec"
)

// filterExactly reads like OpenGL 4.6 §8.13 and §8.14, and is what the fast paths are tested against.
func (s *Sampler) filterExactly(t *Trace, l Lookup) {
	dx, dy := s.locate(t, l)
	var axis pair // along which anisotropic taps are spread
	if t.Asked = float64(l.LOD); l.Kind == ByGradients {
		axis = s.measure(t, dx, dy)
	}
	s.chooseLevels(t, l)
	for i := 1; i <= t.Probes; i++ {
		along := float64(i)/float64(t.Probes+1) - 0.5
		at := pair{tame(t.U + float64(axis[0]*along)), tame(t.V + float64(axis[1]*along))}
		if s.isCube() {
			at = pair{vec.Clamp(at[0], 0, 1), vec.Clamp(at[1], 0, 1)}
		}
		s.addFootprint(t, t.Levels[0], at, (1-t.Blend)/float64(t.Probes))
		s.addFootprint(t, t.Levels[1], at, t.Blend/float64(t.Probes))
	}
	var sum [4]float64
	for _, texel := range t.Texels {
		for c, value := range texel.Decoded.Array() {
			sum[c] += float64(float64(value) * texel.Weight)
		}
	}
	t.Result = narrow(sum)
}

func narrow(v [4]float64) vec.Vec4 {
	return vec.V4(float32(v[0]), float32(v[1]), float32(v[2]), float32(v[3]))
}

// A pair is a position or a step on a face.
type pair [2]float64

// locate sets the face and coordinates, and returns the gradients on that face (§8.13).
func (s *Sampler) locate(t *Trace, l Lookup) (dx, dy pair) {
	if !s.isCube() {
		t.U, t.V = tame(float64(l.Coord.X)), tame(float64(l.Coord.Y))
		return pair{float64(l.DX.X), float64(l.DX.Y)}, pair{float64(l.DY.X), float64(l.DY.Y)}
	}
	t.Face = s.faceOf(l.Coord)
	p, major := onFace(t.Face, l.Coord)
	t.U, t.V = vec.Clamp((p[0]/major+1)/2, 0, 1), vec.Clamp((p[1]/major+1)/2, 0, 1)
	project := func(gradient vec.Vec3) (step pair) {
		d, dMajor := onFace(t.Face, gradient)
		for i := range step { // the quotient rule
			step[i] = (float64(d[i]*major) - float64(p[i]*dMajor)) / (2 * major * major)
		}
		return step
	}
	return project(l.DX), project(l.DY)
}

// lengthSquared is that of a gradient, in texels of the base level.
func (s *Sampler) lengthSquared(step pair) float64 {
	width, height := s.size(s.state.BaseLevel)
	u, v := step[0]*float64(width), step[1]*float64(height)
	return vec.Clamp(float64(u*u)+float64(v*v), 0, math.MaxFloat32)
}

// measure sets the level of detail and the number of taps, and returns the axis of the taps.
func (s *Sampler) measure(t *Trace, dx, dy pair) (axis pair) {
	long, short, axis := s.lengthSquared(dx), s.lengthSquared(dy), dx
	if long <= short {
		long, short, axis = short, long, dy
	}
	ratio := math.Sqrt(long / short)
	if s.profile.Anisotropy == SchemeD3D {
		width, height := s.size(s.state.BaseLevel)
		area := math.Abs(float64(dx[0]*dy[1])-float64(dx[1]*dy[0])) * float64(width*height)
		ratio = long / area
	} else if s.profile.Anisotropy == SchemeGL {
		ratio = math.Ceil(ratio)
	}
	ratio = vec.Clamp(ratio, 1, max(1, float64(s.state.MaxAnisotropy)))
	t.Asked = float64(s.log2(long/(ratio*ratio)) / 2)
	if s.profile.Anisotropy == SchemeD3D { // no taps closer than a texel
		ratio = vec.Clamp(math.Sqrt(long), 1, ratio)
	}
	if t.Probes = int(math.Ceil(ratio)); t.Probes == 1 {
		return pair{}
	}
	return pair{tame(axis[0]), tame(axis[1])}
}

func (s *Sampler) log2(x float64) float64 {
	if !s.profile.LinearLog2 || x == 0 {
		return vec.Log2(x)
	}
	m, e := math.Frexp(x)
	return float64(e-2) + (m + m)
}

// addFootprint adds the one or four texels of a level (§8.14.2).
func (s *Sampler) addFootprint(t *Trace, level int, at pair, share float64) {
	width, height := s.size(level)
	x, y := float64(at[0]*float64(width)), float64(at[1]*float64(height))
	if t.Filter == Nearest {
		s.addNearest(t, level, pair{x, y}, share)
		return
	}
	i, j := math.Floor(x-0.5), math.Floor(y-0.5)
	a, b := x-0.5-i, y-0.5-j
	q := quad{Place{level, t.Face, int(i), int(j)}, [4]float64{(1 - a) * (1 - b), a * (1 - b), (1 - a) * b, a * b}}
	s.addQuad(t, q, share, func(lost float64) float64 { return lost / 3 })
}
