package gltf

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/regress/regress/vec"
)

// A placed node has its world matrix.
type placed struct {
	*node
	index int
	world vec.Mat4
}

func (r *reader) readScene() error {
	nodes, err := r.flatten()
	if err == nil {
		err = r.checkSize(nodes)
	}
	for i := 0; i < len(nodes) && err == nil; i++ {
		err = cmp.Or(r.addCamera(nodes[i]), r.addLight(nodes[i]), r.addMesh(nodes[i]))
	}
	if err == nil && len(r.model.Parts) == 0 {
		return errors.New("the scene has no triangles")
	}
	return err
}

// roots returns those of the default scene, or of the whole file if it has no scenes.
func (r *reader) roots() ([]int, error) {
	if len(r.Scenes) > 0 {
		scene, err := at(r.Scenes, "scenes", r.Scene)
		if err != nil {
			return nil, err
		}
		return scene.Nodes, nil
	}
	children := map[int]bool{}
	for _, n := range r.Nodes {
		for _, child := range n.Children {
			children[child] = true
		}
	}
	var roots []int
	for i := range r.Nodes {
		if !children[i] {
			roots = append(roots, i)
		}
	}
	if len(roots) == 0 && len(r.Nodes) > 0 {
		return nil, errors.New("the nodes form a cycle")
	}
	return roots, nil
}

func (r *reader) flatten() (all []placed, err error) {
	seen := make([]bool, len(r.Nodes))
	var visit func(indices []int, parent vec.Mat4, depth int) error
	visit = func(indices []int, parent vec.Mat4, depth int) error {
		for _, index := range indices {
			n, err := at(r.Nodes, "nodes", index)
			switch {
			case err != nil:
				return err
			case seen[index]:
				return fmt.Errorf("nodes[%d] is reached twice: "+
					"nodes must form a tree, with no cycle and one parent each", index)
			case depth > MaxDepth:
				return fmt.Errorf("nodes are nested more than %d deep", MaxDepth)
			}
			world := parent.Mul(n.local())
			seen[index], all = true, append(all, placed{n, index, world})
			if err := visit(n.Children, world, depth+1); err != nil {
				return err
			}
		}
		return nil
	}
	roots, err := r.roots()
	if err == nil {
		err = visit(roots, vec.Identity(), 1)
	}
	return all, err
}

func v3(a [3]float32) vec.Vec3 { return vec.V3(a[0], a[1], a[2]) }
func v4(a [4]float32) vec.Vec4 { return vec.V4(a[0], a[1], a[2], a[3]) }

func byColumns(m *[16]float32) vec.Mat4 {
	column := func(i int) vec.Vec4 { return v4([4]float32(m[4*i:])) }
	return vec.Mat4{column(0), column(1), column(2), column(3)}.Transpose()
}

// compose takes a rotation of zero for none.
func compose(translation vec.Vec3, rotation vec.Vec4, scale vec.Vec3) vec.Mat4 {
	turn := vec.Identity()
	if rotation != (vec.Vec4{}) {
		turn = vec.Rotation(rotation)
	}
	return vec.Translation(translation).Mul(turn).Mul(vec.Scaling(scale))
}

func (n *node) local() vec.Mat4 {
	if n.Matrix != nil {
		return byColumns(n.Matrix)
	}
	return compose(v3(n.Translation), v4(or(n.Rotation, [4]float32{})), v3(or(n.Scale, [3]float32{1, 1, 1})))
}

// world returns any node's matrix, since exporters leave joints outside the scene.
func (r *reader) world(index int) (vec.Mat4, error) {
	if _, err := at(r.Nodes, "nodes", index); err != nil {
		return vec.Mat4{}, err
	}
	if r.parents == nil {
		r.parents = map[int]int{}
		for parent := range r.Nodes {
			for _, child := range r.Nodes[parent].Children {
				r.parents[child] = parent
			}
		}
	}
	world := vec.Identity()
	var unplaced []int
	for exists := true; exists; index, exists = r.parents[index] {
		if known, ok := r.worlds[index]; ok {
			world = known
			break
		}
		if len(unplaced) == MaxDepth {
			return world, fmt.Errorf("its ancestors form a cycle, or are nested more than %d deep", MaxDepth)
		}
		unplaced = append(unplaced, index)
	}
	for _, index := range slices.Backward(unplaced) {
		world = world.Mul(r.Nodes[index].local())
		r.worlds[index] = world
	}
	return world, nil
}

// count returns an accessor's, kept small enough to multiply, or 0 if there is no such accessor.
func (r *reader) count(index int) int {
	a, err := at(r.Accessors, "", index)
	if err != nil {
		return 0
	}
	return min(max(a.Count, 0), 1<<30)
}

// checkSize applies the limits to what the headers say, before anything is read.
func (r *reader) checkSize(nodes []placed) error {
	var parts, triangles, vertices int
	for _, n := range nodes {
		m, err := at(r.Meshes, "", or(n.Mesh, -1))
		if err != nil {
			continue
		}
		copies := max(r.countInstances(n.node), 1) // none may still have to be posed
		for i := range m.Primitives {
			p := &m.Primitives[i]
			corners := r.count(or(p.Indices, p.Attributes["POSITION"]))
			if or(p.Mode, modeTriangles) == modeTriangles {
				corners /= 3
			}
			parts += copies
			triangles += copies * corners
			vertices += copies * r.count(p.Attributes["POSITION"])
			if parts > MaxParts || max(triangles, vertices) > MaxTriangles {
				return fmt.Errorf("the scene is over the limits of %d triangles or vertices and %d primitives, "+
					"counting every instance", MaxTriangles, MaxParts)
			}
		}
	}
	return nil
}

func (r *reader) addMesh(n placed) error {
	if n.Mesh == nil {
		return nil
	}
	primitives, err := once(r.meshes, r.Meshes, "meshes", *n.Mesh, r.readMesh)
	if err != nil {
		return err
	}
	morphWeights := slices.Concat(n.Weights, r.Meshes[*n.Mesh].Weights)
	if slices.ContainsFunc(morphWeights, func(w float32) bool { return w != 0 }) {
		r.warn("morph targets are ignored")
	}
	for _, p := range primitives {
		part := Part{p, n.world}
		if n.Skin != nil {
			if part, err = r.skinned(p, n); err != nil {
				return err
			}
		}
		worlds, err := r.instances(n.node, part.World)
		if err != nil {
			return fmt.Errorf("the instances of nodes[%d]: %w", n.index, err)
		}
		for _, world := range worlds {
			r.model.Parts = append(r.model.Parts, Part{part.Primitive, world})
		}
	}
	return nil
}

func (r *reader) addCamera(n placed) error {
	if n.Camera == nil {
		return nil
	}
	source, err := at(r.Cameras, "cameras", *n.Camera)
	if err != nil {
		return err
	}
	var c Camera
	p, o := source.Perspective, source.Orthographic
	switch {
	case p != nil && p.Yfov > 0 && p.Yfov < math.Pi && p.Znear > 0 && (p.Zfar == 0 || p.Zfar > p.Znear):
		c = Camera{World: n.world, FovY: p.Yfov, Aspect: max(p.AspectRatio, 0), Near: p.Znear, Far: p.Zfar}
	case o != nil && o.Ymag != 0 && o.Zfar > o.Znear:
		c = Camera{
			World: n.world, Orthographic: true,
			HalfHeight: vec.Abs(o.Ymag), Aspect: vec.Abs(o.Xmag / o.Ymag), Near: o.Znear, Far: o.Zfar,
		}
	default:
		r.warn(fmt.Sprintf("cameras[%d] has no valid projection, and is ignored", *n.Camera))
		return nil
	}
	r.model.Cameras = append(r.model.Cameras, c)
	return nil
}
