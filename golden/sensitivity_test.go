package golden

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"
	"math/rand/v2"
	"testing"
)

var canvas = image.Rect(0, 0, 96, 96)

func grey(code int) color.NRGBA { return color.NRGBA{uint8(code), uint8(code), uint8(code), 255} }

func drawn(f func(x, y int) color.NRGBA) *image.NRGBA {
	img := image.NewNRGBA(canvas)
	for y := range canvas.Dy() {
		for x := range canvas.Dx() {
			img.SetNRGBA(x, y, f(x, y))
		}
	}
	return img
}

func filled(c color.NRGBA) *image.NRGBA { return drawn(func(int, int) color.NRGBA { return c }) }

func covered(img *image.NRGBA, r image.Rectangle, c color.NRGBA) *image.NRGBA {
	out := drawn(img.NRGBAAt)
	draw.Draw(out, r, image.NewUniform(c), image.Point{}, draw.Src)
	return out
}

// backgrounds are kinds of picture that hide faults in different ways. A tint of 4 codes clips none.
func backgrounds() map[string]*image.NRGBA {
	r := rand.New(rand.NewPCG(1, 2))
	code := func(least, spread int) uint8 { return uint8(least + r.IntN(spread)) }
	return map[string]*image.NRGBA{
		"flat": filled(grey(128)),
		"dark": drawn(func(x, _ int) color.NRGBA { return grey(8 + x/32 + r.IntN(3)) }),
		"noise": drawn(func(int, int) color.NRGBA {
			return color.NRGBA{code(4, 248), code(4, 248), code(4, 248), 255}
		}),
		"grain": drawn(func(x, y int) color.NRGBA { return grey(60 + x*y/100 + r.IntN(40)) }),
		"text": drawn(func(x, y int) color.NRGBA {
			if y%12 < 8 && x%6 < 5 && (x%6 == 0 || y%4 == 3) && r.IntN(5) > 0 {
				return grey(20)
			}
			return grey(240)
		}),
	}
}

// Every offset from a tile, a window and the picture's edge is tried along one axis, and a scatter along the other.
func TestPatchesAndLinesFailWhereverTheyFall(t *testing.T) {
	t.Parallel()
	step := 1
	if testing.Short() {
		step = 7
	}
	for name, want := range backgrounds() {
		ink, least := grey(0), math.Inf(1)
		if name == "dark" {
			ink = grey(40)
		}
		for offset := 0; offset <= 80; offset += step {
			corner := image.Pt(offset, offset*37%81)
			patch := image.Rect(0, 0, 16, 16).Add(corner)
			faults := map[string]*image.NRGBA{"patch": covered(want, patch, grey(0))}
			for _, degrees := range []int{0, 90, 45, offset * 11 % 180} {
				sin, cos := math.Sincos(float64(degrees) * math.Pi / 180)
				faults[fmt.Sprint("line at ", degrees)] = drawn(func(x, y int) color.NRGBA {
					if across := float64(x-corner.X-8)*cos + float64(y-corner.Y-8)*sin; across >= -0.5 && across < 1.5 {
						return ink
					}
					return want.NRGBAAt(x, y)
				})
			}
			for fault, got := range faults {
				v := judged(want, got, Default)
				least = min(least, v.Margin)
				if v.Pass {
					t.Errorf("%s: missed a %s by %v, with margin %.2f", name, fault, corner, v.Margin)
				}
			}
		}
		t.Logf("%s: the least margin is %.2f", name, least)
	}
}

func TestATintAtEqualLumaFailsAndDitherPasses(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for name, want := range backgrounds() {
		shifted := func(by func() [3]int) Verdict {
			return judged(want, drawn(func(x, y int) color.NRGBA {
				c, d := want.NRGBAAt(x, y), by()
				return color.NRGBA{c.R + uint8(d[0]), c.G + uint8(d[1]), c.B + uint8(d[2]), 255}
			}), Default)
		}
		for _, tint := range [][3]int{{4, -2, 0}, {-4, 2, 0}, {0, -1, 4}, {1, 0, -4}} {
			if v := shifted(func() [3]int { return tint }); v.Margin < 1.9 {
				t.Errorf("%s: a tint of %v has margin %.2f", name, tint, v.Margin)
			}
		}
		if v := shifted(func() [3]int { return [3]int{r.IntN(5) - 2, r.IntN(5) - 2, r.IntN(5) - 2} }); v.Margin > 0.5 {
			t.Errorf("%s: dither has margin %.2f", name, v.Margin)
		}
	}
}
