package play

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/regress/regress/cmd/regress/internal/amber"
	"github.com/regress/regress/internal/vkformat"
	"github.com/regress/regress/raster"
	"github.com/regress/regress/shader"
)

const (
	maxAttributeValues = 1 << 26 // in a draw
	locations          = 32      // that a vertex shader may read, on most devices
)

func (p *player) draw(ctx context.Context, line int, d amber.Draw) error {
	l := p.pipelines[d.Pipeline]
	bindings, err := p.bind(d.Pipeline)
	if err != nil {
		return err
	}
	mesh, err := p.mesh(line, d, bindings)
	if err != nil {
		return err
	}
	state := l.State()
	state.Topology, state.FirstInstance, state.Instances = d.Topology, d.FirstInstance, d.Instances
	draw, err := l.program.Draw(mesh, state, bindings)
	if unfed := err; unfed != nil {
		// Drivers let a shader read a location that has no data, and some scripts count on that.
		feedTheRest(bindings, d.Inputs)
		if draw, err = l.program.Draw(mesh, state, bindings); err != nil {
			return err
		}
		p.warn(line, unfed.Error()+", so it gets 0, 0, 0, 1")
	}
	if _, shades := l.Entries[amber.Fragment]; !shades {
		draw.Fragment = nil
	}
	p.tracer.line = line
	return p.render(ctx, l, []raster.Draw{draw})
}

func feedTheRest(bindings *shader.Bindings, inputs []amber.Input) {
	for location := range locations {
		if !slices.ContainsFunc(inputs, func(in amber.Input) bool { return in.Location == location }) {
			bindings.AttributeAt(location)
		}
	}
}

// mesh decodes a draw's vertex data, and binds its locations.
func (p *player) mesh(line int, d amber.Draw, bindings *shader.Bindings) (*raster.Mesh, error) {
	mesh, vertices := &raster.Mesh{First: d.First, Count: d.Count}, d.First+d.Count
	if d.Indexed && d.Count > 0 {
		indices, err := d.Indices()
		if err != nil {
			return nil, err
		}
		mesh, vertices = &raster.Mesh{Indices: indices}, int(slices.Max(indices))+1
	}
	values := 0
	for _, perInstance := range []bool{false, true} {
		count, columns := vertices, &mesh.Attributes
		if perInstance {
			count, columns = d.FirstInstance+d.Instances, &mesh.PerInstance
		}
		for _, in := range d.Inputs {
			if in.PerInstance != perInstance {
				continue
			}
			values += 4 * count
			if values > maxAttributeValues {
				return nil, fmt.Errorf("the draw reads element %d of %s, which takes it over the limit of %d values",
					count-1, in.Buffer.Name, maxAttributeValues)
			}
			decoded, err := p.decode(line, in, count)
			if err != nil {
				return nil, err
			}
			first := len(mesh.Attributes) + len(mesh.PerInstance)
			bindings.AttributeAt(in.Location, []int{first, first + 1, first + 2, first + 3}[:len(decoded)]...)
			*columns = append(*columns, decoded...)
		}
	}
	return mesh, nil
}

// A scaled format holds integers that shaders read as floats.
var unscale = strings.NewReplacer("USCALED", "UINT", "SSCALED", "SINT")

// decode returns each channel of an input's first elements. Integers keep their bits.
func (p *player) decode(line int, in amber.Input, count int) ([][]float32, error) {
	name := unscale.Replace(in.Format)
	format, err := vkformat.Parse(name)
	if err != nil {
		return nil, err
	}
	codec, err := format.Codec()
	if err != nil {
		return nil, err
	}
	columns := make([][]float32, format.Channels())
	for c := range columns {
		columns[c] = make([]float32, count)
	}
	for i := range count {
		start := in.Offset + i*in.Stride
		if start+codec.Size > len(in.Buffer.Data) {
			p.warn(line, fmt.Sprintf("%s ends before element %d of location %d, so that and the rest are zeros",
				in.Buffer.Name, i, in.Location))
			break
		}
		texel := codec.Read(in.Buffer.Data[start:])
		for c, column := range columns {
			column[i] = math.Float32frombits(texel[c])
			if name != in.Format {
				column[i] = float32(int32(texel[c]))
			}
		}
	}
	return columns, nil
}
