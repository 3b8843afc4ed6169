package gltf

import (
	"fmt"
	"slices"

	"github.com/regress/regress/vec"
)

const (
	modeTriangles = 4
	modeStrip     = 5
	modeFan       = 6
)

func (r *reader) readMesh(m *mesh) (all []*Primitive, err error) {
	for i := range m.Primitives {
		source := &m.Primitives[i]
		if _, ok := source.Attributes["POSITION"]; !ok {
			continue // as the specification asks
		} else if mode := or(source.Mode, modeTriangles); mode < modeTriangles || mode > modeFan {
			r.warn("points and lines are not drawn")
			continue
		}
		p, err := r.readPrimitive(source)
		if err != nil {
			return nil, fmt.Errorf("primitives[%d]: %w", i, err)
		}
		if len(p.Mesh.Indices) > 0 {
			all = append(all, p)
		}
	}
	return all, nil
}

func (r *reader) readPrimitive(source *primitive) (p *Primitive, err error) {
	positions, err := at(r.Accessors, "accessors", source.Attributes["POSITION"])
	if err == nil && source.Extensions.Draco != nil && positions.BufferView == nil {
		return nil, r.unsupported(draco) // though the file does not say that it requires it
	}
	p = &Primitive{Material: &defaultMaterial, source: source}
	if source.Material != nil {
		if p.Material, err = once(r.materials, r.Materials, "materials", *source.Material, r.readMaterial); err != nil {
			return nil, err
		}
	}
	type wanted struct {
		name       string
		start      *int
		components []int
	}
	attributes := []wanted{
		{"POSITION", new(int), []int{3}}, {"NORMAL", &p.Normal, []int{3}}, {"COLOR_0", &p.Color, []int{3, 4}},
	}
	if _, hasNormals := source.Attributes["NORMAL"]; hasNormals && p.Material.Maps[Normal] != nil {
		attributes = append(attributes, wanted{"TANGENT", &p.Tangent, []int{4}})
	}
	for set := range p.UV {
		if slices.ContainsFunc(p.Material.Maps[:], func(m *Map) bool { return m != nil && m.UVSet == set }) {
			attributes = append(attributes, wanted{fmt.Sprint("TEXCOORD_", set), &p.UV[set], []int{2}})
		}
	}
	for _, a := range attributes {
		index, ok := source.Attributes[a.name]
		if !ok {
			continue
		}
		columns, err := once(r.accessors, r.Accessors, "accessors", index, r.readFloats)
		switch have := p.Mesh.Attributes; {
		case err != nil:
			return nil, fmt.Errorf("%s: %w", a.name, err)
		case !slices.Contains(a.components, len(columns)):
			return nil, fmt.Errorf("%s has %d components, not %d", a.name, len(columns), a.components[0])
		case len(have) > 0 && len(columns[0]) != len(have[0]):
			return nil, fmt.Errorf("%s has %d vertices, but POSITION has %d", a.name, len(columns[0]), len(have[0]))
		}
		*a.start, p.Mesh.Attributes = len(p.Mesh.Attributes), append(p.Mesh.Attributes, columns...)
		if a.start == &p.Color && len(columns) == 3 {
			p.Mesh.Attributes = append(p.Mesh.Attributes, slices.Repeat([]float32{1}, len(columns[0])))
		}
	}
	p.Min, p.Max = bounds(p.Mesh.Attributes[:3])
	corners, err := r.readCorners(source.Indices, len(p.Mesh.Attributes[0]))
	p.Mesh.Indices = triangles(corners, or(source.Mode, modeTriangles))
	return p, err
}

// bounds leaves out what is not finite, which the rasterizer drops.
func bounds(positions [][]float32) (lo, hi vec.Vec3) {
	var least, most [3]float32
	for c, column := range positions {
		first := true
		for _, x := range column {
			if vec.Finite(x) && first {
				least[c], most[c], first = x, x, false
			} else if vec.Finite(x) {
				least[c], most[c] = min(least[c], x), max(most[c], x)
			}
		}
	}
	return v3(least), v3(most)
}

func triangles(corners []uint32, mode int) (indices []uint32) {
	if mode == modeTriangles {
		return corners[:len(corners)/3*3]
	}
	for i := 0; i+2 < len(corners); i++ {
		if mode == modeStrip {
			indices = append(indices, corners[i], corners[i+1+i%2], corners[i+2-i%2])
		} else {
			indices = append(indices, corners[i+1], corners[i+2], corners[0])
		}
	}
	return indices
}
