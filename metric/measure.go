package metric

import (
	"image"

	"github.com/regress/regress/internal/parallel"
	"github.com/regress/regress/metric/internal/strip"
)

// A measurement is what one pass over a view finds.
type measurement struct {
	ssim        float64   // without the border
	regions     []float64 // the SSIM of each
	translucent bool      // so premultiplying changed what ssim is of
}

// tileSums is one tile's part in a measurement.
type tileSums struct {
	inner       float64
	regions     []regionSum
	translucent bool
}

type regionSum struct {
	region        int
	dissimilarity float64
}

type tileScratch struct {
	tile
	structure
	columns strip.Columns
}

// measure finds the SSIM of a view. For a verdict it first premultiplies, and also sums differences of colour
// into some cells, which are otherwise nil.
func (v *view) measure(grid Grid, cells *cellField) (m measurement) {
	inner := v.bounds
	if min(inner.Dx(), inner.Dy()) > 2*ssimRadius {
		inner = inner.Inset(ssimRadius)
	}
	tiles := v.tiles(strip.Width)
	sums := make([]tileSums, len(tiles))
	parallel.With(len(tiles), func(s *tileScratch, i int) {
		r, out := tiles[i], &sums[i]
		if v.same(r.Inset(-ssimRadius)) {
			return
		}
		s.load(v, r)
		if cells != nil {
			out.translucent = !v.light && s.premultiply()
			cells.add(&s.tile, r, &s.columns)
		}
		s.structure.measure(&s.tile, r)
		out.inner = s.dissimilarity(inner.Intersect(r))
		for region, part := range grid.cut(r) {
			out.regions = append(out.regions, regionSum{region, s.dissimilarity(part)})
		}
	})

	m.regions = make([]float64, grid.Len())
	for _, s := range sums {
		m.ssim, m.translucent = m.ssim+s.inner, m.translucent || s.translucent
		for _, part := range s.regions {
			m.regions[part.region] += part.dissimilarity
		}
	}
	m.ssim = meanSSIM(m.ssim, inner)
	for i, sum := range m.regions {
		m.regions[i] = meanSSIM(sum, grid.Region(i))
	}
	return m
}

func meanSSIM(dissimilarity float64, r image.Rectangle) float64 {
	return max(1-dissimilarity/float64(max(area(r), 1)), -1)
}
