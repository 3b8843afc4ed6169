//go:build linux

package main

import (
	"bytes"
	"encoding/binary"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/regress/regress/pbr"
	"github.com/regress/regress/scene"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// peerHeader is how the input of llvmpipe_model.c starts.
type peerHeader struct {
	Width, Height, Lit, Vertices, Indices, MapSize, CubeSize, CubeLevels, DFGSize int32
	Metallic, Roughness                                                           float32
	Clip                                                                          vec.Mat4
	Eye                                                                           vec.Vec3
	Harmonics                                                                     [9][3]float32
}

// peerInput gives llvmpipe the same triangles, texels and light.
func peerInput(c scene.Case, m *mesh, colours *texture.Texture, env *pbr.Environment, lit bool) []byte {
	header := peerHeader{
		Width: width, Height: height, Vertices: int32(len(m.positions)), Indices: int32(len(m.indices)),
		MapSize: mapSize, CubeSize: int32(c.Engine.Size), CubeLevels: int32(c.Engine.Levels),
		DFGSize:  int32(c.Engine.DFG.Size),
		Metallic: metallic, Roughness: roughness, Eye: eye, Harmonics: pbr.Coefficients(env.Harmonics),
		Clip: vec.Perspective(fovY, float32(width)/height, near, far).Mul(vec.LookAt(eye, vec.Vec3{}, vec.Vec3{Y: 1})),
	}
	if lit {
		header.Lit = 1
	}
	return slices.Concat(must(binary.Append(nil, binary.LittleEndian, header)), m.bytes(),
		slices.Concat(must(colours.WithMips(texture.MipOptions{})).Levels...),
		slices.Concat(env.Radiance.Levels...), must(c.Engine.DFG.Bake()).Levels[0])
}

// runPeer returns llvmpipe's best CPU time for a frame, and its picture.
func runPeer(program, dir string, input []byte) (milliseconds float64, picture *image.NRGBA) {
	path := filepath.Join(dir, "llvmpipe.ppm")
	command := exec.Command(program, strconv.Itoa(*frames), path)
	command.Stdin, command.Stderr = bytes.NewReader(input), os.Stderr
	command.Env = append(os.Environ(), "LP_NUM_THREADS=1")
	milliseconds = must(strconv.ParseFloat(strings.TrimSpace(string(must(command.Output()))), 64))
	ppm, picture := must(os.ReadFile(path)), image.NewNRGBA(image.Rect(0, 0, width, height))
	picture.Pix = picture.Pix[:0]
	for rgb := range slices.Chunk(ppm[len(ppm)-3*width*height:], 3) {
		picture.Pix = append(picture.Pix, rgb[0], rgb[1], rgb[2], 255)
	}
	return milliseconds, picture
}
