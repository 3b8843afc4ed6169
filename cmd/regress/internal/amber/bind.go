package amber

import (
	"slices"
)

// A Usage is how a shader sees what is bound.
type Usage uint8

const (
	Block        Usage = iota // a uniform or storage buffer
	TexelBuffer               // uniform or storage
	SampledImage              // with a sampler, if it is combined
	StorageImage
	SamplerAlone
)

// A Binding is one descriptor.
type Binding struct {
	Line                 int
	Set, Number, Element int
	Usage                Usage
	Buffer               *Buffer
	Sampler              *Sampler
	Level                int // an image's first
	Offset, Range        int // of a block, in bytes; a negative range is all the rest
}

// bindingBytes is about what a Binding takes.
const bindingBytes = 80

var usages = map[string]Usage{
	"uniform": Block, "uniform_dynamic": Block, "storage": Block, "storage_dynamic": Block,
	"uniform_texel_buffer": TexelBuffer, "storage_texel_buffer": TexelBuffer,
	"sampled_image": SampledImage, "combined_image_sampler": SampledImage, "storage_image": StorageImage,
}

func (p *parser) bind(l *Pipeline) {
	switch kind := p.next().text; kind {
	case "BUFFER", "BUFFER_ARRAY":
		buffers := namedList(p, "a buffer", p.Buffers, kind == "BUFFER_ARRAY")
		p.require("AS")
		if p.err == nil && !p.bindToPipeline(l, buffers[0]) {
			p.bindBuffers(l, buffers)
		}
	case "SAMPLER", "SAMPLER_ARRAY":
		var bindings []Binding
		for _, s := range namedList(p, "a sampler", p.Samplers, kind == "SAMPLER_ARRAY") {
			bindings = append(bindings, Binding{Usage: SamplerAlone, Sampler: s})
		}
		p.slot(bindings)
		p.replace(l, bindings)
	default:
		p.unknown("what to bind", "BUFFER", "BUFFER_ARRAY", "SAMPLER", "SAMPLER_ARRAY")
	}
}

func namedList[T any](p *parser, what string, table map[string]*T, many bool) []*T {
	list := []*T{named(p, what, table)}
	for many && p.peek().kind == word && !p.at("AS", "DESCRIPTOR_SET") && len(list) <= maxBindings {
		list = append(list, named(p, what, table))
	}
	return list
}

// bindToPipeline reads a use that takes no descriptor, and reports whether one comes next.
func (p *parser) bindToPipeline(l *Pipeline, b *Buffer) bool {
	switch {
	case p.accept("color"):
		p.bindColour(l, b)
	case p.accept("depth_stencil"):
		if l.DepthStencil != nil {
			p.fail("the pipeline already has a depth_stencil buffer")
		}
		l.DepthStencil = b
		p.fit(l, Attachment{Buffer: b})
	case p.accept("resolve"):
		if len(l.Resolves) == maxColours {
			p.fail("a pipeline can resolve at most %d colours", maxColours)
		}
		l.Resolves = append(l.Resolves, b)
		p.fit(l, Attachment{Buffer: b})
	case p.accept("push_constant"):
		if l.PushConstants != nil {
			p.fail("the pipeline already has a push_constant buffer")
		}
		l.PushConstants = b
	default:
		return false
	}
	return true
}

func (p *parser) bindColour(l *Pipeline, b *Buffer) {
	p.require("LOCATION")
	location := p.integer("LOCATION", 0, maxColours-1)
	for len(l.Colours) <= location {
		l.Colours = append(l.Colours, Attachment{})
	}
	if l.Colours[location].Buffer != nil {
		p.fail("location %d already has a colour", location)
	} else if slices.ContainsFunc(l.Colours, func(a Attachment) bool { return a.Buffer == b }) {
		p.fail("%s is already a colour of this pipeline", b.Name)
	}
	l.Colours[location] = Attachment{b, p.baseLevel(b)}
	p.fit(l, l.Colours[location])
}

func (p *parser) baseLevel(b *Buffer) int {
	if !p.accept("BASE_MIP_LEVEL") {
		return 0
	}
	return p.integer("BASE_MIP_LEVEL", 0, b.Levels-1)
}

func (p *parser) bindBuffers(l *Pipeline, buffers []*Buffer) {
	usage, spelled := choose(&p.reader, "a use of a buffer", usages), p.last.text
	var combined *Sampler
	if spelled == "combined_image_sampler" {
		p.require("SAMPLER")
		combined = named(p, "a sampler", p.Samplers)
	}
	bindings := make([]Binding, len(buffers))
	for i, b := range buffers {
		bindings[i] = Binding{Usage: usage, Buffer: b, Sampler: combined, Range: -1}
	}
	p.slot(bindings)
	switch usage {
	case SampledImage, StorageImage:
		level := p.baseLevel(slices.MinFunc(buffers, func(a, b *Buffer) int { return a.Levels - b.Levels }))
		for i := range bindings {
			bindings[i].Level = level
		}
	case Block:
		p.window(bindings, spelled == "uniform_dynamic" || spelled == "storage_dynamic")
	}
	p.replace(l, bindings)
}

// slot reads where an array of descriptors goes.
func (p *parser) slot(bindings []Binding) {
	set, number := p.keyed("DESCRIPTOR_SET"), p.keyed("BINDING")
	for i := range bindings {
		b := &bindings[i]
		b.Line = p.last.line
		b.Set, b.Number, b.Element = set, number, i
	}
}

// window reads which bytes of each buffer are bound.
func (p *parser) window(bindings []Binding, dynamic bool) {
	addOffsets := func() {
		for i := range bindings {
			bindings[i].Offset += p.natural("each buffer's offset")
		}
	}
	if dynamic {
		p.require("OFFSET")
		addOffsets()
	}
	if p.accept("DESCRIPTOR_OFFSET") {
		addOffsets()
	}
	if p.accept("DESCRIPTOR_RANGE") {
		for i := range bindings {
			bindings[i].Range = p.integer("each buffer's range", -1, maxMemory)
		}
	}
}

// replace puts an array of descriptors in place of whatever its slot had.
func (p *parser) replace(l *Pipeline, bindings []Binding) {
	sameSlot := func(b Binding) bool { return b.Set == bindings[0].Set && b.Number == bindings[0].Number }
	l.Bindings = append(slices.DeleteFunc(l.Bindings, sameSlot), bindings...)
	p.reserve(len(bindings), bindingBytes)
	if len(l.Bindings) > maxBindings {
		p.fail("a pipeline may have at most %d descriptors", maxBindings)
	}
}

// Bytes returns the part of its buffer that a block sees.
func (b Binding) Bytes() []byte {
	data := b.Buffer.Data[b.Offset:]
	if b.Range >= 0 {
		data = data[:b.Range]
	}
	return data[:len(data):len(data)]
}

// checkBinding must run after the whole script is read, because it needs the buffers' final sizes.
func (p *parser) checkBinding(b Binding) {
	if b.Buffer == nil {
		return
	}
	if size, end := len(b.Buffer.Data), b.Offset+max(0, b.Range); end > size {
		p.failAt(b.Line, "the binding reaches byte %d of %s, which has %d", end, b.Buffer.Name, size)
	}
}
