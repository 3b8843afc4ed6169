package sampler

import (
	"slices"

	"github.com/regress/regress/internal/enum"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// A Comparison is a test of a lookup's reference against each texel, made before filtering. Less passes where the
// reference is less than the texel.
type Comparison uint8

const (
	NoComparison Comparison = iota
	Never
	Less
	Equal
	LessEqual
	Greater
	NotEqual
	GreaterEqual
	Always
)

// A Reduction is how the texels that a filter gives any weight become one result.
type Reduction uint8

const (
	Average Reduction = iota // weighted
	Minimum                  // of each channel
	Maximum
)

var (
	comparisonNames = enum.Names[Comparison]{
		"none", "never", "less", "equal", "less_equal", "greater", "not_equal", "greater_equal", "always",
	}
	reductionNames = enum.Names[Reduction]{"average", "min", "max"}
)

func (c Comparison) String() string { return comparisonNames.Name(c) }
func (r Reduction) String() string  { return reductionNames.Name(r) }

// UnmarshalText reads "none", or a test such as "less_equal".
func (c *Comparison) UnmarshalText(text []byte) error { return comparisonNames.Parse(c, text) }

// UnmarshalText reads "average", "min" or "max".
func (r *Reduction) UnmarshalText(text []byte) error { return reductionNames.Parse(r, text) }

// depends reports whether the outcome depends on the texel.
func (c Comparison) depends() bool { return c != NoComparison && c != Never && c != Always }

// test returns what is filtered in a texel's place (OpenGL 4.6 table 8.23). Only NotEqual and Always pass a NaN.
func (c Comparison) test(ref, depth float32) vec.Vec4 {
	passes := [...]bool{
		Less: ref < depth, Equal: ref == depth, LessEqual: ref <= depth,
		Greater: ref > depth, NotEqual: ref != depth, GreaterEqual: ref >= depth, Always: true,
	}
	if passes[c] {
		return vec.Vec4{X: 1, W: 1}
	}
	return vec.Vec4{W: 1}
}

// chooseComparison sets the test, and gives the reference the range of a fixed-point format (§8.23.1).
func (s *Sampler) chooseComparison(t *Trace, l Lookup) {
	if !l.Ref.set || l.Kind == Fetch || t.Integer {
		return
	}
	t.Comparison, t.Ref = s.state.Comparison, l.Ref.depth
	if s.texture.Format.Precision().Unorm() {
		t.Ref = vec.Clamp(t.Ref, 0, 1)
	}
	if s.profile.Arithmetic == NVIDIA {
		t.Ref = float32(nvidiaUnorm(float64(t.Ref), s.texture.Format))
	}
}

// reduction is the state's, except that llvmpipe averages the outcomes of comparisons.
func (s *Sampler) reduction(t *Trace) Reduction {
	if s.profile.BlendsReductions && t.Comparison != NoComparison {
		return Average
	}
	return s.state.Reduction
}

// reduce combines the texels by a minimum or a maximum.
func (s *Sampler) reduce(t *Trace) vec.Vec4 {
	if !s.profile.BlendsReductions || s.filtersInBytes() || t.Blend == 0 || t.Blend == 1 {
		return t.Reduction.extreme(t.Texels)
	}
	of := func(level int) vec.Vec4 {
		elsewhere := func(texel Texel) bool { return texel.Level != level }
		return t.Reduction.extreme(slices.DeleteFunc(slices.Clone(t.Texels), elsewhere))
	}
	return weightedSum([]Texel{
		{Decoded: of(t.Levels[0]), Weight: 1 - t.Blend},
		{Decoded: of(t.Levels[1]), Weight: t.Blend},
	})
}

// filtersInBytes reports whether llvmpipe would take its 8-bit path, which reduces over both levels at once.
func (s *Sampler) filtersInBytes() bool {
	format, state := s.texture.Format, &s.state
	simple := func(a Address) bool { return a == Repeat || a == Clamp }
	simpleAddresses := simple(state.AddressU) && simple(state.AddressV) && (simple(state.AddressW) || !s.isVolume())
	return format.Precision() == texture.Unorm8 && !format.SRGB && simpleAddresses &&
		state.Min == state.Mag && !(s.seamless() && state.Min == Linear)
}

// extreme returns the least or the greatest of each channel (ARB_texture_filter_minmax).
func (r Reduction) extreme(texels []Texel) vec.Vec4 {
	if len(texels) == 0 {
		return vec.Vec4{}
	}
	found := texels[0].Decoded.Array()
	for _, texel := range texels[1:] {
		for c, value := range texel.Decoded.Array() {
			if r == Minimum {
				found[c] = min(found[c], value)
			} else {
				found[c] = max(found[c], value)
			}
		}
	}
	return vec.V4(found[0], found[1], found[2], found[3])
}
