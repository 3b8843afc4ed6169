package golden

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// summary says by how much the picture passed or failed.
func (v Verdict) summary() string {
	switch {
	case v.Problem != "" && len(v.Regions) == 0:
		return v.Problem
	case v.Problem != "":
		return v.Problem + "; " + v.sharedArea()
	case v.Shift != Shift{}:
		return fmt.Sprintf("after a shift of %+d, %+d px: %s", v.Shift.X, v.Shift.Y, v.scores())
	}
	return v.scores()
}

func (v Verdict) sharedArea() string {
	switch {
	case v.Pixels == 0:
		return "the area that they share is identical"
	case v.Failing() == 0:
		return "the area that they share is within the limits"
	}
	return fmt.Sprintf("in the area that they share %d pixels differ; ssim %.4f", v.Pixels, v.SSIM)
}

// scores gives the worst of each score, so that a limit which is set just beyond it passes.
func (v Verdict) scores() string {
	switch {
	case v.Pixels == 0:
		return "identical"
	case v.Limits.Level == Exact:
		return fmt.Sprintf("%d pixels differ, and none may; ssim %.4f", v.Pixels, v.SSIM)
	}
	text := fmt.Sprintf("%.2fx the limit (%s); ssim %.4f", v.Margin, v.Limits, v.SSIM)
	if v.Limits.filled().MaxMean < anyColor {
		text += fmt.Sprintf(", mean %.1f", v.Mean)
	}
	if len(v.Regions) > 0 {
		// Both are rounded outwards, so that they can be copied into limits.
		ssim, color := math.Floor(1000*v.lowestSSIM())/1000, math.Ceil(10*v.Color)/10
		text += fmt.Sprintf("; worst region ssim %.3f, color %.1f", ssim, color)
	}
	for _, one := range v.Limits.fine(v.Score) {
		if one.margin() > notable {
			text += fmt.Sprintf(", %s %.2f", one.name, math.Copysign(math.Ceil(100*math.Abs(one.value))/100, one.value))
		}
	}
	return text
}

// notable is the share of its limit above which shape, ink or detail is mentioned.
const notable = 0.5

// lowestSSIM also reads the regions, for a result that was stored without LowestSSIM.
func (v Verdict) lowestSSIM() float64 {
	lowest := cmp.Or(v.LowestSSIM, 1)
	for _, r := range v.Regions {
		lowest = min(lowest, r.SSIM)
	}
	return lowest
}

// Worst returns up to n regions, by falling margin.
func (v Verdict) Worst(n int) []Region {
	regions := slices.Clone(v.Regions)
	slices.SortStableFunc(regions, func(a, b Region) int { return cmp.Compare(b.Margin, a.Margin) })
	return append([]Region{}, regions[:min(n, len(regions))]...)
}

// Failing returns how many regions fail.
func (v Verdict) Failing() (count int) {
	for _, r := range v.Regions {
		if !r.Pass {
			count++
		}
	}
	return count
}

// String gives the region's place, as X,Y,WxH, and its scores.
func (r Region) String() string {
	text := fmt.Sprintf("%d,%d,%dx%d: ssim %.3f, color %.1f", r.X, r.Y, r.Width, r.Height, r.SSIM, r.Color)
	for _, one := range (Limits{}).filled().fine(r.Score) {
		if one.margin() > notable {
			text += fmt.Sprintf(", %s %.2f", one.name, one.value)
		}
	}
	return fmt.Sprintf("%s, %d pixels differ", text, r.Pixels)
}
