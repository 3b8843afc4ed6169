package shader_test

import (
	"context"
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf16"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/raster"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/shader"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

const results = "layout(binding = 0) buffer B { int results[]; };\n"

func TestAWorkgroupOfManySpansMeetsAtItsBarriers(t *testing.T) {
	got := testenv.Must(dispatch(t, glsl(t, shader.Compute, results+`layout(local_size_x = 32, local_size_y = 32) in;
		shared int sums[1024];
		void main() {
			int i = int(gl_LocalInvocationIndex);
			sums[i] = i + int(gl_WorkGroupID.x);
			for (int half_ = 512; half_ > 0; half_ /= 2) {
				barrier();
				if (i < half_) sums[i] += sums[i + half_];
			}
			if (i == 0) results[gl_WorkGroupID.x] = sums[0];
			atomicAdd(results[2], 1);
		}`), shader.Options{}, 2, 3))
	if want := []int32{1023 * 512, 1025 * 512, 2048}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestSpecializationConstantsSetSizes(t *testing.T) {
	s := glsl(t, shader.Compute, results+`layout(local_size_x_id = 0) in;
		layout(constant_id = 1) const int n = 1;
		void main() { int a[n * 2]; results[gl_LocalInvocationIndex] = a.length(); }`)
	s.Constants = map[uint32]uint32{0: 2, 1: 21}
	if got := testenv.Must(dispatch(t, s, shader.Options{}, 1, 3)); !slices.Equal(got, []int32{42, 42, 0}) {
		t.Errorf("got %v", got)
	}
}

func TestNothingOutsideABufferIsTouched(t *testing.T) {
	kernel := testenv.Must(shader.NewKernel(glsl(t, shader.Compute, results+`void main() {
		for (int i = -70; i < 70; i++) results[i] = 1 + results[i + 2] + results[i << 24 | 8];
	}`), shader.Options{}))
	memory, b := slices.Repeat([]byte{7}, 24), new(shader.Bindings)
	b.Buffer(shader.Named("B"), memory[8:16:16])
	if err := kernel.Dispatch(t.Context(), b, 1, 1, 1); err != nil {
		t.Fatal(err)
	}
	if want := "\a\a\a\a\a\a\a\a\x01\x00\x00\x00\x01\x00\x00\x00\a\a\a\a\a\a\a\a"; string(memory) != want {
		t.Errorf("got %v", memory)
	}
}

func TestShadersPastTheLimitsAreRefused(t *testing.T) {
	testenv.Slow(t)
	doubling := "int f0(int x) { return x * results[0] + 1; }\n"
	for i := range 30 {
		doubling += strings.NewReplacer("NEXT", "f"+strings.Repeat("0", i+2), "LAST", "f"+strings.Repeat("0", i+1)).
			Replace("int NEXT(int x) { return LAST(LAST(x)); }\n")
	}
	for want, text := range map[string]string{
		"a loop may never end": "void main() { for (int i = 0; i != 1; i += 2); }",
		"operations": doubling +
			"void main() { results[0] = f" + strings.Repeat("0", 31) + "(results[1]); }",
		"arrays are over":         "void main() { int a[100000]; a[results[0]] = 1; results[1] = a[0]; }",
		"workgroup's memory":      "shared int a[100000]; void main() { results[0] = a[0]; }",
		"1 to 1024 invocations":   "layout(local_size_x = 64, local_size_y = 64) in; void main() {}",
		"Other, to which nothing": "layout(binding = 1) buffer Other { int x; }; void main() { x = 1; }",
	} {
		_, err := dispatch(t, glsl(t, shader.Compute, results+text), shader.Options{}, 1, 2)
		testenv.WantError(t, err, "test: ", want)
	}
	idle := glsl(t, shader.Compute, results+"void main() { results[0] = 1; }")
	_, err := dispatch(t, idle, shader.Options{Budget: shader.NewBudget(100)}, 65535, 1)
	testenv.WantError(t, err, "all the work together")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	b := new(shader.Bindings)
	b.Buffer(shader.At(0, 0), nil)
	kernel := testenv.Must(shader.NewKernel(idle, shader.Options{}))
	testenv.WantError(t, kernel.Dispatch(ctx, b, 65535, 65535, 65535), "canceled")
}

func TestSourcesThatCannotBeCompiledSayWhy(t *testing.T) {
	needTools(t)
	const header = "#version 450\n#extension GL_GOOGLE_include_directive : require\n"
	for want, text := range map[string]string{
		"a.comp: the capability Float64 is not supported": results +
			"void main() { results[0] = int(double(results[1]) / 3); }",
		"line 13: 'x' : undeclared identifier":          "\nvoid main() { x = 1; }",
		`"/a.h", which is not in the shader's folder`:   "#include \"/a.h\"\n",
		`"../a.h", which is not in the shader's folder`: "# /**/ incl\\\nude \"../a.h\"\n",
		`"../../b.h", which is not in`:                  "#include \"lib/a.h\"\n",
	} {
		_, err := shader.Compile(t.Context(), shader.Source{
			Name: "a.comp", Stage: shader.Compute, Text: []byte(header + text), FirstLine: 10,
			Includes: fstest.MapFS{"lib/a.h": {Data: []byte("#include \"../../b.h\"\n")}},
		})
		testenv.WantError(t, err, want)
	}
	t.Setenv("PATH", t.TempDir())
	packages := map[shader.Language]string{shader.HLSL: "glslang-tools", shader.Assembly: "spirv-tools"}
	for language, want := range packages {
		_, err := shader.Compile(t.Context(), shader.Source{Language: language})
		testenv.WantError(t, err, "not on the PATH", want)
	}
}

// drawTriangle draws the upper left half of an 8 x 8 picture, if y points up.
func drawTriangle(
	t *testing.T, vertex, fragment shader.Shader, dialect shader.Dialect, b *shader.Bindings,
) *texture.Image {
	program, err := shader.Link(vertex, fragment, shader.Options{Dialect: dialect})
	if err != nil {
		t.Fatal(err)
	}
	b.Attribute("position", 0, 1)
	mesh := &raster.Mesh{Attributes: [][]float32{{-1, -1, 1}, {1, -1, 1}}, Count: 3}
	draw, err := program.Draw(mesh, raster.Pipeline{}, b)
	if err != nil {
		t.Fatal(err)
	}
	return testenv.Must(render(t, 8, 8, draw))
}

func TestOpenGLsConventions(t *testing.T) {
	source := func(stage shader.Stage, text string) shader.Shader {
		text = "#version 330\n" + text
		return compile(t, shader.Source{Stage: stage, Dialect: shader.OpenGL, Text: []byte(text)})
	}
	vertex := source(shader.Vertex, `in vec4 position; out float other; out vec2 at;
		void main() { other = 9; at = position.xy; gl_Position = position + vec4(0, 0, -0.5, 0); }`)
	fragment := source(shader.Fragment, `in vec2 at; out vec4 colour;
		struct Light { bool on; int power; };
		uniform Light lights[2]; uniform float gain = 3; uniform mat2x3 m;
		void main() {
			float fromUniforms = (lights[1].on ? lights[1].power * gain : 0) + m[1].x;
			colour = vec4(gl_FragCoord.yz, gl_FrontFacing ? dFdy(at.y) : 0, fromUniforms);
		}`)
	b := new(shader.Bindings)
	b.Set("lights[1].on", 1)
	b.Set("lights[1].power", 10)
	b.Set("m", 1, 2, 3, 4, 5, 6)
	picture := drawTriangle(t, vertex, fragment, shader.OpenGL, b)
	if got, want := picture.At(1, 1), vec.V4(6.5, 0.25, 0.25, 34); got != want || picture.At(6, 6) != (vec.Vec4{}) {
		t.Errorf("got %v, want %v", got, want)
	}

	program := testenv.Must(shader.Link(vertex, fragment, shader.Options{Dialect: shader.OpenGL}))
	for want, mistake := range map[string]func(*shader.Bindings){
		`no uniform named "gian"; the nearest is gain`: func(b *shader.Bindings) { b.Set("gian", 1) },
		"m: it takes 6 numbers, not 1":                 func(b *shader.Bindings) { b.Set("m", 1) },
		`no attribute named "normal"`:                  func(b *shader.Bindings) { b.Attribute("normal", 0) },
		"position, to which nothing is bound":          func(*shader.Bindings) {},
	} {
		b := new(shader.Bindings)
		mistake(b)
		_, err := program.Draw(&raster.Mesh{Attributes: [][]float32{{0}}}, raster.Pipeline{}, b)
		testenv.WantError(t, err, want)
	}
}

func TestHLSLAsVisualStudioSavesIt(t *testing.T) {
	needTools(t)
	const text = "#include \"lib\\common.hlsli\"\r\n" + `
		Texture2D map : register(t0); SamplerState plain : register(s0);
		struct Out { float4 position : SV_Position; float spare : COLOR; float2 at : TEXCOORD; };
		struct In { float2 at : TexCoord0; float4 position : SV_Position; };
		Out vs(float3 p : POSITION) { Out o; o.position = float4(p, 1) * 2; o.spare = 9; o.at = p.xy; return o; }
		float read(Texture2D t, SamplerState s) { return t.SampleLevel(s, float2(1.25, 0), 0).x; }
		float4 ps(In i) : SV_Target {
			return float4(i.position.yw, mul(m, float3(0, 1, i.at.y > 0)).x, read(map, plain));
		}`
	wide := testenv.Must(binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\ufeff"+text))))
	path := testenv.File(t, "a.hlsl", string(wide))
	folder := filepath.Join(filepath.Dir(path), "lib")
	os.Mkdir(folder, 0o700)
	const included = "cbuffer Frame : register(b0) { float2x3 m; };\n"
	testenv.Must(0, os.WriteFile(filepath.Join(folder, "common.hlsli"), []byte(included), 0o600))
	load := func(stage shader.Stage, entry string) shader.Shader {
		m, err := shader.Load(t.Context(), path, shader.Source{Stage: stage, Entry: entry, Dialect: shader.Direct3D})
		if err != nil {
			t.Fatal(err)
		}
		return shader.Shader{Module: m}
	}
	b, ramp := new(shader.Bindings), texture.Paint(2, 1, func(x, _ int) vec.Vec4 { return vec.Vec4{X: float32(x + 1)} })
	b.Set("m", 1, 2, 30, 4, 500, 6)
	floats := texture.Format{Layout: texture.RGBA32F}
	b.Texture(shader.At(0, 16), testenv.Must(texture.New(floats, []*texture.Image{ramp})))
	b.State(shader.Named("plain"), sampler.State{Mip: sampler.MipNone, AddressU: sampler.Clamp})
	picture := drawTriangle(t, load(shader.Vertex, "vs"), load(shader.Fragment, "ps"), shader.Direct3D, b)
	if got, want := picture.At(1, 1), vec.V4(1.5, 2, 530, 2); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}
