package picture

import (
	"bytes"
	"image"
	"iter"
	"strings"

	"github.com/regress/regress/texture"
)

// A Pair is one layer of two pictures, ready to be scored.
type Pair struct {
	Layer     string // empty if neither picture has another
	Want, Got image.Image
	// Overscan is set if they reach beyond the display window, whose top left corner is then at Corner.
	Overscan bool
	Corner   image.Point
}

// overscanSuffix follows the name of a layer that is taken with its data outside the display window.
const overscanSuffix = "(with overscan)"

// Displayed returns the name of the pair's layer without its overscan.
func (p Pair) Displayed() string {
	return strings.TrimSuffix(strings.TrimSuffix(p.Layer, overscanSuffix), " ")
}

// Pairs returns the main layer that two pictures share, and then each other one that differs at all. A layer with data
// outside the display window comes twice: as it is displayed, and then whole. Pictures of two sizes make one pair.
func Pairs(want, got image.Image) iter.Seq2[Pair, error] {
	return func(yield func(Pair, error) bool) {
		if contentsOf(want) == nil && contentsOf(got) == nil || frame(want) != frame(got) {
			want, got := Alike(want, got)
			yield(Pair{Want: want, Got: got}, nil)
			return
		}
		c := newComparison(want, got, decodeBudget)
		matches, _, _ := matchLayers(want, got)
		for i, m := range matches {
			both, err := c.read(m)
			if err != nil {
				yield(Pair{}, err)
				return
			}
			if i > 0 && both.identical() {
				continue
			}
			if !yield(both.displayed(), nil) {
				return
			}
			if both.reach() != both.display && isEXR(want) && isEXR(got) && !yield(both.whole()) {
				return
			}
		}
	}
}

// Judged returns two pictures as a verdict saw them: the layer that it names, under its packing.
// They stay as they are if they no longer have that layer.
func Judged(want, got image.Image, layer string, packing texture.Packing) (image.Image, image.Image) {
	want, got = Unpacked(want, packing), Unpacked(got, packing)
	if contentsOf(want) == nil && contentsOf(got) == nil || frame(want) != frame(got) {
		return Alike(want, got)
	}
	matches, _, _ := matchLayers(want, got)
	for _, m := range matches {
		if m.name != layer && m.name != (Pair{Layer: layer}).Displayed() {
			continue
		}
		both, err := newComparison(want, got, 0).read(m)
		if err != nil {
			break
		}
		pair := both.displayed()
		if m.name != layer {
			pair, err = both.whole()
		}
		if err == nil {
			return pair.Want, pair.Got
		}
	}
	return want, got
}

type comparison struct{ want, got layerReader }

func newComparison(want, got image.Image, budget int) *comparison {
	return &comparison{layerReader{picture: want, budget: budget}, layerReader{picture: got, budget: budget}}
}

func (c *comparison) read(m match) (both twoLayers, err error) {
	both = twoLayers{name: m.name, display: frame(c.want.picture)}
	if both.want, err = c.want.read(m.want); err != nil {
		return both, err
	}
	both.got, err = c.got.read(m.got)
	return both, err
}

type twoLayers struct {
	name      string
	want, got layer
	display   image.Rectangle
}

func (t twoLayers) identical() bool {
	a, b := t.want, t.got
	return a.window == b.window && a.Format == b.Format && bytes.Equal(a.Levels[0], b.Levels[0])
}

// reach returns the bounds of the display window and all the data.
func (t twoLayers) reach() image.Rectangle { return t.display.Union(t.want.window).Union(t.got.window) }

func (t twoLayers) displayed() Pair { return t.on(t.display) }

func (t twoLayers) whole() (Pair, error) {
	texels := max(area(t.display), area(t.want.window), area(t.got.window))
	if err := checkCanvas("an overscan", t.reach(), texels); err != nil {
		return Pair{}, err
	}
	pair := t.on(t.reach())
	pair.Layer = strings.TrimPrefix(t.name+" "+overscanSuffix, " ")
	pair.Overscan, pair.Corner = true, t.reach().Min.Mul(-1)
	return pair, nil
}

func (t twoLayers) on(canvas image.Rectangle) Pair {
	want, got := t.want.on(canvas), t.got.on(canvas)
	if t.want.isDepth && t.got.isDepth {
		want, got = stretchDepths(want, got)
	}
	pair := Pair{Layer: t.name}
	pair.Want, pair.Got = Alike(want.Picture(), got.Picture())
	return pair
}
