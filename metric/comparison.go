package metric

import (
	"fmt"

	"github.com/regress/regress/metric/internal/strip"
)

// A comparison is a pair's scores, and where they were found.
type comparison struct {
	Scores
	grid   Grid
	colors colorField
	places []place
}

func (p *pair) compare(grid Grid) (comparison, error) {
	if size := p.bounds.Max; !divides(grid.X, size.X) || !divides(grid.Y, size.Y) {
		return comparison{}, fmt.Errorf("the grid does not divide a picture of %d x %d", size.X, size.Y)
	}
	c := comparison{grid: grid, colors: newColorField(p.bounds.Max)}
	c.SSIM, c.Regions = 1, make([]Score, grid.Len())
	for i := range c.Regions {
		c.Regions[i].SSIM = 1
	}
	if p.identical() {
		return c, nil
	}
	for i, count := range p.count(grid) {
		c.Regions[i].Pixels = count
		c.Pixels += count
	}
	var plain *view // the last, which is what a screen shows
	cells := newCellField(p.bounds.Max)
	for v := range p.views() {
		if plain != nil {
			clear(cells.values)
			clear(cells.peaks.values)
		}
		plain = v
		c.addView(v, &cells)
	}
	c.addColors(p)
	c.addPlaces(plain, cells.peaks)
	c.addDetail(plain.detail(p.ignored))
	return c, nil
}

// addView takes in the SSIM and the colour error of one view. It is given empty cells, and fills them.
func (c *comparison) addView(v *view, cells *cellField) {
	m := v.measure(c.grid, cells)
	if m.translucent {
		m.ssim = v.ssim()
	}
	c.SSIM = min(c.SSIM, m.ssim)
	for i, ssim := range m.regions {
		c.Regions[i].SSIM = min(c.Regions[i].SSIM, ssim)
	}
	c.colors.raise(*cells)
}

// addColors gives each region its Color and Mean, once every view is in.
func (c *comparison) addColors(p *pair) {
	for pixel := range p.nonFinites {
		*c.colors.at(pixel%p.bounds.Dx(), pixel/p.bounds.Dx()) = fullScale
		c.NonFinite++
	}
	for i := range c.Regions {
		if region := &c.Regions[i]; region.Pixels > 0 {
			worst, sum := c.colors.over(c.grid.Region(i))
			region.Color, region.Mean = worst, sum/float64(area(c.grid.Region(i)))
			c.Color, c.Mean = max(c.Color, worst), c.Mean+sum
		}
	}
	c.Mean /= float64(area(p.bounds))
}

// addPlaces gives each region the worst Shape and Ink of the places in it.
func (c *comparison) addPlaces(v *view, peaks field[strip.Peak]) {
	most := mostPlaces
	if c.Mean > wholesaleChange {
		most = fewPlaces
	}
	c.places = v.places(peaks, most)
	for _, one := range c.places {
		// A blur may carry a peak over the border into a region that is itself unchanged.
		if region := &c.Regions[c.grid.holding(one.Point)]; region.Pixels > 0 {
			region.Shape, region.Ink = max(region.Shape, float64(one.shape)), max(region.Ink, float64(one.ink))
			c.Shape, c.Ink = max(c.Shape, region.Shape), max(c.Ink, region.Ink)
		}
	}
}

func (c *comparison) addDetail(detail float64) {
	for i := range c.Regions {
		if c.Regions[i].Pixels > 0 {
			c.Regions[i].Detail, c.Detail = detail, detail
		}
	}
}
