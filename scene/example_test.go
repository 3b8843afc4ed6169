package scene_test

import (
	"context"
	"fmt"
	"log"

	"github.com/regress/regress/scene"
)

func ExampleRender() {
	c := scene.Default()
	c.Size = scene.Size{Width: 288, Height: 96}
	picture, err := scene.Render(context.Background(), c)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(picture.Bounds())
	// Output: (0,0)-(288,96)
}

// A fault is nothing but a setting.
func ExampleLoad() {
	c, err := scene.Load("", scene.Set("engine", "ue4"), scene.Inject("max-lod-zero"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(c.Engine.Name, c.Samplers.Env.MaxLOD)
	// Output: ue4 0
}
