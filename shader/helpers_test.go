package shader_test

import (
	"encoding/binary"
	"testing"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/raster"
	"github.com/regress/regress/shader"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

func needTools(t testing.TB) { testenv.Tools(t, "glslangValidator", "spirv-as", "spirv-opt") }

func compile(t testing.TB, source shader.Source) shader.Shader {
	t.Helper()
	needTools(t)
	m, err := shader.Compile(t.Context(), source)
	if err != nil {
		t.Fatal(err)
	}
	return shader.Shader{Module: m}
}

func glsl(t testing.TB, stage shader.Stage, text string) shader.Shader {
	t.Helper()
	return compile(t, shader.Source{Name: "test", Stage: stage, Text: []byte("#version 450\n" + text)})
}

func render(t testing.TB, width, height int, draws ...raster.Draw) (*texture.Image, error) {
	return renderOn(t, new(raster.Renderer), width, height, draws...)
}

func renderOn(t testing.TB, r *raster.Renderer, width, height int, draws ...raster.Draw) (*texture.Image, error) {
	picture := texture.NewImage(width, height)
	return picture, r.Render(t.Context(), raster.Target{Width: width, Height: height, Output: func(row raster.Row) {
		for i := range row.R {
			picture.Row(row.Y)[row.X+i] = vec.V4(row.R[i], row.G[i], row.B[i], row.A[i])
		}
	}}, draws)
}

// screenShader covers the picture with one triangle, in which uv runs from 0 to 1.
const screenShader = `
layout(location = 0) out vec2 uv;
void main() {
	uv = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2;
	gl_Position = vec4(uv * 2 - 1, 0, 1);
}`

var screenVertex shader.Shader

// screen returns a draw of a fragment shader over the whole picture.
func screen(t testing.TB, fragment shader.Shader, options shader.Options, b *shader.Bindings) raster.Draw {
	t.Helper()
	if screenVertex.Module == nil {
		screenVertex = glsl(t, shader.Vertex, screenShader)
	}
	program, err := shader.Link(screenVertex, fragment, options)
	if err != nil {
		t.Fatal(err)
	}
	draw, err := program.Draw(&raster.Mesh{Count: 3}, raster.Pipeline{}, b)
	if err != nil {
		t.Fatal(err)
	}
	return draw
}

// dispatch runs workgroups with so many words of zeros at binding 0, and returns those.
func dispatch(t testing.TB, s shader.Shader, options shader.Options, groups, words int) ([]int32, error) {
	kernel, err := shader.NewKernel(s, options)
	if err != nil {
		return nil, err
	}
	data, results, b := make([]byte, 4*words), make([]int32, words), new(shader.Bindings)
	b.Buffer(shader.At(0, 0), data)
	err = kernel.Dispatch(t.Context(), b, groups, 1, 1)
	testenv.Must(binary.Decode(data, binary.LittleEndian, results))
	return results, err
}
