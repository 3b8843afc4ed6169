package metric_test

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"log"

	"github.com/regress/regress/metric"
)

// The right half of a grey picture gets 10 codes lighter.
func ExampleCompare() {
	want, got := image.NewGray(image.Rect(0, 0, 128, 32)), image.NewGray(image.Rect(0, 0, 128, 32))
	draw.Draw(want, want.Rect, image.NewUniform(color.Gray{100}), image.Point{}, draw.Src)
	copy(got.Pix, want.Pix)
	draw.Draw(got, image.Rect(64, 0, 128, 32), image.NewUniform(color.Gray{110}), image.Point{}, draw.Src)

	scores, err := metric.Compare(want, got, metric.Tiles(want.Rect.Size(), 32))
	if err != nil {
		log.Fatal(err)
	}
	for _, tile := range []metric.Score{scores.Regions[0], scores.Regions[3]} {
		fmt.Printf("ssim %.3f, color %.0f, %d pixels\n", tile.SSIM, tile.Color, tile.Pixels)
	}
	// Output:
	// ssim 1.000, color 0, 0 pixels
	// ssim 0.995, color 10, 1024 pixels
}
