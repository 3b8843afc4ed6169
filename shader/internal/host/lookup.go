package host

import (
	"fmt"

	"github.com/regress/regress/sampler"
	"github.com/regress/regress/span"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// A Lookup is what is known of one before it is run.
type Lookup struct {
	Kind         sampler.Kind
	Cube, Volume bool
	Integers     bool // are wanted
	Gradients    bool // are given
	Compares     bool
	Channel      int
	Line         int
}

// The operands of a lookup. Those up to the offsets choose how it is done, and are seldom varying.
const (
	LookupImage = iota
	LookupSampler
	LookupOffset
	LookupMask  = LookupOffset + 3
	LookupLayer = LookupMask + 1
	LookupLevel = LookupLayer + 1 // or the bias
	LookupRef   = LookupLevel + 1
	LookupCoord = LookupRef + 1
	LookupDX    = LookupCoord + 3
	LookupDY    = LookupDX + 3

	LookupOperands = LookupDY + 3
)

// A choice is a lane's image, sampler and offsets.
type choice [LookupMask]int32

func choiceAt(args []*span.Float, lane int) (c choice) {
	for k := range c {
		c[k] = args[k].AsInt().At(lane)
	}
	return c
}

// Look does lookups: once for each choice that an active lane makes. Any of dst may be nil.
func (h *Host) Look(l *Lookup, dst, args []*span.Float) {
	pending, varies := h.Stack.Mask().Copy(args[LookupMask].AsMask()), false
	for _, arg := range args[:LookupMask] {
		varies = varies || arg.Len() > 0
	}
	if !varies {
		texel := h.look(l, choiceAt(args, 0), pending, args)
		for c, channel := range dst {
			if channel != nil {
				channel.Copy(&texel[c])
			}
		}
		return
	}
	for _, channel := range dst {
		if channel != nil {
			channel.Set(0)
		}
	}
	for i, mark := 0, h.Stack.Mark(); i < h.Lanes && h.Err == nil; i++ {
		if !pending.At(i) {
			continue
		}
		h.Stack.Release(mark)
		chosen, alike := choiceAt(args, i), h.Stack.Mask().Copy(pending)
		for k, x := range chosen {
			alike.And(alike, h.Stack.Mask().EqualInt(args[k].AsInt(), h.Stack.Int().Set(x)))
		}
		texel := h.look(l, chosen, alike, args)
		for c, channel := range dst {
			if channel != nil {
				channel.Select(alike, &texel[c], channel)
			}
		}
		pending.AndNot(pending, alike)
	}
}

// lookupSteps is about how many operations take as long as a lookup.
const lookupSteps = 128

func (h *Host) look(l *Lookup, chosen choice, mask *span.Mask, args []*span.Float) *span.Vec4 {
	h.steps += lookupSteps
	s, texel := h.sampler(chosen[LookupImage], chosen[LookupSampler]), h.Stack.Vec4()
	if s == nil || !h.fits(l, s.Texture(), chosen[LookupImage]) {
		for c := range texel {
			texel[c].Set(0)
		}
		return texel
	}
	vector := func(first int) *span.Vec3 {
		v := h.Stack.Vec3()
		for k := range v {
			v[k].Copy(args[first+k])
		}
		return v
	}
	r := sampler.Request{Kind: l.Kind, Coord: vector(LookupCoord), Layer: args[LookupLayer], Channel: l.Channel}
	if l.Kind == sampler.ByGradients {
		r.Bias = args[LookupLevel]
	} else {
		r.LOD = args[LookupLevel]
	}
	if l.Gradients {
		r.DX, r.DY = vector(LookupDX), vector(LookupDY)
	}
	if l.Compares {
		r.Ref = args[LookupRef]
	}
	for k := range r.Offset {
		r.Offset[k] = int8(chosen[LookupOffset+k])
	}
	if len(h.Watched) > 0 {
		s = h.watched(s, h.Slots[chosen[LookupImage]].Name, l.Line, mask)
	}
	if !l.Integers {
		s.Do(&h.Stack, texel, r)
		return texel
	}
	var integers [4]span.Int
	s.DoIntegers(&h.Stack, &integers, r)
	for c := range texel {
		texel[c].AsInt().Copy(&integers[c])
	}
	return texel
}

// HeedsLOD sets dst where the level of detail can change a lookup's result.
func (h *Host) HeedsLOD(dst *span.Int, mask *span.Mask, image, state *span.Int) {
	h.each(dst, mask, max(image.Len(), state.Len()), func(i int) int32 {
		s := h.sampler(image.At(i), state.At(i))
		if s == nil {
			return 0
		}
		query := sampler.Lookup{Kind: sampler.QueryLOD, Coord: vec.Vec3{Z: 1}}
		near := s.Trace(query)
		query.DX, query.DY = vec.Vec3{X: 64}, vec.Vec3{Y: 4}
		if far := s.Trace(query); far.Result.X == near.Result.X && far.Filter == near.Filter && far.Probes == 1 {
			return 0
		}
		return -1
	})
}

func (h *Host) fits(l *Lookup, t *texture.Texture, handle int32) bool {
	isCube := t.Faces == texture.CubeFaces
	if l.Cube == isCube && (l.Volume || t.Depth == 1) {
		return true
	}
	shape := func(cube, volume bool) string {
		switch {
		case cube:
			return "a cube"
		case volume:
			return "a 3D texture"
		}
		return "a flat texture"
	}
	h.Fail(fmt.Errorf("it reads %s as %s, but %s is bound to it",
		h.Slots[handle].Name, shape(l.Cube, l.Volume), shape(isCube, t.Depth > 1)))
	return false
}

func (h *Host) watched(s *sampler.Sampler, name string, line int, mask *span.Mask) *sampler.Sampler {
	return s.Observed(func(lookups sampler.Lookups) {
		for _, lane := range h.Watched {
			if mask.At(lane) {
				h.Watch(name, line, lookups.Trace(lane))
			}
		}
	})
}
