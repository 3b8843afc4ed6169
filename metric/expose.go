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
			for k := range p.pix {
				dst := v.row(k, y)[4*left:][:4*count]
				if isLit {
					e.Encode(dst, p.run(k, y*width+left, count))
				} else if v.isLit[y*runs+run] {
					clear(dst)
				}
			}
			v.isLit[y*runs+run] = isLit
		}
	})
}
