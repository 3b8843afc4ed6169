package sampler

import (
	"math"

	"github.com/regress/regress/vec"
)

// filterExactly reads like OpenGL 4.6 §8.13 and §8.14, and is what the fast paths are tested against.
func (s *Sampler) filterExactly(t *Trace, l Lookup) {
	axis := s.locateAndMeasure(t, l) // along which anisotropic taps are spread
	s.chooseLevels(t, l)
	for i := 1; i <= t.Probes; i++ {
		along := float64(i)/float64(t.Probes+1) - 0.5
		at := triple{t.U, t.V, t.W}
		for k := range at {
			at[k] = tame(at[k] + float64(axis[k]*along))
		}
		if s.isCube() {
			at = triple{vec.Clamp(at[0], 0, 1), vec.Clamp(at[1], 0, 1)}
		}
		s.addFootprint(t, t.Levels[0], at, (1-t.Blend)/float64(t.Probes))
		s.addFootprint(t, t.Levels[1], at, t.Blend/float64(t.Probes))
	}
	if t.Reduction = s.reduction(t); t.Reduction == Average {
		t.Result = weightedSum(t.Texels)
	} else {
		t.Result = s.reduce(t)
	}
}

func weightedSum(texels []Texel) vec.Vec4 {
	var sum [4]float64
	for _, texel := range texels {
		for c, value := range texel.Decoded.Array() {
			sum[c] += float64(float64(value) * texel.Weight)
		}
	}
	return narrow(sum)
}

func narrow(v [4]float64) vec.Vec4 {
	return vec.V4(float32(v[0]), float32(v[1]), float32(v[2]), float32(v[3]))
}

// A pair is a position or a step on a face.
type pair [2]float64

func widen(v vec.Vec3) triple { return triple{float64(v.X), float64(v.Y), float64(v.Z)} }

// locateAndMeasure sets the coordinates and the level of detail that is asked for, and returns the axis of the taps.
func (s *Sampler) locateAndMeasure(t *Trace, l Lookup) (axis triple) {
	dx, dy := s.locate(t, l)
	t.Asked = float64(l.LOD)
	if l.Kind == ByGradients {
		axis = s.measure(t, dx, dy)
	}
	return axis
}

// locate sets the face and coordinates, and returns the gradients on that face (§8.13).
func (s *Sampler) locate(t *Trace, l Lookup) (dx, dy triple) {
	if !s.isCube() {
		t.U, t.V, t.W = tame(float64(l.Coord.X)), tame(float64(l.Coord.Y)), tame(float64(l.Coord.Z))
		return widen(l.DX), widen(l.DY)
	}
	t.Face = s.faceOf(l.Coord)
	p, major := onFace(t.Face, l.Coord)
	t.U, t.V = vec.Clamp((p[0]/major+1)/2, 0, 1), vec.Clamp((p[1]/major+1)/2, 0, 1)
	project := func(gradient vec.Vec3) (step triple) {
		d, dMajor := onFace(t.Face, gradient)
		for i := range d { // the quotient rule
			step[i] = (float64(d[i]*major) - float64(p[i]*dMajor)) / (2 * major * major)
		}
		return step
	}
	return project(l.DX), project(l.DY)
}

// lengthSquared is that of a gradient, in texels of the base level.
func (s *Sampler) lengthSquared(step triple) float64 {
	scale := s.scale(s.state.BaseLevel)
	u, v, w := step[0]*scale[0], step[1]*scale[1], step[2]*scale[2]
	return vec.Clamp(float64(u*u)+float64(v*v)+float64(w*w), 0, math.MaxFloat32)
}

// area is that of the parallelogram which two gradients span, in texels of the base level.
func (s *Sampler) area(dx, dy triple) float64 {
	scale := s.scale(s.state.BaseLevel)
	shadow := func(i, j int) float64 { // on the plane of two axes
		return math.Abs(float64(dx[i]*dy[j])-float64(dx[j]*dy[i])) * (scale[i] * scale[j])
	}
	if !s.isVolume() {
		return shadow(0, 1)
	}
	a, b, c := shadow(0, 1), shadow(1, 2), shadow(2, 0)
	return math.Sqrt(float64(a*a) + float64(b*b) + float64(c*c))
}

// measure sets the level of detail and the number of taps, and returns the axis of the taps.
func (s *Sampler) measure(t *Trace, dx, dy triple) (axis triple) {
	long, short, axis := s.lengthSquared(dx), s.lengthSquared(dy), dx
	if long <= short {
		long, short, axis = short, long, dy
	}
	ratio := math.Sqrt(long / short)
	if s.profile.Anisotropy == SchemeD3D {
		ratio = long / s.area(dx, dy)
	} else if s.profile.Anisotropy == SchemeGL {
		ratio = math.Ceil(ratio)
	}
	ratio = vec.Clamp(ratio, 1, max(1, float64(s.state.MaxAnisotropy)))
	t.Asked = float64(s.log2(long/(ratio*ratio)) / 2)
	if s.profile.Anisotropy == SchemeD3D { // no taps closer than a texel
		ratio = vec.Clamp(math.Sqrt(long), 1, ratio)
	}
	if t.Probes = int(math.Ceil(ratio)); t.Probes == 1 {
		return triple{}
	}
	return triple{tame(axis[0]), tame(axis[1]), tame(axis[2])}
}

func (s *Sampler) log2(x float64) float64 {
	if !s.profile.LinearLog2 || x == 0 {
		return vec.Log2(x)
	}
	m, e := math.Frexp(x)
	return float64(e-2) + (m + m)
}

func (s *Sampler) inTexels(level int, at triple) triple {
	scale := s.scale(level)
	return triple{float64(at[0] * scale[0]), float64(at[1] * scale[1]), float64(at[2] * scale[2])}
}

// addFootprint adds the one, four or eight texels of a level (§8.14.2).
func (s *Sampler) addFootprint(t *Trace, level int, at triple, share float64) {
	if share == 0 {
		return
	}
	at = s.inTexels(level, at)
	if t.Filter == Nearest {
		s.addNearest(t, level, at, share)
		return
	}
	i, j := math.Floor(at[0]-0.5), math.Floor(at[1]-0.5)
	a, b := at[0]-0.5-i, at[1]-0.5-j
	addSlice := func(k, share float64) {
		weights := [4]float64{(1 - a) * (1 - b), a * (1 - b), (1 - a) * b, a * b}
		s.addQuad(t, quad{t.place(level, int(i), int(j), int(k)), weights}, share, third)
	}
	if !s.isVolume() {
		addSlice(0, share)
		return
	}
	k := math.Floor(at[2] - 0.5)
	c := at[2] - 0.5 - k
	addSlice(k, share*(1-c))
	addSlice(k+1, share*c)
}

func third(weight float64) float64 { return weight / 3 }
