package raster

import (
	"fmt"
	"image"
	"testing"

	"github.com/regress/regress/internal/quantize"
	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/texture"
)

// lattice covers the picture with two triangles for each of that many squares a side, in perspective.
func lattice(side, varyings int) Draw {
	mesh := &Mesh{Attributes: make([][]float32, 4+varyings)}
	for i := range (side + 1) * (side + 1) {
		x, y := float32(i%(side+1))/float32(side), float32(i/(side+1))/float32(side)
		values := []float32{(2*x - 1) * (1 + y), (2*y - 1) * (1 + y), 0.5, 1 + y}
		for a := range mesh.Attributes {
			values = append(values, []float32{x, y}[a%2])
			mesh.Attributes[a] = append(mesh.Attributes[a], values[a])
		}
		if x < 1 && y < 1 {
			a, b := uint32(i), uint32(i+side+1)
			mesh.Indices = append(mesh.Indices, a, b, a+1, a+1, b, b+1)
		}
	}
	return Draw{
		Mesh: mesh, Varyings: varyings, Derivatives: true,
		Vertex: func(v *Vertices) {
			copy(v.Position[:], v.Attributes)
			copy(v.Varyings, v.Attributes[4:])
		},
		Fragment: func(f *Fragments) {
			for c := range f.Color {
				f.Color[c].Copy(&f.Varyings[c])
			}
		},
	}
}

func surface(format string, width, height int) texture.Surface {
	s := texture.Surface{Width: width, Height: height}
	testenv.Must(0, s.Format.UnmarshalText([]byte(format)))
	s.Data = make([]byte, s.Format.Bytes(width, height))
	return s
}

// cleared returns an attachment of one sample that starts with that first channel.
func cleared(format string, size int, first uint32) Attachment {
	return Attachment{Surfaces: []texture.Surface{surface(format, size, size)}, Clear: &[4]uint32{first}}
}

const oneBits = 0x3f800000

// BenchmarkPipeline times all but a shader's own work: 1024 x 1024 pixels in quads, with 18 varyings, on one thread.
func BenchmarkPipeline(b *testing.B) {
	const size, varyings = 1024, 18
	codes := quantize.New(texture.SRGB.Threshold)
	picture := Target{Picture: image.NewNRGBA(image.Rect(0, 0, size, size)), Encode: codes.Pack}
	attached := func(colour, depth string) (t Target) {
		t.Colors = []Attachment{cleared(colour, size, 0)}
		if depth != "" {
			t.DepthStencil = new(cleared(depth, size, oneBits))
		}
		return t
	}
	less := DepthState{Compare: Less, Write: true}
	for _, c := range []struct {
		name     string
		target   Target
		pipeline *Pipeline
	}{
		{"output", Target{Output: func(Row) {}}, nil},
		{"output-piped", Target{Output: func(Row) {}}, &Pipeline{Depth: less}},
		{"picture", picture, nil},
		{"picture-piped", picture, &Pipeline{Depth: less}},
		{"rgba8", attached("rgba8", ""), &Pipeline{}},
		{"rgba8-d32f", attached("rgba8", "d32f"), &Pipeline{Depth: less}},
		{"srgb-d24s8", attached("bgra8_srgb", "d24s8"), &Pipeline{Depth: DepthState{Compare: LessEqual, Write: true}}},
		{"rgba8-blended", attached("rgba8", ""), &Pipeline{Targets: []TargetState{{Blend: &over}}}},
		{"rgba16f", attached("rgba16f", ""), &Pipeline{}},
		{"rgba32f", attached("rgba32f", ""), &Pipeline{}},
	} {
		for _, side := range []int{1, 200} {
			b.Run(fmt.Sprintf("%s/%d", c.name, 2*side*side), func(b *testing.B) {
				r, draws := Renderer{Threads: 1}, []Draw{lattice(side, varyings)}
				c.target.Width, c.target.Height, draws[0].Pipeline = size, size, c.pipeline
				if c.pipeline != nil {
					c.pipeline.Varyings = make([]Interpolation, varyings)
				}
				for b.Loop() {
					testenv.Must(0, r.Render(b.Context(), c.target, draws))
				}
			})
		}
	}
}
