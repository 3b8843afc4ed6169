package scene

import (
	"maps"
	"slices"

	"github.com/regress/regress/internal/enum"
	"github.com/regress/regress/raster"
	"github.com/regress/regress/scene/internal/gltf"
	"github.com/regress/regress/vec"
)

// An Attribute is what a vertex shader's input is given: "position", "normal", "tangent", "uv", "uv1" or "color".
type Attribute string

// UnmarshalText refuses a name that is unknown.
func (a *Attribute) UnmarshalText(text []byte) error {
	*a = Attribute(text)
	_, err := a.kind()
	return err
}

type attributeKind struct {
	// start returns its first column in a mesh. Only the position's is 0, which for the others means none.
	start    func(*gltf.Primitive) int
	fallback []float32 // for a mesh that has none
}

var attributeKinds = map[string]attributeKind{
	"position": {},
	"normal":   {func(p *gltf.Primitive) int { return p.Normal }, []float32{0, 0, 1}},
	"tangent":  {func(p *gltf.Primitive) int { return p.Tangent }, []float32{1, 0, 0, 1}},
	"uv":       {func(p *gltf.Primitive) int { return p.UV[0] }, []float32{0, 0}},
	"uv1":      {func(p *gltf.Primitive) int { return p.UV[1] }, []float32{0, 0}},
	"color":    {func(p *gltf.Primitive) int { return p.Color }, []float32{1, 1, 1, 1}},
}

func (a Attribute) kind() (attributeKind, error) {
	name, err := pickName(slices.Sorted(maps.Keys(attributeKinds)), string(a))
	return attributeKinds[name], err
}

// pickName returns the one of some names that a user's spelling stands for.
func pickName(names []string, spelling string) (string, error) {
	return enum.Pick(names, func(name string) string { return name }, spelling)
}

// columns returns where the attribute is in a copy of a primitive's mesh, to which it adds any that is missing.
func (k attributeKind) columns(p *gltf.Primitive, mesh *raster.Mesh) (columns []int) {
	if k.start == nil {
		return []int{0, 1, 2}
	}
	start := k.start(p)
	if start == 0 {
		start = len(mesh.Attributes)
		for _, value := range k.fallback {
			constant := slices.Repeat([]float32{value}, len(mesh.Attributes[0]))
			mesh.Attributes = append(slices.Clip(mesh.Attributes), constant)
		}
	}
	for c := range k.fallback {
		columns = append(columns, start+c)
	}
	return columns
}

// withFlatNormals gives each triangle vertices of its own, as glTF asks of a mesh that has no normals.
func withFlatNormals(p gltf.Primitive) *gltf.Primitive {
	shared := p.Mesh
	p.Normal = len(shared.Attributes)
	p.Mesh = raster.Mesh{Attributes: make([][]float32, len(shared.Attributes)+3)}
	position := func(i uint32) vec.Vec3 {
		return vec.V3(shared.Attributes[0][i], shared.Attributes[1][i], shared.Attributes[2][i])
	}
	for triangle := range slices.Chunk(shared.Indices, 3) {
		origin := position(triangle[0])
		normal := position(triangle[1]).Sub(origin).Cross(position(triangle[2]).Sub(origin)).Normalize()
		for _, i := range triangle {
			p.Mesh.Indices = append(p.Mesh.Indices, uint32(len(p.Mesh.Indices)))
			for c, column := range shared.Attributes {
				p.Mesh.Attributes[c] = append(p.Mesh.Attributes[c], column[i])
			}
			for c, value := range normal.Array() {
				p.Mesh.Attributes[p.Normal+c] = append(p.Mesh.Attributes[p.Normal+c], value)
			}
		}
	}
	return &p
}

// mappedSphere is [sphere] with coordinates that wrap round it once, and tangents along u.
func mappedSphere(slices, stacks int) gltf.Primitive {
	p := gltf.Primitive{Mesh: *sphere(slices, stacks), Normal: 3, UV: [4]int{6}, Tangent: 8}
	added := make([][]float32, 6)
	for j := range stacks + 1 {
		for i := range slices + 1 {
			u := float32(i) / float32(slices)
			sin, cos := vec.SinCos(u * 360 * degree)
			for c, value := range [...]float32{u, float32(j) / float32(stacks), cos, 0, -sin, 1} {
				added[c] = append(added[c], value)
			}
		}
	}
	p.Mesh.Attributes = append(p.Mesh.Attributes, added...)
	return p
}
