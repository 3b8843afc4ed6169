package amber

import (
	"encoding/binary"
	"fmt"
	"math"
	"strings"

	"github.com/regress/regress/raster"
)

// Draw runs a graphics pipeline.
type Draw struct {
	Pipeline *Pipeline
	Topology raster.Topology
	Inputs   []Input
	Indexed  bool
	// First is the first vertex. As in Amber, an indexed draw starts at its first index, and adds this to each.
	First, Count             int
	FirstInstance, Instances int
}

func (d Draw) work() int { return d.Count*d.Instances + d.Pipeline.Width*d.Pipeline.Height }

// maxGroups is the least that Vulkan lets a device allow on each axis.
const maxGroups = 65535

func (p *parser) run() Action {
	p.accept("TIMED_EXECUTION")
	l := named(p, "a pipeline", p.pipelines)
	if l.Compute {
		d := Dispatch{Pipeline: l}
		for axis := range d.Groups {
			d.Groups[axis] = p.integer("a count of workgroups", 0, maxGroups)
		}
		return d
	}
	switch p.next().text {
	case "DRAW_RECT":
		x, y, width, height := p.rectangle(l)
		return p.corners(l, raster.TriangleStrip, []float32{x, y + height, x, y, x + width, y + height, x + width, y})
	case "DRAW_GRID":
		return p.grid(l)
	case "DRAW_ARRAY":
		return p.array(l)
	}
	p.unknown("a kind of draw", "DRAW_RECT", "DRAW_GRID", "DRAW_ARRAY")
	return nil
}

// rectangle takes pixels, and returns normalized device coordinates.
func (p *parser) rectangle(l *Pipeline) (x, y, width, height float32) {
	scaled := func(what string, size int) float32 { return float32(p.float(what) / float32(size) * 2) }
	p.require("POS")
	x, y = scaled("POS", l.Width)-1, scaled("POS", l.Height)-1
	p.require("SIZE")
	return x, y, scaled("SIZE", l.Width), scaled("SIZE", l.Height)
}

func (p *parser) grid(l *Pipeline) Action {
	x, y, width, height := p.rectangle(l)
	p.require("CELLS")
	columns, rows := p.natural("CELLS"), p.natural("CELLS")
	const cellBytes = 12 * 4
	if !p.reserve(columns*rows, cellBytes) {
		return nil
	}
	width, height = width/float32(columns), height/float32(rows)
	var corners []float32
	for cell := range rows * columns {
		column, row := float32(cell%columns), float32(cell/columns)
		left, right := x+float32(width*column), x+float32(width*(column+1))
		top, bottom := y+float32(height*row), y+float32(height*(row+1))
		corners = append(corners, right, bottom, left, bottom, left, top, right, bottom, left, top, right, top)
	}
	return p.corners(l, raster.TriangleList, corners)
}

// corners returns a draw that has pairs of floats at location 0, in place of the pipeline's own data.
func (p *parser) corners(l *Pipeline, topology raster.Topology, coordinates []float32) Draw {
	b := newBuffer("the rectangle", p.last.line)
	b.Data, _ = binary.Append(nil, binary.LittleEndian, coordinates)
	inputs := []Input{{Buffer: b, Format: "R32G32_SFLOAT", Stride: 8}}
	return Draw{Pipeline: l, Topology: topology, Inputs: inputs, Count: len(coordinates) / 2, Instances: 1}
}

func (p *parser) array(l *Pipeline) Action {
	p.require("AS")
	if name := p.peek().text; strings.HasSuffix(name, "ADJACENCY") || strings.Contains(name, "PATCH") {
		p.lacks("the topology " + p.next().text)
	}
	d := Draw{Pipeline: l, Topology: choose(&p.reader, "a topology", topologies), Inputs: l.Inputs, Instances: 1}
	for option := range p.options() {
		switch option {
		case "INDEXED":
			d.Indexed = true
		case "START_IDX":
			d.First = p.natural(option)
		case "COUNT":
			d.Count = p.integer(option, 1, math.MaxInt32)
		case "START_INSTANCE":
			d.FirstInstance = p.natural(option)
		case "INSTANCE_COUNT":
			d.Instances = p.integer(option, 1, math.MaxInt32)
		default:
			p.unknown("an option of a draw", "INDEXED", "START_IDX", "COUNT", "START_INSTANCE", "INSTANCE_COUNT")
		}
	}
	p.count(&d)
	return d
}

// count checks a draw against the buffer that limits it, and gives it the rest of that buffer by default.
func (p *parser) count(d *Draw) {
	b := d.Pipeline.Indices
	switch {
	case d.Indexed && b == nil:
		p.fail("%s has no INDEX_DATA", d.Pipeline.Name)
		return
	case d.Indexed:
	case len(d.Inputs) > 0:
		b = d.Inputs[0].Buffer
	case d.Count == 0:
		p.fail("%s has no VERTEX_DATA, so the draw needs a COUNT", d.Pipeline.Name)
		return
	default:
		return
	}
	if d.Count == 0 {
		d.Count = max(0, b.count-d.First)
	}
	if d.First+d.Count > b.count {
		p.fail("START_IDX and COUNT reach element %d of %s, which has %d", d.First+d.Count, b.Name, b.count)
	}
}

// Indices returns the vertices of an indexed draw.
func (d Draw) Indices() ([]uint32, error) {
	b := d.Pipeline.Indices
	field := b.element.fields[0]
	if len(b.element.fields) != 1 || field.float() || field.bytes > 4 {
		return nil, fmt.Errorf("indices must be uint8, uint16 or uint32, but %s holds %s", b.Name, b.element.name)
	} else if d.Count > b.count {
		return nil, fmt.Errorf("the draw needs %d indices, but %s has %d", d.Count, b.Name, b.count)
	}
	indices := make([]uint32, d.Count)
	for i := range indices {
		indices[i] = uint32(field.load(b.Data[i*field.bytes:])) + uint32(d.First)
	}
	return indices, nil
}
