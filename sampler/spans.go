package sampler

import (
	"cmp"
	"math"

	"github.com/regress/regress/internal/atlas"
	"github.com/regress/regress/sampler/internal/unit"
	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

// A Request is a span of lookups: a [Lookup] with a value in each lane. A span that is nil stands for 0.
type Request struct {
	Kind             Kind
	Coord            *span.Vec3
	Layer, LOD, Bias *span.Float
	// If either gradient is nil, both are the differences of Coord across each quad of lanes.
	// The draw must then ask for derivatives.
	DX, DY  *span.Vec3
	Ref     *span.Float // nil if nothing is compared
	Offset  [3]int8
	Channel int
}

// Do answers a request. dst must not overlap its spans.
//
// Each lane gets the bits that [Sampler.Sample] gives, except that plain linear filters under the
// specification's rules work in float32, as GPUs do, and may differ in their last places.
func (s *Sampler) Do(stack *span.Stack, dst *span.Vec4, r Request) {
	s.do(stack, unit.Result{Floats: dst}, &r)
}

// DoIntegers is Do for an integer format or QuerySize, whose answers it gives exactly. Unsigned ones keep their
// bits. Any other answer is cut towards zero.
func (s *Sampler) DoIntegers(stack *span.Stack, dst *[4]span.Int, r Request) {
	defer stack.Release(stack.Mark())
	floats := stack.Vec4()
	if s.integer && s.black == nil && r.Kind != QuerySize && r.Kind != QueryLOD {
		s.do(stack, unit.Result{Floats: floats, Integers: dst}, &r)
		return
	}
	s.Do(stack, floats, r)
	for c := range dst {
		dst[c].FromFloat(&floats[c])
	}
}

// In the three methods below, coord is a direction for a cube, and otherwise u, v and the layer or w.

// SampleLevel does lookups at an explicit level of detail.
func (s *Sampler) SampleLevel(stack *span.Stack, dst *span.Vec4, coord *span.Vec3, lod *span.Float) {
	s.Do(stack, dst, Request{Kind: AtLevel, Coord: coord, Layer: s.layerIn(coord), LOD: lod})
}

// SampleQuads does lookups whose gradients are the differences across each
// quad of lanes, as a shader's plain texture() does. The draw must ask for derivatives.
func (s *Sampler) SampleQuads(stack *span.Stack, dst *span.Vec4, coord *span.Vec3) {
	s.SampleGrad(stack, dst, coord, nil, nil)
}

// SampleGrad does lookups with explicit gradients.
func (s *Sampler) SampleGrad(stack *span.Stack, dst *span.Vec4, coord, dx, dy *span.Vec3) {
	s.Do(stack, dst, Request{Kind: ByGradients, Coord: coord, Layer: s.layerIn(coord), DX: dx, DY: dy})
}

func (s *Sampler) layerIn(coord *span.Vec3) *span.Float {
	if s.isCube() {
		return nil
	}
	return &coord[2]
}

// zeros is never written.
var zeros span.Vec3

func (r *Request) fillIn() {
	r.Coord = cmp.Or(r.Coord, &zeros)
	r.Layer, r.LOD, r.Bias = cmp.Or(r.Layer, &zeros[0]), cmp.Or(r.LOD, &zeros[0]), cmp.Or(r.Bias, &zeros[0])
	if r.DX == nil || r.DY == nil {
		r.DX, r.DY = nil, nil
	}
}

func (s *Sampler) do(stack *span.Stack, dst unit.Result, r *Request) {
	r.fillIn()
	if s.observer != nil {
		s.observer(Lookups{s, *r})
	}
	switch {
	case s.black != nil:
		dst.Floats.Set(s.Sample(Lookup{Kind: r.Kind}))
		return
	case r.Kind == QuerySize:
		s.querySizes(dst.Floats, r.LOD)
		return
	}
	defer stack.Release(stack.Mark())
	u, asked := s.unit(), s.translate(stack, r)
	finishes := s.profile.DecodeLast && s.texture.Format.Encoded() && asked.Ref == nil
	switch {
	case r.Kind == QueryLOD:
		u.QueryLOD(stack, dst, &asked)
		return
	case r.Kind == Gather && finishes:
		s.gatherAndFinish(stack, dst.Floats, asked)
		return
	case r.Kind == Gather:
		u.Gather(dst, &asked)
	case r.Kind == Fetch:
		u.Fetch(dst, &asked)
	default:
		u.Filter(stack, dst, &asked)
	}
	if finishes {
		s.finishEach(dst.Floats)
	}
}

// translate leaves in a request only what its kind and this binding make use of.
func (s *Sampler) translate(stack *span.Stack, r *Request) unit.Request {
	asked := unit.Request{
		Coord: r.Coord, Layer: r.Layer, LOD: r.LOD, Bias: s.biases(stack, r),
		Lowest: s.state.MinLOD, Highest: s.maxLOD(),
	}
	if r.Offset != [3]int8{} {
		asked.Offset = s.received(Lookup{Offset: r.Offset}).Offset
	}
	if s.state.Comparison != NoComparison && !s.integer && r.Kind != Fetch {
		asked.Ref = r.Ref
	}
	switch {
	case r.Kind == ByGradients || r.Kind == QueryLOD:
		asked.ByGradients, asked.DX, asked.DY = true, r.DX, r.DY
	case r.Kind == Gather && asked.Ref == nil:
		asked.Channel = min(max(r.Channel, 0), 3)
	case r.Kind == AtLevel && s.profile.RawExplicit:
		asked.Bias, asked.Lowest, asked.Highest = &zeros[0], -math.MaxFloat32, math.MaxFloat32
	}
	return asked
}

// biases is bias for a span.
func (s *Sampler) biases(stack *span.Stack, r *Request) *span.Float {
	if r.Kind != ByGradients || r.Bias.Len() == 0 {
		return stack.Uniform(s.bias(Lookup{Kind: r.Kind, Bias: r.Bias.At(0)}))
	}
	sum, limit := stack.Float(), s.profile.biasLimit()
	if s.profile.LimitEachBias {
		return sum.Affine(sum.Clamp(r.Bias, -limit, limit), 1, s.bias(Lookup{}))
	}
	return sum.Clamp(sum.Affine(r.Bias, 1, s.state.Bias), -limit, limit)
}

func (s *Sampler) querySizes(dst *span.Vec4, lod *span.Float) {
	for i := range atlas.Resize(dst, lod.Len()) {
		var t Trace
		s.querySize(&t, whole(lod.At(i)))
		dst.Put(i, t.Result)
	}
}

// finishEach is finish for a span.
func (s *Sampler) finishEach(texels *span.Vec4) {
	n := max(texels.XYZ().Len(), texels[3].Len())
	if n == 0 {
		texels.Set(s.finish(texels.At(0)))
		return
	}
	r, g, b, a := texels[0].Values(n), texels[1].Values(n), texels[2].Values(n), texels[3].Values(n)
	for i := range n {
		light := s.finish(vec.V4(r[i], g[i], b[i], a[i]))
		r[i], g[i], b[i], a[i] = light.X, light.Y, light.Z, light.W
	}
}

// gatherAndFinish gathers every channel, since packed light needs all four to decode one.
func (s *Sampler) gatherAndFinish(stack *span.Stack, dst *span.Vec4, r unit.Request) {
	wanted, texel := r.Channel, stack.Vec4()
	var channels [4]*span.Vec4
	for r.Channel = range channels {
		channels[r.Channel] = stack.Vec4()
		s.unit().Gather(unit.Result{Floats: channels[r.Channel]}, &r)
	}
	for place := range dst {
		for c, gathered := range channels {
			texel[c].Copy(&gathered[place])
		}
		s.finishEach(texel)
		dst[place].Copy(&texel[wanted])
	}
}
