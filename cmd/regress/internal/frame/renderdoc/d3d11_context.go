package renderdoc

import (
	"fmt"
	"math"
	"slices"

	"github.com/regress/regress/cmd/regress/internal/frame"
	"github.com/regress/regress/cmd/regress/internal/frame/call"
	"github.com/regress/regress/sampler"
)

var d3d11Stages = [...]string{"VS", "HS", "DS", "GS", "PS", "CS"}

const pixelStage, computeStage = 4, 5

// d3d11State is a context's. RenderDoc puts a command list's chunks where it is executed, so one state serves all.
type d3d11State struct {
	stages  [len(d3d11Stages)]d3d11Stage
	colours [8]*frame.View
	depth   *frame.View
	stores  [64]*frame.View // of the compute stage
}

type d3d11Stage struct {
	shader   *d3d11Shader
	views    [128]*frame.View
	samplers [16]*frame.Sampler
}

// bind puts objects in slots, from the first on.
func bind[T any](slots []*T, first call.Value, objects map[uint64]*T, ids call.Value) {
	slots = slots[first.Within(len(slots)):]
	for i := range min(len(slots), len(ids.All())) {
		slots[i] = objects[ids.At(i).Uint()]
	}
}

var d3d11Commands = func() map[string]d3d11Handler {
	commands := map[string]d3d11Handler{
		"Beginning of Capture":   func(d *d3d11Driver, c *call.Call) { d.restore(c.Field("state")) },
		"SwapDeviceContextState": func(d *d3d11Driver, c *call.Call) { d.restore(c.Field("pState")) },
		"ClearState":             func(d *d3d11Driver, _ *call.Call) { d.d3d11State = d3d11State{} },
		"ExecuteCommandList":     (*d3d11Driver).executeCommandList,
		"FinishCommandList":      func(d *d3d11Driver, c *call.Call) { d.restore(c.Field("Initial Pipeline State")) },

		"OMSetRenderTargets":                        (*d3d11Driver).setTargets,
		"OMSetRenderTargetsAndUnorderedAccessViews": (*d3d11Driver).setTargets,
		"CSSetUnorderedAccessViews": func(d *d3d11Driver, c *call.Call) {
			bind(d.stores[:], c.Field("StartSlot"), d.views, c.Field("ppUnorderedAccessViews"))
		},

		"GenerateMips":          writeView("pShaderResourceView"),
		"ClearRenderTargetView": writeView("pRenderTargetView"),
		"CopyResource":          (*d3d11Driver).copyTo,
		"CopySubresourceRegion": (*d3d11Driver).copyTo,
		"ResolveSubresource":    (*d3d11Driver).copyTo,
		"UpdateSubresource":     (*d3d11Driver).copyTo,

		"BeginEvent": func(d *d3d11Driver, c *call.Call) { d.events = append(d.events, c.Field("MarkerName").Text) },
		"EndEvent":   func(d *d3d11Driver, _ *call.Call) { d.events = d.events[:max(len(d.events)-1, 0)] },
	}
	for i, stage := range d3d11Stages {
		commands[stage+"SetShader"] = func(d *d3d11Driver, c *call.Call) {
			d.stages[i].shader = d.shader(c.Field("pShader"))
		}
		commands[stage+"SetShaderResources"] = func(d *d3d11Driver, c *call.Call) {
			bind(d.stages[i].views[:], c.Field("StartSlot"), d.views, c.Field("ppShaderResourceViews"))
		}
		commands[stage+"SetSamplers"] = func(d *d3d11Driver, c *call.Call) {
			bind(d.stages[i].samplers[:], c.Field("StartSlot"), d.samplers, c.Field("ppSamplers"))
		}
	}
	return commands
}()

func (d *d3d11Driver) shader(id call.Value) *d3d11Shader {
	if d.shaders[id.Uint()] == nil && id.Bool() {
		return new(d3d11Shader)
	}
	return d.shaders[id.Uint()]
}

func (d *d3d11Driver) restore(state call.Value) {
	if state.Kind != call.Struct {
		return
	}
	var first call.Value
	d.d3d11State = d3d11State{depth: d.views[state.Field("OM", "DepthView").Uint()]}
	for i, name := range d3d11Stages {
		stage := &d.stages[i]
		stage.shader = d.shader(state.Field(name, "Object"))
		bind(stage.views[:], first, d.views, state.Field(name, "SRVs"))
		bind(stage.samplers[:], first, d.samplers, state.Field(name, "Samplers"))
	}
	bind(d.colours[:], first, d.views, state.Field("OM", "RenderTargets"))
	bind(d.stores[:], first, d.views, state.Field("CSUAVs"))
}

// executeCommandList is recorded twice: before the list's chunks, and after them.
func (d *d3d11Driver) executeCommandList(c *call.Call) {
	before := d.d3d11State
	d.d3d11State = d3d11State{}
	if d.saved == nil {
		d.saved = &before
		return
	}
	if c.Field("RestoreContextState").Bool() {
		d.d3d11State = *d.saved
	}
	d.saved = nil
}

func (d *d3d11Driver) setTargets(c *call.Call) {
	const keep = math.MaxUint32
	if c.Field("NumRTVs").Uint() == keep {
		return
	}
	clear(d.colours[:])
	bind(d.colours[:], call.Value{}, d.views, c.Field("ppRenderTargetViews"))
	d.depth = d.views[c.Field("pDepthStencilView").Uint()]
}

func writeView(field string) d3d11Handler {
	return func(d *d3d11Driver, c *call.Call) {
		if v := d.views[c.Field(field).Uint()]; v != nil {
			v.Image.Write(frame.Span(v.First, v.Last()))
		}
	}
}

func (d *d3d11Driver) copyTo(c *call.Call) {
	to, from := d.textures[c.Field("pDstResource").Uint()], d.textures[c.Field("pSrcResource").Uint()]
	if to == nil {
		return
	}
	levels := frame.AllLevels
	if subresource := c.Field("DstSubresource"); subresource.Kind != call.Null {
		levels = frame.Level(subresource.Int() % to.Image.Levels)
	}
	to.Image.Write(levels)
	if from != nil {
		to.Image.CopyFrom(from.Image)
	}
}

func (d *d3d11Driver) begin() *frame.Draw {
	draw := &frame.Draw{API: sampler.D3D11}
	if len(d.events) > 0 {
		draw.Marker = d.events[len(d.events)-1]
	}
	return draw
}

func (d *d3d11Driver) draw(*call.Call) {
	draw := d.begin()
	for i, v := range d.colours {
		if v != nil {
			target := frame.Target{Slot: frame.ColourSlot(i), View: *v, Encodes: v.Format.SRGB}
			draw.Targets = append(draw.Targets, target)
		}
	}
	if d.depth != nil {
		draw.Targets = append(draw.Targets, frame.Target{Slot: "depth", View: *d.depth})
	}
	for stage := range pixelStage + 1 {
		d.addUses(draw, stage)
	}
	d.recorder.Draw(draw)
}

func (d *d3d11Driver) dispatch(*call.Call) {
	draw := d.begin()
	for i, v := range d.stores {
		if v != nil {
			draw.Targets = append(draw.Targets, frame.Target{Slot: fmt.Sprint("CS u", i), View: *v, Storage: true})
		}
	}
	d.addUses(draw, computeStage)
	d.recorder.Draw(draw)
}

func (d *d3d11Driver) addUses(draw *frame.Draw, n int) {
	stage := &d.stages[n]
	use := func(register int) (frame.Use, bool) {
		v := stage.views[register]
		if v == nil || v.Shape == frame.Unfiltered {
			return frame.Use{}, false
		}
		return frame.Use{Slot: fmt.Sprintf("%s t%d", d3d11Stages[n], register), View: *v}, true
	}
	samplerAt := func(register int) *frame.Sampler {
		if register < 0 || register >= len(stage.samplers) {
			return nil
		}
		return stage.samplers[register]
	}
	switch {
	case stage.shader == nil:
	case stage.shader.code != nil:
		if n >= pixelStage {
			draw.Curves = stage.shader.code.Curves
		}
		for _, read := range stage.shader.code.Reads {
			if u, bound := use(read.Texture); bound {
				u.Uniform, u.Lookups = read.Name, read.Lookups
				draw.Uses = append(draw.Uses, u.With(samplerAt(read.Sampler)))
			}
		}
	default:
		for register := range stage.views {
			u, bound := use(register)
			// Direct3D unbinds a view that becomes a target, and the capture does not show it.
			drawn := func(t frame.Target) bool { return t.View.Image == u.View.Image }
			if bound && !slices.ContainsFunc(draw.Targets, drawn) {
				draw.Guess(u, samplerAt(register), stage.samplers[:])
			}
		}
	}
}
