package slip

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"math/rand/v2"

	"github.com/regress/regress/vec"
)

type rgb = [3]float64

func recolourings(random *rand.Rand) []Slip {
	order := pick(random, [3]int{2, 1, 0}, [3]int{2, 1, 0}, [3]int{1, 0, 2}, [3]int{0, 2, 1}, [3]int{1, 2, 0})
	gain := pick(random, 1/math.Pi, 0.5, 0.7, 0.85, 1.2, 1.5, 2, math.Pi)
	codeGain := pick(random, 0.5, 0.8, 0.9, 1.15, 1.3)
	tint := pick(random, rgb{1, 0.9, 0.7}, rgb{0.8, 1, 1.2}, rgb{1.15, 1, 0.85}, rgb{1, 0.8, 1}, rgb{0.9, 0.75, 0.6})
	tinted := func(c rgb) rgb { return rgb{c[0] * tint[0], c[1] * tint[1], c[2] * tint[2]} }
	gamma := pick(random, 0.7, 0.8, 1.3, 1.5)
	power := func(exponent float64) func(rgb) rgb {
		return each(func(x float64) float64 { return vec.Pow(x, exponent) })
	}
	return []Slip{
		{"channels-swapped", fmt.Sprint("order ", order), onCodes(func(c rgb) rgb {
			return rgb{c[order[0]], c[order[1]], c[order[2]]}
		})},
		{"srgb-encode-missing", "sRGB", onCodes(each(decode))},
		{"srgb-encode-missing", "power", onCodes(power(2.2))},
		{"srgb-encode-twice", "sRGB", onCodes(each(encode))},
		{"srgb-encode-twice", "power", onCodes(power(1 / 2.2))},
		{"exposure", fmt.Sprintf("light %.2f", gain), onLight(each(func(x float64) float64 { return x * gain }))},
		{"exposure", fmt.Sprint("codes ", codeGain), onCodes(each(func(x float64) float64 { return x * codeGain }))},
		{"tint", fmt.Sprint("light ", tint), onLight(tinted)},
		{"tint", fmt.Sprint("codes ", tint), onCodes(tinted)},
		{"tone-mapped", "Reinhard", onLight(each(func(x float64) float64 { return x / (1 + x) }))},
		{"tone-mapped", "Narkowicz", onLight(each(narkowicz))},
		{"tone-mapped", "mixing", onLight(mixing)},
		{"tone-mapped", fmt.Sprint("gamma ", gamma), onCodes(power(gamma))},
		{"alpha-premultiplied", "often", byAlpha(1)},
		{"alpha-premultiplied", "seldom", byAlpha(-1)},
	}
}

func decode(x float64) float64 {
	if x <= 0.04045 {
		return x / 12.92
	}
	return vec.Pow((x+0.055)/1.055, 2.4)
}

func encode(x float64) float64 {
	if x <= 0.0031308 {
		return x * 12.92
	}
	return float64(1.055*vec.Pow(x, 1/2.4)) - 0.055
}

// narkowicz is Krzysztof Narkowicz's rational fit to ACES.
func narkowicz(x float64) float64 {
	return x * (float64(2.51*x) + 0.03) / (float64(x*(float64(2.43*x)+0.59)) + 0.14)
}

// mixing draws each channel towards the luminance before a curve, as ACES and AgX do.
func mixing(c rgb) rgb {
	luminance := float64(0.2126*c[0]) + float64(0.7152*c[1]) + float64(0.0722*c[2])
	return each(func(x float64) float64 { return narkowicz(float64(0.7*x) + float64(0.1*luminance)) })(c)
}

func each(curve func(float64) float64) func(rgb) rgb {
	return func(c rgb) rgb { return rgb{curve(c[0]), curve(c[1]), curve(c[2])} }
}

func recolour(change func(color.NRGBA) color.NRGBA) func(*image.NRGBA) *image.NRGBA {
	return func(in *image.NRGBA) *image.NRGBA {
		var from color.NRGBA
		to := change(from)
		return paint(in.Rect.Max, func(at image.Point) color.NRGBA {
			if c := in.NRGBAAt(at.X, at.Y); c != from { // most pictures have long runs
				from, to = c, change(c)
			}
			return to
		})
	}
}

func changed(c color.NRGBA, change func(rgb) rgb) color.NRGBA {
	code := func(x float64) uint8 { return uint8(math.Round(255 * min(max(x, 0), 1))) }
	out := change(rgb{float64(c.R) / 255, float64(c.G) / 255, float64(c.B) / 255})
	return color.NRGBA{code(out[0]), code(out[1]), code(out[2]), c.A}
}

func onCodes(change func(rgb) rgb) func(*image.NRGBA) *image.NRGBA {
	return recolour(func(c color.NRGBA) color.NRGBA { return changed(c, change) })
}

func onLight(change func(rgb) rgb) func(*image.NRGBA) *image.NRGBA {
	return onCodes(func(c rgb) rgb { return each(encode)(change(each(decode)(c))) })
}

func byAlpha(exponent float64) func(*image.NRGBA) *image.NRGBA {
	return recolour(func(c color.NRGBA) color.NRGBA {
		gain := vec.Pow(float64(max(c.A, 1))/255, exponent)
		return changed(c, each(func(x float64) float64 { return x * gain }))
	})
}
