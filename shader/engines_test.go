package shader_test

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"testing"

	"github.com/regress/regress/internal/engineshader"
	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/shader"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// drawEngine takes the shaders from the files that have the suffix after .vert and .frag.
func drawEngine(t *testing.T, name, suffix string, options shader.Options) (*engineshader.Scene, *texture.Image) {
	path := testenv.Data(t, "shaders/engines") + "/" + name
	load := func(extension string, stage shader.Stage) shader.Shader {
		m, err := shader.Load(t.Context(), path+extension+suffix, shader.Source{Stage: stage, Dialect: shader.OpenGL})
		if err != nil {
			t.Fatal(err)
		}
		return shader.Shader{Module: m}
	}
	options.Dialect = shader.OpenGL
	program, err := shader.Link(load(".vert", shader.Vertex), load(".frag", shader.Fragment), options)
	if err != nil {
		t.Fatal(err)
	}
	scene, textures := testenv.Must(engineshader.Load(path)), map[string]*texture.Texture{}
	for name, floats := range scene.Textures {
		textures[name] = testenv.Must(floats.Stored())
	}
	draw, err := scene.Draw(program, textures)
	if err != nil {
		t.Fatal(err)
	}
	picture, err := render(t, scene.Size[0], scene.Size[1], draw)
	if err != nil {
		t.Fatal(err)
	}
	return scene, picture
}

func TestEnginesShadersDrawWhatLlvmpipeDoes(t *testing.T) {
	for _, name := range engineshader.Names {
		for form, suffix := range map[string]string{"SPIR-V": ".spv", "optimized": ".opt.spv", "GLSL": ""} {
			t.Run(name+" as "+form, func(t *testing.T) {
				if suffix == "" {
					needTools(t)
				}
				sanitizer := new(shader.Sanitizer)
				scene, picture := drawEngine(t, name, suffix, shader.Options{Sanitizer: sanitizer})
				var worst float32
				for i, want := range scene.Llvmpipe {
					x, y := i/4%picture.Width, picture.Height-1-i/4/picture.Width
					if difference := vec.Abs(picture.At(x, y).Array()[i%4] - want); !(difference <= worst) {
						worst = difference
					}
				}
				t.Logf("within %.5f", worst)
				if !(worst <= 0.002) {
					t.Errorf("the picture is %g from llvmpipe's", worst)
				}
				for _, finding := range sanitizer.Findings() {
					t.Error(finding.Message())
				}
			})
		}
	}
}

// CI also runs this one on arm64 and wasm.
func TestEnginesShadersGiveTheSameBytes(t *testing.T) {
	const want = "e932f6ecd987db94"
	for set := range testenv.Sets() {
		for _, sanitizer := range []*shader.Sanitizer{nil, new(shader.Sanitizer)} {
			digest := sha256.New()
			for _, name := range engineshader.Names {
				_, picture := drawEngine(t, name, ".spv", shader.Options{Sanitizer: sanitizer})
				binary.Write(digest, binary.LittleEndian, picture.Pix)
			}
			if got := fmt.Sprintf("%.8x", digest.Sum(nil)); got != want {
				t.Errorf("in %v, with a sanitizer %t, the digest is %s, not %s", set, sanitizer != nil, got, want)
			}
		}
	}
}
