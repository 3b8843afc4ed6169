package raster

import (
	"math"

	"github.com/regress/regress/raster/internal/scan"
	"github.com/regress/regress/raster/internal/stored"
	"github.com/regress/regress/span"
)

// passes compares a fragment's value with the stored one.
func passes[T uint8 | float32](c Comparison, x, stored T) bool {
	switch c {
	case Never:
		return false
	case Less:
		return x < stored
	case Equal:
		return x == stored
	case LessEqual:
		return x <= stored
	case Greater:
		return x > stored
	case NotEqual:
		return x != stored
	case GreaterEqual:
		return x >= stored
	}
	return true // NoTest and Always
}

func (e *backEnd) testEarly() {
	if e.test(e.plan.Depth.Write) {
		e.dropHidden()
	}
}

// cullHidden spares the shader the fragments that cannot pass the late test.
func (e *backEnd) cullHidden() {
	if e.test(false) {
		e.dropHidden()
	}
}

func (e *backEnd) testLate() { e.test(e.plan.Depth.Write) }

// test takes each sample out of the lanes where it fails, and reports whether there were any.
func (e *backEnd) test(write bool) (hidden bool) {
	p := e.plan
	if !e.hasDepth {
		e.clearDepth()
	}
	for i, sample := range e.samples {
		s := e.first + uint8(i)
		depths, z := e.depthPlane(s), e.depthAt(sample)
		switch {
		case p.stencilled() || p.Depth.Bounds != nil:
			hidden = e.testAll(depths, z, s, write) || hidden
		case p.Depth.Compare == Less:
			hidden = e.TestDepth(depths, z, s, write) || hidden
		default:
			hidden = e.compareDepth(depths, z, s, write) || hidden
		}
	}
	return hidden
}

func (e *backEnd) depthPlane(sample uint8) *scan.Plane {
	if int(sample) < len(e.planes) {
		return &e.planes[sample].depth
	}
	return &e.laterDepths[int(sample)-len(e.planes)]
}

// biasedDepth returns the depth where the batch is located.
func (e *backEnd) biasedDepth() *span.Float {
	if !e.plan.biased() {
		return &e.depths
	}
	e.Spread(e.tested.AsInt(), func(k int) int32 { return int32(math.Float32bits(e.labels[k].bias)) })
	return e.tested.Add(&e.depths, &e.tested)
}

// depthAt returns the depth of a sample, as it would be stored.
func (e *backEnd) depthAt(sample point) *span.Float {
	p, z := e.plan, &e.fragmentDepth
	if !p.replacesDepth() {
		e.locate(sample)
		z = e.biasedDepth()
	}
	if p.plainDepth {
		return z
	}
	if p.Depth.Clamp {
		v := &p.Viewport
		z = e.tested.Clamp(z, min(v.MinDepth, v.MaxDepth), max(v.MinDepth, v.MaxDepth))
	}
	if steps := e.frame.depth.Steps; steps != 0 {
		return stored.Round(&e.tested, z, steps)
	}
	return e.tested.Clamp(z, 0, 1)
}

func (e *backEnd) compareDepth(depths *scan.Plane, z *span.Float, sample uint8, write bool) (hidden bool) {
	compare, bit, values := e.plan.Depth.Compare, uint8(1)<<sample, z.Values(e.Lanes)
	pixels, masks := e.Pixels[:len(values)], e.Masks[:len(values)]
	for i, value := range values {
		if masks[i]&bit == 0 {
			continue
		}
		if depth := &depths[pixels[i]%tilePixels]; !passes(compare, value, *depth) {
			masks[i] &^= bit
			hidden = true
		} else if write {
			*depth = value
		}
	}
	return hidden
}

// testAll is the depth bounds test, the stencil test and the depth test.
func (e *backEnd) testAll(depths *scan.Plane, z *span.Float, sample uint8, write bool) (hidden bool) {
	state, bit := &e.plan.Depth, uint8(1)<<sample
	faces := [2]*StencilFace{&e.plan.Stencil.Front, &e.plan.Stencil.Back}
	e.Spread(&e.scratch, func(k int) int32 { return e.labels[k].back() })
	for i, pixel := range e.Pixels[:e.Lanes] {
		if e.Masks[i]&bit == 0 {
			continue
		}
		depth, stencil := &depths[pixel%tilePixels], &e.stencils[sample][pixel%tilePixels]
		face, shown := faces[e.scratch.At(i)&1], false
		switch {
		case state.Bounds != nil && !(*depth >= state.Bounds[0] && *depth <= state.Bounds[1]):
		case !passes(face.Compare, face.Reference&face.CompareMask, *stencil&face.CompareMask):
			face.apply(face.Fail, stencil)
		case !passes(state.Compare, z.At(i), *depth):
			face.apply(face.DepthFail, stencil)
		default:
			face.apply(face.Pass, stencil)
			shown = true
		}
		if !shown {
			e.Masks[i] &^= bit
			hidden = true
		} else if write {
			*depth = z.At(i)
		}
	}
	return hidden
}

func (f *StencilFace) apply(op StencilOp, stencil *uint8) {
	if f.Compare == NoTest {
		return
	}
	value := *stencil
	switch op {
	case StencilZero:
		value = 0
	case StencilReplace:
		value = f.Reference
	case StencilIncrementClamp:
		value = min(value, 254) + 1
	case StencilDecrementClamp:
		value = max(value, 1) - 1
	case StencilInvert:
		value = ^value
	case StencilIncrementWrap:
		value++
	case StencilDecrementWrap:
		value--
	}
	*stencil = *stencil&^f.WriteMask | value&f.WriteMask
}
