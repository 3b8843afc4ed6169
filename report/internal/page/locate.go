package page

import (
	"image"
	"math"
	"slices"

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
// a heat map of the area that the two share, and the failing tiles if the judgement has only some of them.
func locate(j suite.Judgement, want, got *figure) (heat *figure, failing *tiles) {
	if !want.hasPicture() || !got.hasPicture() || j.Updated {
		return nil, nil
	}
	shared := want.bounds().Intersect(got.bounds())
	if j.Problem != "" && want.bounds() == got.bounds() {
		return nil, nil
	}
	a, b := want.texture.Picture(), got.texture.Picture()
	rules := j.Rules()
	rules.Grid = gridOf(j, shared.Size())
	levels, err := golden.ErrorMap(a, b, rules)
	if err == nil && j.FailingTiles > len(j.Regions) {
		failing, err = failingTiles(a, b, rules)
	}
	if err != nil { // a picture has been replaced since it was judged
		return &figure{Problem: err.Error()}, nil
	}
	graded := &bitmap{Width: levels.Rect.Dx(), Height: levels.Rect.Dy(), Channels: 1, Depth: 1, pix: levels.Pix}
	grade(graded, want.codes(), got.codes())
	return &figure{bitmap: graded}, failing
}

// gridOf returns the regions that a picture was judged on: tiles, or the cells of a sweep.
func gridOf(j suite.Judgement, size image.Point) metric.Grid {
	if j.Tiles > 0 || j.Problem != "" {
		return metric.Tiles(size, golden.TileSize)
	}
	x, y := []int{0, size.X}, []int{0, size.Y}
	for _, r := range j.Regions {
		x, y = append(x, r.X), append(y, r.Y)
	}
	slices.Sort(x)
	slices.Sort(y)
	return metric.Grid{X: slices.Compact(x), Y: slices.Compact(y)}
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

// grade shades the pixels that are over a limit by the square root of their change in codes. The error map alone
// saturates at twice the limit, which would show a real fault as a flat blot.
func grade(levels, want, got *bitmap) {
	const atLimit = 128
	for y := range levels.Height {
		row := levels.row(y, 0, levels.Width)
		wanted, found := want.row(y, 0, levels.Width), got.row(y, 0, levels.Width)
		for x, level := range row {
			if level < atLimit {
				continue
			}
			change := 0
			for c := 4 * x; c < 4*x+4; c++ {
				difference := int(wanted[c*want.Depth]) - int(found[c*got.Depth])
				change = max(change, difference, -difference)
			}
			row[x] = atLimit + uint8(math.Sqrt(float64(64*change)))
		}
	}
}
