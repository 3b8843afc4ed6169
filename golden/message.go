package golden

import (
	"cmp"
	"fmt"
	"slices"
)

// summary says by how much the picture passed or failed.
func (v Verdict) summary() string {
	switch {
	case v.Problem != "":
		return v.Problem
	case v.Pixels == 0:
		return "identical"
	case v.Limits.Level == Exact:
		return fmt.Sprintf("%d pixels differ, and none may; ssim %.4f", v.Pixels, v.SSIM)
	}
	text := fmt.Sprintf("%.2fx the limit (%s); ssim %.4f", v.Margin, v.Limits, v.SSIM)
	if v.Limits.filled().MaxMean < anyColor {
		text += fmt.Sprintf(", mean %.1f", v.Mean)
	}
	for _, r := range v.Worst(1) {
		text += fmt.Sprintf("; worst region ssim %.3f, color %.1f", r.SSIM, r.Color)
	}
	return text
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
	return fmt.Sprintf("%d,%d,%dx%d: ssim %.3f, color %.1f, %d pixels differ", r.X, r.Y, r.Width, r.Height, r.SSIM, r.Color, r.Pixels)
}
