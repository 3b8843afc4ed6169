// Package engineshader draws the programs that three.js and Babylon.js hand to WebGL 2, from the data folder's
// shaders/engines. It serves package shader's tests and the benchmark.
package engineshader

import (
	"encoding/json"
	"maps"
	"os"
	"slices"

	"github.com/regress/regress/raster"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/shader"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// Names are those of the programs.
var Names = []string{"three-ibl", "babylon-ibl", "three-full", "babylon-full"}

// A Scene is one triangle with all that its program reads, and the picture that llvmpipe drew, from the bottom up.
type Scene struct {
	Size       [2]int
	Attributes map[string][][]float32 // by vertex
	Uniforms   map[string][]float64
	Textures   map[string]Texture
	Llvmpipe   []float32
}

// A Texture has RGBA floats, or depths, by level and face.
type Texture struct {
	Kind   string // 2d, cube or shadow
	Size   int
	Levels [][][]float32
}

// Load reads path + ".json".
func Load(path string) (*Scene, error) {
	text, err := os.ReadFile(path + ".json")
	if err != nil {
		return nil, err
	}
	s := new(Scene)
	return s, json.Unmarshal(text, s)
}

// Stored returns the texture as floats.
func (t Texture) Stored() (*texture.Texture, error) {
	format, channels := texture.Format{Layout: texture.RGBA32F}, 4
	if t.Kind == "shadow" {
		format.Layout, channels = "d32f", 1
	}
	levels := make([][]*texture.Image, len(t.Levels))
	for level, faces := range t.Levels {
		for _, values := range faces {
			side := t.Size >> level
			levels[level] = append(levels[level], texture.Paint(side, side, func(x, y int) vec.Vec4 {
				var texel [4]float32
				copy(texel[:channels], values[(y*side+x)*channels:])
				return vec.V4(texel[0], texel[1], texel[2], texel[3])
			}))
		}
	}
	return texture.New(format, levels...)
}

// Draw binds the scene to a program. The textures are given by name.
func (s *Scene) Draw(p *shader.Program, textures map[string]*texture.Texture) (raster.Draw, error) {
	mesh, b := &raster.Mesh{Count: 3}, new(shader.Bindings)
	for _, name := range slices.Sorted(maps.Keys(s.Attributes)) {
		var columns []int
		vertices := s.Attributes[name]
		for c := range vertices[0] {
			columns = append(columns, len(mesh.Attributes))
			mesh.Attributes = append(mesh.Attributes, []float32{vertices[0][c], vertices[1][c], vertices[2][c]})
		}
		b.Attribute(name, columns...)
	}
	for name, values := range s.Uniforms {
		b.Set(name, values...)
	}
	for name, t := range textures {
		state := sampler.State{AddressU: sampler.Clamp, AddressV: sampler.Clamp, Comparison: sampler.LessEqual}
		if len(t.Levels) == 1 {
			state.Mip = sampler.MipNone
		}
		b.Texture(shader.Named(name), t)
		b.State(shader.Named(name), state)
	}
	return p.Draw(mesh, raster.Pipeline{}, b)
}
