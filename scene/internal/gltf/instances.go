package gltf

import (
	"fmt"

	"github.com/regress/regress/vec"
)

// instances returns the world matrix of each copy of a node's mesh (EXT_mesh_gpu_instancing).
func (r *reader) instances(n *node, world vec.Mat4) ([]vec.Mat4, error) {
	attributes := n.Extensions.Instancing.Attributes
	if len(attributes) == 0 {
		return []vec.Mat4{world}, nil
	}
	if _, tinted := attributes["_COLOR_0"]; tinted {
		r.warn("the instances' own colours, _COLOR_0, are ignored")
	}
	count := r.countInstances(n)
	translations, err := r.attribute(attributes, "TRANSLATION", 3, count)
	if err != nil {
		return nil, err
	}
	rotations, err := r.attribute(attributes, "ROTATION", 4, count)
	if err != nil {
		return nil, err
	}
	scales, err := r.attribute(attributes, "SCALE", 3, count)
	if err != nil {
		return nil, err
	}
	worlds := make([]vec.Mat4, count)
	for i := range worlds {
		translation, rotation, scale := vec.Vec3{}, vec.Vec4{}, vec.V3(1, 1, 1)
		if translations != nil {
			translation = vec3At(translations, i)
		}
		if rotations != nil {
			rotation = vec3At(rotations, i).Vec4(rotations[3][i])
		}
		if scales != nil {
			scale = vec3At(scales, i)
		}
		worlds[i] = world.Mul(compose(translation, rotation, scale))
	}
	return worlds, nil
}

// countInstances goes by the headers. An attribute of the application's own counts too, since it may be the only one.
func (r *reader) countInstances(n *node) int {
	attributes := n.Extensions.Instancing.Attributes
	if len(attributes) == 0 {
		return 1
	}
	count := 0
	for _, index := range attributes {
		count = max(count, r.count(index))
	}
	return count
}

// attribute returns the columns of one that must have a certain size, or nil if it is missing.
func (r *reader) attribute(attributes map[string]int, name string, components, count int) ([][]float32, error) {
	index, ok := attributes[name]
	if !ok {
		return nil, nil
	}
	columns, err := once(r.accessors, r.Accessors, "accessors", index, r.readFloats)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", name, err)
	case len(columns) != components:
		return nil, fmt.Errorf("%s has %d components, not %d", name, len(columns), components)
	case len(columns[0]) != count:
		return nil, fmt.Errorf("%s has %d elements, but another attribute has %d", name, len(columns[0]), count)
	}
	return columns, nil
}

func vec3At(columns [][]float32, i int) vec.Vec3 {
	return vec.V3(columns[0][i], columns[1][i], columns[2][i])
}
