package golden

import (
	"image"
	"slices"

	"github.com/regress/regress/internal/picture"
	"github.com/regress/regress/metric"
)

// judgeLayers judges every layer of two pictures. The scores are those of the
// main layer if that fails, and otherwise of the one with the largest margin.
func judgeLayers(want, got image.Image, rules Rules) (Verdict, error) {
	if err := picture.CheckBoth(want, got); err != nil {
		return Verdict{}, err
	}
	var worst Verdict
	var failing []string
	notes := picture.Warnings(want, got)
	first, mainFails := true, false
	for pair, err := range picture.Pairs(picture.Unpacked(want, rules.Packing), picture.Unpacked(got, rules.Packing)) {
		if err != nil {
			return Verdict{}, err
		}
		v, err := judgeLayer(pair.Want, pair.Got, rules.on(pair))
		if err != nil {
			return Verdict{}, err
		}
		v.Layer = pair.Layer
		notes = appendNew(notes, v.Warnings)
		// Whatever fails in the display window fails again with its overscan, which adds nothing.
		if pair.Overscan && len(failing) > 0 && failing[len(failing)-1] == pair.Displayed() {
			continue
		}
		if !v.Pass {
			failing = append(failing, pair.Layer)
		}
		if first || !mainFails && isWorse(v, worst) {
			worst = v
		}
		if first {
			first, mainFails = false, !v.Pass
		}
	}
	if mismatch := picture.Mismatch(want, got); mismatch != "" {
		worst = Fail(mismatch, rules.Limits)
	}
	worst.FailingLayers = slices.DeleteFunc(failing, func(name string) bool { return name == "" })
	worst.Packing, worst.Warnings = rules.Packing, notes
	return worst, nil
}

func isWorse(v, other Verdict) bool {
	return v.Margin > other.Margin || other.Pixels == 0 && v.Pixels > 0
}

func appendNew(all, more []string) []string {
	for _, text := range more {
		if !slices.Contains(all, text) {
			all = append(all, text)
		}
	}
	return all
}

// on returns the rules for a pair that may reach beyond the display window, from which areas are measured.
func (r Rules) on(pair picture.Pair) Rules {
	if !pair.Overscan {
		return r
	}
	r.Grid, r.Ignore = metric.Grid{}, slices.Clone(r.Ignore)
	for i := range r.Ignore {
		r.Ignore[i] = r.Ignore[i].Add(pair.Corner)
	}
	return r
}

// String says in a line by how much the picture passed or failed, and in which layers.
func (v Verdict) String() string {
	text := v.summary()
	if v.Layer != "" && v.Pixels > 0 {
		text = "in " + picture.List([]string{v.Layer}) + ", " + text
	}
	others := slices.DeleteFunc(slices.Clone(v.FailingLayers), func(name string) bool { return name == v.Layer })
	if len(others) > 0 {
		text += "; it also fails in " + picture.List(others)
	}
	return text
}
