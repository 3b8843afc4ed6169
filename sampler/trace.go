package sampler

import (
	"cmp"
	"math"

	"github.com/x448/float16"

	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// A Trace is every step of one lookup.
type Trace struct {
	Cube   bool
	Face   texture.Face // 0 unless the texture is a cube
	Layer  int
	U, V   float64 // on that face
	Volume bool
	W      float64 // 0 unless the texture is 3D, which Volume says
	Offset [3]int8 // along the axes that the texture has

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

	Kind Kind
	// Comparison is how each texel was compared with Ref, if it was. Ref is then as the unit holds it.
	Comparison Comparison
	Ref        float32
	Reduction  Reduction
	// Integers is the result exactly, if Integer says that the format or the query gives whole numbers.
	Integer  bool
	Integers [4]int64
}

// A Place is where a texel is in a texture.
type Place struct {
	Level int
	Face  texture.Face
	X, Y  int
	Z     int // the slice of a 3D texture
}

// A Texel is one term of a lookup's weighted sum.
type Texel struct {
	Place
	Border          bool // it is the border colour
	Weight          float64
	Stored, Decoded vec.Vec4 // after a comparison, Decoded's red is 1 if it passed and 0 if not
}

// Trace does a lookup, and returns how it went.
func (s *Sampler) Trace(l Lookup) Trace {
	var t Trace
	s.trace(&t, l)
	return t
}

func (s *Sampler) trace(t *Trace, l Lookup) {
	l = s.received(l)
	*t = Trace{
		Kind: l.Kind, Cube: s.isCube(), Volume: s.isVolume(), Layer: s.layer(l.Layer), Offset: l.Offset,
		Probes: 1, Integer: l.Kind == QuerySize || l.Kind != QueryLOD && s.integer,
	}
	if l.Kind == QuerySize || l.Kind == QueryLOD {
		s.query(t, l)
		return
	}
	s.chooseComparison(t, l)
	switch {
	case s.black != nil:
		t.Result, t.Integers, t.Note = s.finish(vec.Vec4{W: 1}), [4]int64{3: 1}, s.black.Message
		return
	case l.Kind == Gather:
		s.gather(t, l)
		return
	case l.Kind == Fetch:
		s.fetch(t, l)
	case s.profile.Arithmetic == NVIDIA:
		s.filterNVIDIA(t, l)
	default:
		s.filterExactly(t, l)
	}
	if t.Integer && len(t.Texels) > 0 {
		t.setIntegers(s.integers(t, t.Texels[0]))
	} else if t.Comparison == NoComparison {
		t.Result = s.finish(t.Result)
	}
}

// received returns a lookup as it reaches the unit, with nothing along the axes that the texture lacks.
func (s *Sampler) received(l Lookup) Lookup {
	if s.profile.HalfCoordinates && l.Kind != Fetch {
		half := func(x float32) float32 { return float16.Fromfloat32(x).Float32() }
		l.Coord = vec.V3(half(l.Coord.X), half(l.Coord.Y), half(l.Coord.Z))
	}
	if s.isCube() {
		l.Offset = [3]int8{}
		return l
	}
	if !s.isVolume() && l.Kind != Fetch {
		l.Coord.Z = 0
	}
	if !s.isVolume() {
		l.DX.Z, l.DY.Z, l.Offset[2] = 0, 0, 0
	}
	if s.texture.OneD { // at the centre of the one row, a filter reads nothing else
		l.Coord.Y = 0.5
		l.DX.Y, l.DY.Y, l.Offset[1] = 0, 0, 0
	}
	return l
}

// whole returns the index that a coordinate or a level lies in.
func whole(x float32) int { return int(math.Floor(tame(float64(x)))) }

func (s *Sampler) fetch(t *Trace, l Lookup) {
	level := whole(l.LOD)
	t.Asked, t.Biased, t.Clamped = float64(level), float64(level), float64(level)
	t.Filter = Nearest
	p := t.place(s.state.BaseLevel+level, whole(l.Coord.X), whole(l.Coord.Y), whole(l.Coord.Z))
	width, height, depth := s.texture.Size(max(p.Level, 0))
	outside := min(p.X, p.Y, p.Z) < 0 || p.X >= width || p.Y >= height || p.Z >= depth*s.texture.Faces
	if outside || level < 0 || p.Level > s.top {
		t.Note = "there is no such texel"
		return
	}
	if s.isVolume() {
		t.W = (float64(p.Z) + 0.5) / float64(depth)
	} else {
		p.Face, p.Z = texture.Face(p.Z), 0
	}
	t.Face, t.U, t.V = p.Face, (float64(p.X)+0.5)/float64(width), (float64(p.Y)+0.5)/float64(height)
	t.Levels = [2]int{p.Level, p.Level}
	s.addTexel(t, p, 1)
	t.Result = t.Texels[0].Decoded
}

// place returns a texel of the lookup's face, moved by its offset.
func (t *Trace) place(level, x, y, z int) Place {
	return Place{level, t.Face, x + int(t.Offset[0]), y + int(t.Offset[1]), z + int(t.Offset[2])}
}

func (s *Sampler) layer(layer float32) int {
	switch s.profile.Layers {
	case LayersHalfUp:
		layer += 0.5
	case LayersHalfEven:
		layer = float32(math.RoundToEven(float64(layer)))
	}
	return int(vec.Clamp(vec.Floor(layer), 0, float32(s.texture.Layers-1)))
}

// integers returns a texel of an integer format exactly.
func (s *Sampler) integers(t *Trace, texel Texel) (exact [4]int64) {
	if !texel.Border {
		return s.texture.Surface(texel.Level, s.surface(t, texel.Place)).Integers(texel.X, texel.Y)
	}
	greatest := int64(math.MaxUint32) // as a float, the greatest of 32 bits is rounded out of range
	if s.texture.Format.Precision() == texture.Sint {
		greatest = math.MaxInt32
	}
	for c, x := range texel.Stored.Array() {
		exact[c] = min(int64(x), greatest)
	}
	return exact
}

func (t *Trace) setIntegers(n [4]int64) {
	t.Integers, t.Result = n, vec.V4(float32(n[0]), float32(n[1]), float32(n[2]), float32(n[3]))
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
	t.Minified, t.Filter = t.Clamped > s.magnifiesUpTo(), state.Mag
	if t.Minified {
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
	isPlain := l.Kind == ByGradients && bias == 0
	if curve := profile.MipWeights; len(curve) > 1 && t.Blend > 0 && (isPlain || !profile.MipWeightsPlain) {
		at := float64(t.Blend * float64(len(curve)-1))
		i := min(int(at), len(curve)-2)
		t.Blend = vec.Lerp(float64(curve[i]), float64(curve[i+1]), at-float64(i))
	}
}

func (s *Sampler) bias(l Lookup) float32 {
	limit := s.profile.biasLimit()
	within := func(bias float32) float32 { return vec.Clamp(bias, -limit, limit) }
	if l.Kind != ByGradients {
		l.Bias = 0
	}
	if s.profile.LimitEachBias {
		return within(s.state.Bias) + within(l.Bias)
	}
	return within(s.state.Bias + l.Bias)
}

func (p *Profile) biasLimit() float32 { return cmp.Or(p.BiasLimit, 16) }

// maxLOD gives way to a greater MinLOD, as it does in hardware.
func (s *Sampler) maxLOD() float32 { return max(s.state.MaxLOD.Value(), s.state.MinLOD) }

// magnifiesUpTo returns the greatest level of detail that takes the mag filter.
func (s *Sampler) magnifiesUpTo() float64 {
	switch state := &s.state; {
	case s.profile.OneLevelMags && (state.Mip == MipNone || s.top == state.BaseLevel):
		return math.Inf(1)
	case s.profile.HalfSwitch && state.Mag == Linear && state.Min == Nearest && state.Mip != MipNone:
		return 0.5 // OpenGL ES 2.0 §3.7.8
	}
	return 0
}

func (s *Sampler) addNearest(t *Trace, level int, at triple, weight float64) {
	x, y := int(math.Floor(at[0])), int(math.Floor(at[1]))
	if s.seamless() {
		width, _ := s.size(level)
		x, y = min(max(x, 0), width-1), min(max(y, 0), width-1)
	}
	s.addTexel(t, t.place(level, x, y, int(math.Floor(at[2]))), weight)
}

// A quad is 2 x 2 texels from a place on, with their weights in reading order.
type quad struct {
	first   Place
	weights [4]float64
}

func (q *quad) place(k int) Place {
	return Place{q.first.Level, q.first.Face, q.first.X + k%2, q.first.Y + k/2, q.first.Z}
}

// addQuad adds a quad with its weights scaled. The texel that is missing at a
// corner of a seamless cube gives a third of its weight to each neighbour, and
// the rest to the texel opposite.
func (s *Sampler) addQuad(t *Trace, q quad, scale float64, third func(float64) float64) {
	for k, lost := range q.weights {
		if s.isCube() && s.isCorner(q.place(k)) {
			part := third(lost)
			q.weights[k] = 0
			q.weights[k^1] += part
			q.weights[k^2] += part
			q.weights[k^3] += lost - part - part
		}
	}
	for k, weight := range q.weights {
		s.addTexel(t, q.place(k), weight*scale)
	}
}

func (s *Sampler) addTexel(t *Trace, p Place, weight float64) {
	if weight == 0 {
		return
	}
	t.Texels = append(t.Texels, s.border)
	texel := &t.Texels[len(t.Texels)-1]
	texel.Weight = weight
	if texel.Place, texel.Border = s.address(p); !texel.Border {
		texel.Stored = s.stored()[texel.Level][s.surface(t, texel.Place)].At(texel.X, texel.Y)
		texel.Decoded = s.decode(texel.Stored)
	}
	if t.Comparison != NoComparison {
		texel.Decoded = t.Comparison.test(t.Ref, texel.Decoded.X)
	}
}

func (s *Sampler) surface(t *Trace, p Place) int {
	_, _, depth := s.texture.Size(p.Level)
	return (t.Layer*s.texture.Faces+int(p.Face))*depth + p.Z
}
