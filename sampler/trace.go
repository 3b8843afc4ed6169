package sampler

import (
	"cmp"
	"math"

	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// A Trace is every step of one lookup.
type Trace struct {
	Cube  bool
	Face  texture.Face // 0 unless the texture is a cube
	Layer int
	U, V  float64 // on that face

	// The level of detail, counted from the base level.
	Asked, Biased, Clamped float64

	Probes   int // how many anisotropic taps, on the first level
	Minified bool
	Filter   Filter
	Levels   [2]int
	Blend    float64 // the share of Levels[1]
	Texels   []Texel
	Result   vec.Vec4
	Note     string // why no texel was read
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

// trace reuses t's slice.
func (s *Sampler) trace(t *Trace, l Lookup) {
	*t = Trace{Texels: t.Texels[:0], Cube: s.isCube(), Layer: s.layer(l.Layer), Probes: 1}
	switch {
	case s.black != nil:
		t.Result, t.Note = vec.Vec4{W: 1}, s.black.Message
	case l.Kind == Fetch:
		s.fetch(t, l)
	case s.profile.Arithmetic == NVIDIA:
		s.filterNVIDIA(t, l)
	default:
		s.filterExactly(t, l)
	}
	t.Result = s.finish(t.Result)
}

func (s *Sampler) fetch(t *Trace, l Lookup) {
	whole := func(x float32) int { return int(math.Floor(tame(float64(x)))) }
	x, y, face, level := whole(l.Coord.X), whole(l.Coord.Y), whole(l.Coord.Z), whole(l.LOD)
	t.Asked, t.Biased, t.Clamped, t.Filter = float64(level), float64(level), float64(level), Nearest
	width, height := s.size(s.state.BaseLevel + max(level, 0))
	if min(x, y, face, level) < 0 || x >= width || y >= height || face >= s.texture.Faces || s.state.BaseLevel+level > s.top {
		t.Note = "there is no such texel"
		return
	}
	t.Face, t.U, t.V = texture.Face(face), (float64(x)+0.5)/float64(width), (float64(y)+0.5)/float64(height)
	t.Levels = [2]int{s.state.BaseLevel + level, s.state.BaseLevel + level}
	s.addTexel(t, Place{t.Levels[0], t.Face, x, y}, 1)
	t.Result = t.Texels[0].Decoded
}

func (s *Sampler) layer(layer float32) int {
	return int(vec.Clamp(vec.Floor(layer+0.5), 0, float32(s.texture.Layers-1)))
}

// tame makes a coordinate safe to turn into an index.
func tame(x float64) float64 {
	if x != x {
		return 0
	}
	return vec.Clamp(x, -0x1p24, 0x1p24)
}

// chooseLevels takes the level of detail through bias and clamps (OpenGL 4.6
// §8.14.1) to a filter and levels (§8.14.3). The filter is chosen after the clamps.
func (s *Sampler) chooseLevels(t *Trace, l Lookup) {
	state, profile := &s.state, &s.profile
	bias, lowest, highest := s.bias(l), state.MinLOD, s.maxLOD()
	if profile.RawExplicit && l.Kind == AtLevel {
		bias, lowest, highest = 0, -math.MaxFloat32, math.MaxFloat32
	}
	t.Biased = t.Asked + float64(bias)
	t.Clamped = vec.Clamp(t.Biased, float64(lowest), float64(highest))
	if t.Minified, t.Filter = s.minifies(t.Clamped), state.Mag; t.Minified {
		t.Filter = state.Min
	}
	level := vec.Clamp(t.Clamped, 0, float64(s.top-state.BaseLevel))
	switch {
	case state.Mip == MipNone || !t.Minified:
		level = 0
	case state.Mip == MipNearest && profile.MipTiesUp:
		level = math.Floor(level + 0.5)
	case state.Mip == MipNearest:
		level = math.Ceil(level - 0.5)
	}
	t.Levels[0] = state.BaseLevel + int(level)
	t.Levels[1], t.Blend = min(t.Levels[0]+1, s.top), level-math.Floor(level)
	if curve := profile.MipWeights; len(curve) > 1 && t.Blend > 0 && (!profile.MipWeightsPlain || l.Kind == ByGradients && bias == 0) {
		at := float64(t.Blend * float64(len(curve)-1))
		i := min(int(at), len(curve)-2)
		t.Blend = vec.Lerp(float64(curve[i]), float64(curve[i+1]), at-float64(i))
	}
}

func (s *Sampler) bias(l Lookup) float32 {
	limit := cmp.Or(s.profile.BiasLimit, 16)
	within := func(bias float32) float32 { return vec.Clamp(bias, -limit, limit) }
	if l.Kind != ByGradients {
		l.Bias = 0
	}
	if s.profile.LimitEachBias {
		return within(s.state.Bias) + within(l.Bias)
	}
	return within(s.state.Bias + l.Bias)
}

// maxLOD gives way to a greater MinLOD, as it does in hardware.
func (s *Sampler) maxLOD() float32 { return max(s.state.MaxLOD.Value(), s.state.MinLOD) }

func (s *Sampler) minifies(lod float64) bool {
	switch state := &s.state; {
	case s.profile.OneLevelMags && (state.Mip == MipNone || s.top == state.BaseLevel):
		return false
	case s.profile.HalfSwitch && state.Mag == Linear && state.Min == Nearest && state.Mip != MipNone:
		return lod > 0.5 // OpenGL ES 2.0 §3.7.8
	}
	return lod > 0
}

func (s *Sampler) addNearest(t *Trace, level int, at pair, weight float64) {
	x, y := int(math.Floor(at[0])), int(math.Floor(at[1]))
	if width, _ := s.size(level); s.seamless() {
		x, y = min(max(x, 0), width-1), min(max(y, 0), width-1)
	}
	s.addTexel(t, Place{level, t.Face, x, y}, weight)
}

// A quad is 2 x 2 texels from a place on, with their weights in reading order.
type quad struct {
	first   Place
	weights [4]float64
}

// addQuad adds a quad with its weights scaled. The texel that is missing at a
// corner of a seamless cube gives a third of its weight to each neighbour, and
// the rest to the texel opposite.
func (s *Sampler) addQuad(t *Trace, q quad, scale float64, third func(float64) float64) {
	place := func(k int) Place { return Place{q.first.Level, q.first.Face, q.first.X + k%2, q.first.Y + k/2} }
	for k, lost := range q.weights {
		if s.isCorner(place(k)) {
			part := third(lost)
			q.weights[k] = 0
			q.weights[k^1] += part
			q.weights[k^2] += part
			q.weights[k^3] += lost - part - part
		}
	}
	for k, weight := range q.weights {
		s.addTexel(t, place(k), weight*scale)
	}
}

func (s *Sampler) addTexel(t *Trace, p Place, weight float64) {
	if weight == 0 {
		return
	}
	texel := s.border
	if p, texel.Border = s.address(p); !texel.Border {
		texel.Stored = s.stored()[p.Level][s.surface(t, p)].At(p.X, p.Y)
		texel.Decoded = s.decode(texel.Stored)
	}
	texel.Place, texel.Weight = p, weight
	t.Texels = append(t.Texels, texel)
}

func (s *Sampler) surface(t *Trace, p Place) int { return t.Layer*s.texture.Faces + int(p.Face) }
