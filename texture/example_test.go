package texture_test

import (
	"fmt"
	"log"

	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// Half of the light is the sRGB code 188. Averaging the codes themselves is too dark.
func ExampleTexture_WithMips() {
	blackAndWhite := texture.Paint(2, 1, func(x, _ int) vec.Vec4 {
		return vec.V4(float32(x), float32(x), float32(x), 1)
	})
	t, err := texture.New(texture.Format{Layout: texture.RGBA8, SRGB: true}, []*texture.Image{blackAndWhite})
	if err != nil {
		log.Fatal(err)
	}
	for _, options := range []texture.MipOptions{{}, {Encoded: true}} {
		mipped, err := t.WithMips(options)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(mipped.Levels[1])
	}
	// Output:
	// [188 188 188 255]
	// [128 128 128 255]
}
