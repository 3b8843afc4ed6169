package gltf

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"math"
	"slices"

	"github.com/regress/regress/raster"
	"github.com/regress/regress/vec"
)

// A Chart is copies of one shape, each of a plain material, before an orthographic camera that looks along -Z.
type Chart struct {
	Shape    *raster.Mesh // its attributes are a position, then a normal
	Swatches []Swatch

	Eye                   vec.Vec3
	HalfWidth, HalfHeight float32
	Near, Far             float32
}

// A Swatch is one copy of a chart's shape.
type Swatch struct {
	Name                string
	Centre              vec.Vec3
	BaseColor           vec.Vec3 // linear
	Metallic, Roughness float32
}

// GLB returns the chart as a binary glTF file.
func (c Chart) GLB() ([]byte, error) {
	if len(c.Swatches) == 0 || c.Shape == nil || len(c.Shape.Attributes) != 6 || len(c.Shape.Indices) == 0 {
		return nil, errors.New("a chart needs swatches, and triangles with positions and normals")
	}
	w := writer{
		Asset:   outAsset{"2.0", "regress"},
		Cameras: []outCamera{{"orthographic", outOrthographic{c.HalfWidth, c.HalfHeight, c.Near, c.Far}}},
		Nodes:   []outNode{{Name: "camera", Camera: new(0), Translation: c.Eye.Array()}},
	}
	positions := w.vectors(c.Shape.Attributes[:3])
	normals := w.vectors(c.Shape.Attributes[3:])
	attributes := map[string]int{"POSITION": positions, "NORMAL": normals}
	indices := w.indices(c.Shape.Indices)
	for i, s := range c.Swatches {
		w.Nodes = append(w.Nodes, outNode{Name: s.Name, Mesh: new(i), Translation: s.Centre.Array()})
		w.Meshes = append(w.Meshes, outMesh{[]outPrimitive{{attributes, indices, i}}})
		factors := outFactors{s.BaseColor.Vec4(1).Array(), s.Metallic, s.Roughness}
		w.Materials = append(w.Materials, outMaterial{s.Name, factors})
	}
	for i := range w.Nodes {
		w.Scenes[0].Nodes = append(w.Scenes[0].Nodes, i)
	}
	w.Buffers[0].ByteLength = len(w.data)
	text, err := json.Marshal(w)
	if err != nil {
		return nil, err
	}
	return joinGLB(text, w.data), nil
}

func (w *writer) vectors(xyz [][]float32) int {
	const float, arrayBuffer = 5126, 34962
	var words []uint32
	for i := range xyz[0] {
		words = append(words, math.Float32bits(xyz[0][i]), math.Float32bits(xyz[1][i]), math.Float32bits(xyz[2][i]))
	}
	a := outAccessor{Type: "VEC3", ComponentType: float, Count: len(xyz[0])}
	for _, axis := range xyz {
		a.Min, a.Max = append(a.Min, slices.Min(axis)), append(a.Max, slices.Max(axis))
	}
	return w.add(a, arrayBuffer, words)
}

func (w *writer) indices(indices []uint32) int {
	const unsignedInt, elementArrayBuffer = 5125, 34963
	a := outAccessor{Type: "SCALAR", ComponentType: unsignedInt, Count: len(indices)}
	return w.add(a, elementArrayBuffer, indices)
}

// add gives an accessor a view of its own, and returns its index.
func (w *writer) add(a outAccessor, target int, words []uint32) int {
	a.BufferView = len(w.BufferViews)
	w.Accessors = append(w.Accessors, a)
	w.BufferViews = append(w.BufferViews, outView{ByteOffset: len(w.data), ByteLength: 4 * len(words), Target: target})
	for _, word := range words {
		w.data = binary.LittleEndian.AppendUint32(w.data, word)
	}
	return len(w.Accessors) - 1
}

// joinGLB lays out the file as section 4.4 of the specification says. The data are whole words already.
func joinGLB(text, data []byte) []byte {
	const version, headers = 2, 12 + 8 + 8
	word := func(n int) []byte { return binary.LittleEndian.AppendUint32(nil, uint32(n)) }
	text = append(text, bytes.Repeat([]byte(" "), -len(text)&3)...)
	return slices.Concat(
		[]byte(glbMagic), word(version), word(headers+len(text)+len(data)),
		word(len(text)), []byte("JSON"), text,
		word(len(data)), []byte("BIN\x00"), data,
	)
}
