package raster_test

import (
	"context"
	"fmt"
	"log"

	"github.com/regress/regress/raster"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// One triangle, whose varying runs from 0 on the left to 8 on the right.
func Example() {
	triangle := raster.Draw{
		Mesh: &raster.Mesh{
			Attributes: [][]float32{{-1, 1, -1}, {-1, -1, 1}, {0, 0, 0}, {0, 8, 0}}, // x, y, z and the varying
			Indices:    []uint32{0, 1, 2},
		},
		Vertex:   raster.Transform(vec.Identity()),
		Varyings: 1,
		Fragment: raster.PerPixel(func(varyings []float32) vec.Vec4 { return vec.V4(varyings[0], 0, 0, 1) }),
	}
	var red [4][4]float32
	target := raster.Target{Width: 4, Height: 4, Output: func(row raster.Row) { copy(red[row.Y][row.X:], row.R) }}
	if err := new(raster.Renderer).Render(context.Background(), target, []raster.Draw{triangle}); err != nil {
		log.Fatal(err)
	}
	for _, row := range red {
		fmt.Println(row)
	}
	// Output:
	// [1 3 5 0]
	// [1 3 0 0]
	// [1 0 0 0]
	// [0 0 0 0]
}

// Three instances of a point, each larger than the last, add up in an attachment.
func ExamplePipeline() {
	add := raster.Equation{Src: raster.FactorOne, Dst: raster.FactorOne}
	points := raster.Draw{
		Mesh: &raster.Mesh{Count: 1, PerInstance: [][]float32{{1, 3, 5}}},
		Pipeline: &raster.Pipeline{
			Topology: raster.PointList, Instances: 3, Targets: []raster.TargetState{{Blend: &raster.Blend{Color: add}}},
		},
		Vertex: func(v *raster.Vertices) {
			v.Position.Set(vec.V4(0, 0, 0, 1))
			v.PointSize.Copy(&v.Attributes[0])
		},
		Fragment: func(f *raster.Fragments) { f.Color[0].Set(1.0 / 255) },
	}
	red := texture.Surface{Format: texture.Format{Layout: "r8"}, Width: 5, Height: 5, Data: make([]byte, 25)}
	target := raster.Target{Width: 5, Height: 5, Colors: []raster.Attachment{{Surfaces: []texture.Surface{red}}}}
	if err := new(raster.Renderer).Render(context.Background(), target, []raster.Draw{points}); err != nil {
		log.Fatal(err)
	}
	for y := range 5 {
		fmt.Println(red.Data[5*y:][:5])
	}
	// Output:
	// [1 1 1 1 1]
	// [1 2 2 2 1]
	// [1 2 3 2 1]
	// [1 2 2 2 1]
	// [1 1 1 1 1]
}
