package shader_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/raster"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/shader"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// A twin is a faulty body of main, and the same with its fault mended. Each sets r, from x, which is a pixel's
// column less 5, and from n, which is its column.
type twin struct{ finding, faulty, sound string }

var twins = []twin{
	{"uninitialized", "float a; if (x < 0) a = 1; r = a;", "float a; if (x < 0) a = 1; else a = 2; r = a;"},
	{"uninitialized", "float a; for (int i = 0; i < n; i++) a = i; r = a;",
		"float a; if (n > 0) a = 1; r = n > 0 ? a : 0;"},
	{"uninitialized", "vec2 a; a.x = x; r = a.x + a.y;", "vec2 a; a.x = x; vec2 b = a * 2; r = b.x;"},
	{"uninitialized", "float a; fill(x, a); if (a > 0) r = 1;", "float a; fill(x, a); if (x > 0 && a > 0) r = 1;"},
	{"uninitialized", "float a[99]; a[n] = 1; r = a[3];", "float a[99]; a[n] = 1; r = a[n];"},
	{"uninitialized", "int i; r = table[i];", "int i; r = table[0];"},

	{"out-of-bounds", "float a[4] = float[](1, 2, 3, 4); r = a[n];", "float a[4] = float[](1, 2, 3, 4); r = a[n % 4];"},
	{"out-of-bounds", "vec4 a = vec4(0); a[n] = 1; r = a.x;", "vec4 a = vec4(0); if (n < 4) a[n] = 1; r = a.x;"},
	{"out-of-bounds", "r = table[n];", "float a = table[n]; r = n < table.length() ? a : 0;"},
	{"out-of-bounds", "r = texelFetch(map, ivec2(n, 0), 0).x;", "r = texelFetch(map, ivec2(n & 3, 0), 0).x;"},
	{"out-of-bounds", "r = texelFetch(map, ivec2(0), n).x;", "r = texelFetch(map, ivec2(0), min(n, 2)).x;"},

	{"divergent-derivative", "if (x < 0) r = dFdx(uv.x);", "float d = dFdx(uv.x); if (x < 0) r = d;"},
	{"divergent-derivative", "if (x < 0) r = texture(map, uv).x;", "if (x < 0) r = textureLod(map, uv, 0).x;"},
	{"divergent-derivative", "for (int i = 0; i < n; i++) r += fwidth(x);",
		"for (int i = 0; i < n / 2; i++) r += fwidth(x);"},
	{"divergent-derivative", "if (x < 0) { colour = vec4(0); return; } r = dFdy(x);",
		"if (x < 0) discard; r = dFdy(x);"},

	{"undefined-math", "r = pow(x, 2);", "r = pow(max(x, 0), 2);"},
	{"undefined-math", "r = clamp(sqrt(x), 0, 1);", "float a = sqrt(x); r = x >= 0 ? a : 0;"},
	{"undefined-math", "r = normalize(vec2(x, 0)).x;", "r = normalize(vec2(x, 1)).x;"},
	{"undefined-math", "r = acos(x);", "r = acos(clamp(x, -1, 1));"},
	{"undefined-math", "r = smoothstep(x, 0, 1);", "r = 1 - smoothstep(-9, x, 1);"},
	{"undefined-math", "r = log2(abs(x));", "r = max(log2(abs(x)), -9);"},
	{"undefined-math", "r = atan(x, x);", "r = atan(x, 1);"},
	{"undefined-math", "r = clamp(1, x, 0);", "r = clamp(1, x, 9);"},
	{"undefined-math", "r = 7 / n;", "r = 7 / max(n, 1);"},
	{"undefined-math", "r = 1 << (n * 9);", "r = 1 << (n * 4);"},
	{"undefined-math", "r = uint(x);", "r = int(x);"},

	{"non-finite", "r = 1 / x;", "r = min(1 / abs(x), 9);"},
	{"non-finite", "r = exp(100 * x);", "r = 1 / (1 + exp(100 * x));"},
	{"non-finite", "if (x / x > 0) r = 1;", "float a = x / x; r = isnan(a) ? 0 : a;"},
	{"non-finite", "r = texture(map, uv / x).x;", "r = texture(map, uv / (x + 9)).x;"},

	{"half-overflow", "mediump float a = x * 99, b = a * a; r = b;", "highp float a = x * 99, b = a * a; r = b;"},
	{"half-overflow", "mediump vec2 a = vec2(x * 99, 1); r = normalize(a).x;",
		"mediump vec2 a = vec2(x, 1); r = normalize(a).x;"},
	{"half-overflow", "mediump float a = (x + 6) / 2000, d = a * a * a; r = 1 / d;",
		"mediump float a = (x + 6) / 2000, d = a * a * a; r = min(1 / d, 99);"},
}

const twinLine = 9

func drawTwin(t *testing.T, fragment shader.Shader, options shader.Options, threads int) *texture.Image {
	b := new(shader.Bindings)
	chequer := texture.Paint(4, 4, func(x, y int) vec.Vec4 { return vec.Vec4{X: float32((x + y) % 2)} })
	b.Texture(shader.Named("map"), testenv.Must(sampler.Profile{}.GenerateMips(
		testenv.Must(texture.New(texture.Format{Layout: texture.RGBA8}, []*texture.Image{chequer})))))
	b.State(shader.Named("map"), sampler.State{})
	b.Buffer(shader.Named("Table"), make([]byte, 16))
	picture, err := renderOn(t, &raster.Renderer{Threads: threads}, 8, 130, screen(t, fragment, options, b))
	if err != nil {
		t.Fatal(err)
	}
	return picture
}

func twinShader(t *testing.T, body string) shader.Shader {
	return glsl(t, shader.Fragment, `layout(location = 0) in vec2 uv;
		layout(location = 0) out vec4 colour;
		layout(binding = 0) uniform sampler2D map;
		layout(binding = 1) readonly buffer Table { float table[]; };
		void fill(float x, out float a) { if (x > 0) a = x; }
		void main() {
			int n = int(gl_FragCoord.x); float x = n - 5, r = 0;
			`+body+`
			colour = vec4(r);
		}`)
}

func TestFaultyShadersAreNamedAndTheirTwinsAreNot(t *testing.T) {
	testenv.Slow(t)
	for _, twin := range twins {
		sanitizer := new(shader.Sanitizer)
		drawTwin(t, twinShader(t, twin.sound), shader.Options{Sanitizer: sanitizer}, 1)
		for _, finding := range sanitizer.Findings() {
			t.Errorf("%s: %s", twin.sound, finding.Message())
		}

		faulty, onThreads := twinShader(t, twin.faulty), new(shader.Sanitizer)
		picture := drawTwin(t, faulty, shader.Options{Sanitizer: sanitizer}, 1)
		drawTwin(t, faulty, shader.Options{Sanitizer: onThreads}, 3)
		findings := sanitizer.Findings()
		isRight := func(f shader.Finding) bool { return f.Name == twin.finding && f.Line == twinLine && f.Fix != "" }
		if len(findings) != 1 || !isRight(findings[0]) {
			t.Errorf("%s: want %s on line %d, but found %+v", twin.faulty, twin.finding, twinLine, findings)
		}
		if !reflect.DeepEqual(findings, onThreads.Findings()) {
			t.Errorf("%s: three threads found %+v", twin.faulty, onThreads.Findings())
		}
		same := func(a, b vec.Vec4) bool { return testenv.SameBits(a.X, b.X) }
		if !slices.EqualFunc(picture.Pix, drawTwin(t, faulty, shader.Options{}, 2).Pix, same) {
			t.Errorf("%s: the sanitizer changed the picture", twin.faulty)
		}
	}
}

func TestAFindingSaysWhere(t *testing.T) {
	sanitizer := new(shader.Sanitizer)
	drawTwin(t, twinShader(t, "if (gl_FragCoord.y > 70) r = pow(-x, 2);"), shader.Options{Sanitizer: sanitizer}, 2)
	const want = "test, line 9: pow has a negative base, and that reaches the output colour, first at pixel (6, 70)"
	if findings := sanitizer.Findings(); len(findings) != 1 || findings[0].Message() != want {
		t.Errorf("got %+v", findings)
	}
}

func TestHalfFloatsOverflow(t *testing.T) {
	fragment, sanitizer := twinShader(t, "mediump float a = x * 99, b = a * a; r = b;"), new(shader.Sanitizer)
	row := drawTwin(t, fragment, shader.Options{HalfFloats: true, Sanitizer: sanitizer}, 1).Row(0)
	// 99² is 9801, and half floats near it are 8 apart.
	findings := sanitizer.Findings()
	if vec.Finite(row[0].X) || row[6].X != 9800 || findings[0].Name != "half-overflow" {
		t.Errorf("got %v and %+v", row, findings)
	}
}

func TestUnwrittenOutputsAndSharedMemory(t *testing.T) {
	fragment := glsl(t, shader.Fragment, "layout(location = 0) out vec4 colour; void main() { colour.rg = vec2(1); }")
	for channels, want := range []int{0, 0, 0, 1, 1} {
		sanitizer := new(shader.Sanitizer)
		options := shader.Options{Sanitizer: sanitizer, Channels: []int{channels}}
		testenv.Must(render(t, 2, 2, screen(t, fragment, options, nil)))
		if got := sanitizer.Findings(); len(got) != want {
			t.Errorf("with %d channels kept: %+v", channels, got)
		}
	}
	for written, want := range map[string]int{"i < 64": 0, "i < 63": 1} {
		sanitizer := new(shader.Sanitizer)
		compute := glsl(t, shader.Compute, strings.ReplaceAll(`layout(local_size_x = 64) in;
			layout(binding = 0) buffer B { uint results[]; };
			shared uint s[64];
			void main() {
				uint i = gl_LocalInvocationIndex; if (WRITTEN) s[i] = i; barrier(); results[i] = s[63 - i];
			}`,
			"WRITTEN", written))
		testenv.Must(dispatch(t, compute, shader.Options{Sanitizer: sanitizer}, 1, 64))
		if got := sanitizer.Findings(); len(got) != want {
			t.Errorf("if %s: %+v", written, got)
		}
	}
}
