package raster

import (
	"context"
	"image"
	"math"
	"testing"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/vec"
)

func TestBadArgumentsAreNamed(t *testing.T) {
	small := Target{Width: 8, Height: 8}
	for cause, spoil := range map[string]func(*Draw){
		"needs 3 attributes, 3 for the position and 0 for the varyings, but the mesh has 2": func(d *Draw) {
			d.Vertex, d.Mesh.Attributes = Transform(vec.Identity()), d.Mesh.Attributes[:2]
		},
		"needs 5 attributes": func(d *Draw) { d.Vertex, d.Varyings = Transform(vec.Identity()), 2 },
		"needs 6 attributes": func(d *Draw) {
			d.Vertex, d.Pipeline = Transform(vec.Identity()), &Pipeline{Varyings: make([]Interpolation, 3)}
		},
		"is not finite":           func(d *Draw) { d.Vertex = Transform(vec.Mat4{{X: float32(math.NaN())}}) },
		"given no function":       func(d *Draw) { d.Fragment = PerPixel(nil) },
		"7 is not a raster.Cull":  func(d *Draw) { d.Cull = 7 },
		"7 is not a raster.Depth": func(d *Draw) { d.Depth = 7 },
	} {
		d := sheet(0.5, vec.Vec4{})
		spoil(&d)
		_, err := render(new(Renderer), small, d)
		testenv.WantError(t, err, cause)
	}
	_, err := render(nil, small)
	testenv.WantError(t, err, "Renderer is nil")
	var none context.Context
	testenv.WantError(t, new(Renderer).Render(none, small, nil), "context is nil")

	small.Encode = func([]byte, []float32, []float32, []float32, []float32) {}
	small.Picture = &image.NRGBA{Rect: image.Rect(0, 0, 8, 8)}
	testenv.WantError(t, new(Renderer).Render(t.Context(), small, nil), "Stride of 0")
	small.Picture.Stride = 32
	testenv.WantError(t, new(Renderer).Render(t.Context(), small, nil), "only 0 bytes")
}

func TestAShadersPanicReachesTheCallerAndSparesTheRenderer(t *testing.T) {
	defer func(usual int) { heldBytes = usual }(heldBytes)
	heldBytes = 1 // so that later draws with a Pipeline wait for the one that panics
	target, green := Target{Width: 300, Height: 300}, vec.V4(0, 1, 0, 1)
	r := &Renderer{Threads: 4}
	for name, spoil := range map[string]func(*Draw){
		"vertex":   func(d *Draw) { d.Vertex = func(*Vertices) { panic("vertex") } },
		"fragment": func(d *Draw) { d.Fragment = func(*Fragments) { panic("fragment") } },
	} {
		for _, pipeline := range []*Pipeline{nil, {Instances: 3}} {
			for broken := range 4 {
				draws := make([]Draw, 4)
				for i := range draws {
					draws[i] = sheet(0.5, green)
					draws[i].Depth, draws[i].Pipeline = DepthOff, pipeline
				}
				healthy := draws[broken]
				spoil(&draws[broken])
				if got := testenv.Panic(func() { render(r, target, draws...) }); got != name {
					t.Fatalf("the %s shader of draw %d: recovered %v", name, broken, got)
				}
				draws[broken] = healthy
				if got := testenv.Must(render(r, target, draws...)).At(299, 299); got != green {
					t.Fatalf("the next frame is %v", got)
				}
			}
		}
	}
}
