package golden

import (
	"errors"
	"image"

	"github.com/regress/regress/internal/picture"
	"github.com/regress/regress/metric"
	"github.com/regress/regress/texture"
)

// TileSize is the side of the regions of a picture that has no grid of its own.
const TileSize = 32

// Rules say how a picture is judged. The zero value is the default level, on tiles.
type Rules struct {
	Limits
	Ignore []image.Rectangle // from the picture's top left corner
	Grid   metric.Grid       // the regions; tiles of about 32 pixels if it is zero
	// Packing is how light is packed into the pictures that are 8-bit RGBA. They are then judged as that light.
	Packing texture.Packing
}

// filled returns the rules with nothing left to a default.
func (r Rules) filled(img image.Image) (Rules, error) {
	if r.Grid.X == nil {
		r.Grid = metric.Tiles(img.Bounds().Size(), TileSize)
	}
	err := r.check()
	r.Limits = r.Limits.filled()
	return r, err
}

// Judge compares got with want. A different size is a failing verdict, not an error.
// Two OpenEXR files from [Load] are compared in every layer, and a layer that only one has fails too.
func Judge(want, got image.Image, rules Rules) (Verdict, error) { return judgeLayers(want, got, rules) }

func judgeLayer(want, got image.Image, rules Rules) (Verdict, error) {
	rules, err := rules.filled(got)
	if err != nil {
		return Verdict{}, err
	}
	scores, err := metric.Compare(want, got, rules.Grid, rules.Ignore...)
	if mismatch, ok := errors.AsType[*metric.SizeError](err); ok {
		return Fail(mismatch.Error(), rules.Limits), nil
	} else if err != nil {
		return Verdict{}, err
	}
	v := Verdict{Score: scores.Score, Limits: rules.Limits, Regions: make([]Region, len(scores.Regions))}
	for i, score := range scores.Regions {
		blamed := score
		blamed.Mean = min(score.Mean, scores.Mean)
		r, margin := rules.Grid.Region(i), rules.margin(blamed)
		v.Regions[i], v.Margin = Region{r.Min.X, r.Min.Y, r.Dx(), r.Dy(), margin <= 1, margin, score}, max(v.Margin, margin)
	}
	v.Pass, v.Warnings = v.Margin <= 1, warnings(want, got, rules, scores)
	return v, nil
}

// ErrorMap returns what Judge sees at each pixel, as a share of the limits: black
// where the pictures agree or are ignored, 128 at a limit, and white at twice that.
// Of several layers it shows the main one.
func ErrorMap(want, got image.Image, rules Rules) (*image.Gray, error) {
	rules, err := rules.filled(got)
	if err != nil {
		return nil, err
	}
	want, got = picture.Unpacked(want, rules.Packing), picture.Unpacked(got, rules.Packing)
	shade := func(s metric.Score) uint8 { return uint8(min(128*rules.margin(s), 255)) }
	return metric.Map(want, got, rules.Grid, shade, rules.Ignore...)
}
