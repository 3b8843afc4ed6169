package sampler

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/sampler/internal/unit"
	"github.com/regress/regress/span"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// A dealer draws bindings and requests at random.
type dealer struct{ *rand.Rand }

func pick[T any](d dealer, options ...T) T { return options[d.IntN(len(options))] }

func (d dealer) oneIn(n int) bool { return d.IntN(n) == 0 }

func (d dealer) within(reach float32) float32 { return (d.Float32()*2 - 1) * reach }

func (d dealer) format() texture.Format {
	format := texture.Format{Layout: pick[texture.Layout](d,
		"rgba8", "rgba8", "bgra8", "rgb8", "r8", "la8", "a8", "bgrx8", "rgba16", "rg8s", "rgba16f", "r16f", "rgba32f",
		"rg32f", texture.RGB9E5, "bc1", "bc3", "d16", "d24s8", "d32f", "rgba8ui", "rg16i", "rgba32ui", "r32i")}
	format.SRGB = format.CanBeSRGB() && d.oneIn(2)
	if format.Layout == texture.RGBA8 && d.oneIn(4) {
		format.Packing = texture.RGBM
	}
	return format
}

// texture has random bytes, unless it holds floats, of which only a few may be infinite.
func (d dealer) texture() *texture.Texture {
	side := func() int { return pick(d, 1+d.IntN(20), 1<<d.IntN(5)) }
	t := &texture.Texture{Format: d.format(), Width: side(), Height: side(), Depth: 1, Faces: 1}
	t.Layers = pick(d, 1, 1, 3)
	switch d.IntN(7) {
	case 0:
		t.Height, t.OneD = 1, true
	case 1:
		t.Depth, t.Layers = 2+d.IntN(6), 1
	case 2, 3:
		t.Height, t.Faces = t.Width, texture.CubeFaces
	}
	infinite := d.oneIn(8)
	for level := range t.FullChain() {
		width, height, _ := t.Size(level)
		data := make([]byte, t.Surfaces(level)*t.Format.Bytes(width, height))
		for i := range data {
			data[i] = byte(d.Uint32())
		}
		if precision := t.Format.Precision(); precision == texture.Half || precision == texture.Float {
			floats := texture.Paint(width, height*t.Surfaces(level), func(int, int) vec.Vec4 {
				if infinite && d.oneIn(10) {
					return vec.V4(float32(math.Inf(1)), 1, float32(math.NaN()), 0)
				}
				return vec.V4(d.within(1), d.Float32()*d.Float32()*9, pick(d, 0, d.Float32()), d.Float32())
			})
			data = testenv.Must(texture.New(t.Format, []*texture.Image{floats})).Levels[0]
		}
		t.Levels = append(t.Levels, data)
	}
	return t
}

func (d dealer) state() State {
	address := func() Address { return pick(d, Repeat, Mirror, Clamp, MirrorOnce, Border) }
	state := State{
		Mip: pick(d, MipLinear, MipLinear, MipNearest, MipNone), Seamless: pick(d, Seamless, Seamless, PerFace),
		AddressU: address(), AddressV: address(), AddressW: address(),
		Border:        vec.V4(d.Float32(), d.within(3), 300*d.Float32(), pick(d, 1, d.Float32())),
		MaxAnisotropy: pick[float32](d, 0, 0, 1, 2, 5.5, 16), Unnormalized: d.oneIn(12),
		Comparison: Comparison(d.IntN(int(Always) + 1)),
		Reduction:  pick(d, Average, Average, Average, Minimum, Maximum),
	}
	if d.oneIn(2) {
		state.Min, state.Mag = pick(d, Linear, Nearest, Nearest), pick(d, Linear, Nearest)
	}
	if d.oneIn(3) {
		state.Bias, state.MinLOD, state.MaxLOD = d.within(2), d.within(2), AtMost(d.within(2)+2)
		state.BaseLevel, state.MaxLevel = d.IntN(2), AtMost(float32(1+d.IntN(4)))
	}
	return state
}

func (d dealer) profile() Profile {
	p := pick(d, append(Profiles(), testenv.Must(ProfileNamed("nvidia")), testenv.Must(ProfileNamed("nvidia")))...)
	for d.oneIn(3) {
		p = p.With(pick(d, Quirks()...))
	}
	p.DecodeLast = p.DecodeLast || d.oneIn(12)
	return p
}

// fill gives spans numbers within reach. Some are round, to make ties, and wild ones are also huge or no numbers.
func (d dealer) fill(spans []span.Float, lanes int, reach float32, wild bool) {
	for k := range spans {
		if d.oneIn(8) {
			spans[k].Set(d.within(reach))
			continue
		}
		for i := range spans[k].Resize(lanes) {
			x := d.within(reach)
			switch {
			case d.oneIn(6):
				x = vec.Floor(x*4) / 4
			case wild && d.oneIn(6):
				x = pick(d, 1e30, -3e9, 70000, 1e-42, float32(math.NaN()), float32(math.Inf(1)), float32(math.Inf(-1)))
			}
			spans[k].Put(i, x)
		}
	}
}

func (d dealer) request(stack *span.Stack, lanes int, wild bool) Request {
	draw := func(components int, reach float32) []span.Float {
		spans := stack.Floats(components)
		d.fill(spans, lanes, reach, wild)
		return spans
	}
	r := Request{Kind: pick(d, AtLevel, ByGradients, ByGradients)}
	if d.oneIn(2) {
		r.Kind = pick(d, Fetch, Gather, Gather, QuerySize, QueryLOD)
	}
	r.Coord = (*span.Vec3)(draw(3, pick[float32](d, 1, 2, 9)))
	if d.oneIn(2) { // near each other, as a shader's are
		for k := range r.Coord {
			r.Coord[k].Affine(&r.Coord[k], 0.05, d.within(1))
		}
	}
	r.Layer, r.LOD, r.Channel = &draw(1, 4)[0], &draw(1, 5)[0], d.IntN(4)
	if !d.oneIn(3) {
		r.DX = (*span.Vec3)(draw(3, pick[float32](d, 0.02, 0.3, 2)))
		r.DY = (*span.Vec3)(draw(3, pick[float32](d, 0.02, 0.3)))
	}
	if d.oneIn(4) {
		r.Bias = &draw(1, pick[float32](d, 2, 30))[0]
	}
	if d.oneIn(4) {
		r.Ref = &draw(1, 1.2)[0]
	}
	if d.oneIn(4) {
		r.Offset = [3]int8{int8(d.IntN(16) - 8), int8(d.IntN(16) - 8), int8(d.IntN(16) - 8)}
	}
	r.fillIn()
	return r
}

func sameBits(a, b vec.Vec4) bool {
	for c, x := range a.Array() {
		if y := b.Array()[c]; math.Float32bits(x) != math.Float32bits(y) && (x == x || y == y) {
			return false
		}
	}
	return true
}

// with returns a sampler whose spans use that unit.
func (s Sampler) with(u *unit.Unit) *Sampler {
	s.unit = func() *unit.Unit { return u }
	return &s
}

func TestSpansGiveTheBitsOfSingleLookups(t *testing.T) {
	bindings := 4000
	if testing.Short() {
		bindings = 400
	}
	stack := new(span.Stack)
	for seed := range uint64(bindings) {
		d := dealer{rand.New(rand.NewPCG(seed, 0))}
		s := testenv.Must(Bind(d.texture(), d.state(), d.profile()))
		u := s.newUnit(s.inFloats())
		if s.hasCodes() && d.oneIn(2) {
			u = s.newUnit(s.inCodes())
		}
		u.InFloat32 = false
		for range 3 {
			stack.Release(0)
			lanes := pick(d, 4, 20, 20, 76)
			r := d.request(stack, lanes, d.oneIn(4))
			if found := disagreement(s.with(u), stack, r, lanes); found != "" {
				t.Fatalf("seed %d, %v under %s with %+v:\n%s", seed, s.texture.Format, s.profile.Name, s.state, found)
			}
		}
	}
}

func disagreement(s *Sampler, stack *span.Stack, r Request, lanes int) string {
	var want []Trace
	for i := range lanes {
		want = append(want, s.Trace(r.at(i)))
	}
	got, integers := stack.Vec4(), new([4]span.Int)
	for set := range testenv.Sets() {
		s.Do(stack, got, r)
		if want[0].Integer {
			s.DoIntegers(stack, integers, r)
		}
		for i, trace := range want {
			if !sameBits(got.At(i), trace.Result) {
				return fmt.Sprintf("%+v\ngives %v in %v, but alone %+v", r.at(i), got.At(i), set, trace)
			}
			for c, n := range trace.Integers {
				if trace.Integer && integers[c].At(i) != int32(n) {
					return fmt.Sprintf("%+v\ngives %d in %v, but alone %+v", r.at(i), integers[c].At(i), set, trace)
				}
			}
		}
	}
	return ""
}

// plainBinding draws one that is filtered in float32.
func (d dealer) plainBinding() *Sampler {
	for {
		state := d.state()
		state.Min, state.Mag = Linear, Linear
		state.Reduction, state.MaxAnisotropy = Average, 0
		s := testenv.Must(Bind(d.texture(), state, pick(d, Profiles()[:4]...)))
		bright := s.texture.Format.Layout == texture.RGB9E5 || s.texture.Format.Packing != texture.Unpacked
		if s.inFloat32() && s.black == nil && !s.unit().Infinite && !bright {
			return s
		}
	}
}

func (d dealer) plainRequest(stack *span.Stack, lanes int) Request {
	kind := pick(d, AtLevel, ByGradients)
	r := d.request(stack, lanes, false)
	r.Kind, r.Offset = kind, [3]int8{}
	return r
}

func TestPlainFiltersAreNearTheSpecification(t *testing.T) {
	const lanes = 72
	stack := new(span.Stack)
	for seed := range uint64(400) {
		stack.Release(0)
		d := dealer{rand.New(rand.NewPCG(seed, 1))}
		s, r, got := d.plainBinding(), d.plainRequest(stack, lanes), stack.Vec4()
		if r.Kind == AtLevel {
			d.fill(r.Coord[:], lanes, 3, d.oneIn(2))
		}
		s.Do(stack, got, r)
		for i := range lanes {
			l := r.at(i)
			want := s.Trace(l)
			x, y, z := vec.Abs(l.Coord.X), vec.Abs(l.Coord.Y), vec.Abs(l.Coord.Z)
			betweenLevels := s.state.Mip == MipNearest && math.Abs(want.Clamped-math.Floor(want.Clamped)-0.5) < 1e-4
			betweenFaces := s.isCube() && (x == y || y == z || z == x)
			overflows := max(x, y, z) >= 7e4 || !(max(x, y, z) > 1e-30)
			tie := r.Kind == ByGradients && (betweenLevels || betweenFaces)
			if !near(got.At(i), want.Result, 2e-4) && !tie && !overflows {
				t.Fatalf("seed %d, %+v: got %v, want %+v", seed, l, got.At(i), want)
			}
		}
	}
}

func TestPlainFiltersGiveTheSameBitsFromEitherStoreInEverySet(t *testing.T) {
	const lanes = 72
	stack := new(span.Stack)
	for seed := range uint64(300) {
		stack.Release(0)
		d := dealer{rand.New(rand.NewPCG(seed, 2))}
		s, r := d.plainBinding(), d.plainRequest(stack, lanes)
		want, got := stack.Vec4(), stack.Vec4()
		d.fill(r.Coord[:], lanes, 3, d.oneIn(2))
		stores := []unit.Store{s.inFloats()}
		if s.hasCodes() {
			stores = append(stores, s.inCodes())
		}
		s.Do(stack, want, r)
		for set := range testenv.Sets() {
			for k, store := range stores {
				s.with(s.newUnit(store)).Do(stack, got, r)
				for i := range lanes {
					if !sameBits(got.At(i), want.At(i)) {
						t.Fatalf("seed %d, store %d in %v, lane %d: got %v, want %v",
							seed, k, set, i, got.At(i), want.At(i))
					}
				}
			}
		}
	}
}

func TestEightBitTexturesAreNotCopiedPastTheBudget(t *testing.T) {
	const side = 2048
	tex := &texture.Texture{Width: side, Height: side, Depth: 1, Faces: 1, Layers: 1}
	tex.Format.Layout, tex.Levels = texture.RGBA8, [][]byte{make([]byte, 4*side*side)}
	var bindings []*Sampler
	copies := 0
	for range 3 {
		bindings = append(bindings, bind(tex, State{}))
	}
	for _, s := range bindings {
		if s.unit().Atlas() != nil {
			copies++
		}
	}
	if most := floatBudget / (16 * side * side); copies > most {
		t.Errorf("%d of %d bindings have a copy in floats, where %d fit the budget", copies, len(bindings), most)
	}
}
