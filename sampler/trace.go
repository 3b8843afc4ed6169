package sampler

import (
	"math"

	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// A Trace is every step of one lookup.
type Trace struct {
	Face  texture.Face // 0 unless the texture is a cube
	Layer int
	U, V  float64 // on that face

	// The level of detail, counted from the base level.
	Asked, Biased, Clamped float64

	Minified bool
	Filter   Filter
	Levels   [2]int
	Blend    float64 // the share of Levels[1]
	Texels   []Texel
	Result   vec.Vec4
}

// A Place is where a texel is in a texture.
type Place struct {
	Level int
	Face  texture.Face
	X, Y  int
}

// A Texel is one term of a lookup's weighted sum.
type Texel struct {
	Place
	Border          bool // it is the border colour
	Weight          float64
	Stored, Decoded vec.Vec4
}

// Trace does a lookup, and returns how it went.
func (s *Sampler) Trace(l Lookup) Trace {
	var t Trace
	s.trace(&t, l)
	return t
}

// trace follows OpenGL 4.6 §8.14. It reuses t's slice.
func (s *Sampler) trace(t *Trace, l Lookup) {
	*t = Trace{Texels: t.Texels[:0], Layer: s.layer(l.Layer)}
	dx, dy := s.locate(t, l)
	t.Asked = float64(l.LOD)
	if l.Kind == ByGradients {
		t.Asked = vec.Log2(max(s.lengthSquared(dx), s.lengthSquared(dy))) / 2
	}
	s.chooseLevels(t)
	s.addFootprint(t, t.Levels[0], 1-t.Blend)
	s.addFootprint(t, t.Levels[1], t.Blend)
	var sum [4]float64
	for _, texel := range t.Texels {
		for c, value := range texel.Decoded.Array() {
			sum[c] += float64(float64(value) * texel.Weight)
		}
	}
	t.Result = vec.V4(float32(sum[0]), float32(sum[1]), float32(sum[2]), float32(sum[3]))
}

func (s *Sampler) layer(layer float32) int {
	return int(vec.Clamp(vec.Floor(layer+0.5), 0, float32(s.texture.Layers-1)))
}

// A pair is a position or a step on a face.
type pair [2]float64

// locate sets the face and coordinates, and returns the gradients on that face (§8.13).
func (s *Sampler) locate(t *Trace, l Lookup) (dx, dy pair) {
	if !s.isCube() {
		t.U, t.V = tame(float64(l.Coord.X)), tame(float64(l.Coord.Y))
		return pair{float64(l.DX.X), float64(l.DX.Y)}, pair{float64(l.DY.X), float64(l.DY.Y)}
	}
	t.Face = faceOf(l.Coord)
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

// tame makes a coordinate safe to turn into an index.
func tame(x float64) float64 {
	if x != x {
		return 0
	}
	return vec.Clamp(x, -0x1p24, 0x1p24)
}

// lengthSquared is that of a gradient, in texels of the base level.
func (s *Sampler) lengthSquared(step pair) float64 {
	width, height := s.size(s.state.BaseLevel)
	u, v := step[0]*float64(width), step[1]*float64(height)
	return vec.Clamp(float64(u*u)+float64(v*v), 0, math.MaxFloat32)
}

// chooseLevels takes the level of detail through bias and clamps (§8.14.1) to a
// filter and levels (§8.14.3). The choice of filter comes after the clamps.
func (s *Sampler) chooseLevels(t *Trace) {
	state := &s.state
	t.Biased = t.Asked + float64(state.Bias)
	t.Clamped = vec.Clamp(t.Biased, float64(state.MinLOD), float64(s.maxLOD()))
	t.Minified, t.Filter = t.Clamped > 0, state.Mag
	if t.Minified {
		t.Filter = state.Min
	}
	level := vec.Clamp(t.Clamped, 0, float64(s.top-state.BaseLevel))
	switch state.Mip {
	case MipNone:
		level = 0
	case MipNearest:
		level = math.Ceil(level - 0.5)
	}
	t.Levels[0] = state.BaseLevel + int(level)
	t.Levels[1], t.Blend = min(t.Levels[0]+1, s.top), level-math.Floor(level)
}

// maxLOD gives way to a greater MinLOD, as it does in hardware.
func (s *Sampler) maxLOD() float32 { return max(s.state.MaxLOD.Value(), s.state.MinLOD) }

// addFootprint adds the one or four texels of a level (§8.14.2).
func (s *Sampler) addFootprint(t *Trace, level int, share float64) {
	width, height := s.size(level)
	x, y := float64(t.U*float64(width)), float64(t.V*float64(height))
	if t.Filter == Nearest {
		s.addNearest(t, level, int(math.Floor(x)), int(math.Floor(y)), share)
		return
	}
	i, j := math.Floor(x-0.5), math.Floor(y-0.5)
	a, b := x-0.5-i, y-0.5-j
	weights := [4]float64{(1 - a) * (1 - b), a * (1 - b), (1 - a) * b, a * b}
	for k := range weights {
		weights[k] = float64(weights[k] * share)
	}
	s.addQuad(t, Place{level, t.Face, int(i), int(j)}, weights, func(lost float64) float64 { return lost / 3 })
}

func (s *Sampler) addNearest(t *Trace, level, x, y int, weight float64) {
	if width, _ := s.size(level); s.seamless() {
		x, y = min(max(x, 0), width-1), min(max(y, 0), width-1)
	}
	s.addTexel(t, Place{level, t.Face, x, y}, weight)
}

// addQuad adds the 2 x 2 texels from a place on, in reading order. The one that
// is missing at a corner of a seamless cube gives a third of its weight to each
// neighbour, and the rest to the texel opposite.
func (s *Sampler) addQuad(t *Trace, first Place, weights [4]float64, third func(float64) float64) {
	place := func(k int) Place { return Place{first.Level, first.Face, first.X + k%2, first.Y + k/2} }
	for k, lost := range weights {
		if s.isCorner(place(k)) {
			part := third(lost)
			weights[k] = 0
			weights[k^1] += part
			weights[k^2] += part
			weights[k^3] += lost - part - part
		}
	}
	for k, weight := range weights {
		s.addTexel(t, place(k), weight)
	}
}

func (s *Sampler) addTexel(t *Trace, p Place, weight float64) {
	if weight == 0 {
		return
	}
	texel := Texel{Weight: weight, Stored: s.state.Border, Decoded: s.state.Border}
	if texel.Place, texel.Border = s.address(p); !texel.Border {
		texel.Stored = s.stored()[p.Level][t.Layer*s.texture.Faces+int(texel.Face)].At(texel.X, texel.Y)
		texel.Decoded = s.decode(texel.Stored)
	}
	t.Texels = append(t.Texels, texel)
}
