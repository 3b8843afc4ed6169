package pbr_test

import (
	"context"
	"fmt"
	"log"

	"github.com/regress/regress/pbr"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// Under a white sky and over black ground, the horizon is half lit at any roughness.
func ExampleBake() {
	sky := texture.Paint(64, 32, func(_, y int) vec.Vec4 {
		light := float32(1 - y/16)
		return vec.V4(light, light, light, 1)
	})
	panorama, err := texture.New(texture.Format{Layout: texture.RGBA32F}, []*texture.Image{sky})
	if err != nil {
		log.Fatal(err)
	}
	cube := pbr.Cube{Size: 4, Levels: 3}
	baked, err := pbr.Bake(context.Background(), panorama, cube)
	if err != nil {
		log.Fatal(err)
	}
	plusX := baked.Radiance.Surface(2, 0).Decode(texture.Rules{})
	fmt.Printf("roughness %g: %.1f\n", cube.Roughness(2), plusX.At(0, 0).X)
	// Output: roughness 1: 0.5
}

// Godot 4 once put each roughness at the level of its square root, and read it at its own.
func ExampleEngineNamed() {
	godot, err := pbr.EngineNamed("godot-4.0-beta7")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("baked", godot.Bake, "and read", godot.Read)
	// Output: baked sqrt and read linear
}
