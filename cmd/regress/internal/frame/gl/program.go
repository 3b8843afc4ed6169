package gl

import (
	"fmt"
	"slices"
	"strings"

	"github.com/regress/regress/cmd/regress/internal/frame"
	"github.com/regress/regress/cmd/regress/internal/frame/call"
	"github.com/regress/regress/cmd/regress/internal/frame/glsl"
)

type shader struct {
	stage uint64
	glsl.Shader
}

type program struct {
	attached  []*shader
	uniforms  []*uniform
	locations map[int]*uniform
	reflection
	curves frame.Curves
	stores bool
	opaque bool // some of its source was not seen
}

// A uniform is one sampler of a program.
type uniform struct {
	glsl.Sampler
	unit     int
	assigned bool // its unit was chosen, and is not merely 0
	located  bool // the driver gave it a location
	inactive bool
	next     *uniform // in its array
}

// A pipeline holds the program of each stage, in the order of their bits.
type pipeline struct {
	stages [6]*program
	active *program
}

const computeStage = 5

func (t *Tracker) programNamed(name call.Value) *program {
	if name.IsNull() {
		return nil
	}
	return obtain(t.programs, name.Uint(), func() *program { return &program{opaque: true} })
}

func (t *Tracker) pipelineNamed(name call.Value) *pipeline {
	return obtain(t.pipelines, name.Uint(), empty)
}

var programCalls = map[string]handler{
	"glCreateShader":        createShader,
	"glCreateShaderObject":  createShader,
	"glCreateProgram":       createProgram,
	"glCreateProgramObject": createProgram,
	"glShaderSource": func(t *Tracker, c *call.Call) {
		obtain(t.shaders, c.Arg(0).Uint(), empty).Shader = glsl.Read(source(c.Arg(2), c.Arg(3)))
	},
	"glCreateShaderProgramv": func(t *Tracker, c *call.Call) {
		p := &program{attached: []*shader{{c.Arg(0).Uint(), glsl.Read(source(c.Arg(2), call.Value{}))}}}
		p.link()
		t.programs[c.Result.Uint()] = p
	},
	"glAttachShader": attachShader,
	"glAttachObject": attachShader,
	"glDetachShader": detachShader,
	"glDetachObject": detachShader,
	"glLinkProgram":  func(t *Tracker, c *call.Call) { t.programNamed(c.Arg(0)).link() },
	"glDeleteShader": func(t *Tracker, c *call.Call) { delete(t.shaders, c.Arg(0).Uint()) },
	"glDeleteProgram": func(t *Tracker, c *call.Call) {
		delete(t.programs, c.Arg(0).Uint())
	},
	"glUseProgram":       useProgram,
	"glUseProgramObject": useProgram,

	"glBindProgramPipeline": func(t *Tracker, c *call.Call) { t.pipeline = t.pipelineNamed(c.Arg(0)) },
	"glUseProgramStages": func(t *Tracker, c *call.Call) {
		stages := &t.pipelineNamed(c.Arg(0)).stages
		for i := range stages {
			if c.Arg(1).Uint()>>i&1 != 0 {
				stages[i] = t.programNamed(c.Arg(2))
			}
		}
	},
	"glActiveShaderProgram": func(t *Tracker, c *call.Call) {
		t.pipelineNamed(c.Arg(0)).active = t.programNamed(c.Arg(1))
	},
	"glDeleteProgramPipelines": func(t *Tracker, c *call.Call) {
		for _, name := range c.Arg(1).All() {
			delete(t.pipelines, name.Uint())
		}
	},

	"glGetUniformLocation": func(t *Tracker, c *call.Call) {
		t.programNamed(c.Arg(0)).locate(c.Arg(1).Text, c.Result.Int())
	},
	"glGetProgramResourceLocation": func(t *Tracker, c *call.Call) {
		t.programNamed(c.Arg(0)).locate(c.Arg(2).Text, c.Result.Int())
	},
	"glUniform1i":         func(t *Tracker, c *call.Call) { t.edited().assign(c.Arg(0), c.Arg(1)) },
	"glUniform1iv":        func(t *Tracker, c *call.Call) { t.edited().assign(c.Arg(0), c.Arg(2)) },
	"glProgramUniform1i":  func(t *Tracker, c *call.Call) { t.programNamed(c.Arg(0)).assign(c.Arg(1), c.Arg(2)) },
	"glProgramUniform1iv": func(t *Tracker, c *call.Call) { t.programNamed(c.Arg(0)).assign(c.Arg(1), c.Arg(3)) },
}

func createShader(t *Tracker, c *call.Call) {
	t.shaders[c.Result.Uint()] = &shader{stage: c.Arg(0).Uint()}
}

func createProgram(t *Tracker, c *call.Call) { t.programs[c.Result.Uint()] = &program{opaque: true} }

func useProgram(t *Tracker, c *call.Call) { t.program = t.programNamed(c.Arg(0)) }

func attachShader(t *Tracker, c *call.Call) {
	const most = 64
	p, s := t.programNamed(c.Arg(0)), t.shaders[c.Arg(1).Uint()]
	if p != nil && s != nil && len(p.attached) < most && !slices.Contains(p.attached, s) {
		p.attached = append(p.attached, s)
	}
}

func detachShader(t *Tracker, c *call.Call) {
	if p := t.programNamed(c.Arg(0)); p != nil {
		p.attached = slices.DeleteFunc(p.attached, func(s *shader) bool { return s == t.shaders[c.Arg(1).Uint()] })
	}
}

func source(parts, lengths call.Value) string {
	var whole strings.Builder
	for i, part := range parts.All() {
		text := part.Text
		if length := lengths.At(i); length.Kind != call.Null && length.Int() >= 0 {
			text = text[:min(length.Int(), len(text))]
		}
		whole.WriteString(text)
	}
	return whole.String()
}

// edited returns the program that glUniform sets.
func (t *Tracker) edited() *program {
	if t.program == nil && t.pipeline != nil {
		return t.pipeline.active
	}
	return t.program
}

func (p *program) link() {
	if p == nil {
		return
	}
	*p = program{attached: p.attached, locations: map[int]*uniform{}, opaque: len(p.attached) == 0}
	for _, s := range p.attached {
		p.opaque = p.opaque || s.Curves == 0
		p.stores = p.stores || s.Stores
		if s.stage == fragmentShader || s.stage == computeShader {
			p.curves |= s.Curves
		}
		for _, declared := range s.Samplers {
			p.declare(declared)
		}
	}
}

func (p *program) declare(s glsl.Sampler) *uniform {
	if u := p.find(s.Name); u != nil {
		u.Lookups |= s.Lookups
		return u
	}
	u := &uniform{Sampler: s, unit: max(s.Binding, 0), assigned: s.Binding >= 0}
	if strings.HasSuffix(s.Name, "]") && !strings.HasSuffix(s.Name, "[0]") && len(p.uniforms) > 0 {
		p.uniforms[len(p.uniforms)-1].next = u
	}
	p.uniforms = append(p.uniforms, u)
	if s.Location >= 0 {
		p.locations[s.Location] = u
	}
	return u
}

func (p *program) find(name string) *uniform {
	for _, u := range p.uniforms {
		if u.Name == name || strings.TrimSuffix(u.Name, "[0]") == name {
			return u
		}
	}
	return nil
}

func (p *program) locate(name string, location int) {
	if p == nil {
		return
	}
	u := p.find(name)
	if u == nil {
		return
	}
	u.located, u.inactive = location >= 0, location < 0
	// Drivers number an array's elements in a row, and programs rely on it.
	for e := u; e != nil && location >= 0; e = e.next {
		if e == u || p.locations[location] == nil {
			p.locations[location] = e
		}
		location++
	}
}

func (p *program) assign(location, units call.Value) {
	if p == nil {
		return
	}
	u := p.locations[location.Int()]
	for i := 0; u != nil && units.At(i).Kind != call.Null; i++ {
		u.unit, u.assigned = units.At(i).Int(), true
		u = u.next
	}
}

// An ActiveSampler is a sampler uniform, as the driver reports it.
type ActiveSampler struct {
	Name           string // with its index, if it is in an array
	Shape          frame.Shape
	Location, Unit int
}

// SetSamplers replaces what a program's source suggested with the driver's own list.
func (t *Tracker) SetSamplers(name uint64, samplers []ActiveSampler) {
	p := obtain(t.programs, name, empty)
	p.locations, p.opaque = map[int]*uniform{}, false
	for _, u := range p.uniforms {
		u.inactive = true
	}
	for _, s := range samplers[:min(len(samplers), maxUnits)] {
		u := p.declare(glsl.Sampler{Name: s.Name, Shape: s.Shape, Location: -1})
		u.unit, u.assigned = s.Unit, s.Unit != 0 || u.assigned
		u.located, u.inactive = true, false
		p.locations[s.Location] = u
	}
}

var unitNames = numbered(maxUnits, func(i int) string { return fmt.Sprint("unit ", i) })

func numbered(count int, name func(int) string) []string {
	names := make([]string, count)
	for i := range names {
		names[i] = name(i)
	}
	return names
}
