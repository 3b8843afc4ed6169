// Package sampler emulates a GPU's texture unit.
//
// A [State] says what a program asked for, a [Profile] how an API or a device
// behaves, and [Bind] joins both to a texture. Single lookups go step by step
// and can be traced; [Sampler.Do] answers spans of them, under every state.
//
// No input panics. A coordinate that is NaN, or that comes out NaN from a zero
// or NaN direction, is 0; an infinite one is ±2^24. A NaN gradient is 0, and a
// NaN level of detail is the lowest that the clamps allow.
//
// It leaves out multisampled textures, stencil values and swizzles.
package sampler

import (
	"cmp"
	"errors"
	"sync"

	"github.com/regress/regress/sampler/internal/unit"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// A Sampler is a texture bound with a state and a profile. It is safe for concurrent use.
type Sampler struct {
	texture *texture.Texture
	profile Profile
	state   State    // as the profile's device has it
	top     int      // the last level that can be read
	black   *Finding // why every lookup is opaque black, if it is
	border  Texel
	integer bool // the format holds integers
	numbers *nvidiaNumbers

	stored   func() [][]*texture.Image // by level and surface, for single lookups
	unit     func() *unit.Unit         // for spans
	observer Observer
}

var errNoTexture = errors.New("the texture is nil")

// Bind returns a sampler of t, which must not change afterwards. A state that
// the profile's API would refuse is sampled as hardware would: see [Lint].
func Bind(t *texture.Texture, state State, profile Profile) (*Sampler, error) {
	if t == nil {
		return nil, errNoTexture
	}
	if err := cmp.Or(t.Check(), state.check(), profile.check()); err != nil {
		return nil, err
	}
	if state.SkipDecode && t.Format.SRGB {
		stored := *t
		stored.Format.SRGB = false
		t = &stored
	}
	s := &Sampler{texture: t, profile: profile, state: profile.effective(state, t.Faces == texture.CubeFaces)}
	s.black = incomplete(s.state, &profile, t)
	s.integer, s.numbers = t.Format.Integer(), profile.nvidiaNumbers(s.filtered())
	if s.integer {
		s.state = s.state.unblended()
	}
	if s.isVolume() && profile.Arithmetic == NVIDIA {
		s.state.MaxAnisotropy = 0
	}
	s.state.BaseLevel = min(s.state.BaseLevel, len(t.Levels)-1)
	s.top = int(vec.Clamp(s.state.MaxLevel.Value(), float32(s.state.BaseLevel), float32(len(t.Levels)-1)))
	s.border = s.borderTexel()
	s.stored = sync.OnceValue(s.decodeStored)
	s.unit = sync.OnceValue(func() *unit.Unit { return s.newUnit(s.newStore()) })
	return s, nil
}

// A Lookup is one request of a sampler.
type Lookup struct {
	Kind Kind
	// Coord is u, v and w, as far as the texture has them, or a direction for a cube.
	// For Fetch it is the column, the row, and the face or slice.
	Coord  vec.Vec3
	Layer  float32  // of an array, rounded by the profile's rule
	LOD    float32  // for AtLevel, Fetch and QuerySize
	DX, DY vec.Vec3 // for ByGradients and QueryLOD: how Coord changes from pixel to pixel
	Bias   float32  // for ByGradients: the shader's

	Offset  [3]int8   // in texels of each level that is read; cubes ignore it
	Ref     Reference // if it is set and the state has a Comparison, each texel's red is compared with it
	Channel int       // for Gather: 0 to 3. A comparison gathers red
}

// A Reference is a depth to compare texels with. The zero value is none, for a lookup that returns the texels.
type Reference struct {
	depth float32
	set   bool
}

// Against returns the reference of a lookup that compares.
func Against(depth float32) Reference { return Reference{depth, true} }

// Value returns the depth, and whether there is one.
func (r Reference) Value() (depth float32, set bool) { return r.depth, r.set }

// A Kind is what a Lookup returns, and how it gets its level of detail.
type Kind uint8

const (
	AtLevel     Kind = iota // textureLod, SampleLevel
	ByGradients             // textureGrad, SampleGrad, and texture with a quad's differences
	Fetch                   // texelFetch, Load: one texel, past filters and clamps; all zeros if there is none
	// Gather is textureGather: one channel of the four texels that a linear filter reads from the base level, in the
	// order (i0, j1), (i1, j1), (i1, j0), (i0, j0). No API has it for a 3D texture, where it reads the nearest slice.
	Gather
	// QuerySize gives a level's width, height and depth, with an array's layers in place of the depth, and then the
	// number of levels. The three are 0 if there is no such level.
	QuerySize
	// QueryLOD is textureQueryLod: the level that would be read, from the base, and the LOD before its clamps.
	QueryLOD
)

// Sample returns the result of a lookup. Integers past 2^24 are rounded, and a Trace has them exactly.
func (s *Sampler) Sample(l Lookup) vec.Vec4 { return s.Trace(l).Result }

// Texture returns the one that was bound, which is no longer sRGB if the state skips decoding.
func (s *Sampler) Texture() *texture.Texture { return s.texture }

func (s *Sampler) isCube() bool { return s.texture.Faces == texture.CubeFaces }

func (s *Sampler) seamless() bool { return s.isCube() && s.state.Seamless == Seamless }

func (s *Sampler) size(level int) (width, height int) {
	width, height, _ = s.texture.Size(level)
	return width, height
}

func (s *Sampler) isVolume() bool { return s.texture.Depth > 1 }

// A triple is a position, a step or a size along u, v and w.
type triple [3]float64

func (s *Sampler) extent(level int) triple {
	width, height, depth := s.texture.Size(level)
	return triple{float64(width), float64(height), float64(depth)}
}

// scale is how many texels of a level there are to a unit of each coordinate.
func (s *Sampler) scale(level int) triple {
	if s.state.Unnormalized {
		return triple{1, 1, 1}
	}
	return s.extent(level)
}
