// Package sampler emulates a GPU's texture unit.
//
// A [State] says what a program asked for, a [Profile] how an API or a device
// behaves, and [Bind] joins both to a texture. Single lookups go step by step
// and can be traced; spans of lookups take a fast path where there is one.
//
// No input panics. A coordinate that is NaN, or that comes out NaN from a zero
// or NaN direction, is 0; an infinite one is ±2^24. A NaN gradient is 0, and a
// NaN level of detail is the lowest that the clamps allow.
//
// It leaves out 3D textures, depth comparison, gathers and texel offsets.
package sampler

import (
	"cmp"
	"errors"
	"sync"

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

	stored   func() [][]*texture.Image // by level and surface, for single lookups
	atlas    func() *atlas             // for spans; nil if there is no fast path
	observer Observer
}

// Bind returns a sampler of t, which must not change afterwards. A state that
// the profile's API would refuse is sampled as hardware would: see [Lint].
func Bind(t *texture.Texture, state State, profile Profile) (*Sampler, error) {
	if err := cmp.Or(t.Check(), state.check(), profile.check()); err != nil {
		return nil, err
	}
	if t.Depth != 1 {
		return nil, errors.New("3D textures cannot be sampled")
	}
	s := &Sampler{texture: t, profile: profile, state: profile.effective(state, t.Faces == texture.CubeFaces)}
	s.black = incomplete(s.state, profile.API, t)
	s.state.BaseLevel = min(s.state.BaseLevel, len(t.Levels)-1)
	s.top = int(vec.Clamp(s.state.MaxLevel.Value(), float32(s.state.BaseLevel), float32(len(t.Levels)-1)))
	s.border = s.borderTexel()
	s.stored, s.atlas = sync.OnceValue(s.decodeStored), sync.OnceValue(s.newAtlas)
	return s, nil
}

// A Lookup is one request of a sampler.
type Lookup struct {
	Kind   Kind
	Coord  vec.Vec3 // u and v, or a direction for a cube; for Fetch, column, row and face
	Layer  float32  // of an array, rounded to the nearest
	LOD    float32  // for AtLevel and Fetch
	DX, DY vec.Vec3 // for ByGradients: how Coord changes from pixel to pixel
	Bias   float32  // for ByGradients: the shader's
}

// A Kind is how a Lookup gets its level of detail.
type Kind uint8

const (
	AtLevel     Kind = iota // textureLod, SampleLevel
	ByGradients             // textureGrad, SampleGrad, and texture with a quad's differences
	Fetch                   // texelFetch, Load: one texel, past filters and clamps; all zeros if there is none
)

// Sample returns the result of a lookup.
func (s *Sampler) Sample(l Lookup) vec.Vec4 { return s.Trace(l).Result }

func (s *Sampler) isCube() bool { return s.texture.Faces == texture.CubeFaces }

func (s *Sampler) seamless() bool { return s.isCube() && s.state.Seamless == Seamless }

func (s *Sampler) size(level int) (width, height int) {
	width, height, _ = s.texture.Size(level)
	return width, height
}
