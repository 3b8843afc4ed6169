package glsl

import (
	"slices"
	"strings"
	"testing"

	"github.com/regress/regress/cmd/regress/internal/frame"
)

const material = `#version 450
#define UNIT (1 + 2)
#define READ(t, l) textureLod(t, vec3(1), l)
layout(binding = UNIT) uniform samplerCube sky;
uniform sampler2D unread, table; // texture(unread, uv)
struct Layer { float weight; sampler2D map; };
uniform Layer layers[2];
vec4 at(samplerCube t) { return READ(t, roughness); }
vec4 never() { return texture(unread, uv); }
void main() {
#if defined(SHADOWS) || UNIT < 3
	colour = never();
#endif
	colour = at(sky) * textureLod(table, uv, 0.0) * texture(layers[i].map, uv) * textureSize(unread, 0).x;
}`

func TestOnlyWhatMainReadsCounts(t *testing.T) {
	want := []Sampler{
		{"sky", frame.Cube, 3, -1, frame.AtLevel}, {"table", frame.Flat, -1, -1, frame.AtBase},
		{"layers[0].map", frame.Flat, -1, -1, frame.ByGradients},
		{"layers[1].map", frame.Flat, -1, -1, frame.ByGradients},
	}
	if got := Read(material).Samplers; !slices.Equal(got, want) {
		t.Error(got)
	}
}

func TestCurves(t *testing.T) {
	for source, want := range map[string]frame.Curves{
		"void main() { c = pow(c, 1.0 / 2.2); }":                 frame.Seen | frame.Encodes,
		"void main() { c = pow(c, vec3(2.2)); }":                 frame.Seen | frame.Decodes,
		"float encode() { return 0.0031308; } void main() {}":    frame.Seen,
		"float encode() { return 0.0031308; } void primary() {}": 0,
	} {
		if got := Read(source).Curves; got != want {
			t.Errorf("%s: %b, want %b", source, got, want)
		}
	}
}

func TestMacrosThatExplodeAreNotFollowed(t *testing.T) {
	body := strings.Repeat("TWICE(", 40) + "1" + strings.Repeat(")", 40)
	if got := Read("#define TWICE(x) x x\nvoid main() { " + body + " }"); got.Curves != 0 {
		t.Error(got)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(material)
	f.Add("#define A(x, y) x##y\n#if (1 << 3) / 2 % 3 > -1\nconst int N = 2;\n#elif !A\n#else\n#endif\n" +
		"layout(location = 4) uniform sampler2DShadow s[N]; /* */ void main() { A(tex, ture)(s[0], v); }")
	f.Fuzz(func(t *testing.T, source string) {
		if n := len(Read(source).Samplers); n > maxSamplers {
			t.Errorf("it has %d samplers", n)
		}
	})
}
