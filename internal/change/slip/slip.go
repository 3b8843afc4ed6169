// Package slip makes the mistakes that package change names, for its tests and for tools/slips.
// It shares no code with that package, and scales with golang.org/x/image.
package slip

import (
	"fmt"
	"image"
	"image/color"
	"math/rand/v2"

	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"

	"github.com/regress/regress/vec"
)

// A Slip is one way of spoiling a whole picture.
type Slip struct {
	Name  string // of the cause that it should be given
	Form  string // how it was made
	Apply func(*image.NRGBA) *image.NRGBA
}

// All returns each slip in each of its forms, with parameters drawn at random.
func All(random *rand.Rand) []Slip {
	return append(moves(random), recolourings(random)...)
}

func pick[T any](random *rand.Rand, values ...T) T { return values[random.IntN(len(values))] }

func moves(random *rand.Rand) []Slip {
	fills := []color.NRGBA{{}, {A: 255}, {255, 255, 255, 255}}
	fill := pick(random, fills...)
	near := pick(random, image.Pt(1, 0), image.Pt(0, 1), image.Pt(-1, -1),
		image.Pt(2, 0), image.Pt(3, -2), image.Pt(0, -4))
	far := image.Pt(random.IntN(41)-20, 5+random.IntN(16))
	half := pick(random, [2]float64{0.5, 0}, [2]float64{0.5, 0.5}, [2]float64{0, -0.5}, [2]float64{-1.5, 0.5})
	size := pick(random, 0.5, 0.75, 1.25, 2)
	zoom := pick(random, 0.5, 0.8, 0.9, 0.97, 1.02, 1.05, 1.1, 1.25, 1.5, 2)
	anchor := pick(random, [2]float64{0.5, 0.5}, [2]float64{0.5, 0.5}, [2]float64{0, 0}, [2]float64{0, 1})
	scaler := pick[draw.Interpolator](random, draw.BiLinear, draw.CatmullRom, draw.ApproxBiLinear)
	sigma := pick(random, 0.8, 1, 1.5, 2, 3)
	lower := pick(random, 0.33, 0.5)
	return []Slip{
		{"flipped-y", "", remap(func(at, size image.Point) image.Point { return image.Pt(at.X, size.Y-1-at.Y) })},
		{"flipped-x", "", remap(func(at, size image.Point) image.Point { return image.Pt(size.X-1-at.X, at.Y) })},
		{"shifted", fmt.Sprint("wrapped ", near), remap(func(at, size image.Point) image.Point {
			return at.Sub(near).Mod(image.Rectangle{Max: size})
		})},
		{"shifted", fmt.Sprint("filled ", far), func(in *image.NRGBA) *image.NRGBA {
			return transform(in, f64.Aff3{1, 0, float64(far.X), 0, 1, float64(far.Y)}, draw.NearestNeighbor, fill)
		}},
		{"shifted", fmt.Sprint("filtered ", half), func(in *image.NRGBA) *image.NRGBA {
			return transform(in, f64.Aff3{1, 0, half[0], 0, 1, half[1]}, scaler, in.NRGBAAt(0, 0))
		}},
		{"resized", fmt.Sprint("file ", size), func(in *image.NRGBA) *image.NRGBA {
			return resize(in, times(in.Rect.Max, size), scaler)
		}},
		{"resized", fmt.Sprint("content ", zoom, anchor), func(in *image.NRGBA) *image.NRGBA {
			x, y := anchor[0]*float64(in.Rect.Dx())*(1-zoom), anchor[1]*float64(in.Rect.Dy())*(1-zoom)
			return transform(in, f64.Aff3{zoom, 0, x, 0, zoom, y}, scaler, fill)
		}},
		{"blurrier", fmt.Sprint("Gaussian ", sigma), func(in *image.NRGBA) *image.NRGBA { return blur(in, sigma) }},
		{"blurrier", fmt.Sprint("scale ", lower), func(in *image.NRGBA) *image.NRGBA {
			return resize(resize(in, times(in.Rect.Max, lower), draw.BiLinear), in.Rect.Max, draw.BiLinear)
		}},
		{"sharper", "unsharp", sharpen},
		{"blank", fmt.Sprint("fill ", fill), recolour(func(color.NRGBA) color.NRGBA { return fill })},
	}
}

func paint(size image.Point, at func(image.Point) color.NRGBA) *image.NRGBA {
	out := image.NewNRGBA(image.Rectangle{Max: size})
	for y := range size.Y {
		for x := range size.X {
			out.SetNRGBA(x, y, at(image.Pt(x, y)))
		}
	}
	return out
}

func remap(source func(at, size image.Point) image.Point) func(*image.NRGBA) *image.NRGBA {
	return func(in *image.NRGBA) *image.NRGBA {
		return paint(in.Rect.Max, func(at image.Point) color.NRGBA {
			from := source(at, in.Rect.Max)
			return in.NRGBAAt(from.X, from.Y)
		})
	}
}

// Straight returns a copy of any picture with straight alpha, and its corner at (0, 0).
func Straight(img image.Image) *image.NRGBA {
	out := image.NewNRGBA(image.Rectangle{Max: img.Bounds().Size()})
	draw.Draw(out, out.Rect, img, img.Bounds().Min, draw.Src)
	return out
}

func transform(in *image.NRGBA, matrix f64.Aff3, scaler draw.Interpolator, fill color.NRGBA) *image.NRGBA {
	out := image.NewRGBA(in.Rect)
	draw.Draw(out, out.Rect, image.NewUniform(fill), image.Point{}, draw.Src)
	scaler.Transform(out, matrix, in, in.Rect, draw.Src, nil)
	return Straight(out)
}

func times(size image.Point, scale float64) image.Point {
	return image.Pt(max(int(float64(size.X)*scale), 1), max(int(float64(size.Y)*scale), 1))
}

func resize(in *image.NRGBA, size image.Point, scaler draw.Interpolator) *image.NRGBA {
	out := image.NewRGBA(image.Rectangle{Max: size})
	scaler.Scale(out, out.Rect, in, in.Rect, draw.Src, nil)
	return Straight(out)
}

func blur(in *image.NRGBA, sigma float64) *image.NRGBA {
	gaussian := func(t float64) float64 { return vec.Exp(-t * t / (2 * sigma * sigma)) }
	return resize(in, in.Rect.Max, &draw.Kernel{Support: 3 * sigma, At: gaussian})
}

// sharpen is an unsharp mask of sigma 1 and amount 1.5.
func sharpen(in *image.NRGBA) *image.NRGBA {
	out := blur(in, 1)
	for i, code := range in.Pix {
		out.Pix[i] = uint8(min(max(int(code)+3*(int(code)-int(out.Pix[i]))/2, 0), 255))
	}
	return out
}
