package scene

import (
	"image"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/vec"
)

// withShaders prepares a case that has these files beside it.
func withShaders(t *testing.T, settings string, files map[string]string) (*Frame, error) {
	testenv.Tools(t, "glslangValidator")
	path := testenv.File(t, "case.toml", "version = 1\nibl.cube_size = 32\n"+settings)
	for name, text := range files {
		testenv.Must(0, os.WriteFile(filepath.Join(filepath.Dir(path), name), []byte(text), 0o666))
	}
	c, err := Load(path)
	if err != nil {
		return nil, err
	}
	return shared.Prepare(t.Context(), c)
}

const (
	glslPair = `shader.vertex = "a.vert"
shader.fragment = "a.frag"
shader.attributes = { position = "position", normal = "normal", texcoord = "uv" }
shader.uniforms.mvp = "model_view_projection"
shader.uniforms.turn = "normal_matrix"
`
	glslVertex = `#version 330
uniform mat4 mvp;
uniform mat3 turn;
in vec3 position, normal;
in vec2 texcoord;
out vec3 n;
out vec2 uv;
void main() { gl_Position = mvp * vec4(position, 1); n = turn * normal; uv = texcoord; }`
)

func glslFiles(declarations, colour string) map[string]string {
	fragment := "#version 330\nin vec3 n; in vec2 uv; out vec4 colour;\n" + declarations +
		"\nvoid main() { colour = " + colour + "; }"
	return map[string]string{"a.vert": glslVertex, "a.frag": fragment}
}

func worstCode(a, b *image.NRGBA) (worst int) {
	for i := range a.Pix {
		worst = max(worst, int(a.Pix[i])-int(b.Pix[i]), int(b.Pix[i])-int(a.Pix[i]))
	}
	return worst
}

func TestUsersShadersDrawTheFloorAsOursDoes(t *testing.T) {
	const hlslPair = `shader.vertex = "a.hlsl"
shader.fragment = "a.hlsl"
shader.vertex_entry = "vs"
shader.fragment_entry = "ps"
shader.attributes = { POSITION = "position", TEXCOORD0 = "uv" }
shader.uniforms.mvp = "model_view_projection"
`
	hlsl := func(product string) map[string]string {
		return map[string]string{"a.hlsl": `float4x4 mvp; Texture2D map; SamplerState state;
struct V { float4 clip : SV_Position; float2 uv : TEXCOORD0; };
V vs(float4 p : POSITION, float2 uv : TEXCOORD0) { V v; v.clip = ` + product + `; v.uv = uv; return v; }
float4 ps(V v) : SV_Target { return map.Sample(state, v.uv); }`}
	}
	const encoding = `uniform sampler2D map;
vec4 encode(vec4 c) { return mix(12.92 * c, 1.055 * pow(c, vec4(1 / 2.4)) - 0.055, step(0.0031308, c)); }`
	want := picture(t, "scene=floor", "size=160x90", "samples=1")
	for name, c := range map[string]struct {
		settings string
		files    map[string]string
	}{
		"GLSL":        {glslPair, glslFiles("uniform sampler2D map;", "texture(map, uv)")},
		"encoded":     {glslPair + "shader.writes_srgb = true\n", glslFiles(encoding, "encode(texture(map, uv))")},
		"HLSL":        {hlslPair, hlsl("mul(mvp, p)")},
		"row vectors": {hlslPair + "shader.row_vectors = true\n", hlsl("mul(p, mvp)")},
	} {
		t.Run(name, func(t *testing.T) {
			const floor = "scene = 'floor'\nsize = '160x90'\nsamples = 1\nshader.textures.map = 'pattern'\n"
			frame, err := withShaders(t, floor+c.settings, c.files)
			if err != nil {
				t.Fatal(err)
			}
			if worst := worstCode(testenv.Must(frame.Picture(t.Context())), want); worst > 1 {
				t.Errorf("it is %d codes from ours", worst)
			}
		})
	}
}

func TestUsersShadersGetTheSweepsNormalsAndMaterials(t *testing.T) {
	const settings = "samples = 1\nshader.uniforms.material = ['metallic', 'roughness']\n"
	files := glslFiles("uniform vec2 material;", "vec4(material, 0.5 + 0.5 * normalize(n).y, 1)")
	light := testenv.Must(testenv.Must(withShaders(t, settings+glslPair, files)).Light(t.Context()))
	for row := range 3 {
		for column := range 9 {
			// This pixel's centre is 20.5 above that of a sphere whose radius is 43.2.
			got := light.At(96*column+48, 96*row+27).XYZ()
			want := vec.V3(1-float32(row)/2, float32(column)/8, 0.5+0.5*20.5/43.2)
			if got.Sub(want).Length() > 0.002 {
				t.Errorf("row %d, column %d: %v, want %v", row, column, got, want)
			}
		}
	}
}

func TestUsersShadersCoverWhatOursDoesOfAModel(t *testing.T) {
	model := testenv.Own("models/swatches.gltf")
	settings := "model = '" + model + "'\nsize = '320x128'\nsamples = 1\n" + glslPair +
		"shader.uniforms.cutoff = 'alpha_cutoff'\nshader.uniforms.tint = 'base_color'\n" +
		"shader.textures.map = 'base_color'\n"
	files := glslFiles(`uniform sampler2D map; uniform vec4 tint; uniform float cutoff;
vec4 facing() { if (tint.a * texture(map, uv).a < cutoff) discard; return vec4(abs(normalize(n)), 1); }`, "facing()")
	theirs := testenv.Must(testenv.Must(withShaders(t, settings, files)).Light(t.Context()))
	ours := testenv.Must(prepare(t, "model="+model, "size=320x128", "samples=1", "env="+Furnace).Light(t.Context()))
	covered := 0
	for i, p := range theirs.Pix {
		length := float64(p.XYZ().Length())
		if length > 0 {
			covered++
		}
		if (length > 0) != (ours.Pix[i].XYZ().Length() > 0) || length > 0 && math.Abs(length-1) > 1e-4 {
			t.Fatalf("pixel %d, %d is %v, and ours is %v", i%320, i/320, p, ours.Pix[i])
		}
	}
	if covered < len(ours.Pix)/4 {
		t.Errorf("only %d pixels are covered", covered)
	}
}

func TestMistakesInAShadersCaseAreNamed(t *testing.T) {
	files := glslFiles("uniform float roughness; uniform samplerCube sky;", "textureLod(sky, n, roughness)")
	const sky = "shader.textures.sky = 'radiance'\n"
	for settings, want := range map[string][]string{
		"shader.vertex = 'a.vert'":                                {"name both"},
		glslPair + sky + "shader.uniforms.roughness = 'roughnes'": {"roughnes", "roughness"},
		glslPair + sky + "shader.uniforms.Roughness = 1":          {"Roughness", "roughness"},
		glslPair + sky + "shader.uniforms.roughness = 'view'":     {"is a matrix"},
		glslPair + "shader.textures.sky = 'dfg'":                  {"sky", "a cube"},
		glslPair + "shader.textures.sky = 'pattern'":              {"only a test pattern"},
		glslPair: {"sky", "nothing is bound"},
	} {
		frame, err := withShaders(t, "size = '36x12'\n"+settings, files)
		if err == nil {
			_, err = frame.Picture(t.Context())
		}
		testenv.WantError(t, err, want...)
	}
}

func TestAShadersCaseWarnsOfWhatIsInVainOrUndefined(t *testing.T) {
	files := glslFiles("uniform float gain;", "vec4(gain + pow(n.x, 2.0))")
	frame := testenv.Must(withShaders(t, "size = '36x12'\nmaterial.normal_length = 2\n"+glslPair, files))
	testenv.Must(frame.Picture(t.Context()))
	var messages []string
	for _, f := range frame.Findings {
		messages = append(messages, f.Message)
	}
	for _, want := range []string{"they are 0: gain", "no notice of material.normal_length", "line 4: pow has a neg"} {
		if all := strings.Join(messages, "\n"); !strings.Contains(all, want) {
			t.Errorf("%q is not in:\n%s", want, all)
		}
	}
}
