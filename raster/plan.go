package raster

import (
	"cmp"
	"image"
	"slices"

	"github.com/regress/regress/raster/internal/scan"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// A plan is a draw's Pipeline with its defaults filled in, and all that is decided once for the draw.
type plan struct {
	Pipeline
	draw *Draw

	window  scan.Viewport
	guard   vec.Vec2        // where triangles are cut, in device coordinates
	scissor image.Rectangle // within the target

	stages  []stage
	groups  []group
	outputs []output
	// plainDepth says that depths are compared as they are interpolated.
	plainDepth bool
}

// A group is consecutive varyings that are interpolated alike.
type group struct {
	how      Interpolation
	from, to int
}

// An output is a colour on its way to an attachment.
type output struct {
	index int
	TargetState
	fixed bool    // the format is in fixed point
	least float32 // that it holds, if so
}

// set reuses the plan's memory for a draw.
func (p *plan) set(d *Draw, f *frame) {
	*p = plan{draw: d, stages: p.stages[:0], groups: p.groups[:0], outputs: p.outputs[:0]}
	if d.Pipeline == nil {
		return
	}
	p.Pipeline = *d.Pipeline
	p.Instances, p.Outputs, p.LineWidth = max(p.Instances, 1), max(p.Outputs, 1), cmp.Or(p.LineWidth, 1)
	p.place(f)
	p.fitTests(f)
	p.groupVaryings()
	if d.Fragment != nil {
		p.listOutputs(f)
	}
	p.chooseStages(f)
}

func (p *plan) place(f *frame) {
	width, height := float32(f.Width), float32(f.Height)
	p.Viewport = cmp.Or(p.Viewport, Viewport{Width: width, Height: height, MaxDepth: 1})
	v := p.Viewport
	p.window = scan.NewViewport(v.X, v.Y, v.Width, v.Height)
	p.guard = vec.Vec2{X: 1, Y: 1}
	if v.X == 0 && v.Width == width && min(v.Y, v.Y+v.Height) == 0 && vec.Abs(v.Height) == height {
		p.guard = f.view.guard // since the target's own edges cut the rest
	}
	p.scissor = image.Rect(0, 0, f.Width, f.Height)
	if p.Scissor != nil {
		p.scissor = p.scissor.Intersect(*p.Scissor)
	}
}

// fitTests turns off the tests that the target has nothing for.
func (p *plan) fitTests(f *frame) {
	if !f.depth.HasDepth {
		p.Depth = DepthState{Clamp: p.Depth.Clamp}
	}
	if !f.depth.HasStencil {
		p.Stencil = StencilState{}
	}
	p.Depth.Write = p.Depth.Write && p.Depth.Compare != NoTest
	p.plainDepth = !f.attached() && !p.Depth.Clamp && !p.biased() && !p.replacesDepth()
}

func (p *plan) biased() bool        { return p.Depth.Bias.Constant != 0 || p.Depth.Bias.Slope != 0 }
func (p *plan) replacesDepth() bool { return p.WritesDepth && !p.EarlyTests }

func (p *plan) stencilled() bool {
	return p.Stencil.Front.Compare != NoTest || p.Stencil.Back.Compare != NoTest
}

func (p *plan) drawsPoints() bool {
	return p.Topology == PointList || p.Topology.corners() == 3 && p.PolygonMode == PolygonPoint
}

func (p *plan) groupVaryings() {
	for i, how := range p.Varyings {
		p.PerSample = p.PerSample || how&AtSample != 0
		if i > 0 && how == p.Varyings[i-1] {
			p.groups[len(p.groups)-1].to++
		} else {
			p.groups = append(p.groups, group{how, i, i + 1})
		}
	}
	slices.SortStableFunc(p.groups, func(a, b group) int { return cmp.Compare(a.how, b.how) }) // to share their weights
}

func (p *plan) listOutputs(f *frame) {
	for i := range p.Outputs {
		format := texture.Format{Layout: texture.RGBA32F}
		if i < len(f.Colors) && len(f.Colors[i].Surfaces) > 0 {
			format = f.Colors[i].Surfaces[0].Format
		} else if i > 0 || f.attached() {
			continue
		}
		out := output{index: i, fixed: format.Precision().Unorm() && format.Packing == texture.Unpacked}
		if format.Precision() == texture.Snorm {
			out.fixed, out.least = true, -1
		}
		if i < len(p.Targets) {
			out.TargetState = p.Targets[i]
		}
		if format.Integer() {
			out.Blend = nil
		}
		present := Channels(1)<<format.Channels() - 1
		if out.Keep &= present; out.Keep != present {
			p.outputs = append(p.outputs, out)
		}
	}
}

// chooseStages follows the order of the specification's "Fragment Operations".
func (p *plan) chooseStages(f *frame) {
	add := func(needed bool, s stage) {
		if needed {
			p.stages = append(p.stages, s)
		}
	}
	tested := p.Depth.Compare != NoTest || p.Depth.Bounds != nil || p.stencilled()
	early := p.EarlyTests || !(p.Discards || p.WritesDepth || p.WritesSampleMask || p.SideEffects)
	add(p.scissor != image.Rect(0, 0, f.Width, f.Height), (*backEnd).scissor)
	add(f.Samples > 1, (*backEnd).noteCoverage)
	add(tested && early, (*backEnd).testEarly)
	add(tested && !early && p.canCullHidden(), (*backEnd).cullHidden)
	add(p.draw.Fragment != nil, (*backEnd).shade)
	add(p.Discards, (*backEnd).applyDiscards)
	add(p.WritesSampleMask, (*backEnd).applySampleMask)
	add(tested && !early, (*backEnd).testLate)
	add(len(p.outputs) > 0, (*backEnd).writeOutputs)
}

// canCullHidden reports whether a fragment that would fail a late test now is sure to fail it then, and leave no trace.
func (p *plan) canCullHidden() bool {
	oneWay := !p.Depth.Write || p.Depth.Compare != NotEqual && p.Depth.Bounds == nil
	return oneWay && !p.WritesDepth && !p.SideEffects && !p.stencilled()
}

// mixes reports whether a draw's colours depend on those that are there already.
func (d *Draw) mixes() bool {
	if d.Pipeline == nil {
		return d.Blend
	}
	return len(d.Pipeline.Targets) > 0 && d.Pipeline.Targets[0] != TargetState{}
}

// over is Draw.Blend.
var over = Blend{
	Color: Equation{Src: FactorSrcAlpha, Dst: FactorOneMinusSrcAlpha},
	Alpha: Equation{Src: FactorOne, Dst: FactorOneMinusSrcAlpha},
}

// piped returns the draw with a Pipeline, which attachments need.
func (d Draw) piped() Draw {
	if d.Pipeline != nil {
		return d
	}
	d.Pipeline = &Pipeline{Varyings: make([]Interpolation, d.Varyings), Discards: d.Discards}
	if d.Depth != DepthOff {
		d.Pipeline.Depth = DepthState{Compare: Less, Write: d.Depth == DepthTestAndWrite}
	}
	if d.Blend {
		d.Pipeline.Targets = []TargetState{{Blend: &over}}
	}
	shade := d.Fragment
	d.Fragment = func(f *Fragments) {
		shade(f)
		e, alpha := f.tile.back, &f.Color[3]
		if d.Discards {
			e.discarded.Not(e.discarded.Less(e.dx.Set(0), alpha))
		}
		if d.Blend {
			alpha.Clamp(alpha, 0, 1)
		}
	}
	return d
}
