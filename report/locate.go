package report

import (
	"image"
	"math"

	"github.com/regress/regress/golden"
	"github.com/regress/regress/metric"
	"github.com/regress/regress/suite"
)

// tiles say which regions of a picture fail.
type tiles struct {
	X       []int  `json:"x"`
	Y       []int  `json:"y"`
	Failing []byte `json:"failing"` // 1 or 0 for each, row by row
}

// locate finds again where a picture differs, which a result is too small to say:
// a heat map, and the failing tiles if the judgement has only some of them.
func locate(j suite.Judgement, want, got *figure) (heat *figure, failing *tiles) {
	if want == nil || got == nil || want.bitmap == nil || got.bitmap == nil || j.Problem != "" || j.Updated {
		return nil, nil
	}
	a, b := want.texture.Picture(), got.texture.Picture()
	rules := golden.Rules{Limits: j.Limits, Ignore: j.Ignore, Grid: metric.Tiles(got.bounds().Size(), golden.TileSize)}
	levels, err := golden.ErrorMap(a, b, rules)
	if err == nil && j.FailingTiles > len(j.Regions) {
		failing, err = failingTiles(a, b, rules)
	}
	if err != nil { // a picture has been replaced since it was judged
		return &figure{Problem: err.Error()}, nil
	}
	grade(levels.Pix, want.codes(), got.codes())
	return &figure{bitmap: &bitmap{Width: got.Width, Height: got.Height, Channels: 1, Depth: 1, pix: levels.Pix}}, failing
}

func failingTiles(want, got image.Image, rules golden.Rules) (*tiles, error) {
	v, err := golden.Judge(want, got, rules)
	t := &tiles{rules.Grid.X, rules.Grid.Y, make([]byte, len(v.Regions))}
	for i, r := range v.Regions {
		if !r.Pass {
			t.Failing[i] = 1
		}
	}
	return t, err
}

// grade gives the levels beyond a limit by the square root of the change in codes.
// An error map is white at twice the limit, and a real fault would be a flat blot.
func grade(levels []byte, want, got *bitmap) {
	const atLimit = 128
	for i, level := range levels {
		if level < atLimit {
			continue
		}
		change := 0
		for c := 4 * i; c < 4*i+4; c++ {
			difference := int(want.pix[c*want.Depth]) - int(got.pix[c*got.Depth])
			change = max(change, difference, -difference)
		}
		levels[i] = atLimit + uint8(math.Sqrt(float64(64*change)))
	}
}
