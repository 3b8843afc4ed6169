package amber

import (
	"maps"
	"math"
	"slices"

	"github.com/regress/regress/texture"
)

// A Pipeline is shaders, with their state and all that is bound to them.
type Pipeline struct {
	Name    string
	Line    int
	Compute bool
	Entries map[Stage]Entry

	Width, Height int
	Colours       []Attachment // by location
	DepthStencil  *Buffer
	Resolves      []*Buffer // one for each multisampled colour
	state         state

	Inputs        []Input
	Indices       *Buffer
	Bindings      []Binding
	PushConstants *Buffer
}

// Samples returns how many each pixel has.
func (l *Pipeline) Samples() int {
	samples := 1
	for _, a := range l.Colours {
		if a.Buffer != nil {
			samples = max(samples, a.Buffer.Samples)
		}
	}
	return samples
}

// An Entry is a shader as a pipeline uses it.
type Entry struct {
	Shader    *Shader
	Point     string
	Constants map[uint32]uint32 // by their specialization numbers
}

// An Attachment is a mip level to draw on.
type Attachment struct {
	Buffer *Buffer
	Level  int
}

// An Input is where a vertex shader's location finds its data.
type Input struct {
	Location       int
	Buffer         *Buffer
	Format         string
	Offset, Stride int
	PerInstance    bool
}

func (p *parser) pipeline() {
	if p.at("raytracing", "ray_tracing") {
		p.lacks("ray tracing")
	}
	compute := choose(&p.reader, "a kind of pipeline", map[string]bool{"graphics": false, "compute": true})
	name := p.word("the pipeline's name")
	p.body(&Pipeline{
		Name: name, Compute: compute, Entries: map[Stage]Entry{}, Width: 250, Height: 250, state: newState(),
	})
}

func (p *parser) derivedPipeline() {
	name := p.word("the pipeline's name")
	p.require("FROM")
	derived := *named(p, "a pipeline", p.pipelines)
	derived.Name = name
	derived.Entries = maps.Clone(derived.Entries)
	derived.Colours = slices.Clone(derived.Colours)
	derived.Inputs = slices.Clone(derived.Inputs)
	// Amber passes on everything but these.
	isSampler := func(b Binding) bool { return b.Usage == SamplerAlone }
	derived.Bindings = slices.DeleteFunc(slices.Clone(derived.Bindings), isSampler)
	derived.PushConstants, derived.Resolves = nil, nil
	p.reserve(len(derived.Bindings), bindingBytes)
	p.body(&derived)
}

var pipelineCommands = map[string]func(*parser, *Pipeline){
	"ATTACH":               (*parser).attach,
	"BIND":                 (*parser).bind,
	"VERTEX_DATA":          (*parser).vertexData,
	"INDEX_DATA":           func(p *parser, l *Pipeline) { l.Indices = named(p, "a buffer", p.Buffers) },
	"FRAMEBUFFER_SIZE":     (*parser).framebufferSize,
	"VIEWPORT":             (*parser).viewport,
	"POLYGON_MODE":         (*parser).polygonMode,
	"DEPTH":                (*parser).depth,
	"STENCIL":              (*parser).stencil,
	"BLEND":                (*parser).blend,
	"SHADER_OPTIMIZATION":  (*parser).optimization,
	"PATCH_CONTROL_POINTS": func(p *parser, _ *Pipeline) { p.natural("PATCH_CONTROL_POINTS") },
	"SUBGROUP":             func(p *parser, _ *Pipeline) { p.lacks("control of subgroups") },
	"COMPILE_OPTIONS":      func(p *parser, _ *Pipeline) { p.lacks("OpenCL C") },
	"SET":                  func(p *parser, _ *Pipeline) { p.lacks("OpenCL C") },
}

func (p *parser) body(l *Pipeline) {
	l.Line = p.last.line
	declare(p, l.Line, "pipeline", p.pipelines, l.Name, l)
	p.Pipelines = append(p.Pipelines, l)
	p.endLine()
	for keyword := range p.block("the pipeline") {
		if read, ok := pipelineCommands[keyword]; ok {
			read(p, l)
		} else {
			p.unknown("a pipeline's command, or END", slices.Sorted(maps.Keys(pipelineCommands))...)
		}
		p.endLine()
	}
}

func (p *parser) attach(l *Pipeline) {
	s := named(p, "a shader", p.shaders)
	stage := s.Stage
	if p.accept("TYPE") {
		stage = p.stage()
	}
	if stage == Multi {
		p.fail("a multi shader needs TYPE and ENTRY_POINT")
	} else if l.Compute != (stage == Compute) {
		p.fail("a %s shader does not belong in this pipeline", stage)
	}
	// A derived pipeline's new shader keeps the old one's entry point and constants.
	entry := Entry{Shader: s, Point: "main", Constants: map[uint32]uint32{}}
	if old, ok := l.Entries[stage]; ok {
		entry.Point = old.Point
		p.reserve(len(old.Constants), 16)
		maps.Copy(entry.Constants, old.Constants)
	}
	for option := range p.options() {
		switch option {
		case "ENTRY_POINT":
			entry.Point = p.word("an entry point's name")
		case "SPECIALIZE":
			id := uint32(p.natural(option))
			p.require("AS")
			entry.Constants[id] = p.constant()
		default:
			p.unknown("an option of ATTACH", "ENTRY_POINT", "SPECIALIZE")
		}
	}
	if p.err == nil {
		l.Entries[stage] = entry
	}
}

func (p *parser) constant() uint32 {
	s := scalarTypes[p.word("a data type")]
	if s.bytes != 4 {
		p.unexpected("int32, uint32 or float")
		return 0
	}
	p.next()
	return uint32(p.value(s))
}

// optimization skips the passes of spirv-opt, which must not change what a shader does.
func (p *parser) optimization(*Pipeline) {
	named(p, "a shader", p.shaders)
	for range p.block("SHADER_OPTIMIZATION") {
	}
}

func (p *parser) vertexData(l *Pipeline) {
	in := Input{Buffer: named(p, "a buffer", p.Buffers)}
	p.require("LOCATION")
	in.Location = p.integer("LOCATION", 0, math.MaxUint8)
	if slices.ContainsFunc(l.Inputs, func(other Input) bool { return other.Location == in.Location }) {
		p.fail("location %d already has VERTEX_DATA", in.Location)
	}
	e := in.Buffer.element
	for option := range p.options() {
		switch option {
		case "RATE":
			in.PerInstance = choose(&p.reader, "a rate", map[string]bool{"vertex": false, "instance": true})
		case "OFFSET":
			in.Offset = p.natural(option)
		case "STRIDE":
			in.Stride = p.integer(option, 1, maxElementBytes)
		case "FORMAT":
			e = p.element()
		default:
			p.unknown("an option of VERTEX_DATA", "RATE", "OFFSET", "STRIDE", "FORMAT")
		}
	}
	if p.err != nil {
		return
	}
	if in.Format = e.format; in.Format == "" {
		p.fail("vertex data needs a scalar, a vector or a FORMAT, not %s", e.name)
	}
	if in.Stride == 0 {
		in.Stride = e.size
	}
	l.Inputs = append(l.Inputs, in)
}

func (p *parser) framebufferSize(l *Pipeline) {
	l.Width, l.Height = p.integer("the width", 1, maxFramebuffer), p.integer("the height", 1, maxFramebuffer)
	for _, colour := range l.Colours {
		p.fit(l, colour)
	}
	p.fit(l, Attachment{Buffer: l.DepthStencil})
	for _, b := range l.Resolves {
		p.fit(l, Attachment{Buffer: b})
	}
}

// fit gives an attachment the pipeline's size, whatever size it was declared with.
func (p *parser) fit(l *Pipeline, a Attachment) {
	if a.Buffer != nil {
		a.Buffer.resize(l.Width<<a.Level, l.Height<<a.Level)
	}
}

// DefaultAttachment names the buffer of every pipeline that binds no colour.
const DefaultAttachment = "framebuffer"

func (p *parser) addDefaultAttachment(l *Pipeline) {
	b := p.Buffers[DefaultAttachment]
	// Amber attaches it to a compute pipeline as well, which matters only to a buffer with no other size.
	if len(l.Colours) > 0 || l.Compute && (b == nil || b.count > 0) {
		return
	}
	if b == nil {
		b = newBuffer(DefaultAttachment, l.Line)
		b.element, _ = layOut(formatType("B8G8R8A8_UNORM"), false)
		p.Buffers[b.Name] = b
	}
	l.Colours = []Attachment{{Buffer: b}}
	p.fit(l, l.Colours[0])
}

func (p *parser) checkPipeline(l *Pipeline) {
	p.last.line = l.Line
	if l.Compute {
		if len(l.Entries) == 0 {
			p.fail("the pipeline needs a compute shader")
		}
		return
	}
	if _, ok := l.Entries[Vertex]; !ok {
		p.fail("the pipeline needs a vertex shader")
	}
	attachments := slices.Clone(l.Colours)
	for _, b := range append(slices.Clone(l.Resolves), l.DepthStencil) {
		if b != nil {
			attachments = append(attachments, Attachment{Buffer: b})
		}
	}
	for location, a := range attachments {
		if b := a.Buffer; b == nil {
			p.fail("the pipeline has no colour at location %d, but has one after it", location)
		} else if width, height := l.Width<<a.Level, l.Height<<a.Level; b.count != width*height {
			p.fail("the pipeline needs %s to be %d x %d, but elsewhere it %s", b.Name, width, height, b.shape())
		} else if max(width, height) > texture.MaxSize {
			p.fail("%s is over the limit of %d a side", b.Name, texture.MaxSize)
		}
	}
}
