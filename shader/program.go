package shader

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/regress/regress/raster"
	"github.com/regress/regress/shader/internal/host"
	"github.com/regress/regress/shader/internal/ir"
	"github.com/regress/regress/shader/internal/lower"
	"github.com/regress/regress/shader/internal/spirv"
)

// A Program is a vertex and a fragment shader that are ready to draw. It is safe for concurrent use.
type Program struct {
	options          Options
	vertex, fragment *stage
	resources        []lower.Resource

	varyings      []lower.Port // as the fragment shader has them
	varyingOf     map[int]int  // by the number of its input
	feeds         []int        // the vertex shader's output for each varying, or -1
	clipDistances int
	outputs       int

	vertexRunners, fragmentRunners sync.Pool
}

// Link joins two shaders. It keeps only what reaches the fragment shader's outputs or memory.
func Link(vertex, fragment Shader, options Options) (*Program, error) {
	p := &Program{options: options, varyingOf: map[int]int{}}
	var err error
	if p.vertex, err = newStage(vertex, Vertex, &p.options, 0); err != nil {
		return nil, err
	}
	if p.fragment, err = newStage(fragment, Fragment, &p.options, p.vertex.Slots()); err != nil {
		return nil, err
	}
	p.resources = slices.Concat(p.vertex.Resources, p.fragment.Resources)
	if err := p.finishFragment(); err != nil {
		return nil, err
	}
	if err := p.finishVertex(); err != nil {
		return nil, err
	}
	p.vertexRunners.New = func() any { return newVertexRunner(p) }
	p.fragmentRunners.New = func() any { return newFragmentRunner(p) }
	return p, nil
}

func isVarying(p lower.Port) bool { return !p.IsBuiltIn || p.BuiltIn == spirv.ClipDistance }

// source returns the vertex shader's output that an input comes from, among some, or -1.
func (p *Program) source(in lower.Port, outputs []lower.Port) int {
	return slices.IndexFunc(outputs, func(out lower.Port) bool {
		switch {
		case in.IsBuiltIn || out.IsBuiltIn:
			return in.IsBuiltIn == out.IsBuiltIn && in.BuiltIn == out.BuiltIn && in.Index == out.Index
		case p.options.Dialect == Direct3D && in.Semantic != "" && out.Semantic != "":
			return in.Semantic == out.Semantic && in.Index == out.Index
		case p.options.Dialect == OpenGL && in.Name != "" && out.Name != "":
			return in.Name == out.Name && in.Index == out.Index
		}
		return in.Location == out.Location && in.Component == out.Component
	})
}

func (p *Program) keeps(out lower.Port) bool {
	channels := p.options.Channels
	switch {
	case out.IsBuiltIn:
		return true
	case channels == nil:
		return out.Location < raster.MaxOutputs && out.Component < 4
	}
	return out.Location < min(len(channels), raster.MaxOutputs) && out.Component < min(channels[out.Location], 4)
}

func (p *Program) finishFragment() error {
	s := p.fragment
	missing := func(in lower.Port) bool { return isVarying(in) && p.source(in, p.vertex.Declared) < 0 }
	if _, err := s.Finish(lower.Interface{Missing: missing, Wanted: p.keeps}); err != nil {
		return s.wrap(err)
	}
	for _, number := range s.Code.Inputs {
		in := s.Inputs[number]
		if missing(in) && p.options.Dialect != Vulkan {
			return s.wrap(fmt.Errorf("it reads %s, which is no output of %s", in.Label(), p.vertex.name()))
		}
		if isVarying(in) {
			p.varyingOf[number], p.varyings = len(p.varyings), append(p.varyings, in)
		}
	}
	if len(p.varyings) > raster.MaxVaryings {
		return s.wrap(fmt.Errorf("it reads %d varyings, over the limit of %d", len(p.varyings), raster.MaxVaryings))
	}
	for _, out := range s.Outputs {
		if !out.IsBuiltIn {
			p.outputs = max(p.outputs, out.Location+1)
		} else if out.BuiltIn != spirv.FragDepth && out.BuiltIn != spirv.SampleMask {
			return s.wrap(fmt.Errorf("the output %s is not supported", out.Label()))
		}
	}
	return s.checkBuiltIns(func(b spirv.BuiltIn) bool { return b == spirv.ClipDistance || fragmentBuiltIns[b] != nil })
}

func (p *Program) finishVertex() error {
	s := p.vertex
	wanted := map[lower.Port]bool{}
	for _, in := range p.varyings {
		if k := p.source(in, s.Declared); k >= 0 {
			wanted[s.Declared[k]] = true
		}
	}
	isWanted := func(out lower.Port) bool { return out.IsBuiltIn || wanted[out] }
	if _, err := s.Finish(lower.Interface{Wanted: isWanted}); err != nil {
		return s.wrap(err)
	}
	for _, in := range p.varyings {
		p.feeds = append(p.feeds, p.source(in, s.Outputs))
	}
	for _, out := range s.Outputs {
		switch {
		case !out.IsBuiltIn || out.BuiltIn == spirv.PointSize || out.BuiltIn == spirv.Position && out.Index < 4:
		case out.BuiltIn == spirv.ClipDistance && out.Index < raster.MaxClipDistances:
			p.clipDistances = max(p.clipDistances, out.Index+1)
		default:
			return s.wrap(fmt.Errorf("the output %s is not supported", out.Label()))
		}
	}
	return s.checkBuiltIns(func(b spirv.BuiltIn) bool { return vertexBuiltIns[b] != nil })
}

// A drawing is what one draw gives its runners.
type drawing struct {
	resources *host.Resources
	columns   []int // for each of the vertex program's inputs, its attribute, or -1
	pipeline  *raster.Pipeline
}

// Draw returns a draw of a mesh. It fills in the shaders' side of the pipeline: the varyings, the clip
// distances, the outputs, and what the fragment shader does. Errors of the shaders come back from Render.
func (p *Program) Draw(mesh *raster.Mesh, pipeline raster.Pipeline, bindings *Bindings) (raster.Draw, error) {
	if mesh == nil {
		return raster.Draw{}, errors.New("there is no mesh to draw")
	}
	d := &drawing{pipeline: &pipeline}
	var err error
	if d.resources, err = bindings.resolve(&p.options, p.resources); err != nil {
		return raster.Draw{}, err
	}
	if d.columns, err = bindings.columns(p.vertex, len(mesh.Attributes)+len(mesh.PerInstance)); err != nil {
		return raster.Draw{}, p.vertex.wrap(err)
	}
	p.describe(&pipeline)
	return raster.Draw{
		Mesh: mesh, Pipeline: &pipeline, Derivatives: p.fragment.Derivatives,
		Vertex: func(v *raster.Vertices) {
			r := p.vertexRunners.Get().(*vertexRunner)
			r.shade(d, v)
			p.vertexRunners.Put(r)
		},
		Fragment: func(f *raster.Fragments) {
			r := p.fragmentRunners.Get().(*fragmentRunner)
			r.shade(d, f)
			p.fragmentRunners.Put(r)
		},
	}, nil
}

func (p *Program) describe(pipeline *raster.Pipeline) {
	s := p.fragment
	pipeline.Varyings = nil
	for _, in := range p.varyings {
		pipeline.Varyings = append(pipeline.Varyings, interpolation(in))
	}
	pipeline.ClipDistances, pipeline.Outputs, pipeline.Discards = p.clipDistances, p.outputs, s.Discards
	pipeline.SideEffects, pipeline.EarlyTests = p.vertex.Writes || s.Writes, s.hasMode(spirv.EarlyFragmentTests)
	pipeline.WritesDepth = hasBuiltIn(s.Outputs, spirv.FragDepth)
	pipeline.WritesSampleMask = hasBuiltIn(s.Outputs, spirv.SampleMask)
	perSample := hasBuiltIn(s.Inputs, spirv.SampleID) || hasBuiltIn(s.Inputs, spirv.SamplePosition)
	pipeline.PerSample = pipeline.PerSample || perSample
}

func hasBuiltIn(ports []lower.Port, which spirv.BuiltIn) bool {
	return slices.ContainsFunc(ports, func(p lower.Port) bool { return p.IsBuiltIn && p.BuiltIn == which })
}

func interpolation(in lower.Port) (how raster.Interpolation) {
	if in.Flat || in.Kind != lower.Float {
		return raster.Flat
	}
	if in.Linear {
		how = raster.Linear
	}
	switch {
	case in.PerSample:
		return how | raster.AtSample
	case in.Centroid:
		return how | raster.Centroid
	}
	return how
}

// A runner is a machine that remembers which draw it has been prepared for.
type runner struct {
	*ir.Machine
	*Program
	drawing *drawing
}

func (r *runner) start(d *drawing, lanes int) {
	if r.drawing != d || r.Host.Err != nil {
		r.drawing, r.Host.Resources, r.Host.Err = d, d.resources, nil
		r.Prepare()
	}
	r.Start(lanes)
}
