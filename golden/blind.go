package golden

import "image"

// whyCannotFail says why rules let every picture of some size pass, or nothing if they do not.
func whyCannotFail(rules Rules, size image.Point) string {
	whole := image.Rectangle{Max: size}
	switch l := rules.Limits.filled(); {
	case covers(rules.Ignore, whole):
		return "the whole picture is ignored, so this test cannot fail"
	case l.Level != Exact && l.MinSSIM <= -1 && l.MaxColor >= anyColor && l.MaxMean >= anyColor && !l.limitsFine():
		return "no change of the pixels can exceed these limits, so this test cannot fail"
	}
	return ""
}

// covers reports whether some areas together leave nothing of a rectangle.
func covers(areas []image.Rectangle, r image.Rectangle) bool {
	if r.Empty() {
		return true
	}
	for i, area := range areas {
		if !area.Canon().Overlaps(r) {
			continue
		}
		in, rest := area.Canon().Intersect(r), areas[i+1:]
		above, below := image.Rect(r.Min.X, r.Min.Y, r.Max.X, in.Min.Y), image.Rect(r.Min.X, in.Max.Y, r.Max.X, r.Max.Y)
		left := image.Rect(r.Min.X, in.Min.Y, in.Min.X, in.Max.Y)
		right := image.Rect(in.Max.X, in.Min.Y, r.Max.X, in.Max.Y)
		return covers(rest, above) && covers(rest, below) && covers(rest, left) && covers(rest, right)
	}
	return false
}
