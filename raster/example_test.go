package raster_test

import (
	"context"
	"fmt"
	"log"

	"github.com/regress/regress/raster"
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
