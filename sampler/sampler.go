// Package sampler emulates a GPU's texture unit.
//
// A [State] says what a program asked for, and [Bind] joins it to a texture.
// Single lookups follow the specification step by step, in float64, and can be
// traced; spans of lookups take a fast path where there is one.
//
// No input panics. A coordinate that is NaN, or that comes out NaN from a zero
// or NaN direction, is 0; an infinite one is ±2^24. A NaN gradient is 0, and a
// NaN level of detail is the lowest that the clamps allow.
//
// It leaves out 3D textures, depth comparison, gathers and texel offsets.
package sampler

import (
	"errors"
	"fmt"
	"sync"

	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// A Sampler is a texture bound with a state. It is safe for concurrent use.
type Sampler struct {
	texture *texture.Texture
	state   State
	top     int // the last level that can be read

	stored func() [][]*texture.Image // by level and surface, for single lookups
	atlas  func() *atlas             // for spans; nil if there is no fast path
}

// Bind returns a sampler of t, which must not change afterwards.
func Bind(t *texture.Texture, state State) (*Sampler, error) {
	if err := errors.Join(t.Check(), state.check()); err != nil {
		return nil, err
	}
	if t.Depth != 1 {
		return nil, errors.New("3D textures cannot be sampled")
	}
	s := &Sampler{texture: t, state: state, top: int(min(state.MaxLevel.Value(), float32(len(t.Levels)-1)))}
	if state.BaseLevel > s.top {
		return nil, fmt.Errorf("base_level %d is past the last level, %d", state.BaseLevel, s.top)
	}
	s.stored, s.atlas = sync.OnceValue(s.decodeStored), sync.OnceValue(s.newAtlas)
	return s, nil
}

// A Lookup is one request of a sampler.
type Lookup struct {
	Kind   Kind
	Coord  vec.Vec3 // u and v, or a direction for a cube
	Layer  float32  // of an array, rounded to the nearest
	LOD    float32  // for AtLevel
	DX, DY vec.Vec3 // for ByGradients: how Coord changes from pixel to pixel
}

// A Kind is how a Lookup gets its level of detail.
type Kind uint8

const (
	AtLevel     Kind = iota // textureLod, SampleLevel
	ByGradients             // textureGrad, SampleGrad
)

// Sample returns the result of a lookup.
func (s *Sampler) Sample(l Lookup) vec.Vec4 { return s.Trace(l).Result }

func (s *Sampler) isCube() bool { return s.texture.Faces == texture.CubeFaces }

func (s *Sampler) seamless() bool { return s.isCube() && s.state.Seamless == Seamless }

func (s *Sampler) size(level int) (width, height int) {
	width, height, _ = s.texture.Size(level)
	return width, height
}

func (s *Sampler) decodeStored() [][]*texture.Image {
	levels := make([][]*texture.Image, s.top+1)
	for level := s.state.BaseLevel; level <= s.top; level++ {
		for i := range s.texture.Surfaces(level) {
			levels[level] = append(levels[level], s.texture.Surface(level, i).Decode(texture.AsStored))
		}
	}
	return levels
}

// decode turns a stored texel into the value that is filtered.
func (s *Sampler) decode(stored vec.Vec4) vec.Vec4 {
	if s.texture.Format.SRGB {
		return texture.SRGB.DecodeColor(stored)
	}
	return stored
}
