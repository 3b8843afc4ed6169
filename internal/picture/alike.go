package picture

import (
	"image"
	"slices"

	"github.com/regress/regress/internal/sound"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// CheckBoth returns why one of two pictures that a program gave cannot be read, if one cannot.
func CheckBoth(want, got image.Image) error {
	if err := sound.Picture("the golden", want); err != nil {
		return err
	}
	return sound.Picture("the picture", got)
}

// Alike returns two pictures whose values mean the same, where their files store one picture in two ways.
func Alike(want, got image.Image) (image.Image, image.Image) {
	if codes := asCodes(want, got); codes != nil {
		want = codes
	} else if codes := asCodes(got, want); codes != nil {
		got = codes
	}
	switch a, b := isPremultiplied(want), isPremultiplied(got); {
	case a && !b:
		want, got = matchAlpha(want, got)
	case b && !a:
		got, want = matchAlpha(got, want)
	}
	return want, got
}

func isPremultiplied(img image.Image) bool {
	t := carried(img)
	return t != nil && t.Premultiplied
}

// matchAlpha multiplies the straight picture, since dividing the other would lose light that has no alpha.
func matchAlpha(premultiplied, straight image.Image) (image.Image, image.Image) {
	model, t := carried(premultiplied), texture.FromImage(straight)
	switch {
	case t.Check() != nil || t.Format.Channels() < 4 || t.Format.Packing != texture.Unpacked:
		return premultiplied, straight
	case t.Format.HighRange() && t.Container == "": // a program's own floats are never multiplied
		return premultiplied, straight
	case t.Format.HighRange() && !model.Format.HighRange():
		return inFloats(model.WithAlpha(false)).WithAlpha(true).Picture(), t.WithAlpha(true).Picture()
	case t.Format.HighRange():
		return premultiplied, t.WithAlpha(true).Picture()
	}
	shown := t.Surface(0, 0).Picture()
	if shown.(interface{ Opaque() bool }).Opaque() {
		return premultiplied, straight
	}
	if model.Format.HighRange() {
		return premultiplied, inFloats(t).WithAlpha(true).Picture()
	}
	codes := texture.FromImage(shown)
	if model.Format.Precision() == texture.Unorm16 {
		codes = converted(codes, texture.Format{Layout: texture.RGBA16, SRGB: true})
	}
	codes.Format.SRGB, codes.Label, codes.Profile = model.Format.SRGB, model.Label, t.Profile
	products := codes.WithAlpha(true)
	isOneShape := model.Format == products.Format && frame(premultiplied) == frame(straight)
	if isOneShape && model.Format.Layout == texture.RGBA8 {
		roundAlike(products.Levels[0], model.Levels[0], codes.Levels[0])
	}
	return premultiplied, products.Picture()
}

// roundAlike rounds a product of codes down wherever the other picture has that, since writers round either way.
func roundAlike(products, other, straight []byte) {
	for i := 0; i < len(products); i += 4 {
		for c := i; c < i+3; c++ {
			if down := byte(int(straight[c]) * int(straight[i+3]) / 255); other[c] == down && products[c] == down+1 {
				products[c] = down
			}
		}
	}
}

// inFloats returns a texture's light. Codes are sRGB, whatever their label, as in every comparison.
func inFloats(t *texture.Texture) *texture.Texture {
	return converted(t.As(true), texture.Format{Layout: texture.RGBA32F})
}

// converted gives t back if it is too large for the format.
func converted(t *texture.Texture, format texture.Format) *texture.Texture {
	if out, err := t.Convert(format); err == nil {
		return out
	}
	return t
}

// asCodes returns a PFM or TIFF picture as codes, if its floats are all whole codes and the other picture has codes.
// Those files do not say that they are linear, and converters fill them from a PNG by dividing by 255. Otherwise nil.
func asCodes(img, other image.Image) image.Image {
	t := carried(img)
	if t == nil || !t.Format.HighRange() || !slices.Contains([]string{"PFM", "TIFF"}, t.Container) {
		return nil
	}
	if o := carried(other); o != nil && o.Format.HighRange() {
		return nil
	}
	layout := texture.RGBA8
	if !holdsCodes(t, 255) {
		layout = texture.RGBA16
		// Light that a 16-bit program worked out is in whole codes too, so those count only beside 16 bits.
		isDeep := texture.FromImage(other).Format.Precision() == texture.Unorm16
		if !isDeep || t.Format.Precision() == texture.Half || !holdsCodes(t, 65535) {
			return nil
		}
	}
	codes := converted(t, texture.Format{Layout: layout}).As(true)
	codes.Label = texture.Unlabelled
	return codes.Picture()
}

// holdsCodes reports whether every value is a whole code over top, to within the rounding of its floats.
func holdsCodes(t *texture.Texture, top float32) bool {
	precision := float32(0x1p-21)
	if t.Format.Precision() == texture.Half {
		precision = 0x1p-11
	}
	for _, row := range t.Surface(0, 0).Rows(texture.AsStored) {
		for _, texel := range row {
			for _, value := range texel.Array() {
				code := float32(value * top)
				if !(value <= 1 && vec.Abs(code-vec.Floor(code+0.5)) <= code*precision) {
					return false
				}
			}
		}
	}
	return true
}
