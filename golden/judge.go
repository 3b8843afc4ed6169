package golden

import (
	"image"
	"slices"

	"github.com/regress/regress/internal/change"
	"github.com/regress/regress/internal/crop"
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

// Judge compares got with want. A different size is a failing verdict, not an error,
// with the scores of the area that the two share from their top left corners.
// Two OpenEXR files from [Load] are compared in every layer, and a layer that only one has fails too.
func Judge(want, got image.Image, rules Rules) (Verdict, error) { return judgeLayers(want, got, rules) }

func judgeLayer(want, got image.Image, rules Rules) (Verdict, error) {
	rules, err := rules.filled(got)
	if err != nil {
		return Verdict{}, err
	}
	if want.Bounds().Size() != got.Bounds().Size() {
		return judgeShared(want, got, rules)
	}
	v, _, err := judgeAligned(want, got, rules)
	return v, err
}

// A scoredPair is two pictures of one size, after any cropping or shifting, and the areas that are left out.
type scoredPair struct {
	want, got image.Image
	ignore    []image.Rectangle
}

// judgeAligned judges a pair of one size. If that fails, it tries the shift that the rules forgive.
func judgeAligned(want, got image.Image, rules Rules) (Verdict, scoredPair, error) {
	asItIs := scoredPair{want, got, rules.Ignore}
	v, scores, err := asItIs.judge(rules)
	if err != nil {
		return Verdict{}, scoredPair{}, err
	}
	v.Warnings = warnings(want, got, rules, scores)
	if v.Pass || rules.MaxShift == 0 {
		return v, asItIs, nil
	}
	shift := change.Offset(want, got, rules.MaxShift, rules.Ignore)
	if shift == (image.Point{}) {
		return v, asItIs, nil
	}
	moved, empty := crop.Unshift(got, shift)
	aligned := scoredPair{want, moved, slices.Concat(rules.Ignore, empty)}
	after, _, err := aligned.judge(rules)
	if err != nil || !after.Pass && after.SSIM <= v.SSIM {
		return v, asItIs, err
	}
	after.Shift, after.Warnings = Shift(shift), v.Warnings
	return after, aligned, nil
}

func (p scoredPair) judge(rules Rules) (Verdict, metric.Scores, error) {
	scores, err := metric.Compare(p.want, p.got, rules.Grid, p.ignore...)
	if err != nil {
		return Verdict{}, scores, err
	}
	v := Verdict{Score: scores.Score, Limits: rules.Limits, Regions: make([]Region, len(scores.Regions))}
	for i, score := range scores.Regions {
		// The limit on the mean is for the whole picture, so a region is over it only if the picture is too.
		blamed := score
		blamed.Mean = min(score.Mean, scores.Mean)
		r, margin := rules.Grid.Region(i), rules.margin(blamed)
		v.Regions[i] = Region{r.Min.X, r.Min.Y, r.Dx(), r.Dy(), margin <= 1, margin, score}
		v.Margin = max(v.Margin, margin)
	}
	v.Pass, v.LowestSSIM = v.Margin <= 1, v.lowestSSIM()
	return v, scores, nil
}

// shared cuts two pictures to the area that both have, which may be none, and lays tiles over it.
func shared(want, got image.Image, rules Rules) (scoredPair, Rules, bool) {
	area := image.Rectangle{Max: want.Bounds().Size()}.Intersect(image.Rectangle{Max: got.Bounds().Size()})
	if area.Empty() {
		return scoredPair{}, rules, false
	}
	rules.Grid = metric.Tiles(area.Size(), TileSize)
	return scoredPair{crop.To(want, area), crop.To(got, area), rules.Ignore}, rules, true
}

func judgeShared(want, got image.Image, rules Rules) (Verdict, error) {
	mismatch := &metric.SizeError{Want: want.Bounds().Size(), Got: got.Bounds().Size()}
	v := Fail(mismatch.Error(), rules.Limits)
	t, rules, overlap := shared(want, got, rules)
	if !overlap {
		return v, nil
	}
	inside, _, err := t.judge(rules)
	v.Score, v.LowestSSIM, v.Regions = inside.Score, inside.LowestSSIM, inside.Regions
	return v, err
}

// ErrorMap returns what Judge sees at each pixel, as a share of the limits: black
// where the pictures agree or are ignored, 128 at a limit, and white at twice that.
// Of several layers it shows the main one.
// For pictures of two sizes it covers the area that they share, and after a forgiven shift it lies over want.
func ErrorMap(want, got image.Image, rules Rules) (*image.Gray, error) {
	if err := picture.CheckBoth(want, got); err != nil {
		return nil, err
	}
	rules, err := rules.filled(got)
	if err != nil {
		return nil, err
	}
	want, got = picture.Alike(picture.Unpacked(want, rules.Packing), picture.Unpacked(got, rules.Packing))
	t := scoredPair{want, got, rules.Ignore}
	if want.Bounds().Size() != got.Bounds().Size() {
		if cut, tiled, overlap := shared(want, got, rules); overlap {
			t, rules = cut, tiled
		}
	} else if rules.MaxShift > 0 {
		if _, t, err = judgeAligned(want, got, rules); err != nil {
			return nil, err
		}
	}
	shade := func(s metric.Score) uint8 { return uint8(min(128*rules.margin(s), 255)) }
	return metric.Map(t.want, t.got, rules.Grid, shade, t.ignore...)
}
