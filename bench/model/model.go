//go:build linux

package main

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"path/filepath"

	"github.com/regress/regress/internal/files"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

const (
	mapSize             = 1024
	metallic, roughness = 0.3, 0.3
	fovY, near, far     = 0.7, 0.5, 100
)

// The camera looks down at the origin.
var eye = vec.V3(0, 3.5, 7)

type mesh struct {
	positions, normals []vec.Vec3
	uvs                []vec.Vec2
	indices            []uint32
}

// newMesh returns twelve rings that stand on a floor, in 49,154 triangles. The texture is
// magnified on the floor's near edge, and several levels down on the far rings.
func newMesh() *mesh {
	m := new(mesh)
	for i := range 12 {
		centre := vec.V3(float32(2.6*(float32(i%4)-1.5)), 1, float32(2.6*(1-float32(i/4))))
		sin, cos := vec.SinCos(float32(i))
		m.addSurface(64, 32, vec.Vec2{X: 3, Y: 1}, func(s, t float32) (position, normal vec.Vec3) {
			y, x := vec.SinCos(2 * math.Pi * s)
			aside, out := vec.SinCos(2 * math.Pi * t)
			spoke := vec.V3(x*cos, y, x*sin)
			normal = spoke.Scale(out).Add(vec.V3(-sin, 0, cos).Scale(aside))
			return centre.Add(spoke.Scale(0.72)).Add(normal.Scale(0.28)), normal
		})
	}
	m.addSurface(1, 1, vec.Vec2{X: 4, Y: 4}, func(s, t float32) (position, normal vec.Vec3) {
		return vec.V3(vec.Lerp(-20, 20, s), 0, vec.Lerp(5, -35, t)), vec.Vec3{Y: 1}
	})
	return m
}

func (m *mesh) addSurface(columns, rows int, repeats vec.Vec2, at func(s, t float32) (position, normal vec.Vec3)) {
	for j := range rows + 1 {
		for i := range columns + 1 {
			here := uint32(len(m.positions))
			if i < columns && j < rows {
				next := here + uint32(columns) + 1
				m.indices = append(m.indices, here, here+1, next, next, here+1, next+1)
			}
			s, t := float32(i)/float32(columns), float32(j)/float32(rows)
			position, normal := at(s, t)
			m.positions, m.normals = append(m.positions, position), append(m.normals, normal)
			m.uvs = append(m.uvs, vec.Vec2{X: s * repeats.X, Y: t * repeats.Y})
		}
	}
}

// bytes returns each array in turn.
func (m *mesh) bytes() []byte {
	var out bytes.Buffer
	le := binary.LittleEndian
	check(cmp.Or(binary.Write(&out, le, m.positions), binary.Write(&out, le, m.normals),
		binary.Write(&out, le, m.uvs), binary.Write(&out, le, m.indices)))
	return out.Bytes()
}

// newMap returns coloured tiles, with detail at every level.
func newMap() *texture.Texture {
	format := texture.Format{Layout: texture.RGBA8, SRGB: true}
	return must(texture.New(format, []*texture.Image{texture.Paint(mapSize, mapSize, func(x, y int) vec.Vec4 {
		tile := vec.V3(float32(x/128%3+1), float32(y/128%4+1), float32((x/128+y/128)%2*3+1)).Scale(0.2)
		return tile.Scale(float32(64+(x^y)%128) / 192).Vec4(1)
	})}))
}

const document = `{
"asset": {"version": "2.0"}, "extensionsUsed": ["KHR_materials_unlit"], "scene": 0, "scenes": [{"nodes": [0, 1]}],
"nodes": [{"mesh": 0}, {"camera": 0, "translation": [0, %g, %g], "rotation": [%g, 0, 0, %g]}],
"cameras": [{"type": "perspective", "perspective": {"yfov": %g, "znear": %g, "zfar": %d}}],
"meshes": [{"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2},
  "indices": 3, "material": 0}]}],
"materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0},
  "metallicFactor": %g, "roughnessFactor": %g}%s}],
"textures": [{"source": 0, "sampler": 0}], "images": [{"uri": "map.png"}],
"samplers": [{"magFilter": 9729, "minFilter": 9987}],
"accessors": [
  {"bufferView": 0, "type": "VEC3", "componentType": 5126, "count": %[11]d, "min": [-20, 0, -35], "max": [20, 2, 5]},
  {"bufferView": 1, "type": "VEC3", "componentType": 5126, "count": %[11]d},
  {"bufferView": 2, "type": "VEC2", "componentType": 5126, "count": %[11]d},
  {"bufferView": 3, "type": "SCALAR", "componentType": 5125, "count": %[12]d}],
"bufferViews": [%[13]s], "buffers": [{"uri": "mesh.bin", "byteLength": %[14]d}]
}`

// writeGLTF returns the path of the model that it writes in dir.
func writeGLTF(dir string, m *mesh, colours *texture.Texture, lit bool) string {
	views, length := "", 0
	for _, size := range []int{12 * len(m.positions), 12 * len(m.normals), 8 * len(m.uvs), 4 * len(m.indices)} {
		views += fmt.Sprintf(`, {"buffer": 0, "byteOffset": %d, "byteLength": %d}`, length, size)
		length += size
	}
	unlit := `, "extensions": {"KHR_materials_unlit": {}}`
	if lit {
		unlit = ""
	}
	sin, cos := vec.SinCos(-vec.Atan2(eye.Y, eye.Z) / 2)
	path := filepath.Join(dir, "model.gltf")
	check(files.Write(path, fmt.Appendf(nil, document, eye.Y, eye.Z, sin, cos, fovY, near, far,
		metallic, roughness, unlit,
		len(m.positions), len(m.indices), views[2:], length)))
	check(files.Write(filepath.Join(dir, "mesh.bin"), m.bytes()))
	check(texture.Save(filepath.Join(dir, "map.png"), colours))
	return path
}
