package change

import (
	"fmt"
	"slices"
)

// blank finds a shot of one colour, under a HUD at most.
func (s *survey) blank() (Cause, bool) {
	all := slices.Concat(s.changed, s.kept)
	shot := func(one *sample) pixel { return one.shot.shown() }
	fill := commonest(s.changed, shot)
	filled := shareOf(all, shot, fill)
	// Samples are counted without their weights, so that thin strokes on a page are not outweighed.
	strays := 0
	for _, one := range s.changed {
		if distance(one.shot.shown(), fill) > rounding {
			strays++
		}
	}
	if len(s.changed) == 0 || share(strays, len(s.changed)) > blankStrays || filled < blankUnderHUD {
		return Cause{}, false
	}
	// What is left of the picture may be a HUD only if the golden was a full scene.
	// On a plain page, it shows that something was drawn.
	wasFilled := shareOf(all, unchanged, fill)
	page := shareOf(all, unchanged, commonest(all, unchanged))
	isHUD := page < barePage && wasFilled <= 0.5 && s.edgeExtent >= blankEdges && 1-filled <= blankRemnant*(1-wasFilled)
	if !isHUD && !s.shot.isAll(fill) {
		return Cause{}, false
	}
	// One flat colour for another is a change of colour, unless it is what a cleared target holds.
	if page == 1 && s.golden.isAll(s.golden.at(0, 0).shown()) && fill != transparent && fill != opaqueBlack {
		return Cause{}, false
	}
	evidence := fmt.Sprintf("%.0f%% of the shot is that one colour, and %.0f%% of the golden",
		100*filled, 100*wasFilled)
	return Cause{Name: Blank, Detail: "all " + fill.String(), Evidence: evidence}, true
}

// isAll reads every pixel, since a few thin strokes can slip between samples.
func (p *picture) isAll(colour pixel) bool {
	for i := 0; i < len(p.pix); i += 4 {
		if one := pixelOf(p.pix[i:]); one != colour && distance(one.shown(), colour) > rounding {
			return false
		}
	}
	return true
}

// commonest returns the colour with the most weight.
func commonest(samples []sample, colour prediction) (best pixel) {
	weights := map[pixel]int{}
	for i := range samples {
		c := colour(&samples[i])
		weights[c] += samples[i].weight
		if weights[c] > weights[best] {
			best = c
		}
	}
	return best
}

// shareOf returns how much of some samples has a given colour.
func shareOf(samples []sample, colour prediction, given pixel) float64 {
	weight := 0
	for i := range samples {
		if distance(colour(&samples[i]), given) <= rounding {
			weight += samples[i].weight
		}
	}
	return share(weight, weightOf(samples))
}
