package change_test

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"math/rand/v2"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"github.com/regress/regress/internal/change/slip"
	"github.com/regress/regress/internal/testenv"
)

// landscape is a sky over textured ground, with shaded balls of many colours. One is translucent.
func landscape(width, height int) *image.NRGBA {
	random := rand.New(rand.NewPCG(3, 4))
	img := image.NewNRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			c := color.NRGBA{uint8(70 + 90*y/height), uint8(120 + 60*x/width), 200, 255}
			if 2*y > height {
				grain := 25*math.Sin(float64(x*x%9973)/4000+float64(x)/2.3)*math.Sin(float64(y)/1.7) +
					8*random.Float64()
				c = color.NRGBA{uint8(130 + grain), uint8(100 + grain), uint8(60 + grain), 255}
			}
			img.SetNRGBA(x, y, c)
		}
	}
	for ball := range 9 {
		centre, radius := image.Pt(random.IntN(width), random.IntN(height)), height/12+random.IntN(height/8+1)
		paint := [4]float64{255 * random.Float64(), 255 * random.Float64(), 255 * random.Float64(), 255}
		if ball == 8 {
			centre, paint[3] = image.Pt(width/3, height/3), 140
		}
		for y := -radius; y <= radius; y++ {
			for x := -radius; x <= radius; x++ {
				if x*x+y*y < radius*radius {
					lit := 0.6 - 0.25*float64(x+y)/float64(radius)
					c := color.NRGBA{uint8(paint[0] * lit), uint8(paint[1] * lit),
						uint8(paint[2] * lit), uint8(paint[3])}
					img.SetNRGBA(centre.X+x, centre.Y+y, c)
				}
			}
		}
	}
	return img
}

// disc is black on white, with so many samples along each side of a pixel.
func disc(samples int) *image.NRGBA {
	img := image.NewGray(image.Rect(0, 0, 200, 200))
	for i := range img.Pix {
		outside := 0
		for k := range samples * samples {
			x := float64(i%200) + (float64(k%samples)+0.5)/float64(samples)
			y := float64(i/200) + (float64(k/samples)+0.5)/float64(samples)
			if math.Hypot(x-100, y-100) > 80.3 {
				outside++
			}
		}
		img.Pix[i] = uint8(255 * outside / (samples * samples))
	}
	return slip.Straight(img)
}

// noisy moves each code by up to 1, as dither does.
func noisy(in *image.NRGBA) *image.NRGBA {
	random, out := rand.New(rand.NewPCG(5, 6)), slip.Straight(in)
	for i, code := range out.Pix {
		if i%4 != 3 {
			out.Pix[i] = uint8(min(max(int(code)+random.IntN(3)-1, 0), 255))
		}
	}
	return out
}

func withBox(in *image.NRGBA, box image.Rectangle) *image.NRGBA {
	out := slip.Straight(in)
	draw.Draw(out, box, image.NewUniform(color.NRGBA{250, 20, 30, 255}), image.Point{}, draw.Src)
	return out
}

// withHUD writes some text on a panel at the top left, a number of quarter pixels to the right.
func withHUD(in *image.NRGBA, text string, quarters int) *image.NRGBA {
	out := slip.Straight(in)
	draw.Draw(out, image.Rect(4, 4, 70, 24), image.NewUniform(color.Gray{30}), image.Point{}, draw.Src)
	typeface := testenv.Must(opentype.Parse(goregular.TTF))
	face := testenv.Must(opentype.NewFace(typeface, &opentype.FaceOptions{Size: 12, DPI: 72}))
	pen := font.Drawer{Dst: out, Src: image.White, Face: face, Dot: fixed.P(8, 18)}
	pen.Dot.X += fixed.Int26_6(16 * quarters)
	pen.DrawString(text)
	return out
}
