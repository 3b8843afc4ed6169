package sampler

import (
	"math"

	"github.com/regress/regress/internal/kernel"
	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

// In the methods below, coord is a direction for a cube, and otherwise u, v
// and the layer. dst must not overlap the other spans.

// SampleLevel does lookups at an explicit level of detail.
func (s *Sampler) SampleLevel(stack *span.Stack, dst *span.Vec4, coord *span.Vec3, lod *span.Float) {
	lookups := Lookups{s, AtLevel, coord, lod, nil, nil}
	if a := s.begin(lookups); a != nil {
		s.filter(stack, a, dst, coord, lod)
	} else {
		s.laneByLane(dst, max(coord.Len(), lod.Len()), lookups)
	}
}

// SampleQuads does lookups whose gradients are the differences across each
// quad of lanes, as a shader's plain texture() does. The draw must ask for derivatives.
func (s *Sampler) SampleQuads(stack *span.Stack, dst *span.Vec4, coord *span.Vec3) {
	defer stack.Release(stack.Mark())
	s.SampleGrad(stack, dst, coord, stack.Vec3().DDX(coord), stack.Vec3().DDY(coord))
}

// SampleGrad does lookups with explicit gradients.
func (s *Sampler) SampleGrad(stack *span.Stack, dst *span.Vec4, coord, dx, dy *span.Vec3) {
	lookups := Lookups{s, ByGradients, coord, nil, dx, dy}
	a := s.begin(lookups)
	if a == nil || s.state.MaxAnisotropy > 1 || s.profile.LinearLog2 {
		s.laneByLane(dst, max(coord.Len(), dx.Len(), dy.Len()), lookups)
		return
	}
	defer stack.Release(stack.Mark())
	lod, other := stack.Float(), stack.Float()
	s.lengthsSquared(stack, lod, coord, dx)
	s.lengthsSquared(stack, other, coord, dy)
	s.filter(stack, a, dst, coord, lod.Affine(lod.Log2(lod.Max(lod, other)), 0.5, 0))
}

// Lookups is a span of lookups, as an Observer sees it.
type Lookups struct {
	sampler *Sampler
	kind    Kind
	coord   *span.Vec3
	lod     *span.Float
	dx, dy  *span.Vec3
}

func (ls Lookups) at(lane int) Lookup {
	l := Lookup{Kind: ls.kind, Coord: ls.coord.At(lane)}
	if !ls.sampler.isCube() {
		l.Layer = l.Coord.Z
	}
	if ls.kind == ByGradients {
		l.DX, l.DY = ls.dx.At(lane), ls.dy.At(lane)
	} else {
		l.LOD = ls.lod.At(lane)
	}
	return l
}

// Trace returns how one lane's lookup goes.
func (ls Lookups) Trace(lane int) Trace { return ls.sampler.Trace(ls.at(lane)) }

// An Observer is shown each span of lookups before it is done, and must not keep it.
type Observer func(Lookups)

// Observed returns a sampler that gives the same results, and tells an observer.
func (s *Sampler) Observed(observer Observer) *Sampler {
	observed := *s
	observed.observer = observer
	return &observed
}

func (s *Sampler) begin(lookups Lookups) *atlas {
	if s.observer != nil {
		s.observer(lookups)
	}
	return s.atlas()
}

func (s *Sampler) laneByLane(dst *span.Vec4, n int, lookups Lookups) {
	r, g, b, a := dst[0].Resize(n), dst[1].Resize(n), dst[2].Resize(n), dst[3].Resize(n)
	var t Trace
	for i := range r {
		s.trace(&t, lookups.at(i))
		r[i], g[i], b[i], a[i] = t.Result.X, t.Result.Y, t.Result.Z, t.Result.W
	}
}

// lengthsSquared is lengthSquared for a span.
func (s *Sampler) lengthsSquared(stack *span.Stack, dst *span.Float, coord, gradient *span.Vec3) {
	defer stack.Release(stack.Mark())
	width, height := s.size(s.state.BaseLevel)
	step := stack.Vec3()
	if s.isCube() {
		// By the quotient rule, (gradient - coord dm/m)/m is the step on the
		// face in two components, and 0 in the major one.
		m, dm, size, other := stack.Float().Copy(&coord[2]), stack.Float().Copy(&gradient[2]), stack.Float(), stack.Float()
		for c := 1; c >= 0; c-- {
			dm.IfLess(size.Abs(m), other.Abs(&coord[c]), &gradient[c], dm)
			m.IfLess(size, other, &coord[c], m)
		}
		step.ScaleAdd(coord, dm.Affine(dm.Div(dm, m), -1, 0), gradient)
		step.Scale(step, m.Div(other.Set(float32(width)/2), m))
	} else {
		step[0].Affine(&gradient[0], float32(width), 0)
		step[1].Affine(&gradient[1], float32(height), 0)
		step[2].Set(0)
	}
	dst.Clamp(dst.Dot(step, step), 0, math.MaxFloat32)
}

// filter is the fast path from an unbiased level of detail on.
func (s *Sampler) filter(stack *span.Stack, a *atlas, dst *span.Vec4, coord *span.Vec3, lod *span.Float) {
	defer stack.Release(stack.Mark())
	at := stack.Vec3()
	u, v, layer := &at[0], &at[1], &at[2]
	if s.isCube() {
		kernel.CubeAddress(at, coord)
	} else {
		u, v = s.state.AddressU.fold(u, &coord[0]), s.state.AddressV.fold(v, &coord[1])
		layer.Affine(&coord[2], 1, 0.5)
	}

	level, last := stack.Float(), float32(s.top-s.state.BaseLevel)
	level.Clamp(level.Affine(lod, 1, s.bias(Lookup{})), vec.Clamp(s.state.MinLOD, 0, last), vec.Clamp(s.maxLOD(), 0, last))
	switch {
	case s.state.Mip == MipNone:
		level.Set(0)
	case s.state.Mip == MipNearest && s.profile.MipTiesUp:
		level.Floor(level.Affine(level, 1, 0.5))
	case s.state.Mip == MipNearest: // ceil(level - 1/2)
		level.Affine(level.Floor(level.Affine(level, -1, 0.5)), -1, 0)
	}
	a.Trilinear(stack, dst, u, v, layer, level)
}

// fold brings coordinates to where clamping them to [0, 1] finishes the address
// mode. It returns x itself, or scratch.
func (a Address) fold(scratch, x *span.Float) *span.Float {
	switch a {
	case Repeat:
		return scratch.Sub(x, scratch.Floor(x))
	case Mirror: // the distance to the nearest even number
		scratch.Affine(scratch.Floor(scratch.Affine(x, 0.5, 0.5)), 2, 0)
		return scratch.Abs(scratch.Sub(x, scratch))
	case MirrorOnce:
		return scratch.Abs(x)
	}
	return x
}
