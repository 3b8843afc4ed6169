package scene

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/regress/regress/internal/config"
	"github.com/regress/regress/internal/enum"
	"github.com/regress/regress/pbr"
	"github.com/regress/regress/shader"
)

// A Shader is the user's own pair, which draws a case in place of ours. The keys of its maps are the names in the
// shaders, and their values say what each is given. docs/your-shader.md lists those.
type Shader struct {
	Vertex        string   `key:"vertex" path:"true"` // GLSL, HLSL or SPIR-V, as [shader.Load] tells them apart
	Fragment      string   `key:"fragment" path:"true"`
	VertexEntry   string   `key:"vertex_entry"` // empty for main
	FragmentEntry string   `key:"fragment_entry"`
	Defines       []string `key:"defines"` // NAME or NAME=VALUE
	API           API      `key:"api"`

	RowVectors bool `key:"row_vectors"` // it has mul(v, m), so matrices are transposed
	WritesSRGB bool `key:"writes_srgb"` // it encodes its own colours
	Half       bool `key:"half"`        // medium precision is real half floats
	Unchecked  bool `key:"unchecked"`   // the sanitizer is off

	Attributes map[string]Attribute `key:"attributes"`
	Uniforms   map[string]Uniform   `key:"uniforms"`
	Textures   map[string]Map       `key:"textures" path:"extension"`
}

// An API is the one that shaders were written for. See [shader.Dialect].
type API uint8

const (
	ByLanguage API = iota // Direct3D for HLSL, OpenGL for GLSL, and Vulkan for SPIR-V
	ForVulkan
	ForOpenGL
	ForDirect3D
)

var apiNames = enum.Names[API]{"auto", "vulkan", "opengl", "direct3d"}

func (a API) String() string { return apiNames.Name(a) }

// UnmarshalText reads "auto", "vulkan", "opengl" or "direct3d".
func (a *API) UnmarshalText(text []byte) error { return apiNames.Parse(a, text) }

func (s *Shader) isSet() bool { return s.Vertex != "" || s.Fragment != "" }

func (s *Shader) check() error {
	hasInputs := len(s.Attributes)+len(s.Uniforms)+len(s.Textures) > 0
	if (s.isSet() || hasInputs) && (s.Vertex == "" || s.Fragment == "") {
		return errors.New("shader: name both the vertex and the fragment shader's file, which may be the same")
	}
	return nil
}

func (s *Shader) dialect() shader.Dialect {
	switch language := shader.LanguageOf(s.Fragment); {
	case s.API == ForDirect3D, s.API == ByLanguage && language == shader.HLSL:
		return shader.Direct3D
	case s.API == ForOpenGL, s.API == ByLanguage && language == shader.GLSL:
		return shader.OpenGL
	}
	return shader.Vulkan
}

// Heeded returns the case with every setting reset that the user's own shaders cannot be affected by. A case that has
// no such shaders is returned as it is. Package suite uses it to tell which faults can be tried.
func (c Case) Heeded() Case {
	preset, err := pbr.EngineNamed(c.Engine.Name)
	if !c.Shader.isSet() || err != nil {
		return c
	}
	e := c.Engine
	preset.Cube, preset.DFG, preset.OwnTurn = e.Cube, e.DFG, e.OwnTurn
	preset.SampleShading, preset.Supersample, preset.Resolve = e.SampleShading, e.Supersample, e.Resolve
	preset.BottomUp = e.BottomUp
	c.Engine = preset
	c.Material.NormalLength = 0
	c.Light.Half = false
	if !c.Shader.takes(intensityName) {
		c.Environment.Intensity = 1
	}
	return c
}

// ignoredKeys returns the keys that the case sets, and that its own shaders cannot be affected by.
func (c *Case) ignoredKeys() (keys []string) {
	heeded := c.Heeded()
	for _, assignment := range config.Diff(&heeded, c) {
		key, _, _ := strings.Cut(assignment, "=")
		keys = append(keys, key)
	}
	return keys
}

// A compilation is all that decides a module.
type compilation struct {
	path, entry, defines string
	stage                shader.Stage
	dialect              shader.Dialect
}

func (r *Renderer) compile(ctx context.Context, s *Shader, stage shader.Stage) (shader.Shader, error) {
	key := compilation{s.Vertex, s.VertexEntry, fmt.Sprintf("%q", s.Defines), stage, s.dialect()}
	if stage == shader.Fragment {
		key.path, key.entry = s.Fragment, s.FragmentEntry
	}
	module, err := r.modules.get(key, func() (*shader.Module, error) {
		source := shader.Source{Stage: stage, Dialect: key.dialect, Entry: key.entry, Defines: s.Defines}
		return shader.Load(ctx, key.path, source)
	})
	return shader.Shader{Module: module, Entry: key.entry}, err
}

func (r *Renderer) link(ctx context.Context, c *Case, sanitizer *shader.Sanitizer) (*shader.Program, error) {
	vertex, err := r.compile(ctx, &c.Shader, shader.Vertex)
	if err != nil {
		return nil, err
	}
	fragment, err := r.compile(ctx, &c.Shader, shader.Fragment)
	if err != nil {
		return nil, err
	}
	return shader.Link(vertex, fragment, shader.Options{
		Dialect: c.Shader.dialect(), Profile: c.Profile, Sanitizer: sanitizer, HalfFloats: c.Shader.Half,
		Channels: []int{4},
	})
}
