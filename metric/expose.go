package metric

import (
	"github.com/regress/regress/internal/exposure"
	"github.com/regress/regress/internal/pages"
	"github.com/regress/regress/internal/parallel"
)

func (p *pair) newLightView() *view {
	v := &view{bounds: p.bounds, light: true}
	for k := range v.pix {
		v.pix[k] = make([]byte, codes8.size()*area(p.bounds))
		pages.PreferHuge(v.pix[k])
	}
	return v
}

// expose fills a view with a pair of floats, scaled and then encoded as sRGB. Alpha is scaled too.
func (p *pair) expose(v *view, scale float32) {
	e := exposure.New(p.depth.Layout, scale, scale)
	width, runs, ranges := p.bounds.Dx(), p.runsInRow(), p.survey().ranges
	if v.isLit == nil {
		v.isLit = make([]bool, len(ranges))
	}
	parallel.For(p.bounds.Dy(), func(y int) {
		for run, reach := range ranges[y*runs:][:runs] {
			// Most of a picture is black at the exposures for its sun. A colour's code is never below an alpha's.
			isLit := e.Colour(reach.highest)|e.Colour(reach.lowest) != 0 || p.depth.Channels == 3 && e.Alpha(1) != 0
			left, count := run*runLength, min(runLength, width-run*runLength)
			want, got := v.row(0, y)[4*left:][:4*count], v.row(1, y)[4*left:][:4*count]
			switch {
			case isLit && reach.isShared:
				e.Encode(want, p.run(0, y*width+left, count))
				copy(got, want)
			case isLit:
				e.Encode(want, p.run(0, y*width+left, count))
				e.Encode(got, p.run(1, y*width+left, count))
			case v.isLit[y*runs+run]:
				clear(want)
				clear(got)
			}
			v.isLit[y*runs+run] = isLit
		}
	})
}
