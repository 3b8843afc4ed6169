//go:build linux

package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/regress/regress/texture"
)

// textures measures a model with many large textures, and one with too many.
func (l *lab) textures() {
	const fitting, tooMany = 40, 140
	dir, picture := l.directory("textures"), l.path("textures.png")
	l.writeTextures(dir, tooMany)
	render := func(status, count int) usage {
		return l.runExpecting(status, l.regress(), "render", "--model", l.writeWall(dir, count), "-o", picture)
	}
	l.limit("forty 2048 x 2048 textures, peak", megabytes, render(0, fitting).peak, 1300)
	l.checkWall(picture)

	refusal := render(2, tooMany)
	l.find(refusal, `(140\.gltf: its 140 images .* over the limit)`)
	l.limit("  refusing 140, CPU", milliseconds, refusal.cpu, 100)
}

// writeTextures writes green noise, which makes large files, under that many names.
func (l *lab) writeTextures(dir string, count int) {
	const size = 2048
	noise, random := image.NewNRGBA(image.Rect(0, 0, size, size)), rand.New(rand.NewPCG(1, 2))
	dim := func() uint8 { return uint8(random.IntN(64)) }
	for i := range size * size {
		noise.SetNRGBA(i%size, i/size, color.NRGBA{dim(), 192 + dim(), dim(), 255})
	}
	first := filepath.Join(dir, "0.png")
	l.check(texture.Save(first, texture.FromImage(noise)))
	for i := 1; i < count; i++ {
		l.check(os.Link(first, filepath.Join(dir, fmt.Sprint(i, ".png"))))
	}
}

const wall = `{"asset": {"version": "2.0"},
"nodes": [%s], "meshes": [%s], "materials": [%s], "textures": [%s], "images": [%s],
"accessors": [
  {"bufferView": 0, "type": "VEC3", "componentType": 5126, "count": 4, "min": [0, 0, 0], "max": [1, 1, 0]},
  {"bufferView": 0, "type": "VEC2", "componentType": 5126, "count": 4}],
"bufferViews": [{"buffer": 0, "byteLength": 48, "byteStride": 12}], "buffers": [{"uri": "square.bin", "byteLength": 48}]
}`

// writeWall returns the path of a model of that many squares, each with a texture of its own.
func (l *lab) writeWall(dir string, count int) string {
	list := func(form string) string {
		var items []string
		for i := range count {
			places := strings.NewReplacer("INDEX", fmt.Sprint(i), "COLUMN", fmt.Sprint(i%8), "ROW", fmt.Sprint(i/8))
			items = append(items, places.Replace(form))
		}
		return strings.Join(items, ", ")
	}
	var square bytes.Buffer
	l.check(binary.Write(&square, binary.LittleEndian, []float32{0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0}))
	l.check(os.WriteFile(filepath.Join(dir, "square.bin"), square.Bytes(), 0o666))
	path := filepath.Join(dir, fmt.Sprint(count, ".gltf"))
	l.check(os.WriteFile(path, fmt.Appendf(nil, wall,
		list(`{"mesh": INDEX, "translation": [COLUMN, ROW, 0]}`),
		list(`{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "mode": 5, "material": INDEX}]}`),
		list(`{"pbrMetallicRoughness": {"baseColorTexture": {"index": INDEX}, "metallicFactor": 0}}`),
		list(`{"source": INDEX}`), list(`{"uri": "INDEX.png"}`)), 0o666))
	return path
}

// checkWall fails unless all that is drawn is green, and fills much of the picture.
func (l *lab) checkWall(path string) {
	t, err := texture.Load(path)
	l.check(err)
	green, other := 0, 0
	for _, row := range t.Surface(0, 0).Rows(texture.Rules{}) {
		for _, p := range row {
			if p.Y > 2*max(p.X, p.Z) {
				green++
			} else if p.Y > 0 {
				other++
			}
		}
	}
	if green < t.Width*t.Height/5 || other > 0 {
		l.check(fmt.Errorf("the wall of textures has %d green pixels and %d of other colours", green, other))
	}
}
