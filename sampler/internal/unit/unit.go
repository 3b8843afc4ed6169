// Package unit is the texture unit on spans. It is the fast twin of package sampler's single lookups, and
// knows nothing of APIs or profiles: a binding arrives as [Rules] and a [Store] of texels.
//
// Linear filters under the specification's rules run in float32 (see [Unit.InFloat32]). Everything else runs
// as a chain of passes in float64, which give the bits that single lookups do: locate, measure, choose
// levels, and then for each tap weigh, address, fetch and combine.
package unit

import (
	"github.com/regress/regress/internal/atlas"
	"github.com/regress/regress/span"
)

// A Unit is a binding. It is safe for concurrent use.
type Unit struct {
	Rules
	Store
	// MipWeights is the second level's share at evenly spaced fractions, if it has two or more entries.
	MipWeights []float32
	// InFloat32 says that the filters are linear, with no border colour, and that the rules are the specification's.
	InFloat32 bool
}

// A Mode says what lies outside a texture.
type Mode uint8

const (
	Repeat Mode = iota
	Mirror
	Clamp
	Border
	MirrorOnce
	Seamless // the next face of a cube, which an atlas has in its borders
)

// A Rounding makes a number whole.
type Rounding uint8

const (
	HalfUp Rounding = iota
	HalfEven
	Down
	HalfDown
	Unrounded
	ToZero // every number gives 0
)

// A Scheme is how anisotropy finds its ratio.
type Scheme uint8

const (
	WholeRatio Scheme = iota
	LengthRatio
	AreaRatio
)

// A Combiner is how the texels of a lookup make its result.
type Combiner uint8

const (
	Average Combiner = iota
	Least
	Greatest
	Signed // the texels are the bits of integers
	Unsigned
)

// Rules are a state and a profile, as kernels read them. Levels count from the base.
type Rules struct {
	MaxAnisotropy float64 // at least 1
	Magnifies     float64 // the greatest level of detail that does
	NVIDIA        NVIDIARules

	Size      [3]int32
	LastLevel int32
	LastLayer float32

	Modes                  [3]Mode
	Mip, Layers            Rounding
	Scheme                 Scheme
	Combiner               Combiner
	Passes                 Outcomes
	MinNearest, MagNearest bool
	Cube, Volume, OneD     bool
	Arrayed, Anisotropic   bool
	Unnormalized, Half     bool // of coordinates
	TiesToX, LinearLog2    bool
	ClampsRef              bool
	PlainMipWeights        bool // they apply only to lookups by gradients with no bias
	BlendsExtremes         bool // each level has its own, and the two are blended
	AveragesComparisons    bool
	IsNVIDIA               bool
	_                      [1]byte
}

// Outcomes says which ways for a reference to stand to a texel pass a comparison.
type Outcomes = atlas.Outcomes

// A Request is a span of lookups. No span that it names may be part of the result.
type Request struct {
	Coord            *span.Vec3
	Layer, LOD, Bias *span.Float // Bias has been through its limits
	DX, DY           *span.Vec3  // nil for the differences across each quad of lanes
	Ref              *span.Float // if it is set, texels are compared with it
	Lowest, Highest  float32     // clamps on the level of detail
	Channel          int         // that Gather reads
	Offset           [3]int8
	ByGradients      bool // which then take the place of LOD
}

// lanes is the length of the longest span.
func (r *Request) lanes() int {
	n := max(r.Coord.Len(), r.Layer.Len(), r.LOD.Len(), r.Bias.Len())
	if r.DX != nil {
		n = max(n, r.DX.Len(), r.DY.Len())
	}
	if r.Ref != nil {
		n = max(n, r.Ref.Len())
	}
	return n
}

// A Result is where answers go. Integers is nil unless they are wanted exactly.
type Result struct {
	Floats   *span.Vec4
	Integers *[4]span.Int
}
