package gltf

import (
	"fmt"
	"slices"

	"github.com/regress/regress/vec"
)

// readSkin returns what each joint does to a vertex, with the nodes as the file has them (§3.7.3).
func (r *reader) readSkin(s *skin) ([]vec.Mat4, error) {
	if len(s.Joints) > MaxJoints {
		return nil, fmt.Errorf("%d joints are over the limit of %d", len(s.Joints), MaxJoints)
	}
	joints := make([]vec.Mat4, len(s.Joints))
	for i, index := range s.Joints {
		var err error
		if joints[i], err = r.world(index); err != nil {
			return nil, fmt.Errorf("joints[%d]: %w", i, err)
		}
	}
	if s.InverseBindMatrices == nil {
		return joints, nil
	}
	columns, err := once(r.accessors, r.Accessors, "accessors", *s.InverseBindMatrices, r.readFloats)
	var inverse [16]float32
	switch {
	case err != nil:
		return nil, fmt.Errorf("inverseBindMatrices: %w", err)
	case len(columns) != len(inverse):
		return nil, fmt.Errorf("inverseBindMatrices has %d components, not %d", len(columns), len(inverse))
	case len(columns[0]) < len(joints):
		return nil, fmt.Errorf("it has %d inverseBindMatrices for %d joints", len(columns[0]), len(joints))
	}
	for i := range joints {
		for c := range inverse {
			inverse[c] = columns[c][i]
		}
		joints[i] = joints[i].Mul(byColumns(&inverse))
	}
	return joints, nil
}

// An influence is a column of JOINTS_n, with that of WEIGHTS_n.
type influence struct{ joints, weights []float32 }

func (r *reader) readInfluences(p *Primitive) (all []influence, err error) {
	for set := 0; ; set++ {
		joints, err := r.attribute(p.source.Attributes, fmt.Sprint("JOINTS_", set), 4, p.vertices())
		if err != nil {
			return nil, err
		}
		weights, err := r.attribute(p.source.Attributes, fmt.Sprint("WEIGHTS_", set), 4, p.vertices())
		switch {
		case err != nil:
			return nil, err
		case joints == nil && weights == nil:
			return all, nil
		case joints == nil || weights == nil:
			return nil, fmt.Errorf("it has only one of JOINTS_%d and WEIGHTS_%d", set, set)
		case len(all) == MaxInfluences:
			return nil, fmt.Errorf("it is over the limit of %d joints a vertex", MaxInfluences)
		}
		for c := range joints {
			all = append(all, influence{joints[c], weights[c]})
		}
	}
}

// skinned returns a primitive as its node's skin poses it. The node's own transform then counts for nothing.
func (r *reader) skinned(p *Primitive, n placed) (Part, error) {
	joints, err := once(r.skins, r.Skins, "skins", *n.Skin, r.readSkin)
	if err != nil {
		return Part{}, err
	}
	influences, err := r.readInfluences(p)
	if err != nil {
		return Part{}, fmt.Errorf("meshes[%d]: %w", *n.Mesh, err)
	}
	if influences == nil {
		r.warn(fmt.Sprintf("a primitive of meshes[%d] has a skin but no JOINTS_0, and is drawn unposed", *n.Mesh))
		return Part{p, n.world}, nil
	}
	part, err := pose(p, joints, influences)
	if err != nil {
		return Part{}, fmt.Errorf("meshes[%d] with skins[%d]: %w", *n.Mesh, *n.Skin, err)
	}
	return part, nil
}

func pose(p *Primitive, joints []vec.Mat4, influences []influence) (Part, error) {
	posed := *p
	posed.Mesh.Attributes = slices.Clone(p.Mesh.Attributes)
	var moved [][][]float32
	own := func(start int) [][]float32 {
		columns := posed.Mesh.Attributes[start:][:3]
		for c := range columns {
			columns[c] = slices.Clone(columns[c])
		}
		moved = append(moved, columns)
		return columns
	}
	positions := own(0)
	var normals, tangents [][]float32
	if p.Normal != 0 {
		normals = own(p.Normal)
	}
	if p.Tangent != 0 {
		tangents = own(p.Tangent)
	}
	mirrored := 0
	for i := range p.vertices() {
		m, err := blend(joints, influences, i)
		if err != nil {
			return Part{}, err
		}
		cofactors, determinant := m.Cofactors()
		outwards := float32(1)
		if determinant < 0 {
			outwards = -1
			mirrored++
		}
		put(positions, i, m.Apply(vec3At(positions, i).Vec4(1)).XYZ())
		if normals != nil {
			put(normals, i, unit(cofactors.Apply(vec3At(normals, i).Vec4(0)).XYZ()).Scale(outwards))
		}
		if tangents != nil {
			put(tangents, i, unit(m.Apply(vec3At(tangents, i).Vec4(0)).XYZ()))
		}
	}
	world := vec.Identity()
	if 2*mirrored > p.vertices() { // the mirror moves to the world matrix, which is what says how triangles wind
		world = vec.Scaling(vec.V3(-1, 1, 1))
		for _, columns := range moved {
			for i, x := range columns[0] {
				columns[0][i] = -x
			}
		}
	}
	posed.Min, posed.Max = bounds(positions)
	return Part{&posed, world}, nil
}

// blend returns the mean of a vertex's joints. Exporters leave weights that do not add up to 1, and any joint where
// the weight is 0. A vertex with no weight at all follows its first joint, as in three.js.
func blend(joints []vec.Mat4, influences []influence, vertex int) (mean vec.Mat4, err error) {
	var total float32
	for _, in := range influences {
		total += max(in.weights[vertex], 0)
	}
	for k, in := range influences {
		share := in.weights[vertex] / total
		if total == 0 && k == 0 {
			share = 1
		}
		if !(share > 0) {
			continue
		}
		joint := in.joints[vertex]
		if !(joint >= 0 && joint < float32(len(joints))) {
			return mean, fmt.Errorf("vertex %d names joint %g, but there are %d", vertex, joint, len(joints))
		}
		for row := range mean {
			mean[row] = mean[row].Add(joints[int(joint)][row].Scale(share))
		}
	}
	return mean, nil
}

func put(columns [][]float32, i int, v vec.Vec3) {
	columns[0][i], columns[1][i], columns[2][i] = v.X, v.Y, v.Z
}
