//go:build linux

package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/regress/regress/internal/engineshader"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

const textureSide = 256

// prepare writes a folder that both this program and llvmpipe_shader.c read.
func prepare(source, dir string) {
	check(os.MkdirAll(dir, 0o777))
	write := func(name string, data []byte) { check(os.WriteFile(filepath.Join(dir, name), data, 0o666)) }
	for _, extension := range []string{".vert", ".frag", ".vert.spv", ".frag.spv", ".json"} {
		write("shader"+extension, must(os.ReadFile(source+extension)))
	}
	scene := must(engineshader.Load(source))
	var text bytes.Buffer
	for name, vertices := range scene.Attributes {
		writeLine(&text, "attribute", name, slices.Concat(vertices...))
	}
	for name, values := range scene.Uniforms {
		writeLine(&text, "uniform", name, values)
	}
	for name, t := range scene.Textures {
		writeLine[float32](&text, t.Kind, name, nil)
		write(name, slices.Concat(enlarged(t).Levels...))
	}
	write("scene.txt", text.Bytes())
}

func writeLine[F float32 | float64](text *bytes.Buffer, kind, name string, values []F) {
	fmt.Fprint(text, kind, " ", name, " ", len(values))
	for _, value := range values {
		fmt.Fprint(text, " ", value)
	}
	fmt.Fprintln(text)
}

// shape returns how a kind of texture is stored. Only cubes have mips.
func shape(t engineshader.Texture) (layout texture.Layout, faces int) {
	switch t.Kind {
	case "cube":
		return texture.RGBA8, texture.CubeFaces
	case "shadow":
		return "d32f", 1
	}
	return texture.RGBA8, 1
}

// enlarged repeats the texels of the first level.
func enlarged(t engineshader.Texture) *texture.Texture {
	layout, faces := shape(t)
	first := t.Levels[0]
	channels := len(first[0]) / (t.Size * t.Size)
	var images []*texture.Image
	for _, values := range first {
		images = append(images, texture.Paint(textureSide, textureSide, func(x, y int) vec.Vec4 {
			var texel [4]float32
			copy(texel[:channels], values[(y*t.Size/textureSide*t.Size+x*t.Size/textureSide)*channels:])
			return vec.V4(texel[0], texel[1], texel[2], texel[3])
		}))
	}
	large := must(texture.New(texture.Format{Layout: layout}, images))
	if faces == 1 {
		return large
	}
	return must(large.WithMips(texture.MipOptions{}))
}

func readTextures(dir string, scene *engineshader.Scene) map[string]*texture.Texture {
	textures := map[string]*texture.Texture{}
	for name, t := range scene.Textures {
		layout, faces := shape(t)
		textures[name] = stored(layout, textureSide, faces, must(os.ReadFile(filepath.Join(dir, name))))
	}
	return textures
}

// stored cuts texels of four bytes into as many levels as they fill.
func stored(layout texture.Layout, side, faces int, texels []byte) *texture.Texture {
	t := &texture.Texture{
		Format: texture.Format{Layout: layout}, Width: side, Height: side, Depth: 1, Faces: faces, Layers: 1,
	}
	for ; len(texels) > 0; side /= 2 {
		size := 4 * side * side * faces
		t.Levels = append(t.Levels, texels[:size])
		texels = texels[size:]
	}
	return t
}
