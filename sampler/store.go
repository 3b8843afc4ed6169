package sampler

import (
	"math"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/regress/regress/internal/atlas"
	"github.com/regress/regress/internal/parallel"
	"github.com/regress/regress/sampler/internal/unit"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// An 8-bit texture is filtered from its own bytes, which all its bindings share. A copy in floats gives the same
// bits faster, at four times the size, so the whole process may have this many bytes of such copies.
const floatBudget = 96 << 20

var floatsInUse atomic.Int64

func (s *Sampler) newStore() unit.Store {
	if !s.hasCodes() {
		return s.inFloats()
	}
	width, height := s.size(s.state.BaseLevel)
	bytes := int64(width*height*s.texture.Surfaces(s.state.BaseLevel)) * 16 * 4 / 3
	if floatsInUse.Add(bytes) > floatBudget {
		floatsInUse.Add(-bytes)
		return s.inCodes()
	}
	store := s.inFloats()
	runtime.AddCleanup(store.Atlas(), func(bytes int64) { floatsInUse.Add(-bytes) }, bytes)
	return store
}

// channelOrder returns the letters of a layout such as bgra8, in which each byte is a channel. Otherwise it is empty.
func channelOrder(format texture.Format) string {
	order, plain := strings.CutSuffix(string(format.Layout), "8")
	if !plain || format.Bytes(1, 1) != len(order) || format.Precision() != texture.Unorm8 {
		return ""
	}
	return order
}

// hasCodes leaves out seamless cubes, which need borders, and packed light, whose channels depend on each other.
func (s *Sampler) hasCodes() bool {
	return channelOrder(s.texture.Format) != "" && !s.seamless() && s.filtered().Packing == texture.Unpacked
}

func (s *Sampler) inCodes() unit.Store {
	format := s.texture.Format
	order := channelOrder(format)
	codes := &unit.Codes{Levels: s.texture.Levels[s.state.BaseLevel : s.top+1], TexelSize: len(order)}
	for c, letters := range [...]string{"rl", "gl", "bl", "a"} {
		codes.Shift[c] = 8 * uint32(max(0, strings.IndexAny(order, letters)))
	}
	ramp := texture.Surface{Format: format, Width: 256, Height: 1}
	for code := range ramp.Width {
		ramp.Data = append(ramp.Data, slices.Repeat([]byte{byte(code)}, len(order))...)
	}
	var values [256]vec.Vec4
	s.decodeRows(ramp, func(int) []vec.Vec4 { return values[:] })
	for code, texel := range values {
		for c, value := range texel.Array() {
			codes.Values[c][code] = value
		}
	}
	return unit.InCodes(codes, s.storeTraits())
}

func (s *Sampler) inFloats() unit.Store {
	t, base := s.texture, s.state.BaseLevel
	type surface struct{ level, index int }
	var surfaces []surface
	var counts []int
	for level := range s.top - base + 1 {
		counts = append(counts, t.Surfaces(base+level))
		for index := range counts[level] {
			surfaces = append(surfaces, surface{level, index})
		}
	}
	traits := s.storeTraits()
	width, height := s.size(base)
	a := atlas.New(width, height, counts, traits.Channels)
	var infinite, translucent atomic.Bool
	parallel.For(len(surfaces), func(job int) {
		level, index := surfaces[job].level, surfaces[job].index
		source := t.Surface(base+level, index)
		row := func(y int) []vec.Vec4 { return a.Row(level, index, y)[1:][:source.Width] }
		s.decodeRows(source, row)
		for y := range source.Height {
			if slices.ContainsFunc(row(y), isInfinite) {
				infinite.Store(true)
			}
			if slices.ContainsFunc(row(y), func(texel vec.Vec4) bool { return texel.W != 1 }) {
				translucent.Store(true)
			}
		}
	})
	for _, f := range surfaces {
		s.fillBorder(a, f.level, f.index)
	}
	if !translucent.Load() && (!s.bordered() || traits.Border.W == 1) {
		a.Channels = min(a.Channels, 3)
	}
	traits.Channels, traits.Infinite = a.Channels, traits.Infinite || infinite.Load()
	return unit.InFloats(a, traits)
}

func isInfinite(texel vec.Vec4) bool { return !vec.Finite(texel.X + texel.Y + texel.Z + texel.W) }

func (s *Sampler) storeTraits() unit.Traits {
	border := s.border.Decoded
	switch {
	case s.integer:
		border = integerBits(s.integers(nil, s.border))
	case s.tagged():
		border = s.tag(&s.border, nil)
	}
	channels := max(2, s.texture.Format.Channels())
	return unit.Traits{Channels: channels, Border: border, Infinite: s.bordered() && isInfinite(border)}
}

// decodeRows fills rows with what the unit filters.
func (s *Sampler) decodeRows(source texture.Surface, row func(y int) []vec.Vec4) {
	rules, p := s.profile.storedRules(), &s.profile
	if p.Arithmetic == Exact && !p.PolynomialSRGB && !p.DecodeLast { // the texture's own decoders are faster
		rules = texture.Rules{Curve: p.Curve}
	}
	tagged, encoded := s.tagged(), rules.Stored && s.filtered().Encoded()
	for y, decoded := range source.Rows(rules) {
		texels := row(y)
		copy(texels, decoded)
		if !s.integer && !tagged && !encoded {
			continue
		}
		for x := range texels {
			switch {
			case s.integer:
				texels[x] = integerBits(source.Integers(x, y))
			case tagged:
				texels[x] = s.tag(&Texel{Place: Place{X: x, Y: y}, Decoded: texels[x]}, &source)
			default:
				texels[x] = s.decode(texels[x])
			}
		}
	}
}

func (s *Sampler) tag(texel *Texel, source *texture.Surface) vec.Vec4 {
	values := texel.Decoded.Array()
	for c := range 3 {
		values[c] = unit.Tag(values[c], s.numbers.step(texel, source, c))
	}
	return vec.V4(values[0], values[1], values[2], values[3])
}

func integerBits(n [4]int64) vec.Vec4 {
	bits := func(c int) float32 { return math.Float32frombits(uint32(n[c])) }
	return vec.V4(bits(0), bits(1), bits(2), bits(3))
}

// fillBorder copies in what the address modes, or the next faces, have around a surface.
func (s *Sampler) fillBorder(a *atlas.Atlas, level, surface int) {
	if s.bordered() || s.isVolume() { // they address each texel, and never read the atlas's border
		return
	}
	face := surface % s.texture.Faces
	place := func(x, y int) Place { return Place{s.state.BaseLevel + level, texture.Face(face), x, y, 0} }
	read := func(x, y int) vec.Vec4 {
		p, _ := s.address(place(x, y))
		return a.Row(level, surface-face+int(p.Face), p.Y)[p.X+1]
	}
	width, height := s.size(s.state.BaseLevel + level)
	for y := -1; y <= height; y++ {
		step := width + 1
		if y < 0 || y == height {
			step = 1
		}
		for x := -1; x <= width; x += step {
			texel := read(x, y)
			if s.isCorner(place(x, y)) {
				i, j := min(max(x, 0), width-1), min(max(y, 0), height-1)
				texel = read(i, j).Add(read(x, j)).Add(read(i, y)).Scale(1. / 3)
			}
			a.Row(level, surface, y)[x+1] = texel
		}
	}
}
