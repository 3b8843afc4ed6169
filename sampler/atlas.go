package sampler

import (
	"slices"
	"sync/atomic"

	"github.com/regress/regress/internal/kernel"
	"github.com/regress/regress/internal/parallel"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// An atlas is the fast path's copy of the levels from the base on.
type atlas = kernel.Atlas

func (s *Sampler) hasFastPath() bool {
	state, p := &s.state, &s.profile
	bordered := !s.seamless() && (state.AddressU == Border || state.AddressV == Border)
	oddColour := s.texture.Format.Encoded() && (p.PolynomialSRGB || p.DecodeLast)
	oddRules := p.Arithmetic != Exact || p.RawExplicit || p.OneLevelMags || p.TiesToX || len(p.MipWeights) > 0
	return s.black == nil && state.Min == Linear && state.Mag == Linear && !bordered && !oddColour && !oddRules &&
		!s.needsSingleLookups()
}

// newAtlas returns nil where only single lookups give the right answer.
func (s *Sampler) newAtlas() *atlas {
	state, t := &s.state, s.texture
	if !s.hasFastPath() {
		return nil
	}
	width, height := s.size(state.BaseLevel)
	levels, surfaces := s.top-state.BaseLevel+1, t.Surfaces(0)
	a := kernel.NewAtlas(width, height, levels, surfaces, max(2, t.Format.Channels()))
	var infinite atomic.Bool // the fast filter would make NaN of an infinity with no weight
	parallel.For(levels*surfaces, func(job int) {
		level, surface := job/surfaces, job%surfaces
		for y, row := range t.Surface(state.BaseLevel+level, surface).Rows(texture.Rules{Curve: s.profile.Curve}) {
			copy(a.Row(level, surface, y)[1:], row)
			if slices.ContainsFunc(row, func(p vec.Vec4) bool { return !vec.Finite(p.X + p.Y + p.Z + p.W) }) {
				infinite.Store(true)
			}
		}
	})
	if infinite.Load() {
		return nil
	}
	for level := range levels {
		for surface := range surfaces {
			s.fillBorder(a, level, surface)
		}
	}
	return a
}

func (s *Sampler) fillBorder(a *atlas, level, surface int) {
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
