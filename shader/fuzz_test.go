package shader_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/raster"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/shader"
	"github.com/regress/regress/texture"
)

// FuzzModule runs whatever it can of a module, as each stage, with something bound everywhere.
// Its seeds are compiled from the sources beside them, with glslangValidator -V.
func FuzzModule(f *testing.F) {
	for _, path := range testenv.Must(filepath.Glob("testdata/*.spv")) {
		f.Add(testenv.Must(os.ReadFile(path)), uint16(0), uint32(0))
	}
	load := func(name string) shader.Shader {
		return shader.Shader{Module: testenv.Must(shader.Parse(testenv.Must(os.ReadFile("testdata/" + name + ".spv"))))}
	}
	vertex, fragment := load("seed.vert"), load("seed.frag")
	// Changing one word keeps the rest of a module in step, which changing its bytes seldom does.
	f.Fuzz(func(t *testing.T, data []byte, word uint16, change uint32) {
		data = append([]byte(nil), data...)
		for k := 0; k < 4 && len(data) >= 4; k++ {
			data[int(word)%(len(data)/4)*4+k] ^= byte(change >> (8 * k))
		}
		m, err := shader.Parse(data)
		if err != nil {
			return
		}
		s := shader.Shader{Module: m}
		options := shader.Options{Sanitizer: new(shader.Sanitizer), Budget: shader.NewBudget(1 << 16)}
		if kernel, err := shader.NewKernel(s, options); err == nil {
			kernel.Dispatch(t.Context(), everythingBound(), 2, 1, 1)
		}
		for _, pair := range [][2]shader.Shader{{s, fragment}, {vertex, s}} {
			program, err := shader.Link(pair[0], pair[1], options)
			if err != nil {
				continue
			}
			mesh := &raster.Mesh{Attributes: [][]float32{{-1, 3, -1}, {-1, -1, 3}}, Count: 3}
			if draw, err := program.Draw(mesh, raster.Pipeline{}, everythingBound()); err == nil {
				renderOn(t, fuzzRenderer, 6, 6, draw)
			}
		}
		for _, finding := range options.Sanitizer.Findings() {
			if finding.Name == "" || finding.Fix == "" {
				t.Errorf("a finding lacks its name or its fix: %+v", finding)
			}
		}
	})
}

var fuzzRenderer = &raster.Renderer{Threads: 1}

func everythingBound() *shader.Bindings {
	b := new(shader.Bindings)
	b.AttributeAt(0, 0, 1)
	b.PushConstants(make([]byte, 64))
	for binding := range 8 {
		for element := range 2 {
			slot := shader.At(0, binding).Element(element)
			b.Buffer(slot, make([]byte, 256))
			black := []*texture.Image{texture.NewImage(3, 3)}
			b.Texture(slot, testenv.Must(texture.New(texture.Format{Layout: texture.RGBA8}, black)))
			b.State(slot, sampler.State{Mip: sampler.MipNone})
		}
	}
	return b
}
