package golden

import (
	"cmp"
	"fmt"
	"image"

	"github.com/regress/regress/metric"
	"github.com/regress/regress/texture"
)

// warnings says what the scores leave out, or may have got wrong.
func warnings(want, got image.Image, rules Rules, scores metric.Scores) (all []string) {
	warn := func(format string, args ...any) { all = append(all, fmt.Sprintf(format, args...)) }
	a, b := describe(want), describe(got)
	if cmp.Or(a.profile, texture.SRGBProfile) != cmp.Or(b.profile, texture.SRGBProfile) {
		warn("the colour profiles differ: the golden has %s and the picture has %s; "+
			"their codes were compared as they are",
			cmp.Or(a.profile, "none"), cmp.Or(b.profile, "none"))
	}
	if a.highRange != b.highRange {
		warn("only one of the pictures has a high dynamic range; the other was decoded as sRGB, and ends at 1")
	}
	if scores.NonFinite > 0 {
		warn("pixels that differ by a NaN or an infinity: %d", scores.NonFinite)
	}
	whole := image.Rectangle{Max: got.Bounds().Size()}
	for _, r := range rules.Ignore {
		if r = r.Canon(); !r.Overlaps(whole) {
			warn("the ignored area of %d x %d at (%d, %d) covers none of the picture", r.Dx(), r.Dy(), r.Min.X, r.Min.Y)
		}
	}
	if why := whyCannotFail(rules, whole.Size()); why != "" {
		warn("%s", why)
	}
	return all
}

// A description is what a picture's file says beyond its pixels.
type description struct {
	profile   texture.ColorProfile
	highRange bool
}

func describe(img image.Image) description {
	carrier, ok := img.(interface{ Texture() *texture.Texture })
	if !ok {
		return description{}
	}
	t := carrier.Texture()
	return description{t.Profile, t.Format.HighRange()}
}
