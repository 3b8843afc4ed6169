package page

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"image/jpeg"
	"math"

	"github.com/regress/regress/vec"
)

const previewQuality = 70

// preview returns a JPEG of at most side pixels each way, and its curve if it holds light. Colour is
// averaged, over grey; a single channel keeps its maximum, so that a small error stays in sight.
func (b *bitmap) preview(side int) ([]byte, *curve) {
	var logarithm *curve
	reduce := b.mean
	switch {
	case b.Channels == 1:
		reduce = b.peak
	case b.shown != nil:
		logarithm = curveFor(b)
		reduce = func(block image.Rectangle) color.RGBA { return b.meanLight(block, logarithm) }
	}
	step := (max(b.Width, b.Height) + side - 1) / side
	small := image.NewRGBA(image.Rect(0, 0, (b.Width+step-1)/step, (b.Height+step-1)/step))
	for y := range small.Rect.Dy() {
		for x := range small.Rect.Dx() {
			block := image.Rect(x*step, y*step, (x+1)*step, (y+1)*step)
			small.SetRGBA(x, y, reduce(block.Intersect(b.bounds())))
		}
	}
	var data bytes.Buffer
	jpeg.Encode(&data, small, &jpeg.Options{Quality: previewQuality}) // to memory, which cannot fail
	return data.Bytes(), logarithm
}

func (b *bitmap) peak(block image.Rectangle) color.RGBA {
	var most byte
	for y := block.Min.Y; y < block.Max.Y; y++ {
		for _, value := range b.row(y, block.Min.X, block.Max.X) {
			most = max(most, value)
		}
	}
	return color.RGBA{most, most, most, 255}
}

func (b *bitmap) mean(block image.Rectangle) color.RGBA {
	const grey = 128
	var sums [3]int
	for y := block.Min.Y; y < block.Max.Y; y++ {
		for row := b.row(y, block.Min.X, block.Max.X); len(row) > 0; row = row[4*b.Depth:] {
			alpha := int(row[3*b.Depth])
			for c := range sums {
				sums[c] += int(row[c*b.Depth])*alpha + grey*(255-alpha)
			}
		}
	}
	total := 255 * block.Dx() * block.Dy()
	return color.RGBA{uint8(sums[0] / total), uint8(sums[1] / total), uint8(sums[2] / total), 255}
}

// A curve fits light into codes without clipping it, so that the page can expose a preview.
// It is logarithmic above its toe, and nearly linear below.
type curve struct {
	Toe   float64 `json:"toe"`
	Stops float64 `json:"stops"` // that the codes span
}

// maxLight is what the page's lowest exposure shows as white.
const maxLight = 1 << 12

// curveFor returns the curve that just reaches a picture's brightest light.
func curveFor(b *bitmap) *curve {
	const toe = 1.0 / 256
	brightest := 1.0
	for pix := b.pix; len(pix) > 0; pix = pix[4:] {
		brightest = max(brightest, floatAt(pix, 0, maxLight))
	}
	return &curve{toe, vec.Log2(1 + float64(brightest/toe))}
}

func (c *curve) code(light float64) uint8 {
	return uint8(math.Round(255 * vec.Log2(1+light/c.Toe) / c.Stops))
}

func (b *bitmap) meanLight(block image.Rectangle, c *curve) color.RGBA {
	const grey = 0.216 // the light of code 128
	var sums [3]float64
	for y := block.Min.Y; y < block.Max.Y; y++ {
		for row := b.row(y, block.Min.X, block.Max.X); len(row) > 0; row = row[16:] {
			alpha := floatAt(row, 3, 1)
			for k := range sums {
				sums[k] += vec.Lerp(grey, floatAt(row, k, maxLight), alpha)
			}
		}
	}
	count := float64(block.Dx() * block.Dy())
	return color.RGBA{c.code(sums[0] / count), c.code(sums[1] / count), c.code(sums[2] / count), 255}
}

// floatAt returns a channel of the pixel that pix starts with, from 0 to most.
func floatAt(pix []byte, channel int, most float64) float64 {
	return vec.Clamp(float64(math.Float32frombits(binary.BigEndian.Uint32(pix[4*channel:]))), 0, most)
}
