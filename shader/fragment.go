package shader

import (
	"github.com/regress/regress/raster"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/shader/internal/host"
	"github.com/regress/regress/shader/internal/spirv"
	"github.com/regress/regress/span"
)

type fragmentRunner struct {
	runner
	fragments *raster.Fragments
	coord     *span.Vec4 // of the present span, once it has been asked for
}

func newFragmentRunner(p *Program) *fragmentRunner {
	r := &fragmentRunner{runner: runner{Machine: p.fragment.Code.NewMachine(), Program: p}}
	p.fragment.setUp(&r.Host)
	r.Host.Interpolate = r.interpolate
	r.Host.Where = func(lane int) [3]int {
		pixel := r.fragments.Pixel(lane)
		return [3]int{pixel.X, pixel.Y}
	}
	r.Host.Watch = func(texture string, line int, t sampler.Trace) {
		if tell := p.options.Watch.Lookup; tell != nil {
			tell(texture, p.fragment.module.line(line), t)
		}
	}
	return r
}

// Each sets one component.
var fragmentBuiltIns = map[spirv.BuiltIn]func(r *fragmentRunner, dst *span.Float, c int){
	spirv.FragCoord:   func(r *fragmentRunner, dst *span.Float, c int) { dst.Copy(&r.fragCoord()[c%4]) },
	spirv.FrontFacing: func(r *fragmentRunner, dst *span.Float, _ int) { r.fragments.FrontFacing(dst.AsMask()) },
	spirv.PrimitiveID: func(r *fragmentRunner, dst *span.Float, _ int) { r.fragments.Primitive(dst.AsInt()) },
	spirv.SampleMask:  func(r *fragmentRunner, dst *span.Float, _ int) { r.fragments.Covered(dst.AsInt()) },
	spirv.SampleID: func(r *fragmentRunner, dst *span.Float, _ int) {
		dst.AsInt().Set(int32(r.fragments.Sample()))
	},
	spirv.HelperInvocation: func(r *fragmentRunner, dst *span.Float, _ int) { r.helpers(dst.AsMask()) },
	spirv.PointCoord: func(r *fragmentRunner, dst *span.Float, c int) {
		st := r.fragments.Stack.Floats(2)
		r.fragments.PointCoord(&st[0], &st[1])
		dst.Copy(&st[c%2])
	},
	spirv.SamplePosition: func(r *fragmentRunner, dst *span.Float, c int) {
		at := r.fragments.SamplePosition(r.fragments.Sample())
		if r.options.Dialect == OpenGL {
			at.Y = 1 - at.Y
		}
		dst.Set([...]float32{at.X, at.Y}[c%2])
	},
}

func (r *fragmentRunner) fragCoord() *span.Vec4 {
	if r.coord != nil {
		return r.coord
	}
	f := r.fragments
	r.coord = r.Host.Stack.Vec4()
	f.Coord(r.coord)
	x, y, w := &r.coord[0], &r.coord[1], &r.coord[3]
	switch r.options.Dialect {
	case OpenGL:
		y.Affine(y, -1, float32(f.TargetSize().Y))
	case Direct3D:
		w.Div(f.Stack.Uniform(1), w)
	}
	if r.fragment.hasMode(spirv.PixelCenterInteger) {
		x.Affine(x, 1, -0.5)
		y.Affine(y, 1, -0.5)
	}
	return r.coord
}

func (r *fragmentRunner) helpers(dst *span.Mask) {
	stack := r.fragments.Stack
	defer stack.Release(stack.Mark())
	covered := stack.Int()
	r.fragments.Covered(covered)
	dst.EqualInt(covered, stack.Int().Set(0))
}

func (r *fragmentRunner) interpolate(dst *span.Float, input int, at host.Point, x, y *span.Float) {
	f, lanes := r.fragments, r.Host.Lanes
	varying, isVarying := r.varyingOf[input]
	if !isVarying {
		dst.Set(0)
		return
	}
	dx, dy := r.Host.Stack.Float(), r.Host.Stack.Float()
	switch at {
	case host.AtOffset:
		dx, dy = x, y
	case host.AtCentroid:
		f.Centroid(dx, dy)
	case host.AtSample:
		for i := range lanes {
			position := f.SamplePosition(int(x.AsInt().At(i)))
			dx.Resize(lanes)[i], dy.Resize(lanes)[i] = position.X-0.5, position.Y-0.5
		}
	}
	f.InterpolateAt(dst, varying, dx, dy)
}

func (r *fragmentRunner) shade(d *drawing, f *raster.Fragments) {
	r.fragments, r.coord = f, nil
	r.start(d, f.Len())
	s, h := r.fragment, &r.Host
	if s.Writes || s.Discards || r.options.Sanitizer != nil {
		r.helpers(&h.Dead)
	}
	r.findWatched()
	varying, mark := 0, f.Stack.Mark()
	for k, number := range s.Code.Inputs {
		if in := &s.Inputs[number]; isVarying(*in) {
			r.Lend(k, &f.Varyings[varying])
			varying++
		} else {
			fragmentBuiltIns[in.BuiltIn](r, r.Input(k), in.Index)
			f.Stack.Release(mark)
		}
	}
	h.Stack.Release(0)
	r.Run()
	if h.Err != nil {
		f.Fail(s.wrap(h.Err))
		return
	}
	r.deliver(f)
}

func (r *fragmentRunner) deliver(f *raster.Fragments) {
	f.Color[3].Set(1) // for a shader that gives only a colour
	for k := range r.fragment.Outputs {
		switch out := &r.fragment.Outputs[k]; {
		case !out.IsBuiltIn:
			f.Outputs[out.Location][out.Component].Copy(r.Output(k))
		case out.BuiltIn == spirv.FragDepth:
			f.Depth.Copy(r.Output(k))
		case out.Index == 0:
			f.SampleMask.Copy(r.Output(k).AsInt())
		}
	}
	if r.fragment.Discards {
		f.Discard(&r.Host.Discarded)
	}
	for _, lane := range r.Host.Watched {
		outputs := make([][4]float32, r.outputs)
		for k := range outputs {
			outputs[k] = f.Outputs[k].At(lane).Array()
		}
		if tell := r.options.Watch.Fragment; tell != nil {
			tell(outputs, r.Host.Discarded.At(lane))
		}
	}
}

func (r *fragmentRunner) findWatched() {
	h, f := &r.Host, r.fragments
	h.Watched = h.Watched[:0]
	for lane := 0; r.options.Watch != nil && lane < f.Len(); lane++ {
		if f.Pixel(lane) == r.options.Watch.Pixel && f.Coverage(lane) != 0 {
			h.Watched = append(h.Watched, lane)
		}
	}
}
